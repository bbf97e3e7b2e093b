"""The paper's Algorithm 1: a greedy walk over whole shots.

As printed it has three slips, mended here. It adds to the budget that it should spend, it reads past the fifth
turning point, and it writes node i where its text means the candidate j.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trailerctl.analysis.record import Graph
from trailerctl.planning.equation import Terms, narrative_distance

SHOTS = 10


@dataclass(frozen=True)
class Step:
    shot: int
    terms: dict[str, float]
    score: float
    runners_up: tuple[tuple[int, float], ...] = ()


def three_sections(length: int) -> list[float]:
    """Appendix A.4: a third at 0.7, a third at 0, and then from 0.7 up by 0.1 a shot."""
    third = length // 3
    return [0.7] * third + [0.0] * third + [min(1.0, 0.7 + 0.1 * step) for step in range(length - 2 * third)]


def traverse(
    graph: Graph,
    intensity: np.ndarray,
    turning_points: Sequence[Sequence[int]],
    start: int,
    flow: Sequence[float],
    lambdas: Sequence[float],
    cost: np.ndarray,
    budget: float,
) -> list[Step]:
    """Walk from `start`, a shot for each value of `flow`, until the fifth turning point or the end of the budget.

    Each shot spends its `cost`, so one that is infinite is never taken.
    """
    distances = [narrative_distance(graph, shots) for shots in turning_points]
    opening = Terms(*np.array([[0], [0], [distances[0][start]], [abs(intensity[start] - flow[0])]]))
    path = [Step(start, opening.of(0), float(opening.score(lambdas)[0]))]
    shot, target, budget = start, 1, budget - cost[start]
    for wanted in flow[1:]:
        # Edges only run forward, so a turning point that is behind can no longer be aimed at.
        while target < len(turning_points) - 1 and shot >= max(turning_points[target]):
            target += 1
        open_edges = (graph.neighbours[shot] >= 0) & (cost[graph.neighbours[shot]] <= budget)
        neighbours = graph.neighbours[shot, open_edges]
        if target == len(turning_points) or not len(neighbours):
            break
        terms = Terms(
            semantic=graph.probability[shot, open_edges],
            temporal=(neighbours - shot) / (neighbours.max() - shot),
            narrative=distances[target][neighbours],
            flow=np.abs(intensity[neighbours] - wanted),
        )
        scores = terms.score(lambdas)
        best, *others = np.argsort(-scores, kind="stable")[:4]  # Equation 1
        shot, budget = int(neighbours[best]), budget - cost[neighbours[best]]
        runners_up = tuple((int(neighbours[other]), round(float(scores[other]), 2)) for other in others)
        path.append(Step(shot, terms.of(best), float(scores[best]), runners_up))
        if shot in turning_points[target] or shot in graph.neighbours[turning_points[target]]:
            target += 1
    return path
