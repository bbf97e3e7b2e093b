"""The music bed: passages of the film's own soundtrack without voices, whose energy suits the flow."""

from dataclasses import dataclass
from itertools import chain, pairwise, product

import numpy as np

from trailerctl.analysis.ranks import ranks
from trailerctl.analysis.record import SOUND_STEP, Analysis
from trailerctl.media.film import Span
from trailerctl.planning.cut import Passage
from trailerctl.planning.flows import Flow

MUSIC = 0.27  # the least mean of Soundtrack.music in a passage; battle noise and room tone stay under 0.2
FAINT = 28.0  # dB under the film's loud parts at which levelling would bring up only hiss
HOLE = 18.0  # dB under its passage at which a second is a gap in the music
OVERLAP = 1.0  # seconds of crossfade between passages
FADE_IN, FADE_OUT = 0.8, 2.0  # seconds
SHORTEST = 5.0  # seconds of a passage
PARTS = 8  # of a passage, whose levels are compared with the flow
ACT_GAIN = 5.0  # dB between passages for intensities 0 and 1


@dataclass(frozen=True)
class MusicFile:
    """The user's own track."""

    path: str
    start: float
    end: float
    beats: np.ndarray  # seconds from `start`


def bed_from_file(music: MusicFile, duration: float) -> tuple[Passage, ...]:
    """The track from its start, and again as often as the trailer needs."""
    length = music.end - music.start
    starts = np.arange(0, max(duration - OVERLAP, 0.1), length - OVERLAP).tolist()
    return _joined([(at, music.start, min(length, duration - at), 0.0) for at in starts], music.path)


def bed_from_film(analysis: Analysis, flow: Flow, duration: float, acts: list[float]) -> tuple[Passage, ...]:
    """As few passages as will do, changing where `acts` begin. None at all if the film has no usable music."""
    edges = [0.0, *acts, duration]
    halves = sorted([*edges, *((start + end) / 2 for start, end in pairwise(edges) if end - start > 2 * SHORTEST)])
    by_act = [[0.0, duration], *([0.0, act, duration] for act in acts), edges]
    # A theme that returns is better than many scraps.
    for may_repeat, breaks in chain(product((False, True), by_act), product((False, True), [halves])):
        voiced = _voiced(analysis)
        parts = []
        for at, end in sorted(pairwise(breaks), key=lambda part: part[0] - part[1]):  # the longest chooses first
            at = max(0.0, at - OVERLAP)
            wanted = np.array([flow.intensity_at(time / duration) for time in np.linspace(at, end, PARTS)])
            first = _best_passage(analysis, voiced, round((end - at) / SOUND_STEP), wanted)
            if first is None:
                break
            if not may_repeat:
                voiced[first : first + round((end - at - 2 * OVERLAP) / SOUND_STEP)] = True
            parts.append((at, first * SOUND_STEP, end - at, ACT_GAIN * (wanted.mean() - 0.6) * (len(breaks) > 2)))
        else:
            return _joined(sorted(parts), None)
    return ()


def brings_music(analysis: Analysis, speech: Span) -> bool:
    """Whether score plays on both sides of a line, loudly enough to clash with the bed."""
    sound = analysis.sound
    first, last = int(speech[0] / SOUND_STEP), int(speech[1] / SOUND_STEP)
    steps = np.arange(max(0, first - 20), min(len(sound.level), last + 20))
    quiet = steps[sound.voice[steps] < 0.3]
    if len(quiet) < 4 or last <= first or first >= len(sound.level):
        return False
    return bool(
        sound.music[quiet].mean() > MUSIC and np.median(sound.level[quiet]) > np.median(sound.level[first:last]) - 12
    )


def _joined(parts: list[tuple[float, float, float, float]], file: str | None) -> tuple[Passage, ...]:
    """Passages from each part's time in the trailer, start in its source, length and gain."""
    return tuple(
        Passage(
            file=file,
            start=round(start, 3),
            end=round(start + length, 3),
            at=round(at, 3),
            fade_in=OVERLAP if number else FADE_IN if start else 0.0,
            fade_out=OVERLAP if number < len(parts) - 1 else FADE_OUT,
            gain=round(float(gain), 1),
        )
        for number, (at, start, length, gain) in enumerate(parts)
    )


def _voiced(analysis: Analysis) -> np.ndarray:
    voiced = analysis.sound.voice > 0.4
    for start, end in analysis.dialogue.speech / SOUND_STEP:
        voiced[max(0, int(start) - 4) : int(end) + 5] = True
    return voiced


def _best_passage(analysis: Analysis, voiced: np.ndarray, steps: int, wanted: np.ndarray) -> int | None:
    """The first step of the best passage of this many steps."""
    sound = analysis.sound
    starts = np.arange(0, len(sound.level) - steps, 4)

    def means(values: np.ndarray, parts: int = 1) -> np.ndarray:
        edges = starts[:, None] + np.linspace(0, steps, parts + 1).astype(int)
        return np.diff(np.r_[0, np.cumsum(values, dtype=float)][edges]) / np.maximum(np.diff(edges), 1)

    if not len(starts):
        return None
    starts = starts[(means(voiced)[:, 0] == 0) & (means(sound.music)[:, 0] >= MUSIC)]
    seconds = means(sound.level, max(1, round(steps * SOUND_STEP)))
    level = np.median(seconds, axis=1)
    holes = (seconds[:, :-1] < level[:, None] - HOLE).sum(axis=1)  # the last second may be the music's own ending
    usable = (level > np.percentile(sound.level, 95) - FAINT) & (holes <= seconds.shape[1] // 40)
    starts, level, holes = starts[usable], level[usable], holes[usable]
    if not len(starts):
        return None
    shape = means(sound.level, PARTS) - level[:, None]
    follows = shape @ (wanted - wanted.mean()) / (np.linalg.norm(shape, axis=1) + 6)  # 6 dB: small ripples mean nothing
    score = (
        means(sound.music, PARTS).min(axis=1)
        + 0.4 * follows
        - 0.3 * np.abs(ranks(level) - np.sqrt(wanted.mean()))
        - 0.03 * means(np.abs(np.diff(sound.level, prepend=0)))[:, 0]  # sudden bangs are the scene's, not the score's
        - 0.1 * holes
        + 0.25 * np.clip((starts + steps - analysis.story[1] / SOUND_STEP) / steps, 0, 1)  # credits have no effects
    )
    return int(starts[score.argmax()])
