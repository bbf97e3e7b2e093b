"""Book2Movie's alignment graph (Tapaswi, Bäuml and Stiefelhagen, CVPR 2015), and the shortest path through it.

A node (c, s) says that film scene s comes from unit c of the text: a chapter, or a scene of a screenplay.
"""

from collections.abc import Callable

import numpy as np

Edges = Callable[[int], np.ndarray]
"""The distances from each node of column s - 1 (rows) to each node of column s, before the cues."""


def shortest_path(first: np.ndarray, edges: Edges, gains: np.ndarray) -> np.ndarray:
    """The node taken in each column, where entering node n of column s costs its edge less `gains[s, n]`.

    `first` is the distance from the source. Edges join neighbouring columns only, so one sweep finds what Dijkstra's
    algorithm would, and distances may be negative.
    """
    distance = first - gains[0]
    came_from = np.zeros(gains.shape, np.int32)
    nodes = np.arange(gains.shape[1])
    for column in range(1, len(gains)):
        through = distance[:, None] + edges(column)
        came_from[column] = through.argmin(axis=0)
        distance = through[came_from[column], nodes] - gains[column]
    path = [int(distance.argmin())]
    for column in range(len(gains) - 1, 0, -1):
        path.append(int(came_from[column, path[-1]]))
    return np.array(path[::-1])
