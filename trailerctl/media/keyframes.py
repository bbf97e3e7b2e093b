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

from trailerctl.cores import CORES
from trailerctl.errors import TrailerError
from trailerctl.media.convert import Converter, small_size
from trailerctl.media.film import Film
from trailerctl.media.frames import packet_time, video_packets
from trailerctl.media.probe import MAX_HOURS, opened
from trailerctl.progress import Advance

T = TypeVar("T")

SCHEDULE = 4  # equal gaps in a row, which cuts seldom have
MIN_SCHEDULED_GAP = 2.9  # seconds between samples where key frames come by the clock, as on Blu-ray or in ProRes
MAX_DECODERS = 8  # each holds several full frames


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

        pool = stack.enter_context(ThreadPoolExecutor(min(CORES, MAX_DECODERS)))
        time, sampled = -period, 0.0
        recent: deque[float] = deque(maxlen=SCHEDULE + 1)
        for packet in video_packets(film, container):
            stamped = packet_time(film, packet)
            time = time + period if stamped is None else stamped
            if time > MAX_HOURS * 3600:
                raise TrailerError(f"{film.path}: runs past the limit of {MAX_HOURS} hours")
            rows.append((time, packet.size, packet.is_keyframe))
            if not packet.is_keyframe:
                continue
            recent.append(time)
            gaps = np.diff(recent)
            scheduled = len(gaps) == SCHEDULE and bool(np.ptp(gaps) < 1.5 * period or gaps.max() < 0.2)
            if jobs and (time <= sampled or (scheduled and time - sampled < MIN_SCHEDULED_GAP)):
                continue
            advance(time - sampled)
            sampled = time
            waiting.append(pool.submit(work, packet))
            jobs.append((time, scheduled, waiting[-1]))
            if len(waiting) > 4 * MAX_DECODERS:
                waiting.popleft().result()
        keys = [KeyFrame(at, due, result) for at, due, job in jobs if (result := job.result()) is not None]
    table = np.array(sorted(rows)).reshape(-1, 3)
    return Packets(table[:, 0], table[:, 1], table[:, 2] > 0), keys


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
        return next(iter(decoder.decode(packet) + decoder.decode(None)), None)
    except av.FFmpegError:
        return None
    finally:
        decoder.flush_buffers()
