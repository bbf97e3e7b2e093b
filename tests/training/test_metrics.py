import numpy as np
import pytest

from trailerctl.training.metrics import estimate, partial_agreement, scene_agreement

SHOT_SCENE = np.array([0, 0, 1, 2, 2])


def test_a_turning_point_is_found_by_any_shot_of_any_of_its_scenes():
    gold = np.array([[1, 0], [1, 0], [0, 1]])
    assert partial_agreement([[0, 2], [0, 1]], SHOT_SCENE, gold) == 50


def test_against_beliefs_a_scene_counts_once_however_many_of_its_shots_are_picked():
    assert partial_agreement([[0, 1, 2]], SHOT_SCENE, np.array([[0.3], [0.1], [0.6]])) == pytest.approx(40)


def test_scene_measures_on_a_worked_case():
    scores, gold = np.zeros((10, 2)), np.zeros((10, 2))
    scores[[1, 2, 3]] = 1
    gold[[3, 4], 0] = gold[7, 1] = 1
    assert scene_agreement(scores, gold) == pytest.approx((100 * (1 / 4 + 0) / 2, 50, 100 * (0 + 0.4) / 2))


def test_the_interval_is_about_two_standard_errors_either_way():
    found = estimate([0, 100] * 50)
    assert (found.mean, found.low, found.high) == pytest.approx((50, 40, 60), abs=1)
