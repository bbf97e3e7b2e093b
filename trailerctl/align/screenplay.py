"""Reading screenplays: plain text, Fountain, Final Draft and PDF."""

import io
import logging
import re
from collections.abc import Iterator
from pathlib import Path

from trailerctl.align.documents import check_size, parse_xml, refusing
from trailerctl.align.layout import parse_lines
from trailerctl.align.script import Line, Scene, into_scenes, speaker_name, spoken
from trailerctl.errors import TrailerError
from trailerctl.files import printable, read_text

MAX_PDF_PAGES = 2_000  # a season of scripts is about 600
MAX_FOUNTAIN_LINE = 20_000  # characters; the library's patterns take quadratic time in a line's length
MAX_UNCLOSED = 100  # notes; for each, the library searches the rest of the file


def read_screenplay(path: Path) -> list[Scene]:
    """The scenes of a screenplay. The file's extension names its format, and any unknown one is plain text."""
    readers = {".fountain": _fountain, ".spmd": _fountain, ".fdx": _final_draft, ".pdf": _pdf}
    reader = readers.get(path.suffix.lower())
    scenes = into_scenes(reader(path)) if reader else parse_screenplay(read_text(path))
    if not any(scene.dialogue for scene in scenes):
        raise TrailerError(f"{path}: found no character names with dialogue, so it cannot be aligned as a screenplay")
    return scenes


def parse_screenplay(text: str) -> list[Scene]:
    """The scenes of a plain-text screenplay."""
    return into_scenes(parse_lines(text))


def _fountain(path: Path) -> Iterator[Line]:
    from screenplain import types
    from screenplain.parsers import fountain

    text = read_text(path)
    if max(text.count("/*") - text.count("*/"), text.count("[[") - text.count("]]")) > MAX_UNCLOSED:
        raise TrailerError(f"{path}: has more than the limit of {MAX_UNCLOSED} notes that are never closed")
    rows = [row.rstrip() for row in text.strip().split("\n")]
    if max(map(len, rows)) > MAX_FOUNTAIN_LINE:
        raise TrailerError(f"{path}: has a line longer than the limit of {MAX_FOUNTAIN_LINE:,} characters")
    with refusing(path, "Fountain"):
        paragraphs = list(fountain.parse(io.StringIO("\n".join(rows))))
    for paragraph in paragraphs:
        for part in (paragraph.left, paragraph.right) if isinstance(paragraph, types.DualDialog) else (paragraph,):
            if isinstance(part, types.Slug):
                yield Line("heading", str(part.line))
            elif isinstance(part, types.Action):
                yield Line("action", " ".join(" ".join(map(str, part.lines)).split()))
            elif isinstance(part, types.Dialog):
                speech = spoken(" ".join(str(row) for _, row in part.blocks))
                yield Line("dialogue", speech, speaker_name(str(part.character)))


def _final_draft(path: Path) -> Iterator[Line]:
    speaker = None
    root = parse_xml(read_text(path), path, "Final Draft")
    for top in root.iterfind("Content/Paragraph"):
        for paragraph in top.findall("DualDialogue/Paragraph") or [top]:
            kind = paragraph.get("Type")
            text = " ".join("".join(run.text or "" for run in paragraph.iterfind("Text")).split())
            if kind == "Scene Heading":
                yield Line("heading", text.upper())
            elif kind == "Character":
                speaker = speaker_name(text)
            elif kind == "Dialogue":
                yield Line("dialogue", spoken(text), speaker)
            elif kind in ("Action", "General", "Shot"):
                yield Line("action", text)


def _pdf(path: Path) -> list[Line]:
    from pypdf import PdfReader

    check_size(path)
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it remarks on every flaw that it has mended
    with refusing(path, "PDF"):
        pages = PdfReader(path).pages
        if len(pages) > MAX_PDF_PAGES:
            raise TrailerError(f"{path}: longer than the limit of {MAX_PDF_PAGES:,} pages")
        text = "\n\n".join(page.extract_text(extraction_mode="layout") for page in pages if "/Contents" in page)
    if not re.search(r"\w", text):
        raise TrailerError(f"{path}: the PDF holds no text; if it is a scan, run it through OCR first")
    return parse_lines(printable(text))
