"""Sets of time spans, as (N, 2) arrays."""

import numpy as np

from trailerctl.media.film import Span


def merged(spans: np.ndarray, gap: float = 0.0) -> np.ndarray:
    """(N, 2) spans in order, with those that overlap or are less than `gap` apart joined."""
    if not len(spans):
        return np.zeros((0, 2))
    spans = spans[np.argsort(spans[:, 0])]
    reach = np.maximum.accumulate(spans[:, 1])
    first = np.flatnonzero(np.r_[True, spans[1:, 0] - reach[:-1] > gap])
    return np.column_stack([spans[first, 0], reach[np.r_[first[1:], len(spans)] - 1]])


def gaps(spans: np.ndarray, within: Span) -> list[Span]:
    """The parts of `within` that none of the merged `spans` covers."""
    start, end = within
    touching = spans[np.searchsorted(spans[:, 1], start, side="right") : np.searchsorted(spans[:, 0], end)]
    edges = [start, *touching.ravel().tolist(), end]
    return [(first, last) for first, last in zip(edges[::2], edges[1::2], strict=True) if last > first]
