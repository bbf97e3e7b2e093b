"""Generated films whose cuts and credits are known."""

from dataclasses import dataclass, field
from importlib.resources import files
from itertools import pairwise

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from trailerctl.media.ffmpeg import Input, running

CREDIT_STYLES = ("roll", "cards", "moving", "paper")
JOBS = ["Director", "Camera", "Editor", "Sound", "Costumes", "Music", "Producer", "Lighting", "Casting", "Make-up"]
UNITS = ["First Unit", "Second Unit", "Studio Crew", "Location Crew", "Night Shift", "Post Production"]


@dataclass(frozen=True)
class Script:
    cuts: list[float]  # from the story's start to its end; an opening title fills the time before
    credits: float = 0.0  # seconds
    style: str = "roll"
    last_scene: float = 0.0  # seconds after the credits
    set_ups: list[int] = field(default_factory=list)  # of each shot; by default each has its own
    size: tuple[int, int] = (320, 180)
    rate: int = 24
    seed: int = 0

    @property
    def duration(self):
        return self.cuts[-1] + self.credits + self.last_scene


def random_cuts(count, seed=0, start=0.0, mean=3.5):
    """Shots of uneven lengths, in half seconds."""
    lengths = np.round(2 * np.random.default_rng(seed).uniform(0.5, 1.5, count) * mean) / 2
    return (start + np.r_[0, np.cumsum(lengths)]).tolist()


def painting(seed, size):
    """An abstract picture with its own colours, shapes and layout."""
    random = np.random.default_rng(seed)
    width, height = size
    picture = cv2.resize(
        random.uniform(20, 235, (random.integers(2, 5), random.integers(3, 7), 3)), size, interpolation=cv2.INTER_CUBIC
    )
    picture = picture.clip(0, 255).astype(np.uint8)
    palette = random.uniform(0, 255, (random.integers(2, 6), 3)).tolist()
    kinds, scale = random.integers(6, size=2), height * np.exp(random.uniform(-2.8, -1.1))
    for number in range(int(np.clip(0.35 * width * height / scale**2, 5, 90))):
        kind, colour = kinds[int(number % 3 == 0)], palette[number % len(palette)]
        centre, radius = random.uniform((0, 0), size), scale * random.uniform(0.4, 1.2)
        thickness = max(1, round(radius / 5))
        if kind < 2:
            cv2.circle(
                picture, centre.astype(int).tolist(), round(radius), colour, -1 if kind else thickness, cv2.LINE_AA
            )
            continue
        corners = (2, 3, 4, 10)[kind - 2]
        turns = np.arange(corners) * 2 * np.pi / corners + random.normal(seed, 0.3)
        reach = radius * {2: 4, 10: 1 - 0.55 * (np.arange(corners) % 2)}.get(corners, 1)
        points = (centre + np.column_stack([np.cos(turns) * reach, np.sin(turns) * reach])).astype(np.int32)
        cv2.fillPoly(picture, [points], colour, cv2.LINE_AA)
        cv2.polylines(picture, [points], True, colour, thickness, cv2.LINE_AA)
    return picture


def _panned(picture, size, count, backwards=False):
    room = np.array(picture.shape[1::-1]) - size
    for share in np.linspace(0, 1, count)[:: -1 if backwards else 1]:
        x, y = (room * share).astype(int)
        yield picture[y : y + size[1], x : x + size[0]]


def _ink(rows, size, points, font="Lato-Regular.ttf"):
    """Rows of text as a mask, at least a frame high."""
    face = ImageFont.truetype(str(files("font_lato") / "files" / font), points)
    page = Image.new("L", (size[0], max(size[1], round(1.7 * points * (len(rows) + 1)))))
    ImageDraw.Draw(page).multiline_text(
        (size[0] / 2, page.height / 2), "\n".join(rows), 255, face, "mm", 0.7 * points, "center"
    )
    return np.asarray(page)[..., None] / 255


def _over(background, ink, colour):
    return (background * (1 - ink) + ink * np.array(colour)).astype(np.uint8)


def _credits(script):
    size, count = script.size, round(script.credits * script.rate)
    rows = [f"{JOBS[n % len(JOBS)]}   {UNITS[n % len(UNITS)]}" for n in range(round(script.credits) + 12)]
    moving = _panned(painting(script.seed + 7777, (size[0] * 2, size[1] * 2)) // 2, size, count)
    if script.style == "cards":  # a name at a time, on a new colour each
        for first in range(0, count, 3 * script.rate):
            colour = np.random.default_rng(first).uniform(20, 150, 3)
            card = _over(
                colour, _ink(rows[first // script.rate].upper().split("   "), size, size[1] // 9, "Lato-Black.ttf"), 255
            )
            yield from [card] * min(3 * script.rate, count - first)
        return
    roll = _ink(rows, size, size[1] // 17, "Lato-Italic.ttf" if script.style == "paper" else "Lato-Regular.ttf")
    for ink, behind in zip(_panned(roll, size, count), moving, strict=True):
        background, colour = {"roll": (0, 235), "moving": (behind, 255), "paper": (np.array([190, 225, 240]), 30)}[
            script.style
        ]
        yield np.broadcast_to(_over(background, ink, colour), (size[1], size[0], 3))


def frames(script):
    size, rate = script.size, script.rate
    larger = (size[0] * 5 // 4, size[1] * 9 // 8)
    title = _over(np.array([90, 30, 10]), _ink(["A Generated Film"], size, size[1] // 7), 255)
    yield from [title] * round(script.cuts[0] * rate)
    for number, (start, end) in enumerate(pairwise(script.cuts)):
        set_up = script.set_ups[number] if script.set_ups else number
        yield from _panned(
            painting(script.seed * 100_000 + set_up, larger), size, round(end * rate) - round(start * rate), number % 2
        )
    yield from _credits(script)
    yield from _panned(painting(script.seed + 8888, larger), size, round(script.last_scene * rate))


def write(path, script, sound=None, **settings):
    """Encode the film, with `sound` as an Input if it has any. `settings` are FFmpeg's output options."""
    raw = {"f": "rawvideo", "pix_fmt": "bgr24", "s": "{}x{}".format(*script.size), "framerate": script.rate}
    defaults = {"vcodec": "libx264", "preset": "veryfast", "pix_fmt": "yuv420p", "t": script.duration}
    with running([Input("pipe:", raw), *([sound] if sound else [])], f"file:{path}", defaults | settings) as encoder:
        for frame in frames(script):
            encoder.write(np.ascontiguousarray(frame))
    return path


def tune():
    """Endless music: two notes a second over a slower bass, swelling and fading."""
    melody, bass = "330*pow(2,mod(5*floor(2*t),13)/12)", "110*pow(2,mod(7*floor(t/2),12)/12)"
    notes = "+".join(f"sin({partial}*2*PI*{pitch}*t)/{partial}" for pitch in (melody, bass) for partial in (1, 2))
    return Input(f"aevalsrc='({notes})*(0.05+0.03*sin(t/3))*min(1,100*abs(sin(2*PI*t)))':s=16000", {"f": "lavfi"})
