"""Reading a screenplay from its typed layout.

Files in the wild are indented or flat, single or double spaced, wrapped or not, so each file's habits are measured
first, on the rows that can only be character cues.
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import mode

import numpy as np

from trailerctl.align.page import Row, rows_of
from trailerctl.align.script import HEADING, Line, speaker_name, spoken

TRANSITION = re.compile(r"[A-Z ]{0,20}\b(?:CUT|DISSOLVE|FADE|WIPE)S?\b[A-Z ]{0,20}[.:]*|[A-Z ]{1,20} TO:")
CAMERA = re.compile(
    r"\b(?:ANGLE|CLOSE|CLOSER|CLOSE-?UP|C\.U|SHOT|P\.?O\.?V|INSERT|INTERCUT|MONTAGE|FLASHBACK|SUPER|TITLES?|CREDITS"
    r"|CAMERA|SCENE|LATER|CONTINUOUS|DAY|NIGHT|REVERSE|WIDER?|THE END)\b|^(?:ON|IN|AT|BACK|INSIDE|OUTSIDE|AN?|WE) "
)
LABELLED = re.compile(r"([^\W\d][^:()]{0,30}(?:\([^()]{0,60}\) ?)?): ?(\S.*)")
NAME_START = re.compile(r"[^\W\d_]|\d(?:ST|ND|RD|TH) ")
SLUG = re.compile(r"^\d+[A-Z]?\.? ?\D{4}|\b(?:DAY|NIGHT|MORNING|AFTERNOON|EVENING|DAWN|DUSK|LATER)\b")
SENTENCE_END = tuple('.!?…"”)-—')

MAX_NAME_WORDS = 4
MAX_CUE_CHARS = 80
REGULAR = 5  # speeches after which a name is trusted in any letter case or position
INSET = 3  # columns: less than this is a typist's slip, not another margin
ROWS_PER_SCENE = 400  # ten pages: fewer headings than one in this many rows means that scenes are marked another way


@dataclass(frozen=True)
class Habits:
    margin: int  # where action starts
    indented: bool  # dialogue is set in from the action
    cue_gap: int  # blank rows between a name and its speech
    width: float  # characters at which dialogue wraps
    regulars: frozenset[str]  # names that stand alone above a speech
    labels: frozenset[str]  # names that open a row, as in `ANN: Hello.`


def parse_lines(text: str) -> list[Line]:
    """Every heading, paragraph of action and speech of a plain-text screenplay, in order."""
    rows = rows_of(text)
    if not rows:
        return []
    habits = _habits(rows)
    cues = {at for at, (row, below) in enumerate(pairwise(rows)) if _is_cue(row, below, habits)}
    labelled = {at: label for at, row in enumerate(rows) if (label := _label(row)) and label[0] in habits.labels}
    headings = _headings(rows, cues | labelled.keys())
    breaks = cues | headings | labelled.keys() | {at for at, row in enumerate(rows) if TRANSITION.fullmatch(row.text)}

    lines, at = [], 0
    while at < len(rows):
        row, end = rows[at], at + 1
        if at in headings:
            end += row.text.endswith("-") and end < len(rows) and end not in breaks and not rows[end].gap  # wrapped
            lines.append(Line("heading", _heading_text(" ".join(part.text for part in rows[at:end])), row=row.number))
        elif at in cues or at in labelled:
            speaker, opening = labelled.get(at) or (speaker_name(row.text), "")
            speech = [Row(row.number, row.indent, opening, 0)] if opening else []
            while end < len(rows) and end not in breaks and _speech_goes_on(speech, rows[end], habits):
                speech.append(rows[end])
                end += 1
            lines.append(Line("dialogue", spoken(" ".join(part.text for part in speech)), speaker, row.number))
        elif at not in breaks:
            while end < len(rows) and end not in breaks and (not rows[end].gap or _runs_on(rows[end - 1], rows[end])):
                end += 1
            lines.append(Line("action", " ".join(part.text for part in rows[at:end]), row=row.number))
        at = end
    return [line for line in lines if line.text]


def _name(text: str) -> str | None:
    """The name in a row that has the shape of a character cue."""
    if len(text) > MAX_CUE_CHARS or HEADING.match(text) or TRANSITION.fullmatch(text):
        return None
    name = speaker_name(text)
    shaped = name and NAME_START.match(text) and len(name.split()) <= MAX_NAME_WORDS
    prose = name.endswith(("!", "?", ",", "-", "…", "..")) or (text.endswith(".") and not text.isupper())
    return name if shaped and not prose and not CAMERA.search(name) else None


def _in_capitals(text: str) -> bool:
    return re.sub(r"\bMa?c", "", spoken(text)).isupper()


def _label(row: Row) -> tuple[str, str] | None:
    found = LABELLED.fullmatch(row.text)
    name = found and _name(found[1].strip())
    return (name, found[2]) if found and name and spoken(found[2]) else None


def _habits(rows: list[Row]) -> Habits:
    named = [(name, row, below) for row, below in pairwise(rows) if (name := _name(row.text))]
    # The last word of a wrapped sentence also stands alone, but is never in capitals and has no new sentence below.
    named = [item for item in named if _in_capitals(item[1].text) or not item[2].text[0].islower()]
    counts = Counter(name for name, _, _ in named)
    regulars = frozenset(name for name, count in counts.items() if count >= REGULAR)
    openings = [below for name, _, below in named if name in regulars or not regulars]
    speeches = [row for row in openings if not row.text.startswith("(")] or rows
    action = [below for row, below in pairwise(rows) if HEADING.match(row.text) and not _name(below.text)]
    margin = mode(row.indent for row in action) if action else int(np.percentile([row.indent for row in rows], 10))
    wrapped = [len(row.text) for row in speeches if not row.text.endswith(SENTENCE_END)]
    labels = Counter(label[0] for row in rows if (label := _label(row)))
    by_label = labels.total() > len(openings)
    return Habits(
        margin=margin,
        indented=bool(np.median([row.indent for row in speeches]) >= margin + INSET),
        cue_gap=mode(row.gap for row in speeches),
        width=float(np.percentile(wrapped, 75)) if len(wrapped) > len(speeches) / 10 and not by_label else np.inf,
        regulars=regulars,
        labels=frozenset(name for name, count in labels.items() if by_label or (count >= REGULAR and name in regulars)),
    )


def _is_cue(row: Row, below: Row, habits: Habits) -> bool:
    name = _name(row.text)
    if name is None or HEADING.match(below.text):
        return False
    regular, attached = name in habits.regulars, below.gap <= habits.cue_gap
    if not _in_capitals(row.text):
        return regular and attached and not below.text[0].islower()
    likely = regular or (attached and not row.text.endswith("."))
    if habits.indented and min(row.indent, below.indent) >= habits.margin + INSET:
        return likely
    if habits.indented and regular and attached and row.indent > below.indent:
        return True
    # A name at the margin may instead be the subject of a shot, whose sentence runs on below it at full width.
    speech_like = len(below.text) <= 1.3 * habits.width and not below.text[0].islower()
    if habits.indented:
        return regular and attached and speech_like
    return likely and (speech_like or (regular and not below.text[0].islower()))


def _speech_goes_on(speech: list[Row], row: Row, habits: Habits) -> bool:
    said = next((part for part in reversed(speech) if not part.text.startswith("(")), None)
    if said is None:
        return True
    last = speech[-1]
    if habits.indented and said.indent >= habits.margin + INSET:
        if row.gap:
            return abs(row.indent - said.indent) < INSET and (habits.cue_gap > 0 or not row.text.isupper())
        return row.indent >= habits.margin + INSET
    if row.gap:
        paused = row.text.startswith("(") and row.text.endswith(")") and len(row.text) < habits.width < np.inf
        return paused or _runs_on(last, row) or (last.text.startswith("(") and row.gap <= habits.cue_gap)
    if row.text.startswith("(") or last.text.endswith(")"):
        return True
    # With no margin to go by, action shows as a row too wide for a speech, or one that the row above had room for.
    had_room = len(last.text) + len(row.text.split()[0]) + INSET < habits.width
    return not (last.text.endswith(SENTENCE_END) and (had_room or len(row.text) > 1.3 * habits.width))


def _runs_on(above: Row, row: Row) -> bool:
    return not above.text.endswith(SENTENCE_END) and not above.text.isupper() and row.text[0].islower()


def _headings(rows: list[Row], cues: set[int]) -> set[int]:
    """The rows that open scenes: INT. and EXT. where the writer used them, or else the next best mark."""
    free = [(at, row) for at, row in enumerate(rows) if at not in cues and at - 1 not in cues]
    capitals = [(at, row) for at, row in free if row.text.isupper() and row.gap]
    found = {at for at, row in enumerate(rows) if HEADING.match(row.text)}
    for weaker in (
        {at for at, row in capitals if SLUG.search(row.text)},
        {at for at, row in capitals if TRANSITION.fullmatch(row.text)},
        {at for at, row in capitals},
        {at for at, row in free if row.gap > 1 or (row.gap and row.text.startswith(("(", "[")))},
    ):
        if len(found) >= len(rows) // ROWS_PER_SCENE:
            break
        found |= weaker
    return found


def _heading_text(text: str) -> str:
    """A heading without the scene number that shooting scripts print on both sides."""
    number = re.match(r"[A-Z]?\d+(?:[A-Z](?![A-Z]{2}\b))?", text) if HEADING.match(text) else None
    return text.removeprefix(number[0]).rstrip(".").removesuffix(number[0]).strip(" .") if number else text
