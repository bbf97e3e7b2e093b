"""Moments: the things that a trailer could show, each a wordless part of a shot or a whole line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from trailerctl.analysis.record import SOUND_STEP, Analysis
from trailerctl.analysis.spans import gaps, merged
from trailerctl.errors import UsageError
from trailerctl.media.film import Span
from trailerctl.options import Options
from trailerctl.planning.places import Place, places

LATE, ENDING = 0.8, 0.95  # shares of the story after which it gives only glimpses, and nothing
GLIMPSE = 1.5  # seconds
SHORTEST = 0.7  # seconds of a clip
WINDOW = 6.0  # seconds of a shot that are decoded to find its best moment
SPEECH_MARGIN = 0.2  # seconds kept between a wordless clip and any speech
LINE_ROOM = 0.3  # seconds of pause that a line needs on either side
LINE_MARGIN = 1.2  # seconds decoded around a line, to place its picture between the film's cuts
LINE_SECONDS = (0.7, 7.0)


@dataclass(frozen=True)
class Moment:
    shot: int
    window: Span  # the footage that it may use. It does not depend on weights or flows, so its refinement is shared.
    line: int | None = None  # among the analysis' lines
    talking: bool = False  # wordless only because its sound is dropped
    late: bool = False  # only for a glimpse in the montage
    pin: Place | None = None

    @property
    def middle(self) -> float:
        return (self.window[0] + self.window[1]) / 2


def story_time(analysis: Analysis, share: float) -> float:
    return analysis.story[0] + share * (analysis.story[1] - analysis.story[0])


def off_limits(analysis: Analysis, options: Options, allowed: Sequence[Span] | None) -> np.ndarray:
    """The spans that the user's bans, or their place in the book, keep out."""
    banned = [place.span for place in places(options.ban, analysis, "--ban")]
    unread = [] if allowed is None else gaps(merged(np.array(allowed).reshape(-1, 2)), (0, analysis.duration))
    return merged(np.array(banned + unread).reshape(-1, 2))


def pins(analysis: Analysis, options: Options, banned: np.ndarray) -> list[Place]:
    wanted = list({place.span: place for place in places(options.pin, analysis, "--pin")}.values())
    for place in wanted:
        if gaps(banned, place.span) != [place.span]:
            raise UsageError(f"shot {place.shot} is both pinned and banned")
    return wanted


def find_moments(analysis: Analysis, options: Options, allowed: Sequence[Span] | None = None) -> list[Moment]:
    """Every moment that the options allow, in the film's order."""
    banned = off_limits(analysis, options, allowed)
    late = story_time(analysis, 1 if options.spoilers == "all" else LATE)
    last = story_time(analysis, {"all": 1, "glimpses": ENDING, "none": LATE}[options.spoilers])
    speech = merged(analysis.dialogue.speech + np.array([-SPEECH_MARGIN, SPEECH_MARGIN]))
    pinned = [_pinned(analysis, place, banned, speech) for place in pins(analysis, options, banned)]
    # Whatever overlaps a pin would show the same footage twice.
    taken = merged(np.vstack([banned, *[moment.window for moment in pinned]]))
    shots, moments = analysis.shots, pinned
    seen = (shots.seen_at >= shots.start - 0.01) & (shots.seen_at < shots.end)
    for shot in np.flatnonzero(seen & (shots.quality > 0) & (shots.start < last)).tolist():
        start, end = float(shots.start[shot]), min(float(shots.end[shot]), last)
        end = min(end, late) if late - start >= GLIMPSE else end
        span = _longest(gaps(taken, (start, end)))
        if span[1] - span[0] >= SHORTEST:
            moments.append(replace(_wordless(analysis, shot, span, speech), late=end > late))
    moments += _lines(analysis, taken, (analysis.story[0], late))
    return sorted(moments, key=lambda moment: moment.middle)


def _longest(spans: list[Span]) -> Span:
    return max(spans, key=lambda span: span[1] - span[0], default=(0.0, 0.0))


def _wordless(analysis: Analysis, shot: int, span: Span, speech: np.ndarray) -> Moment:
    quiet = _longest(gaps(speech, span))
    talking = quiet[1] - quiet[0] < min(GLIMPSE, 0.8 * (span[1] - span[0]))
    start, end = span if talking else quiet
    if end - start > WINDOW:  # in a long shot, the loudest second is where something happens
        level = analysis.sound.level[int(start / SOUND_STEP) : int(end / SOUND_STEP)]
        loudest = (
            start + np.convolve(level, np.ones(8), "valid").argmax() * SOUND_STEP
            if len(level) > 8
            else (start + end) / 2
        )
        start = float(np.clip(loudest - WINDOW / 2, start, end - WINDOW))
        end = start + WINDOW
    return Moment(shot, (round(start, 4), round(end, 4)), talking=talking)


def _lines(analysis: Analysis, banned: np.ndarray, within: Span) -> Iterator[Moment]:
    for number, line in enumerate(analysis.dialogue.lines):
        has_room = min(line.start - line.clear[0], line.clear[1] - line.end) >= LINE_ROOM
        if has_room and LINE_SECONDS[0] <= line.end - line.start <= LINE_SECONDS[1]:
            around = (max(within[0], line.start - LINE_MARGIN), min(within[1], line.end + LINE_MARGIN))
            for start, end in gaps(banned, around):
                if start <= line.start - LINE_ROOM and line.end + LINE_ROOM <= end:
                    shot = analysis.shots.at((line.start + line.end) / 2)
                    yield Moment(shot, (round(start, 4), round(end, 4)), line=number)


def _pinned(analysis: Analysis, place: Place, banned: np.ndarray, speech: np.ndarray) -> Moment:
    if place.exact:
        return Moment(place.shot, place.span, pin=place)
    span = place.span
    if place.instant is not None:
        span = (max(span[0], place.instant - WINDOW / 2), min(span[1], place.instant + WINDOW / 2))
        wordless = Moment(place.shot, span, talking=gaps(speech, span) != [span])
    else:
        wordless = _wordless(analysis, place.shot, span, speech)
    if wordless.talking:
        for moment in _lines(analysis, banned, analysis.story):
            line = analysis.dialogue.lines[moment.line or 0]
            if moment.shot == place.shot if place.instant is None else line.start <= place.instant < line.end:
                return replace(moment, pin=place)
    return replace(wordless, pin=place)
