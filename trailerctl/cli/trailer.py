"""The commands for one trailer: analyze, plan, render, make and demo."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from trailerctl.cli.console import JsonFlag, out, print_json
from trailerctl.cli.options import FilmArgument, ForceFlag, PreviewFlag, takes_options
from trailerctl.cli.tables import clock, cut_document, show_cut, summary
from trailerctl.options import ANALYSIS, FINISH, PLAN, Options

if TYPE_CHECKING:
    from trailerctl.planning.cut import Cut

commands = typer.Typer()

Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="The MP4. By default <film stem>-trailer.mp4 beside the film."),
]
Proposals = Annotated[int, typer.Option(min=1, max=50, metavar="N", help="Give this many different cuts, numbered.")]


def _report(cuts: list["Cut"], outputs: list[Path] | None, json: bool) -> None:
    """With several proposals, the document is the first one's, and lists them all under "proposals"."""
    if json:
        documents = [
            cut_document(cut, **({"output": str(outputs[n].absolute())} if outputs else {}))
            for n, cut in enumerate(cuts)
        ]
        print_json(documents[0] | ({"proposals": documents} if len(cuts) > 1 else {}))
        return
    for number, cut in enumerate(cuts):
        show_cut(cut)
        if outputs:
            out.print(f"Wrote {outputs[number]}", soft_wrap=True)


@commands.command()
@takes_options(ANALYSIS, PLAN, FINISH)
def make(
    film: FilmArgument,
    options: Options,
    output: Output = None,
    preview: PreviewFlag = False,
    proposals: Proposals = 1,
    save_cut: Annotated[Path | None, typer.Option(metavar="FILE", help="Also save the cut, for `render`.")] = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Turn a film into a trailer."""
    from trailerctl.pipeline import making

    cut_files = making.checked_targets(save_cut, proposals, force, film, options)
    trailers = making.make_proposals(film, proposals, options, output, preview=preview, force=force)
    for trailer, path in zip(trailers, cut_files, strict=False):
        making.save_cut(trailer.cut, path, force=force)
    _report([trailer.cut for trailer in trailers], [trailer.output for trailer in trailers], json)


@commands.command()
@takes_options(ANALYSIS)
def analyze(film: FilmArgument, options: Options, json: JsonFlag = False) -> None:
    """Find a film's shots, dialogue and turning points, and cache them."""
    from trailerctl.pipeline import analyzing

    found = summary(analyzing.analyze(film, options))
    if json:
        print_json(found)
        return
    out.print(
        f"Story from {clock(found['story']['start'])} to {clock(found['story']['end'])} of {clock(found['duration'])}"
    )
    out.print(f"{found['shots']} shots in {found['scenes']} scenes, with {found['lines']} lines")
    out.print("Turning points at " + ", ".join(clock(point["time"]) for point in found["turning_points"]))


@commands.command()
@takes_options(ANALYSIS, PLAN, FINISH)
def plan(
    film: FilmArgument,
    options: Options,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save the cut as JSON.")] = None,
    proposals: Proposals = 1,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Choose a trailer's clips without rendering them."""
    from trailerctl.pipeline import making, planner

    cut_files = making.checked_targets(output, proposals, force, film, options)
    cuts = planner.proposals(film, proposals, options)
    for cut, path in zip(cuts, cut_files, strict=False):
        making.save_cut(cut, path, force=force)
    _report(cuts, None, json)


@commands.command()
@takes_options(FINISH)
def render(
    cut_file: Annotated[Path, typer.Argument(metavar="CUT.json", help="A cut from `plan -o` or `make --save-cut`.")],
    given: dict[str, Any],
    output: Output = None,
    film: Annotated[Path | None, typer.Option("--film", metavar="FILE", help="The film, if it has moved.")] = None,
    preview: PreviewFlag = False,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Render a cut file. Finishing options replace the cut's own."""
    from trailerctl.pipeline import making

    cut = making.refinished(making.load_cut(cut_file), given)
    written = making.render(cut, output, film=film, preview=preview, force=force)
    if json:
        _report([cut], [written], json)
    else:
        out.print(f"Wrote {written}", soft_wrap=True)


@commands.command()
def demo(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the film and its trailer.")
    ] = Path("demo"),
    json: JsonFlag = False,
) -> None:
    """Generate a short film, and cut its trailer."""
    from trailerctl.pipeline.demo import make_demo

    trailer = make_demo(output)
    _report([trailer.cut], [trailer.output], json)
