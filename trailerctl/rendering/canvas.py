"""The trailer's frame: its size and rate, and which part of the film's picture fills it."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from trailerctl.media.convert import small_size
from trailerctl.media.film import Film, even
from trailerctl.planning.cut import Cut

FULL_HD = (1920, 1080)
PREVIEW_RATE = 30  # frames a second, at most
BLACK_LUMA, NO_COLOUR = 16, 128


@dataclass(frozen=True)
class Canvas:
    size: tuple[int, int]
    rate: Fraction
    scaled: tuple[int, int]  # the film's whole picture, before cropping
    inside: tuple[int, int, int, int]  # left, top, right and bottom of the part of it that a crop may use

    def frames(self, seconds: float) -> int:
        return round(seconds * self.rate)

    def black(self) -> np.ndarray:
        width, height = self.size
        frame = np.full((height * 3 // 2, width), NO_COLOUR, np.uint8)
        frame[:height] = BLACK_LUMA
        return frame

    def crop(self, frame: np.ndarray, focus: float) -> np.ndarray:
        """The canvas' part of a scaled 4:2:0 frame, centred as near `focus` as the edges allow."""
        if self.size == self.scaled:
            return frame
        (width, height), (full_width, full_height), (left, top, right, bottom) = self.size, self.scaled, self.inside
        x = max(0, min(max(left, int(left + focus * (right - left) - width / 2)), right - width)) // 2
        y = max(0, top + bottom - height) // 4
        luma = frame[:full_height][2 * y : 2 * y + height, 2 * x : 2 * x + width]
        chroma = frame[full_height:].reshape(2, full_height // 2, full_width // 2)[
            :, y : y + height // 2, x : x + width // 2
        ]
        return np.concatenate([luma.ravel(), chroma.ravel()]).reshape(-1, width)


def canvas_for(film: Film, cut: Cut, preview: bool) -> Canvas:
    """Never larger than the film, nor than 1080p unless a height is asked for."""
    width, height = film.size
    left, top, right, bottom = (0, 0, 1, 1) if cut.finish.aspect == "source" else cut.area
    shown = ((right - left) * width, (bottom - top) * height)
    if cut.finish.aspect != "source":
        ratio = float(Fraction(cut.finish.aspect.replace(":", "/")))
        shown = (min(shown[0], shown[1] * ratio), min(shown[1], shown[0] / ratio))
    if preview:
        scale = small_size(film)[1] / height
    elif cut.finish.height:
        scale = min(1, cut.finish.height / shown[1])
    else:
        scale = min(1, FULL_HD[0] / max(shown), FULL_HD[1] / min(shown))
    scaled = small_size(film) if preview else (even(width * scale), even(height * scale))
    size = (
        scaled
        if cut.finish.aspect == "source"
        else (min(scaled[0], even(shown[0] * scale)), min(scaled[1], even(shown[1] * scale)))
    )
    inside = (round(left * scaled[0]), round(top * scaled[1]), round(right * scaled[0]), round(bottom * scaled[1]))
    return Canvas(size, film.rate / 2 if preview and film.rate > PREVIEW_RATE else film.rate, scaled, inside)
