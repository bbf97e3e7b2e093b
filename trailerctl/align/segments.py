"""From aligned dialogue to spans of film: placing the boundaries, which fall where nobody speaks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from trailerctl.align.scenes import Episode
from trailerctl.align.text import Text, Unit

UNKNOWN_ACTION = 120  # characters of action that a scene usually has before its first line, and after its last
HEADING_ACTION = 20  # characters: even a scene that opens on a line takes a moment
MAX_SKIPPED = 8  # silent scenes in a row that one pause may hold
SECONDS_PER_CHARACTER = 0.01  # a quarter of the usual page a minute: a shorter pause cannot hold the silent scenes


@dataclass(frozen=True)
class Segment:
    """A span of one episode, and the unit of the text that it shows; None if it is not in the text."""

    episode: int
    start: float
    end: float
    unit: int | None


def fill(spoken: Sequence[Segment], text: Text, episodes: Sequence[Episode]) -> list[Segment]:
    """Segments that cover each episode from end to end, given those of its dialogue."""
    shown = {segment.unit for segment in spoken}
    segments = []
    for index, episode in enumerate(episodes):
        runs = merged([segment for segment in spoken if segment.episode == index])
        if not runs:
            segments.append(Segment(index, episode.start, episode.end, None))
            continue
        opening = Segment(index, episode.start, episode.start, -1 if index == 0 else None)
        closing = Segment(index, episode.end, episode.end, len(text.units) if index == len(episodes) - 1 else None)
        starts: list[tuple[float, int | None]] = []
        for before, after in pairwise([opening, *runs, closing]):
            pause = (min(before.end, after.start), after.start)
            between = _silent_between(before.unit, after.unit, text, shown, pause[1] - pause[0])
            shares = [
                0 if before is opening else _action(text, before.unit, -1),
                *(_length(text.units[unit]) for unit in between),
                0 if after is closing else _action(text, after.unit, 1),
            ]
            times = pause[0] + (pause[1] - pause[0]) * np.cumsum(shares)[:-1] / sum(shares)
            entered = [*between] if after is closing else [*between, after.unit]
            starts += [(_on_cut(float(time), pause, episode), unit) for time, unit in zip(times, entered, strict=False)]
        edges = np.clip([episode.start, *(time for time, _ in starts[1:]), episode.end], episode.start, episode.end)
        spans = pairwise(np.maximum.accumulate(edges).round(3).tolist())
        segments += [Segment(index, *span, unit) for span, (_, unit) in zip(spans, starts, strict=True)]
    return merged([segment for segment in segments if segment.end > segment.start])


def merged(segments: Sequence[Segment]) -> list[Segment]:
    """Neighbours that show the same unit, as one."""
    runs = [list(run) for _, run in groupby(segments, lambda segment: (segment.episode, segment.unit))]
    return [replace(run[0], end=max(segment.end for segment in run)) for run in runs]


def units_of_shots(segments: Sequence[Segment], episode: Episode) -> list[int | None]:
    """GraphTrailer's scene-to-shot map: the unit at the middle of each shot, given the episode's own segments."""
    middles = [(start + end) / 2 for start, end in pairwise([*episode.cuts, episode.end])]
    found = np.searchsorted([segment.start for segment in segments], middles, side="right") - 1
    return [segments[max(0, at)].unit for at in found]


def _silent_between(
    before: int | None, after: int | None, text: Text, shown: set[int | None], pause: float
) -> list[int]:
    """The scenes without dialogue that the screenplay has in a pause. Nothing else could show that they were filmed."""
    if text.kind != "screenplay" or before is None or after is None or not 0 < after - before <= MAX_SKIPPED + 1:
        return []
    passed = [unit for unit in range(before + 1, after) if unit not in shown]
    silent = [unit for unit in passed if not any(passage.said for passage in text.units[unit].passages)]
    return silent if pause >= SECONDS_PER_CHARACTER * sum(_length(text.units[unit]) for unit in silent) else []


def _length(unit: Unit) -> int:
    return HEADING_ACTION + sum(passage.narration for passage in unit.passages)


def _action(text: Text, unit: int | None, direction: int) -> int:
    """The characters of action before a scene's first line (direction 1), or after its last (-1)."""
    if unit is None or text.kind != "screenplay":
        return UNKNOWN_ACTION
    length = HEADING_ACTION
    for passage in text.units[unit].passages[::direction]:
        if passage.said:
            break
        length += passage.narration
    return length


def _on_cut(time: float, pause: tuple[float, float], episode: Episode) -> float:
    """The nearest change of scene in the pause, or else the nearest change of shot."""
    in_pause = [cut for cut in episode.scene_cuts if pause[0] <= cut <= pause[1]]
    return min(in_pause or episode.cuts or [time], key=lambda cut: abs(cut - time))
