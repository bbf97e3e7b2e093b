"""A film's title, from its tags or its file name."""

import re
from pathlib import Path

from trailerctl.media.film import Film

# What follows the title in a release's name.
_RELEASE = re.compile(
    r"\b(\d{3,4}[pi]|[48]k|uhd|blu-?ray|b[dr]rip|web-?(dl|rip)|hdtv|dvd(rip|scr)?|remux|[xh] ?26[45]|hevc|xvid|divx"
    r"|hdr10|dts|aac|ac3|(cd|dis[ck]) ?\d)\b|[\[{]",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<=\S)[ -]*\((?:19|20)\d\d\)|(?<=\S)[ -]+(?:19\d\d|20[0-3]\d)\b")
_NO_TITLE = re.compile(r"(movie|film|video|output|untitled|main|title ?t?\d*|vts \d+ \d+|\d{5})", re.IGNORECASE)
_MADE_BY = re.compile(r"www\b|https?:|\.(com|org|net|to)\b|encoded|ripped|created|\.(mkv|mp4|avi|mov)$", re.IGNORECASE)
_SMALL_WORDS = {"a", "an", "and", "at", "for", "in", "of", "on", "or", "the", "to"}


def title_of(film: Film) -> str:
    """The first of the title tag, the file's name and its folder's name that is a title."""
    path = Path(film.path)
    tag = "" if _MADE_BY.search(film.title) or "\ufffd" in film.title else film.title
    folder = path.parent.name if _YEAR.search(path.parent.name) else ""  # a library's folder, not just any
    titles = [clean_title(name) for name in (tag, path.stem, folder)]
    return next((title for title in titles if title and not _NO_TITLE.fullmatch(title)), titles[1])


def clean_title(name: str) -> str:
    """ "The.Third.Man.1949.1080p.BluRay" gives "The Third Man"."""
    name = re.sub(r"^\s*\[[^\]]*\]\s*(?=\w)", "", name).replace("_", " ")
    if " " not in name.strip():
        name = name.replace(".", " ") if "." in name or not name.islower() else name.replace("-", " ")
    name = _RELEASE.split(name)[0] or name
    years = list(_YEAR.finditer(name))
    words = name[: years[-1].start() if years else None].strip(" -(").split()
    if "".join(words).islower():
        words = [word if number and word in _SMALL_WORDS else word.capitalize() for number, word in enumerate(words)]
    return " ".join(words)
