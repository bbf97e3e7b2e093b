"""Book2Movie's alignment graph (Tapaswi, Bäuml and Stiefelhagen, CVPR 2015), and the shortest path through it.

A node (c, s) says that film scene s comes from unit c of the text: a chapter, or a scene of a screenplay.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from trailerctl.align.similarity import Similarity
from trailerctl.errors import TrailerError

# Distances are in votes: one line that is surely quoted is worth 1.
ALPHA = 0.05  # the distance of an edge that stays in its unit, through which the global prior acts
NEXT = 0.3  # going on to the next unit
SKIP = 0.3  # for each doubling of the units passed over, since films cut more than they reorder
JUMP = 2.0  # going back, and the most that any change of unit costs
LEAVE = 1.0  # leaving the text
EXPECTED_SHARE = 0.6  # of the usual similarity: a scene that was rewritten on the set is still in the text
WEIGHTS = {"dialogue": 1.0, "identity": 0.3, "embedding": 0.5}  # like the distances, chosen on the tuning episodes
MAX_EDGES = 20_000_000_000  # about two minutes; a 100-chapter book against a season has 200 million

Edges = Callable[[int], np.ndarray]
"""The distances from each node of column s - 1 (rows) to each node of column s, before the cues."""


@dataclass(frozen=True)
class Graph:
    """Columns of nodes, with edges from each column to the next."""

    first: np.ndarray  # the distances from the source to the first column
    edges: Edges
    gains: np.ndarray  # columns × nodes: what the cues take off the edges into a node


def local_prior(units: int) -> np.ndarray:
    """d((c, s) → (c', s + 1)) = α + |c' - c|² / (2 N_C²), plus the price of changing unit."""
    step = np.arange(units) - np.arange(units)[:, None]
    change = np.where(step < 0, JUMP, np.minimum(JUMP, NEXT + SKIP * np.log2(np.maximum(step, 1))) * (step > 0))
    return ALPHA + step**2 / (2 * units**2) + change


def global_prior(scenes: int, units: int) -> np.ndarray:
    """g(c, s) = 2 - exp(-(s - μ_c)² / (2 N_S²)), with μ_c = c N_S / N_C: the factor on edges into (c, s)."""
    diagonal = (np.arange(units) + 0.5) * scenes / units
    return 2 - np.exp(-((np.arange(scenes)[:, None] - diagonal) ** 2) / (2 * scenes**2))


def not_in_text(similarity: Similarity) -> np.ndarray:
    """max(0, 1 - Σ_c φ(c, s)), where the 1 is the least similarity expected of a scene with this much dialogue."""
    return np.maximum(0, EXPECTED_SHARE * similarity.expected - similarity.phi.sum(axis=1))


def weights(similarities: Mapping[str, Similarity]) -> dict[str, float]:
    """w_M. Between two languages the embeddings find lines that the words cannot, and take over their weight."""
    shares = {name: similarity.share for name, similarity in similarities.items()}
    translated = shares.get("embedding", 0) > 2 * shares.get("dialogue", 0)
    return WEIGHTS | {"embedding": WEIGHTS["embedding"] + WEIGHTS["dialogue"]} if translated else WEIGHTS


def build_graph(
    similarities: Mapping[str, Similarity], shape: tuple[int, int], *, priors: bool = True, extra_layer: bool = True
) -> Graph:
    """The graph for `shape` = (scenes, units): d(n' → (c, s)) = g(c, s) d - Σ_M w_M φ^M(c, s).

    A column's first nodes are the units. The extra layer, for scenes that are not in the text, has a node beside each
    of them, so that the path remembers where it left the story.
    """
    scenes, units = shape
    if scenes * (2 * units) ** 2 > MAX_EDGES:
        raise TrailerError(f"{scenes:,} film scenes by {units:,} parts of the text are too many; align fewer files")
    inside, outside = np.zeros(shape), np.zeros(shape) if extra_layer else np.full(shape, -np.inf)
    weight = weights(similarities)
    for name, similarity in similarities.items():
        inside += weight[name] * similarity.phi
        outside += weight[name] * not_in_text(similarity)[:, None]
    gains = np.hstack([inside, outside])
    if not priors:
        return Graph(np.zeros(2 * units), lambda _: np.zeros((2 * units, 2 * units)), gains)

    local = local_prior(units)
    beside = np.where(np.eye(units, dtype=bool), ALPHA, np.inf)
    distances = np.block([[local, beside + LEAVE], [np.maximum(local, local[0, 0] + NEXT), beside]]).astype(np.float32)
    factor = np.tile(global_prior(scenes, units), 2).astype(np.float32)
    return Graph(distances[0], lambda scene: distances * factor[scene], gains)


def detours(graph: Graph) -> np.ndarray:
    """For each node, how much longer than the shortest path is the shortest one through it."""
    ahead, behind = np.zeros(graph.gains.shape), np.zeros(graph.gains.shape)
    ahead[0] = graph.first - graph.gains[0]
    for column in range(1, len(ahead)):
        ahead[column] = (ahead[column - 1, :, None] + graph.edges(column)).min(axis=0) - graph.gains[column]
    for column in range(len(ahead) - 1, 0, -1):
        behind[column - 1] = (graph.edges(column) + (behind[column] - graph.gains[column])).min(axis=1)
    return ahead + behind - ahead[-1].min()


def shortest_path(graph: Graph) -> np.ndarray:
    """The node taken in each column, where entering node n of column s costs its edge less `gains[s, n]`.

    Edges join neighbouring columns only, so one sweep finds what Dijkstra's algorithm would, and distances may be
    negative.
    """
    gains = graph.gains
    distance = graph.first - gains[0]
    came_from = np.zeros(gains.shape, np.int32)
    nodes = np.arange(gains.shape[1])
    for column in range(1, len(gains)):
        through = distance[:, None] + graph.edges(column)
        came_from[column] = through.argmin(axis=0)
        distance = through[came_from[column], nodes] - gains[column]
    path = [int(distance.argmin())]
    for column in range(len(gains) - 1, 0, -1):
        path.append(int(came_from[column, path[-1]]))
    return np.array(path[::-1])
