"""Fitting clips' lengths to the budget and to the beat. Everything here counts output frames."""

import numpy as np

MAX_STRETCH = 1.6  # of a clip beyond its slot, before the pace is lost


def fit(wanted: np.ndarray, shortest: np.ndarray, longest: np.ndarray, total: int) -> np.ndarray:
    """Whole lengths within their bounds, in proportion to those wanted, that sum to `total` or as near as they can."""
    low, high = 0.0, float(longest.max() / wanted.min())
    for _ in range(40):
        scale = (low + high) / 2
        low, high = (scale, high) if np.clip(wanted * scale, shortest, longest).sum() < total else (low, scale)
    ends = np.floor(np.cumsum(np.clip(wanted * high, shortest, longest)) + 1e-4)
    return np.clip(np.diff(ends, prepend=0), shortest, longest).astype(int)


def on_beats(
    lengths: np.ndarray, shortest: np.ndarray, longest: np.ndarray, offsets: np.ndarray, beats: np.ndarray
) -> np.ndarray:
    """The lengths with each cut moved to the nearest beat that its clip's bounds allow.

    The cut after clip k falls at the sum of the lengths up to it plus `offsets[k]`, which holds cards and crossfades.
    """
    moved, done = lengths.copy(), 0
    for number, ideal in enumerate(np.cumsum(lengths)):
        choices = np.round(beats - offsets[number]) - done
        choices = choices[(choices >= shortest[number]) & (choices <= longest[number])]
        unmoved = np.clip(ideal - done, shortest[number], longest[number])
        moved[number] = choices[np.abs(choices - unmoved).argmin()] if len(choices) else unmoved
        done += moved[number]
    return moved
