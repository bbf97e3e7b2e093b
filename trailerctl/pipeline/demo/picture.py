"""The demo film's frames: its characters, its camera, its title and its credits."""

from collections.abc import Iterator
from importlib.resources import files

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from trailerctl.pipeline.demo.backdrops import HEIGHT, WIDTH, backdrop, box, oval, polygon
from trailerctl.pipeline.demo.story import CREDIT_ROWS, CREDITS, LINE_DELAY, OPENING, SHOTS, TITLE, Shot

SIZE = (640, 360)
RATE = 24


def frames() -> Iterator[np.ndarray]:
    """BGR frames, from the title to the last credit."""
    title = _page([TITLE], 54)
    for time in _times(OPENING):
        yield cv2.convertScaleAbs(title[SIZE[1] // 2 + 45 :][: SIZE[1]], alpha=min(1, time, OPENING - time))
    for number, shot in enumerate(SHOTS):
        yield from _shot(shot, np.random.default_rng(number))
    roll = _page(list(CREDIT_ROWS), 26)
    for time in _times(CREDITS):
        yield roll[round((0.1 + 0.8 * time / CREDITS) * (len(roll) - SIZE[1])) :][: SIZE[1]]


def _times(seconds: float) -> np.ndarray:
    return np.arange(round(seconds * RATE)) / RATE


def _page(rows: list[str], size: int) -> np.ndarray:
    """Centred rows with an empty screen above and below."""
    font = ImageFont.truetype(str(files("font_lato") / "files" / "Lato-Regular.ttf"), size)
    page = Image.new("RGB", (SIZE[0], 2 * SIZE[1] + round(1.6 * size * len(rows))), (50, 25, 12))
    for number, row in enumerate(rows):
        ImageDraw.Draw(page).text(
            (SIZE[0] / 2, SIZE[1] + 1.6 * size * (number + 0.5)), row, (200, 235, 255), font, "mm"
        )
    return np.asarray(page)


def _shot(shot: Shot, random: np.random.Generator) -> Iterator[np.ndarray]:
    scenery = backdrop(shot.place, random)
    side, lens = random.choice([-1, 1]), 1 + (shot.zoom - 1) * 0.3
    left = random.uniform(0.15, 0.85)
    subject_x = 0.5 + side * random.uniform(0.08, 0.26)
    for time in _times(shot.seconds):
        scale = SIZE[0] / WIDTH * lens * (1.06 + 0.025 * time * (1 + 2 * shot.energy))
        shake = 3 * shot.energy**4 * np.sin([23 * time, 31 * time])
        corner = (SIZE[0] - scale * WIDTH) * left + shake[0], (SIZE[1] - scale * HEIGHT) * 0.6 + shake[1]
        frame = cv2.warpAffine(
            scenery, np.array([[scale, 0, corner[0]], [0, scale, corner[1]]]), SIZE, borderMode=cv2.BORDER_REPLICATE
        )
        speaking = bool(shot.line) and 0 < time - LINE_DELAY < shot.line_seconds
        for order, who in reversed(list(enumerate(shot.cast))):
            size = 26 * shot.zoom / (1 + 0.5 * order)
            x = SIZE[0] * (subject_x - side * (0.33 * order + 0.1 * shot.energy * (time / shot.seconds - 0.5)))
            y = SIZE[1] * (0.76 - 0.075 * shot.zoom if who == "k" else 0.42) + size * 0.12 * np.sin(
                time * (3 + 7 * shot.energy) + order
            )
            _CHARACTERS[who](frame, x, y, size, time, abs(np.sin(11 * time)) * (speaking and order == 0))
        yield frame


def _eyes(frame: np.ndarray, x: float, y: float, size: float, time: float, colour: tuple[int, int, int]) -> None:
    open_by = 0.1 if time % 2.7 > 2.55 else 1
    for side in (-1, 1):
        oval(frame, x + side * size * 1.35, y, size, size * open_by, colour)
        oval(frame, x + side * size * 1.25, y, size / 2, size / 2 * open_by, (35, 25, 25))


def _keeper(frame: np.ndarray, x: float, y: float, size: float, time: float, mouth: float) -> None:
    for side in (-1, 1):
        box(
            frame,
            x + side * size * 0.35,
            y + size * (2.6 + 0.1 * side * np.sin(6 * time)),
            size / 7,
            size,
            (80, 70, 70),
        )
        oval(
            frame,
            x + side * size * 0.9,
            y + size * 1.2,
            size / 7,
            size / 2,
            (110, 100, 100),
            -side * (25 + 15 * np.sin(3 * time)),
        )
    box(frame, x, y + size * 1.9, size * 0.7, size * 1.25, (40, 175, 245))
    box(frame, x, y - size * 0.6, size / 25, size / 2, (80, 70, 70))
    oval(frame, x, y - size * 1.15, size / 7, size / 7, (70, 70, 240))
    oval(frame, x, y, size * 0.95, size * 0.75, (225, 215, 205))
    _eyes(frame, x, y - size / 8, size / 4, time, (255, 235, 130))
    oval(frame, x, y + size * 0.42, size / 4, size * (0.03 + 0.12 * mouth), (60, 40, 40))


def _owl(frame: np.ndarray, x: float, y: float, size: float, time: float, mouth: float) -> None:
    for side in (-1, 1):
        oval(frame, x + side * size, y + size / 3, size * 0.8, size / 3, (45, 75, 125), side * 35 * np.sin(7 * time))
        polygon(
            frame,
            [(x + side * size * 0.75, y - size * 1.2), (x + side * size * 0.7, y - size / 3), (x, y - size * 0.7)],
            (45, 75, 125),
        )
    oval(frame, x, y + size / 8, size * 0.85, size, (65, 110, 170))
    oval(frame, x, y + size * 0.6, size / 2, size * 0.45, (180, 215, 240))
    _eyes(frame, x, y - size / 4, size * 0.28, time, (245, 250, 250))
    polygon(frame, [(x - size / 8, y), (x + size / 8, y), (x, y + size * (0.25 + 0.15 * mouth))], (30, 170, 255))


def _storm(frame: np.ndarray, x: float, y: float, size: float, time: float, mouth: float) -> None:
    for puff in range(9):
        turn, shade = puff * 0.7 + time, 75 + 6 * puff
        oval(
            frame,
            x + size * 1.2 * np.cos(turn),
            y + size * 0.55 * np.sin(turn),
            size * 0.75,
            size * 0.65,
            (shade + 25, shade, shade),
        )
    oval(frame, x, y, size * 1.2, size * 0.8, (120, 95, 95))
    _eyes(frame, x, y - size / 6, size * 0.3, time, (90, 120, 255))
    polygon(frame, [(x - size, y - size * 0.75), (x, y - size * 0.2), (x + size, y - size * 0.75)], (120, 95, 95))
    oval(frame, x, y + size / 2, size / 2, size * (0.05 + 0.2 * mouth), (40, 25, 30))


def _flame(frame: np.ndarray, x: float, y: float, size: float, time: float, _mouth: float) -> None:
    for share, colour in ((0.6, (30, 120, 255)), (0.42, (60, 210, 255)), (0.22, (225, 255, 255))):
        radius = share * size
        oval(frame, x, y, radius, radius, colour)
        polygon(
            frame,
            [
                (x - 0.9 * radius, y - 0.4 * radius),
                (x + radius * 0.4 * np.sin(9 * time), y - 2.4 * radius),
                (x + 0.9 * radius, y - 0.4 * radius),
            ],
            colour,
        )


_CHARACTERS = {"k": _keeper, "o": _owl, "s": _storm, "l": _flame}
