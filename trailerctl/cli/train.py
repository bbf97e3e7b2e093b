"""`trailerctl train`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from trailerctl.cli.console import JsonFlag, out, print_json
from trailerctl.cli.evaluate import Device, Work, show_turning_points
from trailerctl.errors import UsageError
from trailerctl.model.config import PAPER_SIZES, Encoders
from trailerctl.training.recipe import Recipe, Regime, Schedule

commands = typer.Typer()

DEFAULT = Recipe()
EXAMPLES = """Examples:

trailerctl train --data data -o weights

trailerctl train --data data --regime video --cross-validate 4

trailerctl train --manifest films.json -o my-weights
"""


def _number(text: str, least: float) -> Any:
    return typer.Option(help=text, min=least, rich_help_panel="Recipe")


@commands.callback(invoke_without_command=True, no_args_is_help=True, epilog=EXAMPLES)
def train(
    context: typer.Context,
    data: Annotated[Path | None, typer.Option(help="The public data, from `train prepare`.")] = None,
    manifest: Annotated[Path | None, typer.Option(help="A JSON list of your own films.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The weights folder to write.")] = None,
    start: Annotated[
        Path | None, typer.Option(help="Weights that --manifest goes on from. Default: --data's, or the bundled ones.")
    ] = None,
    cross_validate: Annotated[
        int | None, typer.Option(metavar="FOLDS", help="Score the recipe on --data's training films; write nothing.")
    ] = None,
    regime: Annotated[Regime, typer.Option(help="How the screenplay network teaches.")] = DEFAULT.regime,
    prediction: Annotated[float, _number("Weight a of prediction consistency.", 0)] = DEFAULT.prediction,
    representation: Annotated[float, _number("Weight b of representation consistency.", 0)] = DEFAULT.representation,
    pretrain_epochs: Annotated[int, _number("Passes over unlabelled screenplays.", 0)] = DEFAULT.pretrain_epochs,
    pretrain_screenplays: Annotated[int, _number("How many of them, at most.", 1)] = DEFAULT.pretrain_screenplays,
    epochs: Annotated[int | None, _number("Passes over the films. Default: about 500 steps' worth.", 1)] = None,
    learning_rate: Annotated[float, _number("AdamW's peak rate.", 0)] = DEFAULT.schedule.learning_rate,
    seed: Annotated[int, _number("The same seed gives the same weights.", 0)] = DEFAULT.schedule.seed,
    width: Annotated[int | None, _number("Length of a shot's vector.", 2)] = None,
    layers: Annotated[int | None, _number("Layers of the transformer over the film.", 1)] = None,
    paper_sizes: Annotated[bool, typer.Option("--paper-sizes", help="The sizes of the paper's Appendix B.")] = False,
    graph: Annotated[bool, typer.Option(help="--no-graph is the paper's Transformer baseline.")] = True,
    text_encoder: Annotated[str, typer.Option(help="Or USE's TensorFlow Hub handle or folder.")] = Encoders.text,
    sound_encoder: Annotated[str, typer.Option(help="Or YAMNet's TensorFlow Hub handle or folder.")] = Encoders.sound,
    work: Work = None,
    device: Device = "auto",
    force: Annotated[bool, typer.Option("--force", help="Replace the weights in the output folder.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Train the networks, on the public data or on your own films."""
    if context.invoked_subcommand:
        return
    from trailerctl.training import runs

    sizes = PAPER_SIZES if paper_sizes else DEFAULT.sizes
    sizes = replace(sizes, width=width or sizes.width, layers=layers or sizes.layers, graph=graph)
    schedule = Schedule(epochs, learning_rate, seed=seed)
    recipe = Recipe(regime, prediction, representation, pretrain_epochs, pretrain_screenplays, sizes, schedule)
    encoders = Encoders(text=text_encoder, sound=sound_encoder)
    sources = runs.Sources(data, manifest, start)
    if cross_validate is not None:
        show_turning_points(runs.cross_validate(sources, recipe, encoders, cross_validate, work, device), as_json)
        return
    if output is None:
        raise UsageError("give a folder for the weights with -o")
    summary = runs.train(sources, recipe, encoders, output, work, device, force)
    if as_json:
        print_json(asdict(summary))
    else:
        out.print(f"{summary.output}: {summary.parameters:,} parameters, trained on {summary.films} films")


def _checkout(repository: str) -> Any:
    return typer.Option(help=f"A checkout of {repository}.", exists=True, file_okay=False)


@commands.command()
def prepare(
    output: Annotated[Path, typer.Option("--output", "-o", help="The data folder to write.")],
    tripod: Annotated[Path, _checkout("ppapalampidi/TRIPOD")],
    meld: Annotated[Path, _checkout("declare-lab/MELD")],
    quotes: Annotated[Path, _checkout("zachmonge/movie_quote_memorability")],
    imsdb: Annotated[Path, _checkout("socrateslab/imsdb, or any folder of screenplays")],
    as_json: JsonFlag = False,
) -> None:
    """Build the data folder from checkouts of the public datasets."""
    from trailerctl.training.prepare import prepare

    made = prepare(output, tripod, meld, quotes, imsdb)
    if as_json:
        print_json(asdict(made))
    else:
        out.print(f"{output}: {made.train} training, {made.test} test and {made.unlabelled} unlabelled screenplays")
