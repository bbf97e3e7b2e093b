"""`trailerctl eval`."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trailerctl.cli.console import JsonFlag, out, print_json

if TYPE_CHECKING:
    from trailerctl.training.turning_points import Report

commands = typer.Typer(help="Measure the networks and the aligners.", no_args_is_help=True)

Data = Annotated[Path, typer.Argument(help="The public data, from `train prepare`.", exists=True, file_okay=False)]
Weights = Annotated[Path | None, typer.Option(help="A weights folder. Default: the bundled one.")]
Work = Annotated[Path | None, typer.Option(help="Where features and checkpoints are kept. Default: in the cache.")]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda or mps.")]


@commands.command("turning-points")
def turning_points(
    folder: Annotated[Path, typer.Argument(help="Holds films.json and the screenplays.", exists=True, file_okay=False)],
    pieces: Annotated[int, typer.Option(help="Shot-sized pieces to cut each film into.", min=10, max=20_000)] = 400,
    dialogue: Annotated[float, typer.Option(help="The share of the dialogue to keep.", min=0, max=1)] = 1.0,
    weights: Weights = None,
    work: Work = None,
    device: Device = "auto",
    as_json: JsonFlag = False,
) -> None:
    """PA@5, PA@10, TA, PA and D on the test films, beside the controls, with 95% intervals."""
    from trailerctl.training.turning_points import evaluate
    from trailerctl.training.workshop import work_folder

    show_turning_points(evaluate(folder, weights, work_folder(work), device, pieces, dialogue), as_json)


def show_turning_points(report: "Report", as_json: bool) -> None:
    if as_json:
        print_json(asdict(report))
        return
    _table({f"{name} ({report.films[name]})": row for name, row in report.systems.items()}, "system (films)")
    _table(report.gains, "paired gain")
    out.print(f"PA@5 {report.pa5:.1f} and PA@10 {report.pa10:.1f}, with the spread selection that trailers use")


def _table(rows: Mapping[str, Mapping[str, object]], corner: str) -> None:
    from rich.table import Table

    columns = list(next(iter(rows.values())))
    table = Table(corner, *(column.replace("_", " ") for column in columns), box=None)
    for name, row in rows.items():
        cells = (f"{row[column]:.3g}" if isinstance(row[column], float) else str(row[column]) for column in columns)
        table.add_row(name.replace("_", " "), *cells)
    out.print(table)
