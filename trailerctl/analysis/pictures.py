"""Judging and storing small pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from trailerctl.analysis.record import Area

BAR_LEVEL = 20  # of 255: rows and columns that stay darker than this are black bars
BLANK_RANGE = 22  # of 255: a picture whose tones span less than this shows nothing
MIN_LETTERED_CELLS = 5  # a short word in small type; fewer cells are usually a texture


@dataclass(frozen=True)
class Album:
    """Pictures as JPEG files laid end to end."""

    data: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, files: Sequence[np.ndarray]) -> "Album":
        return cls(np.concatenate([np.zeros(0, np.uint8), *files]), np.cumsum([len(file) for file in files], dtype=int))

    def file(self, number: int) -> np.ndarray:
        return self.data[self.ends[number - 1] if number else 0 : self.ends[number]]

    def picture(self, number: int, grey: bool = False) -> np.ndarray:
        picture = cv2.imdecode(self.file(number), cv2.IMREAD_GRAYSCALE if grey else cv2.IMREAD_COLOR)
        assert picture is not None
        return picture

    def nearest(self, times: np.ndarray, time: float) -> np.ndarray:
        """The picture that is closest to `time`, given the time of each."""
        return self.picture(int(np.abs(times - time).argmin()))


def jpeg(picture: np.ndarray) -> np.ndarray:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].ravel()


def thumbnail(picture: np.ndarray) -> np.ndarray:
    return cv2.resize(picture, (32, 18), interpolation=cv2.INTER_AREA)


def inside(picture: np.ndarray, area: Area) -> np.ndarray:
    height, width = picture.shape[:2]
    left, top, right, bottom = area
    return picture[round(top * height) : round(bottom * height), round(left * width) : round(right * width)]


def picture_area(greys: Sequence[np.ndarray]) -> Area:
    """The part of the frame inside black bars, from pictures across the film."""
    edges = []
    for axis in (0, 1):
        # Two thirds of a bar stay black even where subtitles are burnt into it.
        profiles = [np.percentile(grey, 70, axis=axis) for grey in greys]
        lit = np.flatnonzero(np.percentile(profiles, 90, axis=0) > BAR_LEVEL)
        size = len(profiles[0])
        bar = min(lit[0], size - 1 - lit[-1]) if len(lit) > size / 4 else 0  # bars come in equal pairs
        edges.append(float((bar + 1) / size) if bar else 0.0)
    return edges[0], edges[1], 1 - edges[0], 1 - edges[1]


def quality(grey: np.ndarray) -> float:
    """0 for a black or blank picture, rising to 1 for one that is sharp, well lit and has contrast."""
    counts = np.cumsum(cv2.calcHist([grey], [0], None, [256], [0, 256])) / grey.size
    darkest, middle, bright, brightest = np.searchsorted(counts, (0.01, 0.5, 0.9, 0.99))
    if brightest - darkest < BLANK_RANGE or bright < BLANK_RANGE:
        return 0.0
    lit = min(1.0, bright / 110) * min(1.0, (265 - middle) / 50)
    contrast = min(1.0, (brightest - darkest) / 130)
    edges = cv2.meanStdDev(cv2.Laplacian(grey, cv2.CV_16S))[1].item() / (brightest - darkest)
    sharp = edges / (edges + 0.03)  # a half at the edge strength of a soft, shallow-focus close-up
    return float(lit**0.7 * contrast**0.5 * sharp)


def lettered(cells: np.ndarray, overlay: np.ndarray) -> bool:
    """Whether the detector's cells hold a title or credit, apart from what lies over the whole film."""
    in_a_row = cv2.morphologyEx((cells & ~overlay).astype(np.uint8), cv2.MORPH_OPEN, np.ones((1, 3), np.uint8))
    return int(in_a_row.sum()) >= MIN_LETTERED_CELLS
