"""Book2Movie's timeline: a colour for each unit of the text, and white where the film is not in it."""

import colorsys
import re
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from trailerctl.align.segments import Segment
from trailerctl.align.text import UNIT_NAMES, Text
from trailerctl.errors import TrailerError, UsageError
from trailerctl.files import atomic
from trailerctl.rendering.wording import clock

WIDTH, MARGIN, BAR, ROW = 1200, 20, 34, 66  # pixels
DIGIT = 7  # pixels that a figure of a label needs
TICKS = (10, 30, 60, 120, 300, 600, 1200, 1800, 3600)  # seconds
INK, FAINT = "#1c1c1c", "#8a8a8a"
NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def colour(unit: int | None, units: int) -> str:
    """Hues run from red to violet through the text, so a moved scene stands out; neighbours differ in lightness."""
    if unit is None:
        return "#ffffff"
    channels = colorsys.hls_to_rgb(0.8 * unit / max(units - 1, 1), (0.58, 0.78, 0.68)[unit % 3], 0.75)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def strip(segments: Sequence[Segment], units: int, cells: int) -> list[str]:
    """One episode's timeline as a colour for each cell of a terminal's row."""
    starts = [segment.start for segment in segments]
    times = (starts[0] + (segments[-1].end - starts[0]) * (cell + 0.5) / cells for cell in range(cells))
    return [colour(segments[bisect_right(starts, time) - 1].unit, units) for time in times]


def check_destination(path: Path, *, force: bool) -> None:
    if path.suffix.lower() != ".svg":
        raise UsageError(f"{path}: the timeline is an SVG picture, so its name must end in .svg")
    if not path.parent.is_dir():
        raise TrailerError(f"{path.parent}: no such folder")
    if path.exists() and not force:
        raise TrailerError(f"{path}: already exists; --force replaces it")


def write_timeline(path: Path, name: str, text: Text, files: Sequence[str], segments: Sequence[Segment]) -> None:
    """An SVG with the text's units on top, and a bar for each file below. Pointing at a block names it."""
    height = MARGIN + ROW * (len(files) + 1) + 24
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg")
    _set(svg, width=WIDTH, height=height, viewBox=f"0 0 {WIDTH} {height}", font_family="sans-serif", font_size=12)
    _add(svg, "rect", width=WIDTH, height=height, fill="#f4f4f2")
    span, noun = WIDTH - 2 * MARGIN, UNIT_NAMES[text.kind]

    def block(row: int, left: float, width: float, unit: int | None, note: str, *, hollow: bool = False) -> None:
        top, fill = MARGIN + ROW * row + 18, colour(unit, len(text.units))
        shown = 6 if hollow else BAR
        box = _add(svg, "rect", x=MARGIN + left, y=top + BAR - shown, width=width, height=shown, fill=fill)
        _set(box, stroke=INK, stroke_width=0.25)
        _add(box, "title", note)
        if unit is not None and _has_label(text.label(unit), width, crowd=row == 0):
            label = text.label(unit)
            ink = FAINT if hollow else INK
            _add(svg, "text", label, x=MARGIN + left + width / 2, y=top + 21, text_anchor="middle", fill=ink)

    filmed, each = {segment.unit for segment in segments}, span / len(text.units)
    captions = [f"{name}: {noun}s in order; the low ones were not found in the film"]
    captions += [f"{files[0]} (white is not in the text)", *files[1:]]
    for row, caption in enumerate(captions):
        _add(svg, "text", caption, x=MARGIN, y=MARGIN + ROW * row + 11, fill=INK, font_size=14)
    for at, unit in enumerate(text.units):
        block(0, at * each, each, at, f"{text.label(at)}: {unit.title}", hollow=at not in filmed)

    longest = max(segment.end for segment in segments)
    for part in segments:
        what = "not in the text" if part.unit is None else f"{text.label(part.unit)}: {text.units[part.unit].title}"
        left, width = span * part.start / longest, span * (part.end - part.start) / longest
        block(part.episode + 1, left, width, part.unit, f"{clock(part.start, tenths=False)} {what}")
    tick = next((tick for tick in TICKS if longest / tick <= 12), longest / 12)
    for count in range(int(0.97 * longest / tick) + 1):
        x, y = MARGIN + span * count * tick / longest, height - 38
        _add(svg, "line", x1=x, x2=x, y1=y, y2=y + 18, stroke=FAINT)
        _add(svg, "text", clock(count * tick, tenths=False), x=x + 3, y=y + 16, fill=INK)
    with atomic(path) as partial:
        partial.write_bytes(tostring(svg, encoding="utf-8", xml_declaration=True))


def _has_label(label: str, width: float, *, crowd: bool) -> bool:
    """A block shows its number if that fits. In a `crowd` of equal blocks, round numbers may cover their neighbours."""
    needed = DIGIT * len(label) + 2
    every = next(every for every in (1, 5, 10, 20, 50, 100) if every * width >= 4 * DIGIT or every == 100)
    return width >= needed or (crowd and int(label) % max(every, 5) == 0)


def _add(parent: Element, tag: str, words: str = "", **attributes: object) -> Element:
    element = SubElement(parent, tag)
    element.text = NOT_XML.sub(" ", words)
    _set(element, **attributes)
    return element


def _set(element: Element, **attributes: object) -> None:
    for key, value in attributes.items():
        element.set(key.replace("_", "-"), f"{value:.2f}" if isinstance(value, float) else str(value))
