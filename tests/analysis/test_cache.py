import pickle

import numpy as np
import pytest

from trailerctl.analysis.cache import cached, entry
from trailerctl.analysis.record import Graph


class Trap:
    def __reduce__(self):
        return pytest.fail, ("the cache ran code",)


def graph(value):
    return Graph(np.full((2, 2), value), np.ones((2, 2)))


def test_an_entry_is_computed_once_for_each_key():
    assert cached("film", "once", 1, Graph, lambda: graph(1)).neighbours[0, 0] == 1
    assert cached("film", "once", 1, Graph, lambda: graph(2)).neighbours[0, 0] == 1
    assert cached("film", "once", 2, Graph, lambda: graph(3)).neighbours[0, 0] == 3


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_entry_is_never_used(seed):
    random, path = np.random.default_rng(seed), entry("film", "damaged", seed)
    cached("film", "damaged", seed, Graph, lambda: graph(7))
    data = bytearray(path.read_bytes())
    data[random.integers(len(data))] ^= 1 << random.integers(8)
    path.write_bytes(data if seed % 4 else data[: random.integers(len(data))])
    loaded = cached("film", "damaged", seed, Graph, lambda: graph(7))
    assert loaded.neighbours.tolist() == [[7, 7], [7, 7]] and loaded.probability.tolist() == [[1, 1], [1, 1]]


def test_an_entry_never_runs_code():
    path = entry("film", "trap", 0)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pickle.dumps(Trap()))
    assert cached("film", "trap", 0, Graph, lambda: graph(1)).neighbours[0, 0] == 1
