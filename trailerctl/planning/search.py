"""The best path through a row of slots, by dynamic programming."""

from collections.abc import Callable, Sequence

import numpy as np

EMPTY = -1
BEAM = 48  # paths kept for each number of lines spoken


def best_path(
    candidates: Sequence[np.ndarray],
    gain: Callable[[int, np.ndarray, np.ndarray], np.ndarray],
    clash: Callable[[np.ndarray, np.ndarray], np.ndarray],
    is_line: np.ndarray,
    max_lines: Sequence[int],
    empty_cost: float = 1e4,
) -> list[int]:
    """One of its candidates for each slot, or EMPTY, so that the gains sum to the most.

    `gain(slot, before, after)` scores every pair of a previous and a next node; a previous node may be EMPTY at
    the start, and -inf forbids a step. `clash(a, b)` says of every pair whether a path may not hold both. No more
    than `max_lines[slot]` lines are spoken up to each slot. An empty slot gains `empty_cost` less than its worst step.

    Paths that end in the same node with as many lines have the same future, apart from clashes, so only the best
    of them is kept. Without clashes, and within the beam, the result is exact.
    """
    paths = np.zeros((1, 0), int)
    totals, lasts, lines = np.zeros(1), np.full(1, EMPTY), np.zeros(1, int)
    for slot, nodes in enumerate(candidates):
        distinct, row = np.unique(lasts, return_inverse=True)
        gains = gain(slot, distinct, nodes)
        empty = gains[np.isfinite(gains)].min(initial=0) - empty_cost
        scores = totals[:, None] + gains[row]
        used, place = np.unique(paths, return_inverse=True)
        clashes = clash(used, nodes) & (used != EMPTY)[:, None]
        scores[clashes[place.reshape(paths.shape)].any(axis=1)] = -np.inf
        scores[(lines[:, None] >= max_lines[slot]) & is_line[nodes]] = -np.inf

        groups = [np.flatnonzero(lines == count) for count in np.unique(lines)]
        best = np.array([group[scores[group].argmax(axis=0)] for group in groups])
        group, column = np.nonzero(np.isfinite(np.take_along_axis(scores, best, axis=0)))
        parent = best[group, column]
        stay = np.arange(len(totals))
        chosen = np.r_[nodes[column], np.full(len(stay), EMPTY)]
        totals = np.r_[scores[parent, column], totals + empty]
        lasts, lines = np.r_[nodes[column], lasts], np.r_[lines[parent] + is_line[nodes[column]], lines]
        parent = np.r_[parent, stay]

        order = np.argsort(-totals, kind="stable")
        state = lines[order] * (len(is_line) + 1) + lasts[order]
        order = order[np.sort(np.unique(state, return_index=True)[1])]
        kept = np.concatenate([order[lines[order] == count][:BEAM] for count in np.unique(lines)])
        paths = np.column_stack([paths[parent[kept]], chosen[kept]])
        totals, lasts, lines = totals[kept], lasts[kept], lines[kept]
    return paths[totals.argmax()].tolist()
