"""When people speak, and which whole lines the subtitles and the sound agree on."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from trailerctl.analysis.listening import VOICE_STEP
from trailerctl.analysis.record import Line
from trailerctl.analysis.spans import merged
from trailerctl.media.subtitles import Cue
from trailerctl.progress import log

# Speech begins where the detector's probability passes the peak, and spreads both ways while it is above a floor.
SPEECH_PEAK = 0.45
CLEAR_FLOOR = 0.35  # Silero's own; enough where subtitles vouch for the words
DOUBTFUL_FLOOR = 0.15  # it is unsure of shouts, and of speech under music
PAUSE = 0.35  # seconds; a shorter gap is inside a phrase, and too short to cut in
SLACK = 0.55  # seconds by which subtitles are commonly off
RUN_ON = 1.2  # seconds; an unfinished sentence goes on in a cue that follows this closely
LETTERS_PER_SECOND = 22  # fast speech: less sound than this means that the detector missed some
MAX_SHIFT = 20.0  # seconds by which a whole subtitle file may be out of step

_FINISHED = re.compile(r"(?<!\.\.)[.!?。！？؟।♪][\"'”’»)]*$")
_HANGING = re.compile(r"[,、]$|\b(a|an|and|as|at|but|by|for|from|if|is|my|of|or|than|the|to|with|your)$")


def utterances(voice: np.ndarray, floor: float = DOUBTFUL_FLOOR) -> np.ndarray:
    """(N, 2) spans of speech between pauses, from the detector's probabilities."""
    runs = np.flatnonzero(np.diff(np.r_[False, voice > floor, False])).reshape(-1, 2)
    peaks = np.array([voice[first:last].max() for first, last in runs])
    spans = runs * VOICE_STEP
    joined = merged(spans, PAUSE)
    sure = np.unique(np.searchsorted(joined[:, 0], spans[peaks > SPEECH_PEAK, 0], side="right") - 1)
    return joined[sure]


def in_step(cues: Sequence[Cue], voice: np.ndarray) -> list[Cue]:
    """The cues, all moved by the same amount if they were timed for another edition of the film."""
    reach = round(MAX_SHIFT / VOICE_STEP)
    if len(cues) < 10 or not len(voice):
        return list(cues)
    total = np.r_[0, np.cumsum(voice - voice.mean())]
    edges = (np.array([(cue.start, cue.end) for cue in cues]) / VOICE_STEP).astype(int)
    shifts = np.arange(-reach, reach + 1)
    overlap = np.array([np.diff(total[np.clip(edges + shift, 0, len(voice))]).sum() for shift in shifts])
    shift = float(shifts[overlap.argmax()] * VOICE_STEP)
    clearly_better = overlap.max() > max(1.3 * overlap[reach], 0.25 * np.diff(edges).sum())
    if abs(shift) <= SLACK or not clearly_better:
        return list(cues)
    log.info("The subtitles are out of step with the sound; moved them by %+.1f s", shift)
    return [replace(cue, start=cue.start + shift, end=cue.end + shift) for cue in cues]


def find_lines(cues: Sequence[Cue], voice: np.ndarray, timed_by_ear: bool) -> tuple[list[Line], np.ndarray]:
    """The whole lines, and every span in which someone may be speaking.

    Subtitle cues are loose. Those `timed_by_ear` were made from the utterances, and their full stops are guesses, so
    only a long pause ends such a line.
    """
    spoken = utterances(voice, DOUBTFUL_FLOOR if timed_by_ear else CLEAR_FLOOR)
    lines = [_line(group, spoken[sorted(own)], timed_by_ear) for group, own in _groups(cues, spoken, timed_by_ear)]
    speech = merged(np.vstack([spoken, *[(line.start, line.end) for line in lines]]), RUN_ON if timed_by_ear else 0)
    edges = np.r_[-np.inf, speech.ravel(), np.inf]
    whole = []
    for line in lines:
        first, last = np.searchsorted(speech[:, 0], (line.start, line.end - 1e-6), side="right") - 1
        # A line that runs into other speech has no room around it, which keeps it out of trailers.
        alone = speech[first, 0] >= line.start and speech[last, 1] <= line.end
        clear = (max(0.0, edges[2 * first]), min(line.end + 10, edges[2 * last + 3])) if alone else line.clear
        whole.append(replace(line, clear=(float(clear[0]), float(clear[1]))))
    return whole, merged(np.vstack([speech, utterances(voice)]))


def _groups(cues: Sequence[Cue], spoken: np.ndarray, timed_by_ear: bool) -> list[tuple[list[Cue], set[int]]]:
    """Runs of cues that share an utterance or a sentence, with the utterances that are theirs."""
    starts, ends = np.array([cue.start for cue in cues]), np.array([cue.end for cue in cues])
    reach = np.maximum.accumulate(ends)
    joins_next = np.zeros(len(cues), bool)
    owned: list[set[int]] = [set() for _ in cues]
    for number, (start, end) in enumerate(spoken):
        near = np.arange(np.searchsorted(reach, start - SLACK), np.searchsorted(starts, end + SLACK))
        overlap = np.minimum(ends[near], end) - np.maximum(starts[near], start)
        if len(near) and overlap.max() > -SLACK:
            # More overlap than loose timing explains, or too close to the best to tell whose it is.
            doubt = SLACK if end - start < 2 * SLACK and overlap.max() < 0.9 * (end - start) else 0
            sharing = near[
                (overlap > np.minimum(SLACK, 0.7 * (ends - starts)[near])) | (overlap >= overlap.max() - doubt)
            ]
            joins_next[sharing[0] : sharing[-1]] = True
            owned[sharing[0]].add(number)
    # Some subtitles leave out full stops, and then it takes more to show that a sentence goes on.
    punctuated = sum(cue.text.endswith((".", "。")) for cue in cues) > len(cues) / 2.5
    groups: list[tuple[list[Cue], set[int]]] = []
    for number, cue in enumerate(cues):
        before = cues[number - 1]
        in_quotes = bool(groups) and len(groups[-1][0]) < 3 and sum(each.text.count('"') for each in groups[-1][0]) % 2
        goes_on = not _FINISHED.search(before.text) and (
            punctuated or cue.text[0] in ".…" or cue.text[0].islower() or _HANGING.search(before.text)
        )
        if not groups or not (
            joins_next[number - 1] or ((goes_on or in_quotes or timed_by_ear) and cue.start - before.end < RUN_ON)
        ):
            groups.append(([], set()))
        groups[-1][0].append(cue)
        groups[-1][1].update(owned[number])
    return groups


def _line(cues: list[Cue], spoken: np.ndarray, timed_by_ear: bool) -> Line:
    start, end = cues[0].start, max(cue.end for cue in cues)
    needed = min(sum(len(cue.text) for cue in cues) / LETTERS_PER_SECOND, 0.6 * (end - start))
    heard = timed_by_ear or bool(len(spoken) and np.diff(spoken).sum() >= needed and spoken[0, 0] < start + 2 * SLACK)
    if heard:
        start, end = spoken[0, 0], spoken[-1, 1]
    else:
        start, end = min([start - SLACK, *spoken[:1, 0]]), max([end + SLACK, *spoken[-1:, 1]])
    start, end = max(0.0, float(start)), float(end)
    inner = [min(max(cue.start, start), end) for cue in cues[1:]]
    timed = (replace(cue, start=a, end=b) for cue, a, b in zip(cues, [start, *inner], [*inner, end], strict=True))
    return Line(tuple(timed), (start, end), heard)
