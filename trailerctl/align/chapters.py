"""Chapters: finding them in plain text, telling them from front and back matter, and numbering them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

ORDINAL = (
    r"(?:\d{1,3}|[ivxlc]{1,8}|(?:the )?(?:(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)[- ]?)?"
    r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen|\w{3,5}ty|first|second|third|\w+th|last))"
)
NAMED = re.compile(
    rf"(?i)(?:chapter|chap\.|stave) {ORDINAL}\b|(?:chapitre|kapitel|cap[ií]tulo|capitolo|hoofdstuk|rozdział|глава) \w+"
    r"|第.{1,6}[章回]|\w+ kapitel\b"
)
NUMBERED = re.compile(rf"(?i:{ORDINAL})\.?$|(?:\d{{1,3}}|[IVXLC]{{1,8}})(?:[.:] | ?[—–] ?)\S")
FRAMING = re.compile(r"(?i)(?:prolog(?:ue|o)?|prólogo|[eé]p[ií]log(?:ue|o)?|пролог|эпилог)\b")
MATTER = re.compile(
    r"(?i)(?:table of )?contents$|cover$|title page|copyright|dedication$|acknowledge?ments?$|about the (?:author|pub)"
    r"|also by|praise for|preface|foreword|introduction$|afterword|appendix|glossary|index$|(?:end|foot)?notes$"
    r"|colophon|imprint|uncopyright|.*project gutenberg"
)
DIVISION = re.compile(rf"(?i)(?:volume|vol\.|book|part) {ORDINAL}\.?$")
GUTENBERG = re.compile(r"(?im)^(?:\*\*\* ?(START|END)|End) OF (?:TH(?:E|IS) )?PROJECT GUTENBERG.*$")

MAX_TITLE_CHARS = 90
MIN_CHAPTER_CHARS = 100  # less is an entry in a table of contents, or a half-title
PART_CHARS = 15_000  # a usual chapter, for a book that marks none


@dataclass(frozen=True)
class Chapter:
    title: str
    paragraphs: tuple[str, ...]
    number: int | None = None  # counted from 1 through all volumes; a prologue is 0; None if the book marks none


def parse_chapters(text: str) -> list[Chapter]:
    """The chapters of a plain-text book."""
    rows = [" ".join(row.split()) for row in _without_licence(text).split("\n")]
    wrapped = _is_wrapped(rows)
    for starts in _candidates(rows, wrapped):
        sections = [
            (rows[start].strip("#*_ "), _paragraphs(rows[start + 1 : end], wrapped))
            for start, end in pairwise([*starts, len(rows)])
        ]
        if len(chapters := numbered(sections)) > 1:
            return chapters
    return in_parts(_paragraphs(rows, wrapped))


def numbered(sections: Sequence[tuple[str, Sequence[str]]]) -> list[Chapter]:
    """The titled sections that tell the story, numbered as a reader would count them."""
    full = [sum(map(len, body)) >= MIN_CHAPTER_CHARS for _, body in sections]
    first = full.index(True) if any(full) else None
    kept = []
    for at, (title, body) in enumerate(sections):
        # The last entry of a table of contents seems to head the preface. It follows empty entries, and comes again.
        listed = at == first and _is_listed(at, sections)
        if full[at] and not listed and not MATTER.match(title):
            kept.append((title, tuple(paragraph for paragraph in body if not DIVISION.match(paragraph))))
    marked = [bool(NAMED.match(title) or NUMBERED.match(title)) for title, _ in kept]
    by_mark = sum(marked) > len(kept) / 2
    chapters, number = [], 0
    for (title, body), has_mark in zip(kept, marked, strict=True):
        counts = has_mark if by_mark else not FRAMING.match(title)
        number += counts
        if number or FRAMING.match(title):
            # An epilogue or interlude lies beyond the chapter before it.
            chapters.append(Chapter(title, body, number if counts or not number else number + 1))
    return chapters


def in_parts(paragraphs: Sequence[str]) -> list[Chapter]:
    """A book without chapters, cut into parts of a chapter's length."""
    parts: list[list[str]] = []
    length = PART_CHARS
    for paragraph in paragraphs:
        if length >= PART_CHARS:
            parts.append([])
            length = 0
        parts[-1].append(paragraph)
        length += len(paragraph)
    return [Chapter(f"Part {at + 1}", tuple(part)) for at, part in enumerate(parts)]


def is_closing_licence(row: str) -> bool:
    mark = GUTENBERG.match(row)
    return mark is not None and (mark[1] or "").upper() != "START"


def _is_listed(at: int, sections: Sequence[tuple[str, Sequence[str]]]) -> bool:
    def mark(title: str) -> str:
        found = NAMED.match(title)
        return (found[0] if found else title.split(".")[0]).casefold()

    marks = [mark(title) for title, _ in sections]
    return marks[at] in marks[at + 1 :] and at + 1 < len(marks) and marks[at + 1] in marks[:at]


def _without_licence(text: str) -> str:
    marks = list(GUTENBERG.finditer(text))
    start = next((mark.end() for mark in marks if (mark[1] or "").upper() == "START"), 0)
    return text[start : next((mark.start() for mark in marks if mark.start() > start), len(text))]


def _is_wrapped(rows: list[str]) -> bool:
    """Whether paragraphs are broken into rows, which shows in rows that stop in mid-sentence."""
    unfinished = sum(1 for row, below in pairwise(rows) if row[-1:].isalpha() and below[:1].islower())
    return unfinished > sum(map(bool, rows)) / 10


def _candidates(rows: list[str], wrapped: bool) -> list[list[int]]:
    """Rows that may be chapter headings, from the surest kind to the least sure."""
    short = {
        at: row.strip("#*_ ")
        for at, row in enumerate(rows)
        if 0 < len(row) <= MAX_TITLE_CHARS and not (wrapped and at and rows[at - 1][-1:].islower())
    }
    alone = {at: row for at, row in short.items() if not wrapped or not any(rows[at - 1 : at] + rows[at + 1 : at + 2])}
    frames = {at for at, row in alone.items() if (FRAMING.match(row) or MATTER.match(row)) and len(row.split()) <= 4}
    kinds = [
        {at for at, row in short.items() if NAMED.match(row) and not row[0].islower()},
        {at for at in short if rows[at].startswith("#") and short[at]},
        {at for at, row in alone.items() if NUMBERED.match(row)},
        {at for at, row in alone.items() if row.isupper() and row[0].isalpha() and row[-1].isalnum()},
    ]
    return [sorted(kind | frames) for kind in kinds if len(kind) > 1]


def _paragraphs(rows: list[str], wrapped: bool) -> list[str]:
    """A blank row ends a paragraph, and so does any row's end where paragraphs are not wrapped."""
    blocks = re.split(r"\n{2,}" if wrapped else r"\n+", "\n".join(rows))
    return [paragraph for block in blocks if (paragraph := " ".join(block.replace("_", "").split()))]
