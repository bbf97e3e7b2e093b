"""The four criteria of the paper's Equation 2."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trailerctl.analysis.record import Graph, Shots
from trailerctl.model.selection import select_turning_points

TURNING_POINT_SHOTS = 5  # the paper's C
SHOTS_PER_PICK = 30  # a short film's turning points get fewer shots, or they would be most of it


@dataclass(frozen=True)
class Terms:
    """For a step from shot i to shot j. Each is from 0 to 1, and may be an array over many steps."""

    semantic: np.ndarray  # e: the probability of the transition
    temporal: np.ndarray  # t: the distance in the film
    narrative: np.ndarray  # d: the shortest path from j to the next turning point
    flow: np.ndarray  # |p − f|: how far j's intensity is from the one wanted

    def score(self, lambdas: Sequence[float]) -> np.ndarray:
        """Equation 2: s = λ1·e − λ2·t − λ3·d − λ4·|p − f|."""
        return (
            lambdas[0] * self.semantic
            - lambdas[1] * self.temporal
            - lambdas[2] * self.narrative
            - lambdas[3] * self.flow
        )

    def of(self, step: int) -> dict[str, float]:
        """One step's terms by name."""
        return {name: round(float(np.ravel(values)[step]), 3) for name, values in vars(self).items()}


def turning_point_shots(shots: Shots, usable: np.ndarray | None = None, at_least: int = 1) -> list[list[int]]:
    """The shots of each of the five turning points, likeliest first."""
    ids = np.arange(len(shots)) if usable is None else np.flatnonzero(usable)
    count = int(np.clip(len(ids) // SHOTS_PER_PICK, at_least, TURNING_POINT_SHOTS))
    return [ids[picks].tolist() for picks in select_turning_points(shots.turning_points[ids], count)]


def turning_point_of(shot: int, turning_points: Sequence[Sequence[int]]) -> int | None:
    """The turning point, from 1, that a shot belongs to or lies next to."""
    near = [(abs(shot - pick), number) for number, picks in enumerate(turning_points, 1) for pick in picks]
    distance, number = min(near)
    return number if distance <= 1 else None


def narrative_distance(graph: Graph, targets: Sequence[int]) -> np.ndarray:
    """d: each shot's fewest steps to one of `targets`, scaled so that 1 is left for shots that cannot reach any."""
    steps = np.full(len(graph.neighbours) + 1, np.inf)  # the last entry answers for the padding, -1
    reached, count = np.asarray(targets), 0
    while len(reached):
        steps[reached] = count
        reached = np.flatnonzero(np.isinf(steps[:-1]) & (steps[graph.neighbours] == count).any(axis=1))
        count += 1
    return np.minimum(steps[:-1] / max(count, 1), 1)


def transition(graph: Graph, before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """e for every pair of shots: the transition's probability over that of the likeliest, and 0 without an edge."""
    odds = graph.probability[before] / np.maximum(graph.probability[before, :1], 1e-9)
    return np.einsum("ik,ikj->ij", odds, graph.neighbours[before][:, :, None] == after)
