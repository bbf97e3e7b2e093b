"""What a screenplay is once it has been read, whatever its format."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

# A scene number may be glued to the heading, as PDF converters leave it. ИНТ and НАТ are Russian, INNEN German.
HEADING = re.compile(
    r"(?:(?:SCENE|SC\.?)\s?)?(?:[A-Z]{0,2}-?\d[\dA-Z.:)-]{0,7}?\s{0,30})?[-.*]?\s?"
    r"(?:(?:INT|EXT|INTERIOR|EXTERIOR|I/E|E/I|ИНТ|НАТ|INNEN|AUSSEN)(?![A-Za-zА-я'])|(?i:int|ext)[./:])"
)
PARENTHESES = re.compile(r"\([^()]*\)?|\[[^\[\]]*\]?")
EXTENSION = re.compile(r"^VOICE OF |(?:['’]S VOICE|\s(?:V\.? ?O|O\.? ?[SC]|CONT['’.]?D?)\.?|(?<=\w{3})\.){1,3}$")


@dataclass(frozen=True)
class Line:
    """A scene heading, a paragraph of action or a speech."""

    kind: Literal["heading", "action", "dialogue"]
    text: str
    speaker: str | None = None
    row: int = 0  # where it starts in a plain-text source, for callers that cut scenes by a rule of their own


@dataclass(frozen=True)
class Scene:
    heading: str
    lines: tuple[Line, ...]

    @property
    def action(self) -> list[str]:
        return [line.text for line in self.lines if line.kind == "action"]

    @property
    def dialogue(self) -> list[Line]:
        return [line for line in self.lines if line.kind == "dialogue"]

    @property
    def text(self) -> str:
        lines = (f"{line.speaker}: {line.text}" if line.speaker else line.text for line in self.lines)
        return "\n".join([self.heading, *lines])


def speaker_name(cue: str) -> str:
    """A character cue without its extensions: `Ann (V.O.)` is `ANN`."""
    return EXTENSION.sub("", " ".join(PARENTHESES.sub(" ", cue.upper()).split()).rstrip(":^ "))


def spoken(speech: str) -> str:
    """A speech without its parentheticals."""
    return " ".join(PARENTHESES.sub(" ", speech).split())


def into_scenes(lines: Iterable[Line]) -> list[Scene]:
    """Cut at the headings. What comes before the first is a title page, unless somebody speaks in it."""
    groups: list[tuple[str, list[Line]]] = [("", [])]
    for line in lines:
        if line.kind == "heading":
            groups.append((line.text, []))
        elif line.text:
            groups[-1][1].append(line)
    scenes = [Scene(heading, tuple(body)) for heading, body in groups]
    later_speakers = {line.speaker for scene in scenes[1:] for line in scene.dialogue}
    opens = any(len(scenes) == 1 or line.speaker in later_speakers for line in scenes[0].dialogue)
    return scenes if opens else scenes[1:]
