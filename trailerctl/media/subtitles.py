"""Subtitle files as clean, timed dialogue."""

import html
import re
from dataclasses import dataclass
from pathlib import Path

from trailerctl.errors import TrailerError
from trailerctl.files import printable, read_text

_NOT_SPOKEN = re.compile(r"\[[^\]]*\]|\([^)]*\)|（[^）]*）|</?[a-zA-Z][^>]*>|[\u200e\u200f\u202a-\u202e\ufeff]")
_SUNG = re.compile(r"[♪♫♬].*?(?:[♪♫♬]|$)|^#\s.*", re.DOTALL)
_SPEAKER = re.compile(r"([^\W\d][\w .'#-]{0,24}):\s*(?!\d)")
_ADVERT = re.compile(
    r"https?://|www\.|\w\.(?:com|org|net)\b|opensubtitles|addic7ed|\byify\b|advertise your product"
    r"|\b(?:subtitle[sd]?|subs|captioned|captions|sync(?:ed|hronized)?|corrected|corrections|ripped|encoded) by\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Cue:
    """Words that are spoken from `start` to `end`, and the speaker's name where the subtitles give it."""

    start: float
    end: float
    text: str
    speaker: str | None = None


def read_cues(path: Path, fps: float | None = None) -> list[Cue]:
    """The dialogue in a subtitle file. `fps` is for formats that count frames."""
    return parse_cues(read_text(path), str(path), fps)


def parse_cues(text: str, name: str, fps: float | None = None) -> list[Cue]:
    """The dialogue in the text of a subtitle file, in order, without tags, sounds, lyrics or adverts."""
    import pysubs2

    try:
        events = pysubs2.SSAFile.from_string(text.lstrip(), fps=fps)
    except (pysubs2.Pysubs2Error, ValueError, KeyError, IndexError, TypeError) as error:
        raise TrailerError(f"{name}: not a subtitle file that can be read ({error})") from error
    cues = set()  # styled tracks repeat a line once for each layer
    for event in events:
        if event.is_text and event.end > event.start and not _ADVERT.search(event.plaintext):
            words, speaker = _spoken(event.plaintext)
            if any(character.isalnum() for character in words):
                cues.add(Cue(event.start / 1000, event.end / 1000, words, speaker or event.name or None))
    return sorted(cues, key=lambda cue: (cue.start, cue.end, cue.text))


def _spoken(text: str) -> tuple[str, str | None]:
    """The spoken words of one subtitle, and the first speaker that it names."""
    rows, speaker = [], None
    for row in _SUNG.sub("", _NOT_SPOKEN.sub("", printable(html.unescape(text)))).splitlines():
        row = row.strip().lstrip("-–—>").strip()
        label = _SPEAKER.match(row)
        if label and label[1].isupper():
            speaker = speaker or label[1].strip()
            row = row[label.end() :]
        rows.append(row.lstrip(":"))
    return " ".join(" ".join(rows).split()), speaker
