"""Contact sheets: labelled pictures in a grid, as a JPEG."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from trailerctl.files import atomic
from trailerctl.rendering.fonts import font_runs

TILE_SIDE, GAP, LINE, LETTERS = 240, 10, 19, 14  # pixels: a picture's longer side, margins, a row of text, its size
PAPER, BRIGHT, DIM = "#111318", "#f0b44c", "#c4c8d2"


@dataclass(frozen=True)
class Tile:
    picture: np.ndarray  # BGR
    label: str = ""
    note: str = ""


def write_sheet(path: Path, tiles: Sequence[Tile], columns: int) -> None:
    shape = np.array(tiles[0].picture.shape[1::-1])
    width, height = np.maximum(1, shape * TILE_SIDE // shape.max()).tolist()
    across, down = width + GAP, height + 2 * LINE + GAP
    columns = min(columns, len(tiles))
    sheet = Image.new("RGB", (GAP + columns * across, GAP + -(-len(tiles) // columns) * down), PAPER)
    for number, tile in enumerate(tiles):
        cell = Image.new("RGB", (width, down - GAP), PAPER)  # its edge trims text that is too long
        cell.paste(Image.fromarray(tile.picture[..., ::-1]).resize((width, height), Image.Resampling.LANCZOS))
        _write(cell, height + LINE - 3, tile.label, BRIGHT)
        _write(cell, height + 2 * LINE - 5, tile.note, DIM)
        sheet.paste(cell, (GAP + number % columns * across, GAP + number // columns * down))
    with atomic(path) as partial:
        sheet.save(partial, "JPEG", quality=88)


def _write(cell: Image.Image, baseline: int, text: str, colour: str) -> None:
    draw, left = ImageDraw.Draw(cell), 0.0
    for font, run in font_runs(" ".join(text.split()), None, False):
        face = ImageFont.truetype(font.path, LETTERS)
        draw.text((left, baseline), run, colour, face, "ls")
        left += face.getlength(run)
