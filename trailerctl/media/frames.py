"""Decoding a span of a film, frame by frame, on the film's clock."""

import math
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from itertools import chain, dropwhile
from pathlib import Path

import av
from av.container import InputContainer

from trailerctl.cores import CORES
from trailerctl.media.convert import filter_graph
from trailerctl.media.film import Film, Span
from trailerctl.media.probe import opened

Timed = tuple[float, av.VideoFrame]

SEEK_BACK = (0.0, 2.0, 12.0, 60.0)  # seconds; containers without an index land after the key frame that was asked for
SKIPPING = {"h264", "hevc"}  # these look at `skip_frame` for each packet; dav1d reads it once, and would skip for good
LEAD = 0.25  # seconds before a span from which every frame is decoded, so that the one showing at its start is there
MAX_THREADS = 16  # of one decoder, as FFmpeg advises
DECODED_PIXELS = 8 * 3840 * 2160  # in all decoders at once: each holds a film's reference frames, 200 MB in 4K


def decoders(film: Film) -> int:
    """How many parts of a film to decode side by side."""
    return max(1, min(CORES, DECODED_PIXELS // math.prod(film.stored_size)))


def decode(
    film: Film, span: Span, threads: int = CORES, draft: bool = False, damage: list[float] | None = None
) -> Generator[Timed, None, None]:
    """The progressive frames of a span with their times, from the one that is showing at its start.

    A `draft` skips the deblocking filter, which a small copy does not miss.
    Damage is concealed, and the times at which it was met are added to `damage`.
    """
    start, end = span
    with opened(Path(film.path)) as container:
        decoder = container.streams[film.video].codec_context
        assert isinstance(decoder, av.VideoCodecContext)
        decoder.thread_type, decoder.thread_count = "AUTO", min(threads, MAX_THREADS)
        decoder.options = {"skip_loop_filter": "all" if draft else "default"}
        frames = _decoded(film, decoder, _packets_from(film, container, start), start, [] if damage is None else damage)
        showing = None
        for time, frame in _progressive(frames) if film.interlaced else frames:
            if time <= start:
                showing = time, frame
                continue
            if showing:
                yield showing
                showing = None
            if time >= end:
                return
            yield time, frame
        if showing:
            yield showing


def packet_time(film: Film, packet: av.Packet) -> float | None:
    stamp = packet.dts if packet.pts is None else packet.pts
    return None if stamp is None else stamp * packet.time_base.numerator / packet.time_base.denominator - film.start


def video_packets(film: Film, container: InputContainer) -> Iterator[av.Packet]:
    """The video's packets from the container's position, up to its end or to damage that cannot be read past."""
    for stream in container.streams:
        if stream.index != film.video:
            stream.discard = av.stream.Discard.all
    with suppress(av.InvalidDataError, av.EOFError):
        yield from (packet for packet in container.demux(container.streams[film.video]) if packet.size)


def _packets_from(film: Film, container: InputContainer, start: float) -> Iterator[av.Packet]:
    """The packets from a key frame at or before `start`."""
    stream = container.streams[film.video]
    assert stream.time_base is not None
    for back in SEEK_BACK:
        if start - back <= LEAD:
            break
        with suppress(av.FFmpegError):
            container.seek(round((film.start + start - back) / stream.time_base), stream=stream)
            packets = dropwhile(lambda packet: not packet.is_keyframe, video_packets(film, container))
            key = next(packets, None)
            if key and (time := packet_time(film, key)) is not None and time <= start + 0.002:
                yield from chain([key], packets)
                return
    with opened(Path(film.path)) as rewound:  # seeking to the very first packet is not reliable
        yield from video_packets(film, rewound)


def _decoded(
    film: Film, decoder: av.VideoCodecContext, packets: Iterable[av.Packet], start: float, damage: list[float]
) -> Iterator[Timed]:
    time, unit, period = 0.0, 0.0, 1 / float(film.rate)
    for packet in chain(packets, [None]):
        if packet is not None:
            unit = unit or float(packet.time_base)
            early = packet.pts is not None and packet.pts * unit - film.start < start - LEAD
            decoder.skip_frame = "NONREF" if early and decoder.name in SKIPPING else "DEFAULT"
        try:
            frames = decoder.decode(packet)
        except av.FFmpegError:
            damage.append((packet and packet_time(film, packet)) or time)
            continue
        for frame in frames:
            stamp = frame.best_effort_timestamp  # `pts` runs backwards in AVI with B-frames
            time = time + period if stamp is None else stamp * unit - film.start
            if frame.is_corrupt:
                damage.append(time)
            yield time, frame


def _progressive(frames: Iterable[Timed]) -> Iterator[Timed]:
    """Match telecined fields back into frames, and deinterlace what stays combed."""
    graph, shape = None, None
    times: deque[float] = deque()  # the filters give one frame for each, a little later

    def push(frame: av.VideoFrame | None) -> Iterator[Timed]:
        if graph is not None:
            graph.vpush(frame)
            with suppress(av.BlockingIOError, av.EOFError):
                while times:
                    ready = graph.vpull()
                    yield times.popleft(), ready

    for number, (time, frame) in enumerate(frames):
        if shape != (frame.width, frame.height, frame.format.name):
            yield from push(None)
            shape = (frame.width, frame.height, frame.format.name)
            deinterlace = ("bwdif", {"mode": "send_frame", "deint": "interlaced"})
            graph = filter_graph(
                frame, [("fieldmatch", {"combmatch": "full", "cthresh": 6, "combpel": 40}), deinterlace]
            )
        frame.pts = number
        times.append(time)
        yield from push(frame)
    yield from push(None)
