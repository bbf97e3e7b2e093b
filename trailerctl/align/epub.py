"""The chapters of an EPUB, by its own table of contents."""

import posixpath
import warnings
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from bs4 import BeautifulSoup, NavigableString, Tag, XMLParsedAsHTMLWarning

from trailerctl.align.chapters import Chapter, is_closing_licence, numbered, parse_chapters
from trailerctl.align.documents import check_size, parse_xml, refusing
from trailerctl.errors import TrailerError
from trailerctl.files import MAX_TEXT_BYTES, printable

HEADINGS = {"h1", "h2", "h3"}
BLOCKS = HEADINGS | {"h4", "h5", "h6", "p", "div", "li", "blockquote", "td", "pre", "section", "body"}
NOT_STORY = "head, script, style, nav, aside, rt, .pg-boilerplate"


class _Archive:
    """Reads members of the zip, up to the limit on text in all."""

    def __init__(self, archive: ZipFile, path: Path) -> None:
        self.archive, self.path, self.unpacked = archive, path, 0

    def admit(self, names: list[str]) -> None:
        self.unpacked += sum(self.archive.getinfo(name).file_size for name in names)
        if self.unpacked > MAX_TEXT_BYTES:
            raise TrailerError(
                f"{self.path}: unpacks to more than the limit of {MAX_TEXT_BYTES // 1_000_000} MB of text"
            )

    def read(self, name: str) -> bytes:
        with self.archive.open(name) as member:  # a sized read, so that a false size cannot unpack more
            return member.read(self.archive.getinfo(name).file_size)

    def checked(self, name: str) -> bytes:
        self.admit([name])
        return self.read(name)


def read_epub(path: Path) -> list[Chapter]:
    check_size(path)
    with refusing(path, "EPUB"), ZipFile(path) as archive:
        book = _Archive(archive, path)
        spine, contents = _package(book)
        paragraphs: list[str] = []
        places: dict[str, int] = {}
        headings: dict[int, str] = {}
        for name in spine:
            places[name] = len(paragraphs)
            for anchors, tag, text in _blocks(book.read(name)):
                places |= {f"{name}#{anchor}": len(paragraphs) for anchor in anchors}
                if tag in HEADINGS:
                    headings[len(paragraphs)] = text
                paragraphs.append(text)

    licence = next((at for at, text in enumerate(paragraphs) if is_closing_licence(text)), len(paragraphs))
    listed = {places[target]: printable(title) for target, title in contents if target in places}
    for titles in (listed, headings):
        sections = [
            (titles[start], [paragraphs[at] for at in range(start, min(end, licence)) if at not in headings])
            for start, end in pairwise([*sorted(titles), len(paragraphs)])
        ]
        if len(chapters := numbered(sections)) > 1:
            return chapters
    return parse_chapters("\n\n".join(paragraphs))


def _package(book: _Archive) -> tuple[list[str], list[tuple[str, str]]]:
    """The documents in reading order, and the table of contents as (target, title)."""
    container = parse_xml(book.checked("META-INF/container.xml"), book.path, "EPUB")
    name = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = parse_xml(book.checked(name), book.path, "EPUB")
    items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
    files = {key: _resolve(name, item.attrib["href"]) for key, item in items.items()}
    spine = [files[ref.get("idref")] for ref in package.iterfind(".//{*}itemref") if ref.get("linear") != "no"]
    book.admit(spine)
    if "META-INF/encryption.xml" in book.archive.namelist():  # which may list only fonts
        locks = parse_xml(book.checked("META-INF/encryption.xml"), book.path, "EPUB")
        if {unquote(lock.get("URI", "")) for lock in locks.iterfind(".//{*}CipherReference")} & set(spine):
            raise TrailerError(f"{book.path}: the book is locked by DRM")

    contents = []
    for key, item in items.items():
        if "nav" in item.get("properties", "").split():
            links = _soup(book.checked(files[key])).select("nav")[0].select("a[href]")
            return spine, [(_resolve(files[key], str(link["href"])), " ".join(link.text.split())) for link in links]
        if item.get("media-type") == "application/x-dtbncx+xml":
            for point in parse_xml(book.checked(files[key]), book.path, "EPUB").iterfind(".//{*}navPoint"):
                target = _resolve(files[key], point.findall("{*}content")[0].attrib["src"])
                contents.append((target, " ".join(point.findtext("{*}navLabel/{*}text", "").split())))
    return spine, contents


def _resolve(base: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(link)))


def _soup(markup: bytes) -> BeautifulSoup:
    with warnings.catch_warnings(action="ignore", category=XMLParsedAsHTMLWarning):
        return BeautifulSoup(markup, "html.parser")  # forgives the flaws of real books, and expands no entities


def _blocks(markup: bytes) -> Iterator[tuple[list[str], str, str]]:
    """Each block of text, with its tag and the anchors that lead to it."""
    soup = _soup(markup)
    for tag in soup.select(NOT_STORY):
        tag.extract()
    runs: list[tuple[list[str], Tag | None, list[str]]] = []
    anchors: list[str] = []
    for node in soup.descendants:
        if isinstance(node, Tag):
            anchors += [str(node[key]) for key in ("id", "name") if node.has_attr(key)]
            if node.name == "br" and runs:
                runs[-1][2].append(" ")
        elif type(node) is NavigableString:
            block = next((parent for parent in node.parents if parent.name in BLOCKS), None)
            if node.strip() and (not runs or runs[-1][1] is not block):
                runs.append(([], block, []))
            if runs:
                runs[-1][2].append(node)
            if node.strip():
                runs[-1][0].extend(anchors)
                anchors = []
    for leading, block, parts in runs:
        yield leading, block.name if block else "", " ".join(printable("".join(parts)).split())
