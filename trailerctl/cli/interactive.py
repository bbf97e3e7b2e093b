"""The prompts of `plan --interactive`. They go to stderr, so stdout still holds only the result."""

import tempfile
from collections.abc import Callable
from itertools import count
from pathlib import Path

import numpy as np
import typer
from PIL import Image
from rich.text import Text

from trailerctl.cli.console import err
from trailerctl.cli.tables import table, term_cells
from trailerctl.errors import TrailerError
from trailerctl.options import Options
from trailerctl.pipeline.choosing import PAGE, Offer, Walk
from trailerctl.pipeline.editing import Editor
from trailerctl.rendering.wording import TERMS, clock

KEYS = (
    "NUMBER take it (Enter: 1) · v see them all · v NUMBER play one · p play the walk so far\n"
    "m more offers · u undo · f finish for me · q quit without a cut"
)
THUMBNAIL = (18, 10)  # pixels; a character shows two, one above the other
ROOM_FOR_THUMBNAILS = (100, 36)  # columns and rows in which a step still fits on one screen


def ask(editor: Editor, options: Options) -> list[int]:
    """The moments that a person chooses, until they ask for the rest to be chosen for them."""
    walk = Walk(editor, options)
    with tempfile.TemporaryDirectory(prefix="trailerctl-", ignore_cleanup_errors=True) as folder:
        numbers = count(1)

        def view(write: Callable[[list[Offer], Path], None], offers: list[Offer], suffix: str) -> None:
            path = Path(folder, f"look-{next(numbers)}{suffix}")
            write(offers, path)
            err.print(f"Opening {path}")
            typer.launch(str(path))

        wanted = PAGE
        offers = _offered(walk, wanted)
        while offers or walk.chosen:
            picked = {str(number): offer for number, offer in enumerate(offers, 1)}
            match _answer("1" if offers else "f"):
                case ["f"]:
                    break
                case ["q"]:
                    raise TrailerError("stopped; no cut was written")
                case [number] if number in picked:
                    walk.chosen.append(picked[number])
                    offers = _offered(walk, wanted := PAGE)
                case ["u"] if walk.chosen:
                    walk.chosen.pop()
                    offers = _offered(walk, wanted := PAGE)
                case ["m"]:
                    offers = _offered(walk, wanted := wanted + PAGE)
                case ["v"] if offers:
                    view(walk.write_sheet, offers, ".jpg")
                case ["v", number] if number in picked:
                    view(walk.write_video, [picked[number]], ".mp4")
                case ["p"] if walk.chosen:
                    view(walk.write_video, walk.chosen, ".mp4")
                case _:
                    err.print(f"That is not possible here.\n{KEYS}", style="yellow")
    return walk.opening


def _answer(default: str) -> list[str]:
    try:
        return err.input("> ").lower().replace("v", "v ").split() or [default]
    except EOFError:  # the end of a script of answers
        return ["f"]


def _offered(walk: Walk, wanted: int) -> list[Offer]:
    offers = walk.offers(wanted)
    so_far = " → ".join(str(offer.shot) for offer in walk.chosen) or "none"
    if not offers:
        err.print(f"\nThe walk can go no further. Shots so far: {so_far}", style="bold")
        err.print("Enter finish · p play the walk so far · u undo · q quit without a cut", style="dim")
        return offers
    err.print(f"\nClip {len(walk.chosen) + 1} of about {walk.steps}. Shots so far: {so_far}", style="bold")
    roomy = err.width >= ROOM_FOR_THUMBNAILS[0] and err.height >= ROOM_FOR_THUMBNAILS[1]
    pictures = roomy and err.color_system in ("256", "truecolor") and not err.no_color
    rows = table("", *[""] * pictures, "Shot", "Film", "Secs", "Score", *TERMS.values(), text="Dialogue")
    rows.leading = int(pictures)
    for number, offer in enumerate(offers, 1):
        rows.add_row(
            str(number),
            *([_thumbnail(walk.still(offer))] if pictures else []),
            *(str(offer.shot), clock(offer.span[0]), f"{offer.span[1] - offer.span[0]:.1f}", f"{offer.pick.score:.1f}"),
            *term_cells(offer.pick.terms),
            offer.dialogue + (" (pinned)" if offer.pinned else ""),
        )
    err.print(rows, soft_wrap=False)
    err.print(KEYS, style="dim")
    return offers


def _thumbnail(picture: np.ndarray) -> Text:
    small = np.asarray(Image.fromarray(picture[..., ::-1]).resize(THUMBNAIL, Image.Resampling.BOX))
    colours = [[f"#{pixel.tobytes().hex()}" for pixel in row] for row in small]
    return Text("\n").join(
        Text.assemble(*(("▀", f"{top} on {bottom}") for top, bottom in zip(upper, lower, strict=True)))
        for upper, lower in zip(colours[::2], colours[1::2], strict=True)
    )
