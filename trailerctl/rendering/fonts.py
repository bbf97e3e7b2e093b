"""Choosing fonts that have a text's letters. FFmpeg brings none, and libass falls back only on the system's."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import groupby
from pathlib import Path

from fontTools.ttLib import TTFont, TTLibError

from trailerctl.errors import TrailerError
from trailerctl.progress import log


@dataclass(frozen=True)
class Font:
    path: Path
    name: str  # by which libass finds it
    advances: dict[str, float]  # of each letter that it has, in ems
    line_height: float  # in ems; libass sizes a font by this


@cache
def load_font(path: Path) -> Font:
    try:
        with TTFont(path, lazy=True, fontNumber=0) as font:
            em, widths, metrics = font["head"].unitsPerEm, font["hmtx"], font["OS/2"]
            advances = {chr(code): widths[glyph][0] / em for code, glyph in font.getBestCmap().items()}
            name = font["name"].getDebugName(6 if "CFF " in font else 4)
            return Font(path, name, advances, (metrics.usWinAscent + metrics.usWinDescent) / em)
    except (TTLibError, KeyError, AttributeError):
        raise TrailerError(f"{path}: not a TrueType or OpenType font") from None


def _fonts(chosen: Path | None, bold: bool) -> Iterator[Font]:
    """In order of preference, each read only if those before it will not do."""
    lato = Path(str(files("font_lato") / "files" / ("Lato-Black.ttf" if bold else "Lato-Regular.ttf")))
    noto = sorted(
        Path(str(files("manimgx_fonts"))).glob("*.ttf"),
        key=lambda path: ("NotoSans[" not in path.name, "Emoji" in path.name, path),
    )
    cjk = Path(str(files("noto_cjk_sans_jp_regular"))).rglob("*.otf")
    paths = [*([chosen] if chosen else []), lato, *(path for path in noto if "Italic" not in path.name), *cjk]
    return map(load_font, paths)


def font_runs(text: str, chosen: Path | None, bold: bool) -> list[tuple[Font, str]]:
    """The text in one font if any has all its letters, and otherwise in runs of several."""
    letters = {letter for letter in text if letter.isprintable()}
    for font in _fonts(chosen, bold):
        if letters <= font.advances.keys():
            return [(font, text)]
    fonts = list(_fonts(chosen, bold))
    missing = sorted(letter for letter in letters if not any(letter in font.advances for font in fonts))
    if missing:
        log.warning("No bundled font has %s; if the system has none either, give one with --font", "".join(missing))
    runs = groupby(text, lambda letter: next((n for n, font in enumerate(fonts) if letter in font.advances), 0))
    return [(fonts[number], "".join(run)) for number, run in runs]
