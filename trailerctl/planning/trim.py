"""Trimming: which frames of a moment's footage a clip shows."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from trailerctl.analysis.footage import Footage
from trailerctl.analysis.record import Analysis, Line
from trailerctl.media.film import Span
from trailerctl.planning.moments import GLIMPSE, SHORTEST, Moment

EDGE_FRAMES = 2  # a cut this close to an end of the footage cannot be seen, so these frames are not used
TOO_DARK = 0.08  # quality below which a frame is part of a fade, or shows nothing
LIVELY = 60.0  # grey levels a second: the change at which a picture counts as half full of action
SMEAR = 400.0  # the same, from which each frame differs nearly as much as at a cut: a whip pan, or a hand over the lens
LEAD, TAIL = 0.45, 0.5  # seconds of picture before and after a line
GLANCE = 0.95  # seconds; less of a shot at a line's edge, part of it in a crossfade, would read as a flash
SAME_PICTURE = 0.86  # the correlation of two thumbnails from which they are near-duplicates


@dataclass(frozen=True)
class Take:
    """A moment's usable picture: `runs` to choose from, or for a line or a pinned range, the one that it must have."""

    footage: Footage
    runs: tuple[Span, ...]
    fixed: bool
    longest: float  # seconds
    instant: float | None = None  # that the clip must show

    def best(self, length: float) -> float:
        """The start of the best stretch of this length: sharp, well lit, and with something happening."""
        time, quality, motion = self.footage.time, self.footage.quality, self.footage.motion
        if self.fixed:
            return self.runs[0][0]
        worth = np.r_[0, np.cumsum(quality * (0.5 + motion / (motion + LIVELY)) / (1 + (motion / SMEAR) ** 4))]
        first = np.flatnonzero(
            np.any([(time >= start) & (time + length <= end + 2e-3) for start, end in self.runs], axis=0)
        )
        stop = np.maximum(np.searchsorted(time, time[first] + length), first + 1)
        score = (worth[stop] - worth[first]) / (stop - first)
        if self.instant is not None:
            score -= 10 * np.maximum(np.abs(time[first] + length / 2 - self.instant) - length / 4, 0)
        return float(time[first[score.argmax()]]) if len(first) else max(self.runs, key=lambda run: run[1] - run[0])[0]


def take_of(analysis: Analysis, moment: Moment, footage: Footage) -> Take | None:
    """None if the footage turns out to have nothing that a trailer can show. A pin is shown whatever it holds."""
    shots = analysis.shots
    # The scan's cuts count too: an encoder sees some, in the middle of a fight, that the detector does not.
    scanned = shots.start[shots.at(moment.window[0]) + 1 : shots.at(moment.window[1]) + 1]
    runs = clean_runs(footage, scanned)
    as_given = Take(footage, (moment.window,), True, moment.window[1] - moment.window[0]) if moment.pin else None
    if moment.pin and moment.pin.exact:
        return as_given
    if moment.line is not None:
        span = _around(analysis.dialogue.lines[moment.line], runs)
        if span is None:
            return as_given
        start = float(footage.time[footage.time <= span[0]][-1])  # on a frame, as every other clip begins
        return Take(footage, ((start, span[1]),), True, span[1] - start)
    instant = moment.pin.instant if moment.pin else None
    runs = [(start, end) for start, end in runs if instant is None or start - 0.15 <= instant <= end + 0.15]
    runs = [run for run in runs if moment.pin or not _smeared(footage, run)]
    longest = max((end - start for start, end in runs), default=0)
    if longest < SHORTEST:
        return as_given
    return Take(footage, tuple(runs), False, min(longest, GLIMPSE) if moment.late else longest, instant)


def clean_runs(footage: Footage, cuts: np.ndarray) -> list[Span]:
    """The stretches without a cut, a title or a black frame."""
    time = footage.time
    good = footage.quality >= TOO_DARK
    good[:EDGE_FRAMES] = good[-EDGE_FRAMES:] = False
    cut = footage.cut | np.isin(np.arange(len(time)), np.searchsorted(time, cuts - 2e-3))
    first = np.flatnonzero(good & (cut | ~np.roll(good, 1)))
    last = np.flatnonzero(good & (np.roll(cut, -1) | ~np.roll(good, -1)))
    return list(zip(time[first].tolist(), time[last + 1].tolist(), strict=True))


def _smeared(footage: Footage, run: Span) -> bool:
    return bool(np.median(footage.motion[(footage.time >= run[0]) & (footage.time < run[1])]) > SMEAR)


def _around(line: Line, runs: list[Span]) -> Span | None:
    """The picture for a line. It may cross the film's cuts, and leaves a short overhang to the next or last clip."""
    shown = [
        (start, end)
        for start, end in runs
        if end > line.start + 0.3 and start < line.end - 0.3 and end - start >= GLANCE
    ]
    if len(shown) > 1 and line.end - shown[-1][0] < 0.6:
        shown.pop()
    if not shown or shown[0][0] > line.start + 0.6 or shown[-1][1] < line.end - 0.8:
        return None
    start = max(shown[0][0], min(line.start - LEAD, shown[0][1] - GLANCE))
    end = min(shown[-1][1], max(line.end + TAIL, shown[-1][0] + GLANCE))
    between = [(first, last) for first, last in runs if last > start and first < end]
    unbroken = all(before[1] == after[0] for before, after in pairwise(between))
    return (start, end) if unbroken and all(last - first > 0.4 for first, last in between) else None


def repeats(shown: list[tuple[Footage, Span]]) -> list[tuple[int, int]]:
    """The pairs of clips, earlier and later, that have a frame nearly in common."""
    frames, owners = [], []
    for number, (footage, (start, end)) in enumerate(shown):
        picked = np.searchsorted(footage.time, np.arange(start, end, 0.2))
        frames.append(footage.thumbnail[picked[picked < len(footage.time)]].reshape(-1, 18 * 32))
        owners += [number] * len(frames[-1])
    flat = np.concatenate(frames).astype(np.float32)
    flat -= flat.mean(axis=1, keepdims=True)
    flat /= np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6
    pairs = np.array(owners, int)[np.argwhere(flat @ flat.T > SAME_PICTURE)]
    return sorted({(earlier, later) for earlier, later in pairs.tolist() if earlier < later})


def focus(analysis: Analysis, footage: Footage, span: Span) -> tuple[tuple[float, float], ...]:
    """For each of the film's shots in a clip, where its subject is: as in its key frame, or else where it moves."""
    shots, time = analysis.shots, footage.time
    starts = [span[0], *time[footage.cut & (time > span[0] + 0.3) & (time < span[1] - 0.3)].tolist()]
    found = []
    for start, end in zip(starts, [*starts[1:], span[1]], strict=True):
        shot, frames = shots.at((start + end) / 2), (time > start) & (time < end)
        place = float(shots.subject_x[shot])
        stale = (
            not shots.start[shot] - 0.01 <= shots.seen_at[shot] < shots.end[shot]
            or abs(shots.seen_at[shot] - start) > 1
        )
        if stale and footage.motion[frames].sum() > 0:
            moving = np.average(footage.motion_x[frames], weights=footage.motion[frames])
            place = float(moving if abs(moving - place) > 0.2 else (moving + place) / 2)
        found.append((round(start, 4), round(place, 3)))
    return tuple(found)
