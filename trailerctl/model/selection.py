"""From turning-point probabilities to shots."""

import numpy as np

SPREAD = 0.02  # share of the film's shots: about one long scene. The best of 15 rules in cross-validation.


def select_turning_points(probabilities: np.ndarray, count: int, spread: float = SPREAD) -> list[list[int]]:
    """For each turning point, its best `count` shots, best first.

    Neighbouring shots score alike, so the plain top-k (`spread` 0) stakes every pick on one scene. Here each pick
    discounts the shots around it by the chance that they show the same scene.
    """
    return [_picks(column.astype(float), min(count, len(column)), spread) for column in probabilities.T]


def _picks(scores: np.ndarray, count: int, spread: float) -> list[int]:
    place = np.arange(len(scores)) / max(len(scores), 1)
    picks: list[int] = []
    for _ in range(count):
        picks.append(int(scores.argmax()))
        if spread:
            scores *= 1 - np.exp(-(((place - place[picks[-1]]) / spread) ** 2))
        scores[picks] = -1
    return picks
