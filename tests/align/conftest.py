"""A made-up story whose every line is distinct, so that the right alignment is known."""

import random
from dataclasses import dataclass

import numpy as np
import pytest

from trailerctl.align.script import Line, Scene
from trailerctl.align.words import words
from trailerctl.media.subtitles import Cue

NAMES = ["Ada", "Bruno", "Cleo", "Dev", "Edda", "Femi", "Gus", "Hana"]
SCENE_SECONDS = 40


@dataclass(frozen=True)
class Story:
    """Scene i has six lines. When it is filmed, they start 5 s into a 40 s slot."""

    said: list[list[str]]

    def scenes(self, order):
        return [
            Scene(
                f"INT. ROOM {at} - DAY",
                (
                    Line("action", f"Door number {at} swings open and the dust of years rises."),
                    *(Line("dialogue", line, NAMES[(at + n % 2) % 8].upper()) for n, line in enumerate(self.said[at])),
                    Line("action", f"Lamp number {at} gutters out and leaves them in the dark."),
                ),
            )
            for at in order
        ]

    def cues(self, order):
        starts = [(slot * SCENE_SECONDS + 5, at) for slot, at in enumerate(order)]
        return [Cue(t + 5 * n, t + 5 * n + 4.5, line) for t, at in starts for n, line in enumerate(self.said[at])]

    def srt(self, order):
        def stamp(time):
            return f"00:{int(time) // 60:02}:{int(time) % 60:02},{round(time % 1 * 1000):03}"

        return "".join(
            f"{n + 1}\n{stamp(cue.start)} --> {stamp(cue.end)}\n{cue.text}\n\n"
            for n, cue in enumerate(self.cues(order))
        )

    def fountain(self, order):
        return "\n\n".join(
            "\n\n".join([scene.heading, *(f"{x.speaker}\n{x.text}" if x.speaker else x.text for x in scene.lines)])
            for scene in self.scenes(order)
        )

    def book(self, order):
        chapters = [
            [f"Chapter {number + 1}", f"Door number {at} swung open, and the dust of years rose around them."]
            + [f"“{line}” said {NAMES[(at + n % 2) % 8]}." for n, line in enumerate(self.said[at])]
            for number, at in enumerate(order)
        ]
        return "\n\n".join(paragraph for chapter in chapters for paragraph in chapter)


@pytest.fixture(scope="session")
def story():
    draw = random.Random(0)
    vocabulary = ["".join(draw.choice("bdgklmnprt") + draw.choice("aou") for _ in range(3)) for _ in range(3000)]
    return Story([[" ".join(draw.sample(vocabulary, 7)).capitalize() + "." for _ in range(6)] for _ in range(30)])


@pytest.fixture(scope="session")
def embed():
    """An encoder to which a word means the same when spelt backwards, which stands for a translation."""

    def vectors(texts):
        found = np.zeros((len(texts), 256))
        for row, text in enumerate(texts):
            for word in words(text):
                found[row] += np.random.default_rng(list(min(word, word[::-1]).encode())).normal(size=256)
        return found / (np.linalg.norm(found, axis=1, keepdims=True) + 1e-9)

    return vectors
