"""A cut as a MoviePy clip, for scripts that edit it further. It needs the `moviepy` extra."""

from pathlib import Path
from typing import Any

import numpy as np

from trailerctl.extras import extra
from trailerctl.media.audio import MIX_RATE
from trailerctl.media.film import Film
from trailerctl.planning.cut import Card, Clip, Cut
from trailerctl.rendering.canvas import Canvas, canvas_for
from trailerctl.rendering.fonts import font_runs
from trailerctl.rendering.picture import CARD_FADE, read_image
from trailerctl.rendering.sound import mix_sound

CARD_LETTERS = {"title": 0.11, "plain": 0.07}  # of the picture's shorter side
CARD_WIDTH = 0.85  # of the picture's


def moviepy_clip(cut: Cut, film: Film) -> Any:
    moviepy = extra("moviepy", "moviepy")
    canvas = canvas_for(film, cut, preview=False)
    # Clips take turns between two readers, so that a crossfade does not seek at every frame.
    readers = [moviepy.VideoFileClip(film.path, audio=False, target_resolution=canvas.scaled) for _ in range(2)]
    layers = [_clip(moviepy, readers[number % 2], clip, canvas) for number, clip in enumerate(cut.clips)]
    layers += [_card(moviepy, card, canvas, cut.finish.font) for card in cut.cards]
    sound = moviepy.AudioArrayClip(mix_sound(film, cut, cut.duration), MIX_RATE).with_duration(cut.duration)
    video = moviepy.CompositeVideoClip(layers, canvas.size, bg_color=(0, 0, 0))
    return video.with_duration(cut.duration).with_fps(float(canvas.rate)).with_audio(sound)


def _clip(moviepy: Any, reader: Any, clip: Clip, canvas: Canvas) -> Any:
    (width, height), (left, top, right, bottom) = canvas.size, canvas.inside
    centre = left + (clip.focus[0][1] if clip.focus else 0.5) * (right - left)
    x, y = max(left, min(round(centre - width / 2), right - width)), max(0, top + bottom - height) // 2
    shown = reader.subclipped(clip.start, min(clip.end, reader.duration)).cropped(x, y, x + width, y + height)
    vfx = moviepy.vfx
    fades = ((vfx.FadeIn, clip.fade_in), (vfx.FadeOut, clip.fade_out), (vfx.CrossFadeIn, clip.crossfade))
    return shown.with_effects([effect(seconds) for effect, seconds in fades if seconds]).with_start(clip.at)


def _card(moviepy: Any, card: Card, canvas: Canvas, font: str | None) -> Any:
    width, height = canvas.size
    if card.image:
        image = read_image(Path(card.image))
        shown = moviepy.ImageClip(np.asarray(image)).resized(min(width / image.width, height / image.height))
    else:
        runs = font_runs(card.text, Path(font) if font else None, card.style == "title")
        shown = moviepy.TextClip(
            str(max(runs, key=lambda run: len(run[1]))[0].path),
            card.text or " ",
            font_size=round(CARD_LETTERS[card.style] * min(width, height)),
            size=(round(CARD_WIDTH * width), height),
            color="white",
            method="caption",
            text_align="center",
        )
    fades = [moviepy.vfx.FadeIn(CARD_FADE), moviepy.vfx.FadeOut(CARD_FADE)]
    return shown.with_duration(card.duration).with_effects(fades).with_position("center").with_start(card.at)
