"""Decoding sound onto the film's clock."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from trailerctl.errors import TrailerError
from trailerctl.media.ffmpeg import Filter, Input, output_of, running
from trailerctl.media.film import Film, Span
from trailerctl.media.probe import FORMATS, opened

MIX_RATE = 48_000
SPEECH_RATE = 16_000
SEEK_MARGIN = 1.0  # seconds decoded before a span: codecs overlap their frames, and some containers seek late

_OUR_DOWNMIX: Filter = ("asidedata", {"mode": "delete", "type": "DOWNMIX_INFO"})  # AC-3 asks for a quieter centre
_FEW_WRITES: Filter = ("asetnsamples", {"n": 1 << 16, "p": 0})
_RAW = {"f": "f32le", "max_error_rate": 1}  # damaged packets become silence
# Fills gaps and trims overlaps from 20 ms up, so that samples stay at their timestamps.
_ON_THE_CLOCK = {"async": 1, "min_hard_comp": 0.02}


def read_sound(film: Film, span: Span, centre_only: bool = False, rate: int = MIX_RATE) -> np.ndarray:
    """A span of the film as (samples, 2). Surround is mixed down with the dialogue at full level."""
    if film.audio is None:
        return np.zeros((round((span[1] - span[0]) * rate), 2), np.float32)
    centre: list[Filter] = [("channelmap", {"map": "FC-FC"})] if centre_only and film.audio.has_centre else []
    return _read(film.path, film.audio.number, (film.start + span[0], film.start + span[1]), centre, rate)


def read_music(path: Path, span: Span, rate: int = MIX_RATE) -> np.ndarray:
    """A span of a music file as (samples, 2), silent past its end."""
    start, _ = music_span(path)
    return _read(str(path), 0, (start + span[0], start + span[1]), [], rate)


def music_span(path: Path) -> Span:
    """The timestamps at which a music file starts and ends."""
    with opened(path) as container:
        if not container.streams.audio:
            raise TrailerError(f"{path}: has no sound")
        start = (container.start_time or 0) / 1e6
        return start, start + (container.duration or 0) / 1e6


def _read(path: str, track: int, stamps: Span, first: list[Filter], rate: int) -> np.ndarray:
    start, end = stamps
    seek = {"ss": start - SEEK_MARGIN, "seek_timestamp": 1, "noaccurate_seek": None} if start > SEEK_MARGIN else {}
    filters: list[Filter] = [
        _OUR_DOWNMIX,
        *first,
        ("atrim", {"start": f"{start:.6f}", "end": f"{end:.6f}"}),
        ("asetpts", {"expr": f"PTS-({start:.6f})/TB"}),
        (
            "aresample",
            {"osr": rate, "osf": "flt", "ochl": "stereo", "clev": 1, "slev": 0.5, "first_pts": 0} | _ON_THE_CLOCK,
        ),
    ]
    source = Input(f"file:{path}", {"copyts": None, "format_whitelist": FORMATS, **seek}, f"a:{track}", filters)
    decoded = np.frombuffer(output_of([source], _RAW), np.float32).reshape(-1, 2)
    sound = np.zeros((round((end - start) * rate), 2), np.float32)
    sound[: len(decoded)] = decoded[: len(sound)]
    return np.nan_to_num(sound, copy=False)


def stream_sound(film: Film, block: int) -> Iterator[np.ndarray]:
    """The whole soundtrack in mono at 16 kHz, the centre channel forward, `block` samples at a time."""
    assert film.audio is not None
    mono = {"osr": SPEECH_RATE, "osf": "flt", "ochl": "mono", "clev": 1.4, "filter_size": 16}
    source = Input(
        f"file:{film.path}",
        stream=f"a:{film.audio.number}",
        filters=[_OUR_DOWNMIX, ("aresample", mono | _ON_THE_CLOCK), _FEW_WRITES],
    )
    # A late start is padded here: FFmpeg would pad again whenever a broadcast changes its channel layout.
    late = round(film.audio.start * SPEECH_RATE)
    for _ in range(late // block):
        yield np.zeros(block, np.float32)
    silence = bytes(late % block * 4)
    with running([source], "pipe:", _RAW) as pipe:
        while data := silence + pipe.read(block * 4 - len(silence)):
            silence = b""
            yield np.nan_to_num(np.frombuffer(data, np.float32))
