"""From turning-point probabilities to shots."""

import numpy as np

SPREAD = 0.02  # share of the film's shots between two picks: about one long scene


def select_turning_points(probabilities: np.ndarray, count: int, spread: float = SPREAD) -> list[list[int]]:
    """For each turning point, its best `count` shots, best first.

    Neighbouring shots score alike, so the plain top-k (`spread` 0) stakes every pick on one scene. Picks are kept
    more than `spread` of the film apart for as long as there is room.
    """
    gap = int(spread * len(probabilities))
    return [_spread_picks(column, min(count, len(column)), gap) for column in probabilities.T]


def _spread_picks(scores: np.ndarray, count: int, gap: int) -> list[int]:
    order = np.argsort(-scores, kind="stable")
    free = np.ones(len(scores), bool)
    picks: list[int] = []
    while len(picks) < count:
        if not free.any():
            free[:] = True
            free[picks] = False
        shot = int(order[free[order].argmax()])
        picks.append(shot)
        free[max(shot - gap, 0) : shot + gap + 1] = False
    return picks
