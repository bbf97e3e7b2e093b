"""Equations 1 and 2 and Algorithm 1, against cases worked out on paper."""

import numpy as np
import pytest

from trailerctl.analysis.record import Graph
from trailerctl.planning.equation import Terms, narrative_distance, transition
from trailerctl.planning.paper import three_sections, traverse

EDGES = {
    0: {1: 0.6, 2: 0.3, 4: 0.1},
    1: {3: 1.0},
    2: {3: 0.5, 5: 0.5},
    3: {5: 0.8, 6: 0.2},
    4: {7: 1.0},
    5: {6: 1.0},
    6: {7: 1.0},
    7: {},
}
GRAPH = Graph(
    np.array([[*edges, -1, -1, -1][:3] for edges in EDGES.values()]),
    np.array([[*edges.values(), 0, 0, 0][:3] for edges in EDGES.values()]),
)
INTENSITY = np.array([0.7, 0.1, 0.5, 0.0, 0.9, 0.6, 0.8, 1.0])


def walk(lambdas, turning_points=((0,), (5,), (7,)), flow=(0.7,) * 10, cost=(1,) * 8, budget=100):
    return traverse(GRAPH, INTENSITY, turning_points, 0, flow, lambdas, np.array(cost), budget)


def shots(path):
    return [step.shot for step in path]


def test_equation_2():
    terms = Terms(*np.array([[0.5], [0.2], [0.25], [0.1]]))
    assert terms.score((1, 5, 10, 10)) == pytest.approx([0.5 - 1 - 2.5 - 1])
    assert terms.score((2, 0, 4, 0)) == pytest.approx([0])


def test_narrative_distance_counts_steps_and_is_1_where_there_is_no_path():
    # To shot 5: one step from 2 and 3, two from 0 and 1; none from 4, 6 and 7.
    assert narrative_distance(GRAPH, [5]) == pytest.approx([2 / 3, 2 / 3, 1 / 3, 1 / 3, 1, 0, 1, 1])


def test_transition_is_relative_to_the_likeliest_edge():
    expected = [[1, 0.5, 0, 0], [0, 0, 1, 0.25], [0, 0, 0, 0]]
    assert transition(GRAPH, np.array([0, 3, 7]), np.array([1, 2, 5, 6])) == pytest.approx(np.array(expected))


def test_the_first_step_takes_the_best_of_equation_2():
    # Shot 1: 0.6 - 5/4 - 20/3 - 6. Shot 2: 0.3 - 5/2 - 10/3 - 2. Shot 4: 0.1 - 5 - 10 - 2.
    step = walk((1, 5, 10, 10))[1]
    assert (step.shot, step.score) == (2, pytest.approx(-7.5333, abs=1e-3))
    assert step.terms == {"semantic": 0.3, "temporal": 0.5, "narrative": 0.333, "flow": 0.2}
    assert step.runners_up == ((1, -13.32), (4, -16.9))


@pytest.mark.parametrize(
    ("lambdas", "flow", "expected"),
    [
        ((1, 0, 0, 0), 0.7, [0, 1, 3, 5, 6, 7]),
        ((0, 1, 0, 0), 0.7, [0, 1, 3, 5, 6, 7]),
        ((0, 0, 1, 0), 0.7, [0, 2, 5, 6, 7]),
        ((0, 0, 0, 1), 0.9, [0, 4, 7]),
    ],
)
def test_each_criterion_alone(lambdas, flow, expected):
    assert shots(walk(lambdas, flow=(flow,) * 10)) == expected


def test_the_walk_spends_its_budget():
    assert shots(walk((1, 0, 0, 0), flow=(0.7,) * 3)) == [0, 1, 3]
    assert shots(walk((1, 0, 0, 0), cost=(2, 9, 2, 2, 2, 9, 9, 9), budget=7)) == [0, 2, 3]


def test_the_walk_ends_at_the_last_turning_point_or_a_neighbour_of_it():
    assert shots(walk((1, 0, 0, 0), turning_points=((0,), (3,)))) == [0, 1, 3]
    assert shots(walk((1, 0, 0, 0), turning_points=((0,), (2,)))) == [0, 1, 3]


def test_the_papers_flow():
    assert three_sections(10) == pytest.approx([0.7, 0.7, 0.7, 0, 0, 0, 0.7, 0.8, 0.9, 1.0])
