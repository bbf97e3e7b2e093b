import numpy as np

from trailerctl.analysis.graph import build_graph, find_people, find_scenes


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_the_graph_runs_forward_with_each_shots_degree_and_no_duplicates():
    random = np.random.default_rng(0)
    picture, source, degree = (
        unit(random.normal(size=(600, 64))),
        random.normal(size=(600, 8)),
        random.integers(6, 13, 600),
    )
    picture[301], source[301] = picture[300], source[300]
    usable = np.arange(600) % 5 > 0
    graph = build_graph(source, source, degree, picture, usable)
    edges = graph.neighbours >= 0
    assert (graph.neighbours > np.arange(600)[:, None])[edges].all()
    assert (edges.sum(axis=1) == degree)[:570].all() and not edges[-1].any()
    assert usable[graph.neighbours[edges]].all() and 301 not in graph.neighbours[300]
    assert np.allclose(graph.probability.sum(axis=1)[:570], 1)


def test_scenes_are_runs_of_shots_that_look_alike():
    random = np.random.default_rng(0)
    truth = np.arange(80) // 8
    found = find_scenes(unit(random.normal(size=(10, 64))[truth] + 0.5 * random.normal(size=(80, 64))))
    assert set(np.flatnonzero(np.diff(truth))) <= set(np.flatnonzero(np.diff(found))) and found[-1] < 18


def test_a_subject_that_recurs_across_scenes_counts_as_a_main_character():
    random = np.random.default_rng(0)
    subject = random.normal(size=(80, 64))
    subject[::4] += 2 * random.normal(size=64)
    people = find_people(unit(subject), np.arange(80) // 8, np.zeros(80))
    assert people[::4].min() > np.delete(people, np.s_[::4]).max()
