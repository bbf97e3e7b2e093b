"""The user's own music: its length and its beats."""

from pathlib import Path

import numpy as np

from trailerctl.analysis.cache import cached
from trailerctl.errors import UsageError
from trailerctl.media.film import fingerprint
from trailerctl.planning.bed import SHORTEST, MusicFile

LONGEST = 600.0  # seconds of a track that are used
BEAT_RATE = 12_000  # samples a second; drums are well below its limit
BEAT_HOP = 128


def load_music(path: Path, start: float) -> MusicFile:
    if not path.is_file():
        raise UsageError(f"--music takes film, none or a file, and there is no file {path}")
    start, end, beats = cached(
        fingerprint(path), "beats", start, tuple[float, float, np.ndarray], lambda: _track(path, start)
    )
    return MusicFile(str(path.absolute()), start, end, beats)


def _track(path: Path, start: float) -> tuple[float, float, np.ndarray]:
    from librosa.beat import beat_track

    from trailerctl.media.audio import music_span, read_music

    first, last = music_span(path)
    end = min(last - first, start + LONGEST)
    if end - start < SHORTEST:
        raise UsageError(f"{path}: has {max(0, end - start):.1f} s after --music-start, and a bed needs {SHORTEST:g}")
    sound = read_music(path, (start, end), BEAT_RATE).mean(axis=1)
    return start, end, beat_track(y=sound, sr=BEAT_RATE, hop_length=BEAT_HOP, units="time", trim=False)[1]
