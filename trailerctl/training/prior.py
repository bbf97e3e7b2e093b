"""Where turning points lie in the training films. Alone, this is the position-only control."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.ndimage import gaussian_filter1d

from trailerctl.model.config import TURNING_POINTS
from trailerctl.model.trunk import PRIOR_POINTS
from trailerctl.training.lessons import Lesson

FLOOR = 0.02  # share of the prior that is spread evenly, so that the network can overrule it anywhere
MIN_BANDWIDTH = 0.01  # share of the story


def fit_prior(lessons: Sequence[Lesson]) -> torch.Tensor:
    """The (PRIOR_POINTS, 5) log of a kernel density estimate, with Silverman's bandwidth for each turning point."""
    grid = np.linspace(0, 1, PRIOR_POINTS)
    edges = np.concatenate([[0], (grid[:-1] + grid[1:]) / 2, [1]])
    labelled = [(lesson.bounds, lesson.turning_points) for lesson in lessons if lesson.turning_points is not None]
    prior = np.zeros((PRIOR_POINTS, TURNING_POINTS), np.float32)
    for point in range(TURNING_POINTS if labelled else 0):
        below = np.mean([np.interp(edges, at, np.cumsum([0, *labels[:, point]])) for at, labels in labelled], axis=0)
        quartiles = np.interp([0.25, 0.75], below, edges)
        bandwidth = max(0.9 * np.ptp(quartiles) / 1.34 * len(labelled) ** -0.2, MIN_BANDWIDTH)
        density = gaussian_filter1d(np.diff(below) / np.diff(edges), bandwidth * (PRIOR_POINTS - 1), mode="reflect")
        prior[:, point] = np.log((1 - FLOOR) * density + FLOOR)
    return torch.from_numpy(prior)
