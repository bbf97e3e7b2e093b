"""What an alignment is good for: diff(book, film), descriptions, and the film up to a chapter."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from trailerctl.align.aligner import Alignment
from trailerctl.align.scenes import Episode
from trailerctl.align.segments import Segment
from trailerctl.align.text import Text, Unit
from trailerctl.align.words import sentences, tfidf, words

CONFIDENT = 1.0  # votes by which the path must prefer an allowed chapter: one line that is surely quoted
MAX_BRIDGE = 20.0  # seconds of silence between confident scenes; a longer one has room for a scene of its own
CONTEXT = 8.0  # seconds on either side of a clip whose dialogue may tell which passage it shows
REACH = 2.0  # passages from the expected place at which nearness counts for half
NEARNESS, SUBSTANCE = 0.6, 0.2  # on the scale of the cosine of shared words, which seldom passes 0.3
FULL_NARRATION = 150  # characters at which a passage has all the substance that counts
MIN_NARRATION = 30  # characters: `she said` and `A beat.` describe nothing
MAX_DESCRIPTION = 300  # characters, unless the first sentence is longer


def not_in_text(alignment: Alignment) -> list[Segment]:
    return [segment for segment in alignment.segments if segment.unit is None]


def not_filmed(alignment: Alignment, text: Text) -> list[int]:
    return sorted(set(range(len(text.units))) - {segment.unit for segment in alignment.segments})


def confidently_through(alignment: Alignment, last_unit: int, episodes: Sequence[Episode]) -> list[Segment]:
    """Spans that are confidently from `last_unit` or earlier. Each has the unit with which it ends."""
    sure = alignment.margins[:, last_unit] >= CONFIDENT
    spans: list[Segment] = []
    for scene, (after_sure, is_sure) in zip(alignment.spoken, pairwise([False, *sure]), strict=True):
        if not is_sure:
            continue
        joins = after_sure and spans[-1].episode == scene.episode and scene.start - spans[-1].end <= MAX_BRIDGE
        spans.append(Segment(scene.episode, spans.pop().start if joins else scene.start, scene.end, scene.unit))
    return [_to_whole_shots(span, alignment, episodes[span.episode]) for span in spans]


def _to_whole_shots(span: Segment, alignment: Alignment, episode: Episode) -> Segment:
    """Widened to the cuts around its first and last line, but never into another scene's dialogue."""
    others = [scene for scene in alignment.spoken if scene.episode == span.episode]
    earlier = max((scene.end for scene in others if scene.start < span.start), default=episode.start)
    later = min((scene.start for scene in others if scene.end > span.end), default=episode.end)
    start = max((cut for cut in episode.cuts if cut <= span.start), default=span.start)
    end = (
        min((cut for cut in (*episode.cuts, episode.end) if cut >= span.end), default=span.end)
        if episode.cuts
        else span.end
    )
    return replace(span, start=max(start, earlier, span.start - MAX_BRIDGE), end=min(end, later, span.end + MAX_BRIDGE))


def description(
    alignment: Alignment, text: Text, episodes: Sequence[Episode], episode: int, span: tuple[float, float]
) -> str | None:
    """The passage that best describes a span: narration near the lines quoted around it, that shares its words."""
    start, end = span
    own = [segment for segment in alignment.segments if segment.episode == episode]
    segment = max(own, key=lambda segment: min(segment.end, end) - max(segment.start, start))
    if segment.unit is None or segment.end < start or segment.start > end:
        return None
    unit = text.units[segment.unit]
    narrative = [
        at for at, passage in enumerate(unit.passages) if passage.narration >= max(MIN_NARRATION, len(passage.text) / 2)
    ]
    if not narrative:
        return unit.title if text.kind != "book" else _shortened(unit.passages[0].text)

    cues = [cue for cue in episodes[episode].cues if cue.end > start - CONTEXT and cue.start < end + CONTEXT]
    said, told = tfidf(
        [words(" ".join(f"{cue.speaker or ''} {cue.text}" for cue in cues))],
        (words(unit.passages[at].text) for at in narrative),
    )
    substance = np.minimum(1, [unit.passages[at].narration / FULL_NARRATION for at in narrative])
    score = (said @ told.T).toarray()[0] + SUBSTANCE * substance
    reached = _reached(alignment, segment, unit, span, whole=text.kind == "screenplay")
    if reached is not None:
        score += NEARNESS / (1 + np.abs(narrative - np.clip(narrative, min(reached), max(reached))) / REACH)
    return _shortened(unit.passages[narrative[int(score.argmax())]].text)


def _reached(
    alignment: Alignment, segment: Segment, unit: Unit, span: tuple[float, float], *, whole: bool
) -> np.ndarray | None:
    """The passages that the film has reached at a span's ends, read off the lines that were found in both.

    A screenplay's scene is filmed `whole`, from its first passage to its last. A chapter is not.
    """
    episode, times, units, places = alignment.anchors.T
    inside = (episode == segment.episode) & (units == segment.unit) & (times >= segment.start) & (times <= segment.end)
    points = sorted(zip(times[inside], places[inside], strict=True))
    if whole:
        points = [(segment.start, 0), *points, (segment.end, len(unit.passages) - 1)]
    return np.interp(span, [time for time, _ in points], [place for _, place in points]) if points else None


def _shortened(passage: str) -> str:
    parts = sentences(passage) or [passage]
    fitting = int(np.searchsorted(np.cumsum([len(part) + 1 for part in parts]), MAX_DESCRIPTION, side="right"))
    return " ".join(parts[: max(1, fitting)])
