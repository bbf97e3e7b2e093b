"""The paper's style: Algorithm 1 over whole shots, whose exact cuts come from refinement."""

import math
from collections.abc import Sequence

import numpy as np

from trailerctl.analysis.footage import Footage
from trailerctl.analysis.record import WHOLE_SHOT_FRAMES, Analysis
from trailerctl.analysis.spans import gaps
from trailerctl.errors import TrailerError, UsageError
from trailerctl.media.film import Span
from trailerctl.options import Options
from trailerctl.pipeline.refining import look_at
from trailerctl.planning.cut import Caption, Clip
from trailerctl.planning.equation import turning_point_of, turning_point_shots
from trailerctl.planning.flows import flow_of
from trailerctl.planning.moments import off_limits
from trailerctl.planning.paper import SHOTS, Step, three_sections, traverse

ROUNDS = 6
MARGIN = 0.5  # seconds decoded beyond the scan's cuts, which may be a few frames out
MAX_SHOT = 90.0  # seconds to which a shot is followed in search of its real cuts


def paper_clips(analysis: Analysis, options: Options, allowed: Sequence[Span] | None) -> list[Clip]:
    if options.pin:
        raise UsageError("--pin needs --style trailer: the paper's walk cannot plan around a shot")
    shots, rate = analysis.shots, float(analysis.film.rate)
    banned = off_limits(analysis, options, allowed)
    spans = list(zip(shots.start.tolist(), shots.end.tolist(), strict=True))
    lengths = shots.end - shots.start
    usable = (lengths * rate >= WHOLE_SHOT_FRAMES) & np.array([gaps(banned, span) == [span] for span in spans])
    budget = options.duration or math.inf
    count = options.shots or (
        SHOTS if budget == math.inf or not usable.any() else max(1, round(budget / np.median(lengths[usable])))
    )
    flow = (
        three_sections(count)
        if options.flow == "three-act"
        else [flow_of(options.flow).intensity_at(at) for at in np.linspace(0, 1, count)]
    )
    no_shot = TrailerError(f"{analysis.film.path}: no shot of {WHOLE_SHOT_FRAMES} frames fits; try --style trailer")
    for _ in range(ROUNDS):
        usable &= lengths <= budget
        if not usable.any():
            raise no_shot
        turning_points = turning_point_shots(shots, usable, at_least=3)
        start = turning_points[0][options.seed % len(turning_points[0])]
        cost = np.where(usable, lengths - options.crossfade, np.finfo(float).max)
        path = traverse(
            analysis.whole_graph,
            shots.intensity,
            turning_points,
            start,
            flow,
            options.lambdas,
            cost,
            min(budget - options.crossfade, 1e9),
        )
        kept: list[Step] = []
        for step, span in zip(path, _exact(analysis, [step.shot for step in path]), strict=True):
            spans[step.shot], lengths[step.shot] = span, span[1] - span[0]
            repeated = bool(kept) and span[0] < spans[kept[-1].shot][1] - 0.01
            if repeated or round(lengths[step.shot] * rate) < WHOLE_SHOT_FRAMES or gaps(banned, span) != [span]:
                usable[step.shot] = False
            else:
                kept.append(step)
        if len(kept) == len(path) and sum(lengths[step.shot] - options.crossfade for step in kept) <= budget:
            break
    if not kept:
        raise no_shot
    crossfade = round(round(min(options.crossfade, min(lengths[step.shot] for step in kept) / 3) * rate) / rate, 6)
    return [
        _clip(analysis, step, spans[step.shot], crossfade, wanted, turning_points)
        for step, wanted in zip(kept, flow, strict=False)
    ]


def _exact(analysis: Analysis, chosen: list[int]) -> list[Span]:
    """The real shot in the middle of each of the scan's, which may have split it at a key frame."""
    shots = analysis.shots
    edges = np.r_[shots.start, shots.end[-1]]
    reach = {shot: [shot, shot + 1] for shot in chosen}
    exact: dict[int, Span] = {}
    while todo := [shot for shot in chosen if shot not in exact]:
        windows = [(float(edges[reach[shot][0]]), float(edges[reach[shot][1]])) for shot in todo]
        seen = look_at(analysis, [(max(0.0, start - MARGIN), end + MARGIN) for start, end in windows], wary=False)
        for shot, (start, end), footage in zip(todo, windows, seen, strict=True):
            before, after = _cuts_around(footage, (edges[shot] + edges[shot + 1]) / 2)
            first, stop = reach[shot]
            reach[shot] = [max(0, first - (before is None)), min(len(shots), stop + (after is None))]
            if reach[shot] == [first, stop] or end - start > MAX_SHOT:
                exact[shot] = (start if before is None else before, end if after is None else after)
    return [exact[shot] for shot in chosen]


def _cuts_around(footage: Footage, time: float) -> tuple[float | None, float | None]:
    cuts = footage.time[footage.cut].tolist()
    return max((cut for cut in cuts if cut <= time), default=None), min(
        (cut for cut in cuts if cut > time), default=None
    )


def _clip(
    analysis: Analysis, step: Step, span: Span, crossfade: float, wanted: float, turning_points: list[list[int]]
) -> Clip:
    cues = [cue for cue in analysis.cues if span[0] <= (cue.start + cue.end) / 2 < span[1]]
    rate = float(analysis.film.rate)
    return Clip(
        start=round(span[0], 6),
        end=round(span[0] + int((span[1] - span[0]) * rate + 0.1) / rate, 6),
        crossfade=crossfade,
        captions=tuple(Caption(max(0, cue.start), cue.end, cue.text) for cue in cues),
        focus=((round(span[0], 4), round(float(analysis.shots.subject_x[step.shot]), 3)),),
        shot=step.shot,
        dialogue=" ".join(cue.text for cue in cues),
        turning_point=turning_point_of(step.shot, turning_points),
        sentiment=round(float(analysis.shots.sentiment[step.shot]), 3),
        intensity=round(float(analysis.shots.intensity[step.shot]), 3),
        wanted_intensity=round(wanted, 3),
        terms=step.terms,
        score=round(step.score, 2),
        runners_up=step.runners_up,
    )
