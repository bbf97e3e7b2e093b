"""Reading a film with the video network."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class FilmView:
    """The M shots of a story, in order, and its L lines of dialogue."""

    position: np.ndarray  # (M,) middle of each shot, 0..1 within the story
    lines: Sequence[str]
    line_shot: np.ndarray  # (L,) the shot in which each line is spoken
    picture: np.ndarray  # (M, 384) unit vectors of key frames
    sound: np.ndarray  # (M, 64) mean and deviation of 32 log-mel bands; zeros if silent
    motion: np.ndarray  # (M,) 0..1


@dataclass(frozen=True)
class Reading:
    """What the networks make of a film."""

    turning_points: np.ndarray  # (M, 5), each column sums to 1
    sentiment: np.ndarray  # (M, 3) P(negative, neutral, positive)
    source: np.ndarray  # (M, d); Eq. 10's logit e_ij is source[i] @ target[j]
    target: np.ndarray  # (M, d)
    degree: np.ndarray  # (M,) learned neighbourhood size, 6..12
    line_vectors: np.ndarray  # (L, 384)
    quotability: np.ndarray  # (L,) higher is more quotable


def read_story(view: FilmView, weights: Path | None, device: str) -> Reading:
    raise NotImplementedError
