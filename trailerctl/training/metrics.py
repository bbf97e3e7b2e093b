"""Appendix B's measures of turning points, and intervals over films."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

SCENES_PICKED = 3  # for each turning point, as in TRIPOD's papers
RESAMPLES = 10_000


@dataclass(frozen=True)
class Estimate:
    """A mean over films, with its 95% bootstrap interval."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.1f} [{self.low:.1f}, {self.high:.1f}]"


def estimate(by_film: Sequence[float] | np.ndarray) -> Estimate:
    """Give it each film's difference between two systems, and the interval is the paired one."""
    values = np.asarray(by_film, float)
    means = np.random.default_rng(0).choice(values, (RESAMPLES, len(values))).mean(1)
    low, high = np.percentile(means, [2.5, 97.5])
    return Estimate(round(float(values.mean()), 2), round(float(low), 2), round(float(high), 2))


def partial_agreement(picks: Sequence[Sequence[int]], shot_scene: np.ndarray, answers: np.ndarray) -> float:
    """PA: the percentage of turning points with a picked shot in one of their scenes.

    Where `answers` (scenes × turning points) are an aligner's beliefs and not 0 or 1, it is the expected percentage.
    """
    hits = [answers[np.unique(shot_scene[list(shots)]), point].sum() for point, shots in enumerate(picks)]
    return 100 * float(np.minimum(hits, 1).mean())


def scene_agreement(scores: np.ndarray, gold: np.ndarray) -> tuple[float, float, float]:
    """TA, PA and D in percent, for the best SCENES_PICKED scenes of each column of `scores` against 0/1 `gold`."""
    results = []
    for column, truth in zip(scores.T, gold.T, strict=True):
        picked, right = np.argsort(-column, kind="stable")[:SCENES_PICKED], np.flatnonzero(truth)
        shared = len(np.intersect1d(picked, right))
        distance = np.abs(picked[:, None] - right).min() / len(column)
        results.append((shared / len(np.union1d(picked, right)), shared > 0, distance))
    total, partial, distance = 100 * np.mean(results, axis=0)
    return float(total), float(partial), float(distance)
