import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from trailerctl.model.selection import select_turning_points


def test_plain_selection_is_the_top_k():
    assert select_turning_points(np.array([[0.1, 0.5], [0.6, 0.2], [0.3, 0.3]]), 2, spread=0) == [[1, 2], [0, 2]]


def test_spread_selection_passes_over_the_neighbours_of_a_pick():
    scores = np.zeros((100, 1))
    scores[[50, 51, 56, 10], 0] = [9, 8, 7, 6]
    assert select_turning_points(scores, 3, spread=0.02) == [[50, 56, 10]]


@given(st.integers(1, 300), st.integers(0, 120), st.integers(0, 1000))
def test_picks_are_distinct_start_with_the_best_and_extend_a_shorter_list(shots, count, seed):
    scores = np.random.default_rng(seed).random((shots, 5))
    longer = select_turning_points(scores, count + 1)
    for point, picks in enumerate(select_turning_points(scores, count)):
        assert len(set(picks)) == len(picks) == min(count, shots)
        assert longer[point][0] == scores[:, point].argmax()
        assert longer[point][: len(picks)] == picks
