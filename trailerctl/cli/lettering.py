"""`trailerctl train lettering`."""

from pathlib import Path
from typing import Annotated

import typer

from trailerctl.cli.console import JsonFlag, out, print_json

commands = typer.Typer()


@commands.command()
def lettering(
    pictures: Annotated[list[Path], typer.Option(help="A folder of JPEG photographs without text. Repeatable.")],
    fonts: Annotated[list[Path], typer.Option(help="A folder of fonts. Repeatable.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write the detector into.")],
    steps: Annotated[int, typer.Option(min=20, help="Batches to train on.")] = 2000,
    json: JsonFlag = False,
) -> None:
    """Train the detector of titles and credits."""
    from trailerctl.training.lettering import train_lettering

    scores = train_lettering(pictures, fonts, output, steps)
    if json:
        print_json(scores)
    else:
        out.print(f"Finds {scores['recall']:.1%} of held-out lettering, with {scores['false_alarms']:.1%} false alarms")
