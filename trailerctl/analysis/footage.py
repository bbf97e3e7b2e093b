"""What a close look at a few seconds of film shows."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Footage:
    """A value for each frame of a span."""

    time: np.ndarray
    cut: np.ndarray  # the frame begins a new shot
    quality: np.ndarray  # 0 to 1; 0 for a frame that is black, blank or damaged, or shows a title
    motion: np.ndarray  # mean change from the frame before, in grey levels a second
    motion_x: np.ndarray  # where that change is, 0 (left) to 1
    thumbnail: np.ndarray  # (N, 18, 32) grey
    damaged: float = 0.0  # seconds of the span that could not be decoded cleanly
