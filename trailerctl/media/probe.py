"""Opening a film, and what its container says about it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from trailerctl.errors import TrailerError, UsageError
from trailerctl.media.film import AudioTrack, Chapter, Film, SubtitleTrack, fingerprint
from trailerctl.media.languages import language_of

# Only containers that hold their own media. Playlists and concat scripts would read other files or the network.
FORMATS = "mov,matroska,avi,mpegts,mpeg,asf,flv,ogg,mxf,nut,dv,rm,wtv,ivf,yuv4mpegpipe,mp3,flac,wav,aac,aiff,ac3"
MAX_HOURS = 13
MAX_PIXELS = 8192 * 4320
STANDARD_RATES = [Fraction(n * 1000, 1001) for n in (24, 30, 60)] + [Fraction(n) for n in (12, 15, 24, 25, 30, 50, 60)]
RATE_PACKETS = 240  # enough packets to average over a pulldown pattern

_SIDE_AUDIO = re.compile(r"comment|kommentar|descri|narrat|isolated|\bdvs\b|\bAD\b", re.IGNORECASE)
_TEXT_SUBTITLES = {"subrip", "srt", "ass", "ssa", "mov_text", "webvtt", "text"}
_HDR_TRANSFERS = {16: "pq", 18: "hlg"}  # ITU-T H.273 code points
_INTERLACED_ORDERS = {2, 3, 4, 5}


@contextmanager
def opened(path: Path) -> Iterator[InputContainer]:
    """The file's container. Opening it never reads another file or the network."""
    options = {"format_whitelist": FORMATS, "protocol_whitelist": "file"}
    try:
        container = av.open(f"file:{path}", container_options=options, metadata_errors="replace")
    except av.FFmpegError as error:
        path.open("rb").close()  # a missing or forbidden file is reported as that
        raise TrailerError(f"{path}: not a media file that can be read (playlists are not followed)") from error
    with container:
        yield container


def probe(path: Path, audio_track: int | None = None, language: str | None = None) -> Film:
    """Describe a film. `audio_track` counts the audio tracks from 0; otherwise the main one in `language` is taken."""
    identity = fingerprint(path)
    with opened(path) as container:
        videos = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
        if not videos:
            raise TrailerError(f"{path}: has no video")
        video = max(videos, key=lambda stream: stream.width * stream.height if stream.codec_context else 0)
        duration = (container.duration or 0) / av.time_base
        _check_supported(path, video, duration)
        frame, measured_rate = _first_frames(path, container, video)
        start = (container.start_time or 0) / av.time_base
        pixel_aspect = float(video.sample_aspect_ratio or 1)
        return Film(
            path=str(path),
            fingerprint=identity,
            start=start,
            duration=duration,
            video=video.index,
            stored_size=(frame.width, frame.height),
            pixel_aspect=1.0 if abs(pixel_aspect - 1) < 0.01 else pixel_aspect,
            rotation=round(frame.rotation / 90) % 4 * 90,
            rate_fraction=_constant_rate(video.guessed_rate, measured_rate).as_integer_ratio(),
            interlaced=frame.interlaced_frame or video.codec_context.field_order in _INTERLACED_ORDERS,
            hdr=_HDR_TRANSFERS.get(frame.color_trc),
            audio=_main_audio(container, start, audio_track, language),
            subtitles=tuple(_subtitle_tracks(container)),
            chapters=tuple(_chapters(container)),
            title=_tag(container.metadata, "title"),
            timecode=_tag(video.metadata, "timecode") or _tag(container.metadata, "timecode"),
        )


def _tag(metadata: dict[str, str], name: str) -> str:
    return next((value.strip() for key, value in metadata.items() if key.lower() == name), "")


def _check_supported(path: Path, video: av.VideoStream, duration: float) -> None:
    if video.codec_context is None:
        raise TrailerError(f"{path}: there is no decoder for its video")
    if duration > MAX_HOURS * 3600:
        raise TrailerError(f"{path}: {duration / 3600:.1f} hours is past the limit of {MAX_HOURS}")
    if video.width * video.height > MAX_PIXELS:
        raise TrailerError(f"{path}: {video.width}x{video.height} is past the limit of 8K")


def _first_frames(path: Path, container: InputContainer, video: av.VideoStream) -> tuple[av.VideoFrame, float | None]:
    """The first frame that decodes, and the frame rate that the first timestamps show."""
    frame, stamps = None, []
    for packet in islice(container.demux(video), 10 * RATE_PACKETS):
        if packet.pts is not None:
            stamps.append(float(packet.pts * packet.time_base))
        if frame is None:
            try:
                frame = next(iter(packet.decode()), None)
            except av.FFmpegError:
                continue
        elif len(stamps) >= RATE_PACKETS:
            break
    if frame is None:
        raise TrailerError(f"{path}: its video cannot be decoded")
    # Profile 5 has no base layer that is HDR10 or SDR, so it states no transfer; shown as YUV, it is green and purple.
    dolby_vision = any("DOVI" in kind.name for kind in frame.side_data)
    if dolby_vision and frame.color_trc == av.video.reformatter.ColorTrc.UNSPECIFIED:
        raise TrailerError(f"{path}: Dolby Vision profile 5 is not supported; use an HDR10 or SDR version")
    whole = sorted(stamps)[:-16]  # reordering leaves holes among the last few
    return frame, (len(whole) - 1) / (whole[-1] - whole[0]) if whole and whole[-1] > whole[0] else None


def _constant_rate(declared: Fraction | None, measured: float | None) -> Fraction:
    """The declared rate if the timestamps bear it out, and otherwise the nearest standard one."""
    actual = measured or float(declared or 24)
    if declared and declared <= 60 and declared.denominator <= 1001 and abs(declared / actual - 1) < 0.02:
        return declared
    return min(STANDARD_RATES, key=lambda rate: abs(rate - actual))


def _main_audio(container: InputContainer, start: float, number: int | None, language: str | None) -> AudioTrack | None:
    streams = list(container.streams.audio)
    if number is not None and not 0 <= number < len(streams):
        raise UsageError(f"--audio-track {number}: the film has {len(streams)} audio tracks, counted from 0")
    playable = [stream for stream in streams if stream.codec_context and stream.channels]
    if not playable:
        return None

    def rank(stream: av.AudioStream) -> tuple[bool, ...]:
        flagged = stream.disposition & (Disposition.comment | Disposition.visual_impaired | Disposition.descriptions)
        name = " ".join(_tag(stream.metadata, key) for key in ("title", "name", "handler_name"))
        return (
            streams.index(stream) == number,
            not (flagged or _SIDE_AUDIO.search(name)),
            language is not None and language_of(stream.language) == language,
            bool(stream.disposition & Disposition.default),
        )

    main = max(playable, key=rank)
    return AudioTrack(
        number=streams.index(main),
        language=language_of(main.language),
        has_centre=main.channels > 4 or (main.channels > 2 and "FC" in [each.name for each in main.layout.channels]),
        start=max(0.0, float(main.start_time * main.time_base) - start) if main.start_time and main.time_base else 0.0,
    )


def _subtitle_tracks(container: InputContainer) -> Iterator[SubtitleTrack]:
    for stream in container.streams.subtitles:
        if stream.codec_context and stream.codec_context.name in _TEXT_SUBTITLES:
            title = _tag(stream.metadata, "title").lower()
            partial = stream.disposition & (Disposition.forced | Disposition.comment)
            if not partial and not re.search(r"\bforced\b|\bsigns\b|comment", title):
                captions = bool(stream.disposition & Disposition.hearing_impaired) or "sdh" in title
                yield SubtitleTrack(stream.index, language_of(stream.language), captions)


def _chapters(container: InputContainer) -> Iterator[Chapter]:
    for chapter in container.chapters():
        unit = float(chapter["time_base"] or 0)
        yield Chapter(chapter["start"] * unit, chapter["end"] * unit, _tag(chapter["metadata"], "title"))
