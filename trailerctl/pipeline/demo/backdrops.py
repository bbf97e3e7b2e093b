"""The demo film's places, painted from shapes. Colours are blue, green, red."""

import cv2
import numpy as np

WIDTH, HEIGHT = 1280, 720
Colour = tuple[float, ...]

# The sky's top and bottom, and the nearest ground.
PALETTES: dict[str, tuple[Colour, Colour, Colour]] = {
    "harbour": ((130, 70, 70), (110, 190, 255), (110, 70, 20)),
    "town": ((190, 130, 70), (200, 215, 250), (70, 70, 120)),
    "night": ((70, 25, 15), (170, 100, 70), (50, 35, 20)),
    "storm": ((70, 45, 55), (160, 170, 140), (60, 55, 20)),
    "forest": ((190, 220, 150), (170, 250, 245), (40, 80, 20)),
    "desert": ((225, 170, 80), (190, 235, 255), (50, 120, 215)),
    "peaks": ((200, 110, 50), (225, 210, 255), (130, 80, 70)),
    "cave": ((60, 15, 50), (150, 60, 130), (50, 20, 45)),
}


def polygon(picture: np.ndarray, points: np.ndarray | list[tuple[float, float]], colour: Colour) -> None:
    cv2.fillPoly(picture, [np.round(np.array(points) * 16).astype(np.int32)], colour, cv2.LINE_AA, 4)


def oval(
    picture: np.ndarray, x: float, y: float, width: float, height: float, colour: Colour, angle: float = 0
) -> None:
    cv2.ellipse(
        picture,
        (round(x * 16), round(y * 16)),
        (round(width * 16), round(height * 16)),
        angle,
        0,
        360,
        colour,
        -1,
        cv2.LINE_AA,
        4,
    )


def box(picture: np.ndarray, x: float, bottom: float, half_width: float, height: float, colour: Colour) -> None:
    polygon(
        picture,
        [
            (x - half_width, bottom),
            (x - half_width, bottom - height),
            (x + half_width, bottom - height),
            (x + half_width, bottom),
        ],
        colour,
    )


def backdrop(place: str, random: np.random.Generator) -> np.ndarray:
    top, horizon, ground = (np.array(colour, float) for colour in PALETTES[place])
    picture = cv2.resize(np.array([[top], [horizon], [horizon]], np.uint8), (WIDTH, HEIGHT))
    if place in ("night", "cave"):
        for x, y, size in random.uniform((0, 0, 0.6), (WIDTH, HEIGHT * 0.7, 2.4), (160, 3)):
            oval(picture, x, y, size, size, (255, 240, 230))
    if place not in ("storm", "cave"):
        oval(picture, random.uniform(150, WIDTH - 150), random.uniform(110, 260), 70, 70, (215, 245, 255))
    across = np.linspace(0, WIDTH, 129)
    for depth in (0.3, 0.55, 0.8, 1.0):  # far layers fade into the sky
        colour = tuple(horizon + depth * (ground - horizon))
        if place in ("peaks", "cave"):
            relief = np.interp(across, np.linspace(0, WIDTH, 11), random.uniform(0, 330 - 220 * depth, 11))
        else:
            waves = 30 if place in ("harbour", "storm") else 3
            relief = (130 / (waves + 1)) * (
                1 + np.sin(across / WIDTH * waves * random.uniform(1.5, 3) + random.uniform(0, 6))
            )
        ridge = HEIGHT * (0.5 + 0.42 * depth) - relief
        polygon(picture, np.column_stack([np.r_[0, across, WIDTH], np.r_[HEIGHT, ridge, HEIGHT]]), colour)
        for number, step in enumerate(random.integers(4, len(across) - 4, 7)):
            _prop(
                picture,
                place,
                across[step],
                ridge[step] + 10,
                depth * random.uniform(60, 130),
                colour,
                number == 0 and depth == 0.8,
            )
    return picture


def _prop(picture: np.ndarray, place: str, x: float, y: float, size: float, colour: Colour, landmark: bool) -> None:
    if place == "harbour" and landmark:
        for band in range(6):
            box(picture, x, y - 60 * band, 46 - 4 * band, 60, (60, 60, 210) if band % 2 else (235, 240, 245))
        oval(picture, x, y - 385, 30, 30, (120, 235, 255))
        polygon(picture, [(x - 42, y - 400), (x, y - 450), (x + 42, y - 400)], (50, 40, 60))
    elif place == "harbour" and size < 62:
        polygon(
            picture,
            [(x - size / 2, y - size / 5), (x + size / 2, y - size / 5), (x + size / 3, y), (x - size / 3, y)],
            (40, 40, 70),
        )
        polygon(picture, [(x, y - size / 4), (x, y - size * 1.2), (x + size / 2, y - size / 4)], (235, 240, 250))
    elif place == "town":
        box(picture, x, y + 20, size / 2, size * 1.6, colour)
        polygon(
            picture,
            [(x - size * 0.6, y + 20 - size * 1.6), (x, y - size * 2.1), (x + size * 0.6, y + 20 - size * 1.6)],
            (50, 70, 170),
        )
        box(picture, x, y - size * 0.7, size / 7, size / 3, (130, 225, 255))
    elif place in ("forest", "night"):
        for tier in range(3 if place == "forest" else 2):
            base, half = y - tier * size * 0.8, size * (0.62 - 0.14 * tier)
            polygon(picture, [(x - half, base), (x, base - size * 1.5), (x + half, base)], colour)
    elif place == "desert" and size > 70:
        oval(picture, x, y - size * 0.7, size / 9, size * 0.8, (70, 130, 60))
        for side in (-1, 1):
            oval(
                picture, x + side * size / 5, y - size * (0.9 + side / 7), size / 14, size / 3, (70, 130, 60), side * 30
            )
    elif place == "cave":
        polygon(
            picture,
            [
                (x - size / 5, y),
                (x - size / 4, y - size),
                (x, y - size * 1.5),
                (x + size / 4, y - size),
                (x + size / 6, y),
            ],
            (255, 150 + size * 0.7, 90),
        )
        polygon(picture, [(WIDTH - x - size / 2, 0), (WIDTH - x, size * 2.4), (WIDTH - x + size / 2, 0)], colour)
    elif place == "storm" and landmark:
        bolt = [(x, 0), (x - 70, 230), (x - 15, 215), (x - 80, y), (x + 50, 170), (x - 5, 185), (x + 60, 0)]
        polygon(picture, bolt, (200, 250, 255))
