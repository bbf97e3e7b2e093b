"""A screenplay, book or synopsis in the one shape that the aligners take."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from trailerctl.align.book import TITLES, character_names, quotation_finder, read_book
from trailerctl.align.chapters import Chapter
from trailerctl.align.screenplay import read_screenplay
from trailerctl.align.script import Scene
from trailerctl.align.synopsis import read_synopsis
from trailerctl.align.words import plain_words
from trailerctl.errors import TrailerError

Kind = Literal["screenplay", "book", "synopsis"]
UNIT_NAMES = {"screenplay": "scene", "book": "chapter", "synopsis": "sentence"}

MAX_UNITS = 2_000  # the graph has an edge for each pair of them; a season's screenplays have about 600 scenes


@dataclass(frozen=True)
class Passage:
    """A paragraph, and what is said aloud in it."""

    text: str
    said: tuple[str, ...] = ()
    speaker: str | None = None

    @property
    def narration(self) -> int:
        """How many characters are not speech."""
        return len(self.text) - sum(map(len, self.said))


@dataclass(frozen=True)
class Unit:
    """A scene of a screenplay, a chapter of a book or a sentence of a synopsis."""

    title: str
    passages: tuple[Passage, ...]
    number: int | None = None  # a chapter's, as its reader counts


@dataclass(frozen=True)
class Text:
    kind: Kind
    units: tuple[Unit, ...]
    names: tuple[str, ...]  # of characters: single words in lower case, commonest first

    def label(self, unit: int) -> str:
        """The number that a person would give a unit."""
        number = self.units[unit].number
        return str(unit + 1 if number is None else number)


def read(path: Path, kind: Kind) -> Text:
    if kind == "screenplay":
        text = from_screenplay(read_screenplay(path))
    elif kind == "book":
        text = from_book(read_book(path))
    else:
        text = from_synopsis(read_synopsis(path))
    if len(text.units) > MAX_UNITS:
        raise TrailerError(f"{path}: has {len(text.units):,} {UNIT_NAMES[kind]}s, and the limit is {MAX_UNITS:,}")
    return text


def from_screenplay(scenes: Sequence[Scene]) -> Text:
    units = [
        Unit(scene.heading, tuple(Passage(x.text, (x.text,) * (x.kind == "dialogue"), x.speaker) for x in scene.lines))
        for scene in scenes
    ]
    speakers = Counter(word for scene in scenes for line in scene.dialogue for word in plain_words(line.speaker or ""))
    # MAN and WAITER speak too, but are written in lower case in the middle of a sentence.
    common = Counter(word for scene in scenes for line in scene.lines for word in line.text.split() if word.islower())
    names = [word for word, count in speakers.most_common() if len(word) > 2 and common[word] < count / 2]
    return Text("screenplay", tuple(units), tuple(name for name in names if name not in TITLES))


def from_book(chapters: Sequence[Chapter]) -> Text:
    paragraphs = [paragraph for chapter in chapters for paragraph in chapter.paragraphs]
    quoted = quotation_finder(paragraphs)
    units = [
        Unit(chapter.title, tuple(Passage(text, tuple(quoted(text))) for text in chapter.paragraphs), chapter.number)
        for chapter in chapters
    ]
    return Text("book", tuple(units), tuple(name.casefold() for name in character_names(paragraphs)))


def from_synopsis(sentences: Sequence[str]) -> Text:
    units = tuple(Unit(sentence, (Passage(sentence),)) for sentence in sentences)
    return Text("synopsis", units, tuple(name.casefold() for name in character_names(sentences, min_mentions=1)))
