"""The words of cards and captions, as a subtitle script for libass, which shapes every writing system."""

import math
import shutil
import textwrap
import unicodedata
from pathlib import Path

import pysubs2

from trailerctl.media.ffmpeg import Filter
from trailerctl.planning.cut import Caption, Card, Cut
from trailerctl.rendering.canvas import Canvas
from trailerctl.rendering.fonts import Font, font_runs

WIDTH = 0.84  # of the frame that text may fill
# Sizes are ems as a share of the frame's shorter side.
TITLE_SIZE, CARD_SIZE, CAPTION_SIZE = 0.135, 0.068, 0.05
TRACKING = (0.09, 0.13)  # ems between letters as a card appears and as it leaves: it drifts towards the viewer
CAPTION_HOLD = 0.35  # seconds that a caption stays after its last word


def captions_of(cut: Cut) -> list[Caption]:
    """The dialogue on the trailer's clock."""
    spoken = [
        Caption(
            max(caption.start, heard[0]) + clip.sound_shift, min(caption.end, heard[1]) + clip.sound_shift, caption.text
        )
        for clip in cut.clips
        if (heard := clip.heard)
        for caption in clip.captions
        if caption.start < heard[1] and heard[0] < caption.end
    ]
    spoken.sort(key=lambda caption: caption.start)
    limits = [*(caption.start for caption in spoken), cut.duration][1:]
    return [
        Caption(each.start, min(each.end + CAPTION_HOLD, limit), each.text)
        for each, limit in zip(spoken, limits, strict=True)
    ]


def write_captions(cut: Cut, path: Path) -> bool:
    """Write the captions as SubRip, if there are any."""
    script = pysubs2.SSAFile()
    for caption in captions_of(cut):
        script.append(pysubs2.SSAEvent(round(caption.start * 1000), round(caption.end * 1000)))
        script[-1].plaintext = "\n".join(_wrapped(caption.text, 42))
    script.save(str(path), format_="srt")
    return bool(script)


def lettering_filter(cut: Cut, canvas: Canvas, folder: Path) -> list[Filter]:
    """The filter that draws the cut's text cards and burnt-in captions, with its files in `folder`."""
    width, height = canvas.size
    unit, chosen = min(width, height), Path(cut.finish.font) if cut.finish.font else None
    script = pysubs2.SSAFile()
    script.info |= {
        "PlayResX": str(width),
        "PlayResY": str(height),
        "WrapStyle": "2",
        "YCbCr Matrix": "TV.709",
        "Kerning": "yes",
    }
    # An encoding of -1 lets libass lay out right-to-left text.
    script.styles["Default"] = pysubs2.SSAStyle(
        outline=0, shadow=0, marginv=round(height * (0.16 if height > width else 0.06)), encoding=-1
    )
    used: set[Path] = set()

    def add(start: float, end: float, text: str, size: float, bold: bool, tracked: bool, tags: str) -> None:
        rows = [
            font_runs(row, chosen, bold)
            for row in _wrapped(text, round(WIDTH * width / (size * unit) / (0.68 if tracked else 0.52)))
        ]
        tracking = TRACKING if tracked and _may_track(text) else (0, 0)
        widest = max((_ems(row, tracking[1]) for row in rows), default=1)
        em = min(size * unit, WIDTH * width / widest, 0.55 * height / max(1, len(rows)))
        used.update(font.path for row in rows for font, _ in row)
        drift = rf"\fsp{tracking[0] * em:.2f}\t(\fsp{tracking[1] * em:.2f})"
        body = r"\N".join("".join(_run(font, words, em) for font, words in row) for row in rows)
        script.append(pysubs2.SSAEvent(round(start * 1000), round(end * 1000), f"{{{tags}{drift}}}{body}"))

    for card in cut.cards:
        if card.text.strip():
            title = card.style == "title"
            add(
                card.at,
                card.at + card.duration,
                _set_in_capitals(card),
                TITLE_SIZE if title else CARD_SIZE,
                title,
                True,
                _fade(card),
            )
    if cut.finish.captions == "burn":
        for caption in captions_of(cut):
            add(
                caption.start,
                caption.end,
                caption.text,
                CAPTION_SIZE,
                False,
                False,
                rf"\an2\bord{unit / 300:.1f}\blur1",
            )
    if not script:
        return []
    (folder / "fonts").mkdir()
    for number, path in enumerate(sorted(used)):
        shutil.copyfile(path, folder / "fonts" / f"{number}{path.suffix}")
    script.save(str(folder / "lettering.ass"))
    return [
        ("ass", {"filename": str(folder / "lettering.ass"), "fontsdir": str(folder / "fonts"), "shaping": "complex"})
    ]


def _set_in_capitals(card: Card) -> str:
    """Titles are set in capitals. Other cards stay as typed: they may hold an address or a date."""
    return card.text.upper() if card.style == "title" else card.text


def _fade(card: Card) -> str:
    return rf"\an5\fad({min(250, round(card.duration * 150))},{min(500, round(card.duration * 200))})"


def _wrapped(text: str, columns: int) -> list[str]:
    """Rows of about equal length, none over `columns` unless one word is."""
    rows = []
    for paragraph in unicodedata.normalize("NFC", text).splitlines():
        wide = any(unicodedata.east_asian_width(letter) == "W" for letter in paragraph)  # may break anywhere
        limit = max(4, columns * 2 // 3 if wide else columns)
        count = len(textwrap.wrap(paragraph, limit, break_long_words=wide))
        attempts = (
            textwrap.wrap(paragraph, n, break_long_words=wide)
            for n in range(max(1, math.ceil(len(paragraph.strip()) / max(1, count) / 2)), limit + 1)
        )
        rows += next((attempt for attempt in attempts if len(attempt) <= count), [paragraph])
    return rows


def _may_track(text: str) -> bool:
    """Spacing out letters would break scripts that join or stack them."""
    return all(
        ord(letter) < 0x590 or 0x2000 <= ord(letter) < 0x2070 or unicodedata.east_asian_width(letter) == "W"
        for letter in text
    )


def _ems(row: list[tuple[Font, str]], tracking: float) -> float:
    return max(0.1, sum(font.advances.get(letter, 1) + tracking for font, words in row for letter in words))


def _run(font: Font, words: str, em: float) -> str:
    """A word joiner after a backslash, and a backslash before a brace, keep the words from being read as tags."""
    literal = words.replace("\\", "\\\u2060").replace("{", "\\{").replace("}", "\\}")
    name = font.name.translate(dict.fromkeys(map(ord, "{}\\\n")))
    return rf"{{\fn{name}\fs{em * font.line_height:.1f}}}{literal}"
