"""One pass over a film's packets that decodes only key frames."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import av
import numpy as np

from trailerctl.errors import TrailerError
from trailerctl.media.convert import Converter, small_size
from trailerctl.media.film import Film
from trailerctl.media.frames import decoders, packet_time, video_packets
from trailerctl.media.probe import MAX_HOURS, opened
from trailerctl.progress import Advance

T = TypeVar("T")

SCHEDULE = 4  # equal gaps in a row, which cuts seldom have
MIN_SCHEDULED_GAP = 2.9  # seconds between samples where key frames come by the clock, as on Blu-ray or in ProRes
WAITING = 64  # key frames read ahead of the decoders


@dataclass(frozen=True)
class KeyFrame(Generic[T]):
    time: float
    scheduled: bool  # put there by the clock, not for a cut
    result: T


@dataclass(frozen=True)
class Packets:
    """Every video packet, in order of time."""

    time: np.ndarray
    size: np.ndarray
    key: np.ndarray
    damaged: float  # seconds that follow key frames which could not be decoded


class _Schedule:
    """Tells the key frames that an encoder wrote by the clock from those that it put on cuts."""

    def __init__(self, period: float) -> None:
        self._period = period
        self._last = 0.0
        self._gaps: dict[float, float] = {}  # before each key frame
        self._recent: deque[float] = deque(maxlen=SCHEDULE)
        self._longest, self._times_longest = 0.0, 0

    def add(self, time: float) -> bool:
        gap = self._gaps[time] = time - self._last
        self._last = time
        self._recent.append(gap)
        if gap > self._longest + self._period / 2:
            self._longest, self._times_longest = gap, 0
        self._times_longest += gap > self._longest - self._period / 2
        steady = max(self._recent) - min(self._recent) < 1.5 * self._period or max(self._recent) < 0.2
        return self.at_limit(time) or (steady and len(self._recent) == SCHEDULE)

    def at_limit(self, time: float) -> bool:
        """Whether a key frame came after the longest gap that the encoder allows, as far as that is known yet."""
        return self._times_longest >= SCHEDULE and self._gaps[time] > self._longest - self._period / 2


def scan_key_frames(film: Film, look: Callable[[np.ndarray], T], advance: Advance) -> tuple[Packets, list[KeyFrame[T]]]:
    """List the packets, and call `look`, on several threads, with a small BGR picture of each key frame."""
    rows: list[tuple[float, int, bool]] = []
    jobs: list[tuple[float, bool, Future[T | None]]] = []
    waiting: deque[Future[T | None]] = deque()
    local = threading.local()
    period = 1 / float(film.rate)
    with ExitStack() as stack:
        container = stack.enter_context(opened(Path(film.path)))

        def work(packet: av.Packet) -> T | None:
            if not hasattr(local, "decoder"):
                local.decoder = _key_frame_decoder(container.streams[film.video])
                local.convert = Converter(film, small_size(film), "bgr24")
            frame = _decode_alone(local.decoder, packet)
            return None if frame is None else look(local.convert(frame))

        pool = stack.enter_context(ThreadPoolExecutor(decoders(film)))
        time, sampled = -period, 0.0
        schedule = _Schedule(period)
        for packet in video_packets(film, container):
            stamped = packet_time(film, packet)
            time = time + period if stamped is None else stamped
            if time > MAX_HOURS * 3600:
                raise TrailerError(f"{film.path}: runs past the limit of {MAX_HOURS} hours")
            rows.append((time, packet.size, packet.is_keyframe))
            if not packet.is_keyframe:
                continue
            scheduled = schedule.add(time)
            if jobs and (time <= sampled or (scheduled and time - sampled < MIN_SCHEDULED_GAP)):
                continue
            advance(time - sampled)
            sampled = time
            waiting.append(pool.submit(work, packet))
            jobs.append((time, scheduled, waiting[-1]))
            if len(waiting) > WAITING:
                waiting.popleft().result()
        keys = [
            KeyFrame(at, due or schedule.at_limit(at), result)
            for at, due, job in jobs
            if (result := job.result()) is not None
        ]
    ends = [*(at for at, _, _ in jobs), time][1:]
    damaged = sum(end - at for (at, _, job), end in zip(jobs, ends, strict=True) if job.result() is None)
    table = np.array(sorted(rows)).reshape(-1, 3)
    return Packets(table[:, 0], table[:, 1], table[:, 2] > 0, damaged), keys


def _key_frame_decoder(stream: av.stream.Stream) -> av.VideoCodecContext:
    source = stream.codec_context
    assert isinstance(source, av.VideoCodecContext)
    decoder = av.CodecContext.create(source.codec, "r")
    assert isinstance(decoder, av.VideoCodecContext)
    decoder.extradata, decoder.codec_tag = source.extradata, source.codec_tag
    decoder.width, decoder.height = source.width, source.height
    decoder.bits_per_coded_sample = source.bits_per_coded_sample
    if source.pix_fmt:
        decoder.pix_fmt = source.pix_fmt
    decoder.colorspace, decoder.color_range = source.colorspace, source.color_range
    decoder.thread_count = 1
    # Without showall, H.264 and HEVC hold back the key frames of an open GOP.
    decoder.options = {"flags2": "+showall", "skip_loop_filter": "all"}
    return decoder


def _decode_alone(decoder: av.VideoCodecContext, packet: av.Packet) -> av.VideoFrame | None:
    try:
        frames = decoder.decode(packet) + decoder.decode(None)
        # HEVC calls the key frames of an open GOP corrupt, although they are exact.
        return next((frame for frame in frames if not frame.is_corrupt or decoder.name == "hevc"), None)
    except av.FFmpegError:
        return None
    finally:
        decoder.flush_buffers()
