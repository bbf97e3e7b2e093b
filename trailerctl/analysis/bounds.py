"""Where the story starts and ends: after the logos and opening titles, and before the end credits."""

import re
from dataclasses import dataclass

import cv2
import numpy as np

from trailerctl.analysis.pictures import inside, lettered, quality
from trailerctl.analysis.scan import Scan
from trailerctl.cores import thread_pool
from trailerctl.media.film import Film, Span
from trailerctl.model.lettering import find_lettering

# Where to look: a share of the film, and at most so many seconds.
OPENING = (0.25, 300)
CLOSING = (0.5, 1200)
OVERLAY_SAMPLES = 48
OVERLAY_SHARE = 0.2  # lettering in one place for this much of the story is a channel logo or burnt-in subtitles
WORDY_SHARE = 0.6  # lettering anywhere for this much of it is what the film shows, as in a recording of a screen
# Evidence for credits, for each second.
LETTERED, BLANK, PLAIN = 1.0, 0.3, -0.6
AFTER_CREDITS = -0.15  # a scene after the credits counts little against them
SHORTEST_ROLL = 10.0  # seconds of credits that a scene may follow
TITLE_AFTER_BLACK = 12.0  # seconds; a black frame this close before the credits is where the story ended

_CREDITS = re.compile(
    r"credits|\b(opening|main|end|closing) titles?\b|\blogos?\b"
    r"|abspann|vorspann|g[ée]n[ée]rique|cr[ée]ditos|titoli di|титры",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Bounds:
    story: Span
    overlay: np.ndarray
    quality: np.ndarray  # of each of the scan's samples; 0 for titles and blanks


def find_bounds(film: Film, scan: Scan) -> Bounds:
    times, first, last = scan.times, float(scan.bounds[0]), float(scan.bounds[-1])
    opening = times < min(OPENING[0] * last, OPENING[1])
    closing = times >= last - min(CLOSING[0] * last, CLOSING[1])
    middle = np.unique(np.searchsorted(times, np.linspace(0.1, 0.7, OVERLAY_SAMPLES) * last).clip(0, len(times) - 1))
    searched = opening | closing
    searched[middle] = True

    def look(number: int) -> tuple[float, np.ndarray | None]:
        grey = scan.album.picture(number, grey=True)
        return quality(inside(grey, scan.area)), find_lettering(grey) if searched[number] else None

    with thread_pool() as pool:
        scores, cells = zip(*pool.map(look, range(len(times))), strict=True)
    counts = np.sum([cells[number] for number in middle], axis=0)
    constant = counts >= min(len(middle), max(3, OVERLAY_SHARE * len(middle)))
    # Subtitles vary in length and in their number of rows, so the mask is wider than what was constant.
    overlay = cv2.dilate(constant.astype(np.uint8), np.ones((5, 41), np.uint8)) > 0
    overlay |= np.mean([lettered(cells[number], overlay) for number in middle]) > WORDY_SHARE
    titled = np.array([found is not None and lettered(found, overlay) for found in cells])
    blank = (np.array(scores) == 0) & ~titled
    edges = np.r_[first, times[1:], last]
    evidence = np.select([titled, blank], [LETTERED, BLANK], PLAIN) * np.diff(edges)

    start = edges[np.r_[0, np.cumsum(evidence[opening])].argmax()]
    credits = _credits_begin(evidence, edges, int(np.argmax(np.r_[closing, True])))
    if titled[credits:].any():
        black = np.flatnonzero(blank & (times > edges[credits] - TITLE_AFTER_BLACK))
        credits = min([credits, *black[:1]])
    end = edges[credits]
    if credits < len(times):  # they began somewhere after the last sample of the story, most likely on a cut
        end = scan.bounds[scan.bounds > times[max(0, credits - 1)]][0].clip(max=end)

    usable = np.where(titled, 0, scores)
    for chapter in film.chapters:
        if _CREDITS.search(chapter.title) and not re.search(r"post|after|mid|pre", chapter.title, re.IGNORECASE):
            if chapter.start > last / 2:
                end = min(end, chapter.start)
            elif chapter.end - chapter.start < min(OPENING[0] * last, OPENING[1]):
                start = max(start, chapter.end) if chapter.start <= start + 1 else start
                usable[(times >= chapter.start) & (times < chapter.end)] = 0
    return Bounds((float(start), float(end)) if end > start else (first, last), overlay, usable)


def _credits_begin(evidence: np.ndarray, edges: np.ndarray, earliest: int) -> int:
    """The sample that best divides the film into story, credits, and perhaps a last scene."""
    total = np.r_[0, np.cumsum(evidence)]
    best, begin, lowest = 0.0, len(evidence), earliest
    for stop in range(earliest, len(total)):
        lowest = stop if total[stop] < total[lowest] else lowest
        roll = total[stop] - total[lowest]
        score = roll + AFTER_CREDITS * (edges[-1] - edges[stop])
        if score > best and (roll >= SHORTEST_ROLL or stop == len(evidence)):
            best, begin = score, lowest
    return begin
