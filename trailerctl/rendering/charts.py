"""The geometry of the pages' charts, in the units of an SVG that is WIDTH wide."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from trailerctl.analysis.record import Analysis
from trailerctl.planning.cut import Cut
from trailerctl.planning.equation import turning_point_shots

WIDTH = 1000
COLUMNS = 200  # of the film's intensity: a feature's shots are averaged into these
TICK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200)  # seconds
MAX_TICKS = 10
BADGE = 19  # the room that a clip's number takes
LABEL = 24  # the room that a turning point's number takes
TURNING_POINTS = ("Opportunity", "Change of plans", "Point of no return", "Major setback", "Climax")


@dataclass(frozen=True)
class Mark:
    """Something at `x`, whose label is at `label_x` to keep clear of its neighbours'."""

    number: int
    x: float
    label_x: float
    time: float


@dataclass(frozen=True)
class FilmChart:
    story: tuple[float, float]
    intensity: list[tuple[float, float]]  # x, and 0 to 1
    turning_points: list[Mark]
    clips: list[Mark]
    steps: list[tuple[float, float]]  # of the walk, from one x to the next
    ticks: list[tuple[float, float]]  # x and seconds


@dataclass(frozen=True)
class FlowChart:
    clips: list[tuple[float, float]]  # left and right
    wanted: list[tuple[float, float]]
    ticks: list[tuple[float, float]]
    miss: float  # the mean distance between wanted and achieved intensity


def film_chart(analysis: Analysis, cut: Cut) -> FilmChart:
    shots, scale = analysis.shots, WIDTH / analysis.duration
    edges = np.linspace(shots.start[0], shots.end[-1], COLUMNS + 1)
    summed = np.r_[0, np.cumsum(shots.intensity * (shots.end - shots.start))]
    means = np.diff(np.interp(edges, np.r_[shots.start[0], shots.end], summed)) / np.diff(edges)
    smooth = np.convolve(np.pad(means, 2, mode="edge"), np.array([1, 2, 3, 2, 1]) / 9, "valid")
    points = [float(shots.start[picks[0]] + shots.end[picks[0]]) / 2 for picks in turning_point_shots(shots)]
    clips = _marks([(clip.start + clip.end) / 2 for clip in cut.clips], scale, BADGE)
    walked = [mark.x for mark, clip in zip(clips, cut.clips, strict=True) if clip.part == "walk"]
    return FilmChart(
        (edges[0] * scale, edges[-1] * scale),
        list(zip(np.linspace(edges[0], edges[-1], COLUMNS) * scale, smooth, strict=True)),
        _marks(points, scale, LABEL),
        clips,
        list(pairwise(walked)),
        _ticks(analysis.duration),
    )


def flow_chart(cut: Cut) -> FlowChart:
    scale = WIDTH / cut.duration
    overlaps = [*(clip.crossfade for clip in cut.clips[1:]), 0.0]
    spans = [
        ((clip.at + clip.crossfade / 2) * scale, (clip.at + clip.length - overlap / 2) * scale)
        for clip, overlap in zip(cut.clips, overlaps, strict=True)
    ]
    wanted = [(sum(span) / 2, clip.wanted_intensity) for span, clip in zip(spans, cut.clips, strict=True)]
    miss = float(np.mean([abs(clip.intensity - clip.wanted_intensity) for clip in cut.clips]))
    return FlowChart(spans, wanted, _ticks(cut.duration), miss)


def _marks(times: Iterable[float], scale: float, room: float) -> list[Mark]:
    """Labels are pushed apart from the left and from the right, and take the mean of the two."""
    at = np.array(list(times))
    order = np.argsort(at, kind="stable")
    offsets = np.arange(len(at)) * min(room, WIDTH / len(at))
    wanted = at[order] * scale - offsets
    packed = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    labels = np.empty(len(at))
    labels[order] = packed.clip(0, WIDTH - offsets[-1]) + offsets
    return [Mark(number + 1, time * scale, labels[number], time) for number, time in enumerate(at)]


def _ticks(duration: float) -> list[tuple[float, float]]:
    every = next((step for step in TICK_STEPS if duration / step <= MAX_TICKS), TICK_STEPS[-1])
    return [(time * WIDTH / duration, float(time)) for time in range(0, int(duration) + 1, every)]
