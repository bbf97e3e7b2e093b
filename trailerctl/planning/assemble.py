"""From picks and their takes to the clips and cards of a cut, fitted to the budget."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from trailerctl.analysis.record import SOUND_STEP, Analysis
from trailerctl.analysis.spans import gaps
from trailerctl.media.film import Span
from trailerctl.planning.bed import brings_music
from trailerctl.planning.cut import Caption, Card, Clip, Mix, Sound
from trailerctl.planning.equation import turning_point_of
from trailerctl.planning.moments import SHORTEST, Moment
from trailerctl.planning.outline import Outline, crossfade_between
from trailerctl.planning.timing import MAX_STRETCH, fit, on_beats
from trailerctl.planning.trim import Take, focus
from trailerctl.planning.walk import Pick

FROM_BLACK, TO_BLACK = 0.3, 0.4  # seconds, and at most a quarter of the clip
BREATH = (0.25, 0.3)  # seconds of sound before and after a line
KEEP_AWAY = 0.12  # seconds from any other speech


@dataclass(frozen=True)
class Shown:
    pick: Pick
    moment: Moment
    take: Take


@dataclass(frozen=True)
class Edit:
    shown: list[Shown]
    clips: list[Clip]
    cards: list[Card]
    act_starts: list[int]  # the clips that begin the second act and later ones
    shortfall: float  # seconds under the budget


def assemble(
    analysis: Analysis,
    outline: Outline,
    shown: Sequence[Shown],
    turning_points: Sequence[Sequence[int]],
    crossfade: float,
    beats: np.ndarray | None,
    stretch: float | None = None,
) -> Edit:
    rate, shown = float(analysis.film.rate), list(shown)
    between = [replace(card, duration=round(round(card.duration * rate) / rate, 6)) for card in outline.between]
    while True:
        longest = np.maximum(1, np.array([item.take.longest * rate + 0.05 for item in shown]).astype(int))
        fixed = np.array([item.take.fixed for item in shown])
        wanted = np.where(fixed, longest, [item.pick.slot.length * rate for item in shown])
        likely = np.minimum(wanted, longest) / rate
        starts = _act_starts(likely, outline.acts)
        fades = np.array([0, *(crossfade_between(*pair, crossfade) * rate for pair in pairwise(likely))]).round()
        fades[starts] = 0
        shortest = np.where(
            fixed,
            longest,
            np.minimum(longest, np.maximum(round(SHORTEST * rate), fades + np.r_[fades[1:], 0] + round(0.4 * rate))),
        )
        total = round(outline.seconds * rate) + int(fades.sum())
        spare = _least_missed(shown) if outline.budget and shortest.sum() > total else None
        if spare is None:
            break
        del shown[spare]
    if outline.budget:
        lengths = fit(wanted, shortest, np.clip(np.round(wanted * (stretch or MAX_STRETCH)), shortest, longest), total)
    else:
        lengths = np.clip(np.round(wanted), shortest, longest).astype(int)
    shortfall = (total - lengths.sum()) / rate if outline.budget else 0.0
    # With fewer cards than breaks, they go to the last ones, where a trailer needs no more setting up.
    breaks = [0] * (len(between) - len(starts)) + starts
    cards = [
        replace(card, before=before) for card, before in zip(between, breaks[len(breaks) - len(between) :], strict=True)
    ]
    closing = list(outline.closing)
    if beats is not None:
        waits = np.bincount([card.before or 0 for card in cards], [card.duration * rate for card in cards], len(shown))
        moved = on_beats(lengths, shortest, longest, np.cumsum(waits - fades) - np.r_[fades[1:], 0] / 2, beats * rate)
        late = (moved.sum() - lengths.sum()) / rate
        if closing and closing[-1].duration - late > 0.8:  # the last card takes up the difference
            closing[-1] = replace(closing[-1], duration=round(closing[-1].duration - late, 6))
        else:
            moved[-1] = np.clip(moved[-1] - late * rate, shortest[-1], longest[-1])
        lengths = moved
    clips = []
    for number, item in enumerate(shown):
        length = float(lengths[number] / rate)
        clip = _clip(analysis, outline, item, length, turning_point_of(item.moment.shot, turning_points))
        opens, closes = number in (0, *starts), number + 1 in (len(shown), *starts)
        fade_in, fade_out = (round(min(fade, length / 4), 3) for fade in (opens * FROM_BLACK, closes * TO_BLACK))
        clips.append(replace(clip, crossfade=round(float(fades[number] / rate), 6), fade_in=fade_in, fade_out=fade_out))
    return Edit(shown, clips, cards + closing, starts, float(shortfall))


def _act_starts(lengths: np.ndarray, acts: int) -> list[int]:
    ends = np.cumsum(lengths)
    nearest = {int(np.abs(ends - ends[-1] * act / acts).argmin()) + 1 for act in range(1, acts)}
    return sorted(nearest - {len(lengths)})


def _least_missed(shown: Sequence[Shown]) -> int | None:
    """The clip to drop when the shortest lengths overrun: never a person's choice, or all that parts two lines."""
    speaks = [False, *(item.moment.line is not None for item in shown), False]
    spare = [n for n, item in enumerate(shown) if not item.pick.chosen and not (speaks[n] and speaks[n + 2])]
    return min(spare, key=lambda n: shown[n].pick.score / shown[n].take.longest) if spare and len(shown) > 1 else None


def _clip(analysis: Analysis, outline: Outline, item: Shown, length: float, turning_point: int | None) -> Clip:
    start = round(item.take.best(length), 6)
    span = (start, round(start + length, 6))
    sound, captions = _sound(analysis, item.moment, span)
    return Clip(
        start=span[0],
        end=span[1],
        sound=sound,
        captions=captions,
        focus=focus(analysis, item.take.footage, span),
        shot=item.moment.shot,
        part="montage" if item.pick.slot.montage else "walk",
        dialogue=" ".join(caption.text for caption in captions),
        turning_point=turning_point,
        sentiment=round(float(analysis.shots.sentiment[item.moment.shot]), 3),
        intensity=round(float(analysis.shots.intensity[item.moment.shot]), 3),
        wanted_intensity=round(outline.flow.intensity_at(item.pick.slot.progress), 3),
        terms=item.pick.terms,
        score=round(item.pick.score, 2),
        runners_up=item.pick.runners_up,
    )


def _sound(analysis: Analysis, moment: Moment, span: Span) -> tuple[Sound | UnsetType | None, tuple[Caption, ...]]:
    """A clip's sound, which holds whole lines or no speech at all, and its captions."""
    dialogue = analysis.dialogue
    if moment.line is not None:
        lines = [dialogue.lines[moment.line]]
    elif moment.pin and moment.pin.exact:
        lines = [line for line in dialogue.lines if line.start < span[1] and span[0] < line.end]
    else:
        lines = []
    if not lines:
        # Near a faint voice there may be a shout that the detector missed.
        near = analysis.sound.voice[max(0, int((span[0] - 0.6) / SOUND_STEP)) : int((span[1] + 0.6) / SOUND_STEP)]
        doubtful = bool(dialogue.lines) and ((near > 0.25) & (near < 0.9)).sum() > 2
        return UNSET if gaps(dialogue.speech, span) == [span] and not doubtful else None, ()
    first, last = lines[0], lines[-1]
    start = max(min(span[0], first.start - BREATH[0]), min(first.start, first.clear[0] + KEEP_AWAY))
    end = min(max(span[1], last.end + BREATH[1]), max(last.end, last.clear[1] - KEEP_AWAY))
    captions = tuple(Caption(round(cue.start, 3), round(cue.end, 3), cue.text) for line in lines for cue in line.cues)
    return UNSET if (start, end) == span else Sound(round(start, 6), round(end, 6)), captions


def mix_of(analysis: Analysis, clip: Clip, has_bed: bool) -> Mix:
    if not clip.captions:
        return "effects" if has_bed else "own"
    isolated = analysis.film.audio is not None and analysis.film.audio.has_centre
    scored = has_bed and not isolated and brings_music(analysis, (clip.captions[0].start, clip.captions[-1].end))
    return "solo" if scored else "dialogue"
