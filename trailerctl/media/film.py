"""A film's identity and properties. Free of PyAV, so that planning from the cache need not import it."""

import hashlib
import os
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from trailerctl.errors import TrailerError

Span = tuple[float, float]
"""From a start to an end, half-open, in seconds on the film's timeline as a player shows it."""

FINGERPRINT_BLOCKS = 64
FINGERPRINT_BLOCK_BYTES = 1 << 16


@dataclass(frozen=True)
class AudioTrack:
    number: int  # among the audio tracks, from 0
    language: str | None
    has_centre: bool
    start: float


@dataclass(frozen=True)
class SubtitleTrack:
    """An embedded text track with the full dialogue: not forced, and no commentary."""

    stream: int
    language: str | None
    for_the_deaf: bool


@dataclass(frozen=True)
class Chapter:
    start: float
    end: float
    title: str


@dataclass(frozen=True)
class Film:
    path: str
    fingerprint: str
    start: float  # the timestamp that a player shows as 0
    duration: float  # as the container states it, or 0
    video: int  # stream index
    stored_size: tuple[int, int]
    pixel_aspect: float
    rotation: int  # degrees anticlockwise that make the picture upright
    rate_fraction: tuple[int, int]
    interlaced: bool
    hdr: str | None  # "pq" or "hlg"
    audio: AudioTrack | None
    subtitles: tuple[SubtitleTrack, ...]
    chapters: tuple[Chapter, ...]
    title: str
    timecode: str

    @property
    def rate(self) -> Fraction:
        """The constant frame rate of its trailers."""
        return Fraction(*self.rate_fraction)

    @property
    def size(self) -> tuple[float, float]:
        """Width and height as shown: upright, in square pixels."""
        width, height = self.stored_size[0] * self.pixel_aspect, self.stored_size[1]
        return (height, width) if self.rotation % 180 else (width, height)


def even(length: float) -> int:
    """A picture's side as 4:2:0 video needs it: even, and not rounded up by a whole pixel."""
    return max(2, int((length + 0.9) // 2) * 2)


def fingerprint(path: Path) -> str:
    """A digest of the file's size and of 4 MB spread evenly through it."""
    if path.exists() and not path.is_file():
        raise TrailerError(f"{path}: is {'a folder' if path.is_dir() else 'not a regular file'}, not a film")
    if any("\udc80" <= letter <= "\udcff" for letter in str(path)):  # no cut file or tag could hold it
        raise TrailerError(
            f"{os.fsencode(path).decode(errors='replace')}: the name is not valid UTF-8; rename the file"
        )
    size = path.stat().st_size
    if not size:
        raise TrailerError(f"{path}: the file is empty")
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for block in range(FINGERPRINT_BLOCKS):
            file.seek(max(0, size - FINGERPRINT_BLOCK_BYTES) * block // (FINGERPRINT_BLOCKS - 1))
            digest.update(file.read(FINGERPRINT_BLOCK_BYTES))
    return digest.hexdigest()[:32]
