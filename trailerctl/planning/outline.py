"""The outline of a trailer before any shot is chosen: its cards, its acts, and a slot for each clip."""

from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from trailerctl.analysis.record import Analysis
from trailerctl.errors import UsageError
from trailerctl.options import Options
from trailerctl.planning.cut import Card
from trailerctl.planning.flows import Flow, flow_of

STORY_SHARE, DEFAULT_SECONDS = 1 / 8, (15, 120)
FULL_LENGTH = 110  # seconds of clips for which a flow states its pace; shorter trailers cut faster
TYPICAL_CLIP = 2.8  # seconds
SECONDS_A_LINE = 13
SHORTEST_ACT = 7.5  # seconds
READING_SPEED = 16  # letters a second
IMAGES = {".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff"}


@dataclass(frozen=True)
class Slot:
    progress: float  # of its middle through the clips, 0 to 1
    length: float  # seconds wanted
    montage: bool


@dataclass(frozen=True)
class Outline:
    flow: Flow
    budget: float | None  # seconds, cards included; None where the budget is a number of clips
    seconds: float  # for the clips
    slots: tuple[Slot, ...]
    lines: int  # at most
    acts: int
    between: tuple[Card, ...]
    closing: tuple[Card, ...]


def outline(analysis: Analysis, options: Options, title: str, density: float = 1.0, at_least: int = 1) -> Outline:
    """`density` above 1 gives more and shorter slots, for a film whose shots are too short to fill the usual ones."""
    flow = flow_of(options.flow)
    by_default = float(np.clip(round(STORY_SHARE * (analysis.story[1] - analysis.story[0])), *DEFAULT_SECONDS))
    budget = None if options.shots else options.duration or by_default
    roughly = budget or TYPICAL_CLIP * (options.shots or 0)
    between = tuple(Card(text=text, duration=_reading_time(text)) for text in options.card)
    closing = []
    if title.strip() and not options.no_title:
        closing.append(
            Card(
                text=title,
                style="title",
                duration=round(float(np.interp(roughly, (3, 15, 30, 120), (0.8, 2, 2.6, 4))), 1),
            )
        )
    if options.end_card and is_image(options.end_card):
        closing.append(Card(image=options.end_card, duration=2.5))
    elif options.end_card:
        closing.append(Card(text=options.end_card, duration=_reading_time(options.end_card)))
    seconds = roughly - (sum(card.duration for card in (*between, *closing)) if budget else 0)
    if seconds < 2:
        raise UsageError(f"the cards take {roughly - seconds:g} s, which leaves no room in a trailer of {roughly:g} s")
    slots = _slots(flow, seconds, options, density, at_least)
    acts = max(len(between) + 1, int(np.clip(seconds // SHORTEST_ACT, 1, 3)))
    lines = round(flow.talk * (seconds / SECONDS_A_LINE + 0.9))
    return Outline(flow, budget, seconds, slots, lines, acts, between, tuple(closing))


def is_image(card: str) -> bool:
    return PurePath(card).suffix.lower() in IMAGES


def crossfade_between(before: float, after: float, longest: float) -> float:
    """Clips of 3 seconds get the whole crossfade, and those of a montage next to none."""
    shorter = min(before, after)
    return min(longest * float(np.interp(shorter, (1.0, 3.0), (0.2, 1.0))), shorter / 3)


def _reading_time(text: str) -> float:
    return round(min(5.0, 1.1 + len(text) / READING_SPEED), 1)


def _slots(flow: Flow, seconds: float, options: Options, density: float, at_least: int) -> tuple[Slot, ...]:
    grid = np.linspace(0, 1, 201)
    pace = np.array([flow.pace_at(progress) for progress in grid])
    # Only the long clips shrink in a short trailer: the quick ones are already as brief as can be read.
    pace = np.minimum(pace, 1) + np.maximum(pace - 1, 0) * min(1.0, seconds / FULL_LENGTH) ** 0.35
    advance = np.array([length - crossfade_between(length, length, options.crossfade) for length in pace])
    clips_so_far = np.r_[0, np.cumsum(seconds / 200 / advance[1:])]
    count = max(at_least, options.shots or round(clips_so_far[-1] * density))
    middles = np.interp((np.arange(count) + 0.5) / count * clips_so_far[-1], clips_so_far, grid)
    squeeze = 1 if options.shots else clips_so_far[-1] / count
    return tuple(
        Slot(
            float(middle),
            float(np.interp(middle, grid, pace) * squeeze),
            bool(middle > 1 - flow.montage) and number >= at_least,
        )
        for number, middle in enumerate(middles)
    )
