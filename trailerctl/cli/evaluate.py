"""`trailerctl eval`."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trailerctl.cli.console import JsonFlag, out, print_json
from trailerctl.errors import UsageError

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


@commands.command()
def sentiment(
    data: Data, weights: Weights = None, work: Work = None, device: Device = "auto", as_json: JsonFlag = False
) -> None:
    """The teacher's weighted F1 on MELD, and the network's agreement with people's ratings of Forrest Gump."""
    from trailerctl.training.sentiment import evaluate
    from trailerctl.training.workshop import work_folder

    _show(asdict(evaluate(data, weights, work_folder(work), device)), as_json)


@commands.command()
def quotability(data: Data, work: Work = None, device: Device = "auto", as_json: JsonFlag = False) -> None:
    """The percentage of memorable-quote pairs that are ranked right, cross-validated by film."""
    from trailerctl.training.runs import quote_accuracy

    _show(quote_accuracy(data, work, device), as_json)


@commands.command()
def trailer(
    film: Annotated[Path | None, typer.Argument(exists=True, dir_okay=False, show_default=False)] = None,
    trailers: Annotated[list[Path] | None, typer.Argument(help="Its real trailers.", exists=True)] = None,
    manifest: Annotated[Path | None, typer.Option(help="Several films instead; also searches for λ.")] = None,
    subtitles: Annotated[Path | None, typer.Option(help="FILM's subtitles, if they are not beside it.")] = None,
    weights: Weights = None,
    device: Device = "auto",
    as_json: JsonFlag = False,
) -> None:
    """The share of ten picked shots that a real trailer uses too, beside the paper's baselines."""
    from trailerctl.training.manifest import OwnFilm, read_manifest

    if manifest and not (film or subtitles):
        films = read_manifest(manifest)
    elif film and trailers and not manifest:
        films = [OwnFilm(film, subtitles, trailers=tuple(trailers))]
    else:
        raise UsageError("give FILM and TRAILER, or --manifest")
    from trailerctl.training.trailers import evaluate

    report = evaluate(films, weights, device)
    if as_json:
        print_json(asdict(report))
        return
    out.print(f"{sum(map(len, report.trailer_shots))} shots were found in the trailers")
    _table({name: {"one proposal": row.one, "best proposal": row.best} for name, row in report.systems.items()}, "%")
    if found := report.search:
        lambdas = ",".join(map(str, found.lambdas))
        out.print(f"--lambda {lambdas} gives {found.accuracy}; chosen without the film scored, {found.held_out}")


def _show(figures: Mapping[str, object], as_json: bool) -> None:
    if as_json:
        print_json(figures)
    else:
        out.print("\n".join(f"{name.replace('_', ' ')}: {value}" for name, value in figures.items()))


def show_turning_points(report: "Report", as_json: bool) -> None:
    if as_json:
        print_json(asdict(report))
        return
    _table({f"{name} ({report.films[name]})": row for name, row in report.systems.items()}, "system (films)")
    _table(report.gains, "paired gain")
    out.print(f"PA@5 {report.pa5:.1f} and PA@10 {report.pa10:.1f}, with the spread selection that trailers use")


def _table(rows: Mapping[str, Mapping[str, object]], corner: str) -> None:
    from rich.table import Column, Table

    columns = list(next(iter(rows.values())))
    table = Table(
        Column(corner, min_width=12), *(column.replace("_", " ") for column in columns), box=None, padding=(0, 1, 0, 0)
    )
    for name, row in rows.items():
        cells = (f"{row[column]:.3g}" if isinstance(row[column], float) else str(row[column]) for column in columns)
        table.add_row(name.replace("_", " "), *cells)
    out.print(table)
