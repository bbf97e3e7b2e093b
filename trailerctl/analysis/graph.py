"""The shot graph that the walk follows, and the scenes and characters that the pictures show."""

import numpy as np

from trailerctl.analysis.ranks import ranks
from trailerctl.analysis.record import NEAR_DUPLICATE, Graph

MAX_NEIGHBOURS = 12
HORIZON = 2000  # shots ahead: a whole feature, and a bound on the work for a twelve-hour film
BLOCK = 256  # rows at a time
PICTURE_WEIGHT = 1.0  # of DINOv2's similarity beside the network's, each in its own standard deviations
DISTANCE_WEIGHT = 12.0  # standard deviations lost over the whole film, so that most neighbours lie within an act
SCENE_REACH = 4  # shots; a scene returns to its set-ups within this many
SCENE_SHOTS = 8  # in an average scene of a feature


def build_graph(
    source: np.ndarray, target: np.ndarray, degree: np.ndarray, picture: np.ndarray, usable: np.ndarray
) -> Graph:
    """Each shot's `degree` likeliest later shots among the `usable`, without its near-duplicates.

    `source[i] @ target[j]` is the network's similarity (Equation 10). The picture and the distance are unlearned.
    """
    count = len(degree)
    neighbours, probability = np.full((count, MAX_NEIGHBOURS), -1), np.zeros((count, MAX_NEIGHBOURS), np.float32)
    for first in range(0, count, BLOCK):
        rows, columns = (
            np.arange(first, min(count, first + BLOCK)),
            np.arange(first, min(count, first + BLOCK + HORIZON)),
        )
        alike, ahead = picture[rows] @ picture[columns].T, columns - rows[:, None]
        score = _standard(source[rows] @ target[columns].T) + PICTURE_WEIGHT * _standard(alike)
        score = score - DISTANCE_WEIGHT * ahead / count
        score[(ahead <= 0) | (alike > NEAR_DUPLICATE) | ~usable[columns]] = -np.inf
        best = np.argsort(-score, axis=1, kind="stable")[:, :MAX_NEIGHBOURS]
        top = np.take_along_axis(score, best, axis=1)
        kept = np.isfinite(top) & (np.arange(best.shape[1]) < degree[rows, None])
        odds = np.where(kept, np.exp(top - np.where(kept[:, :1], top[:, :1], 0)), 0)
        neighbours[rows, : best.shape[1]] = np.where(kept, columns[best], -1)
        probability[rows, : best.shape[1]] = odds / np.maximum(odds.sum(axis=1, keepdims=True), 1)
    return Graph(neighbours, probability)


def _standard(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.mean(axis=1, keepdims=True)) / (scores.std(axis=1, keepdims=True) + 1e-4)


def find_scenes(picture: np.ndarray) -> np.ndarray:
    """Each shot's scene: a new one starts where the shots before have least in common with the shots after."""
    link = np.array(
        [
            (picture[max(0, cut - SCENE_REACH) : cut] @ picture[cut : cut + SCENE_REACH].T).max()
            for cut in range(1, len(picture))
        ]
    )
    dip = (link < np.r_[np.inf, link[:-1]]) & (link <= np.r_[link[1:], np.inf])
    return np.r_[0, np.cumsum(dip & (ranks(link) < 2 / SCENE_SHOTS))]


def find_people(subject: np.ndarray, scene: np.ndarray, speech: np.ndarray) -> np.ndarray:
    """0 to 1 for each shot: its subject returns in other scenes, and looks like those that are seen speaking.

    It needs no face detector, so a cartoon rabbit counts. `speech` is the share of each shot with a voice.
    """
    spread = np.unique(np.linspace(0, len(subject) - 1, HORIZON).astype(int))
    nearest = max(1, len(spread) // 20)
    recurs = np.zeros(len(subject))
    for first in range(0, len(subject), BLOCK):
        rows = slice(first, first + BLOCK)
        alike = np.where(scene[rows, None] == scene[spread], 0, subject[rows] @ subject[spread].T)
        recurs[rows] = np.sort(alike, axis=1)[:, -nearest:].mean(axis=1)
    talking = np.count_nonzero(speech > 0.3)
    speaks = subject @ ((speech - speech.mean()) @ subject)
    trust = min(1.0, talking / 30, (len(speech) - talking) / 30)  # the direction means little with few examples
    return ranks(ranks(recurs) + trust * ranks(speaks))
