"""Exact cuts, from PySceneDetect's adaptive detector over frames that we decode."""

from collections import deque

import cv2
import numpy as np
from scenedetect import AdaptiveDetector, FrameTimecode

WINDOW = 2  # frames on either side that the detector compares with; it cannot see a cut closer than this to an end
JERK_REACH = 4  # frames
OVER_JERKS = 1.3


class CutFinder:
    """Collects in `cuts` the times of the frames that begin a new shot.

    A `wary` one also reports flashes, and weaker cuts than PySceneDetect does by default: inside a clip a missed
    cut is a fault, while a false one only shortens it.
    """

    def __init__(self, wary: bool) -> None:
        self.cuts: list[float] = []
        self._last: np.ndarray | None = None
        self._changes: dict[float, float] = {}
        self._detector = (
            AdaptiveDetector(adaptive_threshold=1.6, min_scene_len=1, window_width=WINDOW, min_content_val=10)
            if wary
            else AdaptiveDetector(window_width=WINDOW)
        )
        self._times: deque[float] = deque(maxlen=WINDOW + 1)
        self._count = 0

    def add(self, time: float, picture: np.ndarray) -> None:
        self._times.append(time)
        small = (
            cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            if min(picture.shape[:2]) > 99
            else picture
        )
        self._changes[time] = 0 if self._last is None else cv2.norm(small, self._last, cv2.NORM_L1)
        self._last = small
        # The detector only counts frames, so its frame rate is arbitrary: the times are ours.
        if self._detector.process_frame(FrameTimecode(self._count, 24.0), small):
            self.cuts.append(self._times[0])
        self._count += 1

    def without_jerks(self) -> list[float]:
        """The cuts that are not one of a series of like jumps, as in animation that holds each drawing."""
        times, changes = list(self._changes), np.pad(list(self._changes.values()), JERK_REACH)
        around = {cut: changes[times.index(cut) :][: 2 * JERK_REACH + 1] for cut in self.cuts}
        # The third largest, because a flash has two cuts close together.
        return [cut for cut, near in around.items() if near[JERK_REACH] > OVER_JERKS * np.sort(near)[-3]]
