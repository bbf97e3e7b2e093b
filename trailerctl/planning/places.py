"""Pins and bans: the shots, times and ranges that users name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from trailerctl.analysis.record import Analysis
from trailerctl.errors import UsageError
from trailerctl.media.film import Span

_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:\.\d*)?)s?")


@dataclass(frozen=True)
class Place:
    """A whole shot, an instant within one, or an exact range of time."""

    span: Span
    shot: int
    instant: float | None = None
    exact: bool = False


def places(texts: Sequence[str], analysis: Analysis, flag: str) -> list[Place]:
    """A bare whole number is a shot id, and anything with a colon, a point or an "s" is a time."""
    items = [item.strip() for text in texts for item in str(text).split(",") if item.strip()]
    return [place for item in items for place in _places(item, analysis, flag)]


def _places(text: str, analysis: Analysis, flag: str) -> list[Place]:
    shots = analysis.shots
    ends = [end.strip() for end in re.split("[-–]", text)]
    matches = [_TIME.fullmatch(end) for end in ends]
    if len(ends) > 2 or not all(matches):
        raise UsageError(
            f"{flag} {text}: give a shot id (12), a time (1:23.5 or 83.5s) or a range of either (1:20-1:24)"
        )
    values = [3600 * int(match[1] or 0) + 60 * int(match[2] or 0) + float(match[3]) for match in matches if match]
    first, last = values[0], values[-1]
    ids = all(end.isdigit() for end in ends)
    if last < first or (len(ends) == 2 and last == first and not ids):
        raise UsageError(f"{flag} {text}: the range must end after it starts")
    if ids:
        if last >= len(shots):
            raise UsageError(f"{flag} {text}: shot ids run from 0 to {len(shots) - 1}; for a time, write {text}s")
        return [Place((float(shots.start[n]), float(shots.end[n])), n) for n in range(int(first), int(last) + 1)]
    if first >= analysis.duration:
        raise UsageError(f"{flag} {text}: the film ends at {analysis.duration:.1f}s")
    if len(ends) == 2:
        return [Place((first, min(last, analysis.duration)), shots.at((first + last) / 2), exact=True)]
    shot = shots.at(first)
    if not shots.start[shot] <= first < shots.end[shot]:  # outside the story
        return [Place((max(0, first - 1), min(first + 1, analysis.duration)), shot, exact=True)]
    return [Place((float(shots.start[shot]), float(shots.end[shot])), shot, instant=first)]
