"""The rows of a typed screenplay, without the furniture of its pages."""

import re
from collections import Counter
from dataclasses import dataclass

from trailerctl.align.script import HEADING

PAGE_MARK = re.compile(
    r"[\W\d]*+(?:\d+[A-Z]\W*+)?(?:(?:CONTINUED|CONT'D|MORE|OMIT(?:TED|S)?|PAGE|\(?(?i:continued|more)\))[\W\d]*+[A-Z]?\W*+)?"
)
REVISION = re.compile(r"(?i)\brev(?:ised|isions?|\.)?\b.{0,30}\d+[/.-]\d+")
MIN_HEADER_REPEATS = 12  # pages: a running header is on nearly all of them
MAX_FURNITURE_CHARS = 100


@dataclass(frozen=True)
class Row:
    number: int
    indent: int
    text: str
    gap: int  # blank rows above


def rows_of(text: str) -> list[Row]:
    """The rows that hold the story: no blank rows, page numbers, running headers or revision marks."""
    raw = [row.expandtabs().replace("\xa0", " ").replace("\f", "") for row in text.split("\n")]
    texts = [" ".join(row.split()).rstrip("* ") for row in raw]
    headers = _running_headers(texts)
    rows, gap = [], 0
    for number, (row, words) in enumerate(zip(raw, texts, strict=True)):
        if not words or _is_furniture(words, headers):
            gap += 1
            continue
        rows.append(Row(number, len(row) - len(row.lstrip()), words, gap))
        gap = 0
    return rows


def _is_furniture(words: str, headers: set[str]) -> bool:
    return len(words) <= MAX_FURNITURE_CHARS and bool(
        PAGE_MARK.fullmatch(words) or REVISION.search(words) or _without_numbers(words) in headers
    )


def _running_headers(texts: list[str]) -> set[str]:
    """Rows that keep coming back with another page number at their end."""
    numbered = {words for words in texts if words.rstrip(".")[-1:].isdigit() and not HEADING.match(words)}
    forms = Counter(_without_numbers(words) for words in numbered if not words[0].isdigit())
    return {form for form, count in forms.items() if count >= MIN_HEADER_REPEATS}


def _without_numbers(words: str) -> str:
    return re.sub(r"\d+", "0", words)
