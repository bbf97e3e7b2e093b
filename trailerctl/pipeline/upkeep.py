"""Keeping the cache under its cap, by dropping the films that were used least recently."""

import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from trailerctl.analysis.cache import film_folder
from trailerctl.errors import UsageError

CAP_VARIABLE, DEFAULT_CAP = "TRAILERCTL_CACHE_SIZE", "5GB"
UNITS = {"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12}
_USED = "used"  # an empty file, touched whenever its film is
_FINGERPRINT = re.compile(r"[0-9a-f]{32}")


@dataclass(frozen=True)
class Kept:
    folder: Path
    bytes: int
    used: float


def cap() -> int:
    """The most bytes that films may take."""
    text = os.environ.get(CAP_VARIABLE, "").strip() or DEFAULT_CAP
    match = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?) *([kmgt]?)b?", text.lower())
    if not match:
        raise UsageError(f"{CAP_VARIABLE} takes a size such as 500MB or 20GB, not {text!r}")
    return round(float(match[1]) * UNITS[match[2]])


def kept_films() -> list[Kept]:
    """The least recently used first. Only folders that we named count, in case the cache shares a user's folder."""
    found = []
    for folder in film_folder("").glob("*"):
        if _FINGERPRINT.fullmatch(folder.name):
            with suppress(OSError):  # another run is changing it
                files = [file.stat() for file in folder.iterdir()]
                used = max(each.st_mtime for each in files or [folder.stat()])
                found.append(Kept(folder, sum(file.st_size for file in files), used))
    return sorted(found, key=lambda kept: kept.used)


def note_use(fingerprint: str) -> None:
    """Record that a film was used, and make room if its share has grown. The film itself is never dropped."""
    folder, limit = film_folder(fingerprint), cap()
    mark = folder / _USED
    try:
        grown = not mark.exists() or folder.stat().st_mtime_ns > mark.stat().st_mtime_ns
        mark.touch()
    except OSError:  # nothing is cached for it, or the cache is read-only
        return
    films = kept_films() if grown else []
    total = sum(kept.bytes for kept in films)
    for kept in films:
        if total > limit and kept.folder != folder:
            shutil.rmtree(kept.folder, ignore_errors=True)
            total -= kept.bytes


def clear() -> list[Kept]:
    """Drop every film, and say what was dropped."""
    films = kept_films()
    for kept in films:
        shutil.rmtree(kept.folder)
    return films
