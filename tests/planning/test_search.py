from itertools import product

import numpy as np
import pytest

from trailerctl.planning.search import EMPTY, best_path
from trailerctl.planning.timing import fit, on_beats


def never(these, those):
    return np.zeros((len(these), len(those)), bool)


@pytest.mark.parametrize("seed", range(20))
def test_the_path_is_the_best_of_all_paths(seed):
    random = np.random.default_rng(seed)
    gains, is_line = random.normal(size=(4, 13, 12)), np.arange(12) % 3 == 0
    candidates, max_lines = np.arange(12).reshape(4, 3), [1, 1, 2, 2]
    allowed = [path for path in product(*candidates) if (np.cumsum(is_line[list(path)]) <= max_lines).all()]
    best = max(
        allowed,
        key=lambda path: sum(
            gains[slot, before, node] for slot, (before, node) in enumerate(zip((EMPTY, *path), path, strict=False))
        ),
    )
    assert best_path(
        candidates, lambda slot, before, after: gains[slot][np.ix_(before, after)], never, is_line, max_lines
    ) == list(best)


def test_a_slot_stays_empty_rather_than_repeat():
    def gain(slot, before, after):
        return np.tile(after * 1.0, (len(before), 1))

    def clash(these, those):
        return these[:, None] % 2 == those % 2

    path = best_path([np.array([0]), np.array([2]), np.array([1, 4])], gain, clash, np.zeros(5, bool), [0] * 3)
    assert path == [EMPTY, 2, 1]


def test_fit_keeps_proportions_within_bounds():
    wanted, shortest, longest = np.array([10.0, 20, 30]), np.array([5, 5, 5]), np.array([100, 100, 40])
    assert fit(wanted, shortest, longest, 30).tolist() == [5, 10, 15]
    assert fit(wanted, shortest, longest, 130).tolist() == [30, 60, 40]
    assert fit(wanted, shortest, longest, 999).tolist() == [100, 100, 40]


def test_cuts_move_to_beats_but_a_line_keeps_its_length():
    moved = on_beats(
        np.array([22, 33, 27]), np.array([10, 33, 10]), np.array([40, 33, 40]), np.zeros(3), np.arange(0, 120, 10.0)
    )
    assert moved.tolist() == [20, 33, 27]
