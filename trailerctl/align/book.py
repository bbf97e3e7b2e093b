"""Reading books, plain or EPUB: chapters, quoted dialogue and the characters' names."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from trailerctl.align.chapters import Chapter, parse_chapters
from trailerctl.errors import TrailerError
from trailerctl.files import read_text

# A speech of several paragraphs opens each one and closes only the last. An apostrophe has a letter on both sides.
QUOTE_STYLES = [
    re.compile(pattern)
    for pattern in (
        r'(?<!\w)["“](?=\S)([^"“”]+)(?:["”]|$)',
        r"(?<![\w.,!?])['‘](?=\S)((?:[^'‘’]|(?<=\w)['’](?=\w))+)(?:['’]|$)",
        r"„([^„“”]+)(?:[“”]|$)",
        r"(?<![\w.,!?])«([^«»]+)(?:»|$)",
        r"(?<!\S)»(?=\S)([^«»]+)(?:«|$)",
        r"「([^「」]+)(?:」|$)",
        r"(?:^|[—–][^—–]+\s)[—–]\s?([^—–]+)",
    )
]
TOKEN = re.compile(r"[^\W\d_]+|[.!?:\"“„«‘—]")
TITLES = {"mr", "mrs", "ms", "miss", "dr", "st", "sir", "lady", "lord", "madam", "madame", "aunt", "uncle", "god"}
TITLES |= {"captain", "colonel"}
PLACE_WORDS = {"in", "at", "from", "into", "near", "towards"}
MIN_MENTIONS = 3
MAX_NAMES = 300


def read_book(path: Path) -> list[Chapter]:
    """The chapters of an EPUB or of a plain-text book, without front and back matter."""
    if path.suffix.lower() in (".pdf", ".mobi", ".azw", ".azw3", ".docx"):
        raise TrailerError(f"{path}: a book must be an EPUB or plain text; convert it first")
    if path.suffix.lower() == ".epub":
        from trailerctl.align.epub import read_epub

        chapters = read_epub(path)
    else:
        chapters = parse_chapters(read_text(path))
    if not chapters:
        raise TrailerError(f"{path}: holds no text")
    return chapters


def quotation_finder(paragraphs: Sequence[str]) -> Callable[[str], list[str]]:
    """A function that gives a paragraph's quoted speech, in the style of quotation that this book uses most."""
    style = max(QUOTE_STYLES, key=lambda style: sum(1 for paragraph in paragraphs if style.search(paragraph)))
    return lambda paragraph: [quote.strip() for quote in style.findall(paragraph) if quote.strip()]


def character_names(paragraphs: Iterable[str], min_mentions: int = MIN_MENTIONS) -> list[str]:
    """Words that are capitalised in mid-sentence and seldom otherwise, and are not mostly places; commonest first."""
    proper: Counter[str] = Counter()
    placed: Counter[str] = Counter()
    lower: Counter[str] = Counter()
    for paragraph in paragraphs:
        before = earlier = "."
        for token in TOKEN.findall(paragraph):
            if token.islower():
                lower[token] += 1
            elif len(token) > 2 and not token.isupper() and (before.isalpha() or earlier in TITLES):
                proper[token] += 1
                placed[token] += (earlier if before == "the" else before) in PLACE_WORDS
            earlier, before = before, token.lower()
    return [
        name
        for name, count in proper.most_common()
        if count >= min_mentions and lower[name.lower()] < count and placed[name] < 0.4 * count
        if name.lower() not in TITLES
    ][:MAX_NAMES]
