"""Reading synopses: plain text, or the plot in a Kodi or Jellyfin .nfo."""

import re
from pathlib import Path

from trailerctl.align.documents import parse_xml
from trailerctl.align.words import sentences
from trailerctl.errors import TrailerError
from trailerctl.files import read_text

MAX_CHARACTERS = 200_000  # a long plot summary has 10,000
FOOTNOTE = re.compile(r"\[(?:\d+|[a-z]|citation needed|edit)\]")  # left by copying from Wikipedia
MARKUP = re.compile(r"(?i)\[/?(?:CR|B|I)\]|</?(?:br|p|b|i)\s*/?>")
TITLE = re.compile(r"(?i)\W*(?:plot|synopsis|summary|plot summary)\W*")


def read_synopsis(path: Path) -> list[str]:
    """The sentences of a synopsis."""
    text = read_text(path)
    plot = _plot(text, path) if path.suffix.lower() == ".nfo" else text
    if len(plot) > MAX_CHARACTERS:
        raise TrailerError(
            f"{path}: longer than the limit of {MAX_CHARACTERS:,} characters for a synopsis; is it a book?"
        )
    found = parse_synopsis(plot)
    if not found:
        raise TrailerError(f"{path}: holds no plot")
    return found


def parse_synopsis(text: str) -> list[str]:
    """Sentences, wherever the rows were broken."""
    rows = [row for row in FOOTNOTE.sub("", text).split("\n") if not TITLE.fullmatch(row)]
    return sentences(" ".join(" ".join(rows).split()))


def _plot(text: str, path: Path) -> str:
    if "<plot" not in text and "<outline" not in text:
        raise TrailerError(f"{path}: has no <plot>, so it is not a Kodi or Jellyfin description")
    # Kodi allows a link after the XML, and one root for each episode of a double episode.
    markup = re.sub(r"<\?xml[^>]*>", "", text[: text.rfind(">") + 1])
    root = parse_xml(markup if "<!DOCTYPE" in markup else f"<nfo>{markup}</nfo>", path, "a Kodi or Jellyfin .nfo")
    for tag in ("plot", "outline"):
        if plot := " ".join("".join(element.itertext()) for element in root.iter(tag)).strip():
            return MARKUP.sub(" ", plot)
    return ""
