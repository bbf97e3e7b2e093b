"""The user's own music: its length and its beats."""

from pathlib import Path

import numpy as np

from trailerctl.analysis import beats
from trailerctl.analysis.cache import cached
from trailerctl.errors import UsageError
from trailerctl.media.film import fingerprint
from trailerctl.planning.bed import SHORTEST, MusicFile

LONGEST = 600.0  # seconds of a track that are used


def load_music(path: Path, start: float) -> MusicFile:
    if not path.is_file():
        raise UsageError(f"--music takes film, none or a file, and there is no file {path}")
    start, end, times = cached(
        fingerprint(path), "beats", start, tuple[float, float, np.ndarray], lambda: _track(path, start)
    )
    return MusicFile(str(path.absolute()), start, end, times)


def _track(path: Path, start: float) -> tuple[float, float, np.ndarray]:
    from trailerctl.media.audio import music_span, read_music

    first, last = music_span(path)
    end = min(last - first, start + LONGEST)
    if end - start < SHORTEST:
        raise UsageError(f"{path}: has {max(0, end - start):.1f} s after --music-start, and a bed needs {SHORTEST:g}")
    sound = read_music(path, (start, end), beats.RATE).mean(axis=1)
    return start, end, beats.find_beats(sound)
