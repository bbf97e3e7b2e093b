"""The commands for one trailer: analyze, plan, render, make and demo."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from trailerctl.cli.console import JsonFlag, out, print_json
from trailerctl.cli.options import Exports, FilmArgument, ForceFlag, PreviewFlag, ReportFlag, formats, takes_options
from trailerctl.cli.tables import cut_document, show_cut, summary
from trailerctl.options import ANALYSIS, FINISH, PLAN, Options
from trailerctl.rendering.wording import clock

if TYPE_CHECKING:
    from trailerctl.pipeline.companions import Companions
    from trailerctl.planning.cut import Cut

commands = typer.Typer()

Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="The MP4. By default <film stem>-trailer.mp4 beside the film."),
]
Proposals = Annotated[int, typer.Option(min=1, max=50, metavar="N", help="Give this many different cuts, numbered.")]


def _companions(report: bool, exports: list[str] | None) -> "Companions":
    from trailerctl.pipeline.companions import Companions

    return Companions(report, formats(exports))


def _show(results: Sequence[tuple["Cut", Path | None, dict[str, Path]]], json: bool, clips: bool = True) -> None:
    """With several proposals, the document is the first one's, and lists them all under "proposals"."""
    documents = []
    for cut, video, files in results:
        if json:
            written = {"files": {kind: path.absolute() for kind, path in files.items()}} if files else {}
            documents.append(cut_document(cut, **({"output": video.absolute()} if video else {}), **written))
            continue
        if clips:
            show_cut(cut)
        for path in filter(None, [*files.values(), video]):
            out.print(f"Wrote {path}", soft_wrap=True)
    if json:
        print_json(documents[0] | ({"proposals": documents} if len(documents) > 1 else {}))


@commands.command(
    epilog="Examples:\n\ntrailerctl make film.mkv --duration 60 --flow action\n\n"
    "trailerctl make film.mkv --preview --report --ban 41 --pin 1:23:05"
)
@takes_options(ANALYSIS, PLAN, FINISH)
def make(
    film: FilmArgument,
    options: Options,
    output: Output = None,
    preview: PreviewFlag = False,
    proposals: Proposals = 1,
    save_cut: Annotated[Path | None, typer.Option(metavar="FILE", help="Also save the cut, for `render`.")] = None,
    report: ReportFlag = False,
    export: Exports = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Turn a film into a trailer."""
    from trailerctl.pipeline.making import make_proposals

    companions = _companions(report, export)
    trailers = make_proposals(
        film, proposals, options, output, preview=preview, force=force, cut_file=save_cut, companions=companions
    )
    _show([(trailer.cut, trailer.output, trailer.files) for trailer in trailers], json)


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
    interactive: Annotated[bool, typer.Option("--interactive", "-i", help="Choose each clip yourself.")] = False,
    report: ReportFlag = False,
    export: Exports = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Choose a trailer's clips without rendering them."""
    from trailerctl.pipeline.making import plan_proposals

    choose = None
    if interactive:
        from trailerctl.cli.interactive import ask

        choose = partial(ask, options=options)
    companions = _companions(report, export)
    planned = plan_proposals(film, proposals, options, output, force=force, companions=companions, choose=choose)
    _show([(cut, None, files) for cut, files in planned], json)


@commands.command()
@takes_options(FINISH)
def render(
    cut_file: Annotated[Path, typer.Argument(metavar="CUT.json", help="A cut from `plan -o` or `make --save-cut`.")],
    given: dict[str, Any],
    output: Output = None,
    film: Annotated[Path | None, typer.Option("--film", metavar="FILE", help="The film, if it has moved.")] = None,
    preview: PreviewFlag = False,
    export: Exports = None,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Render a cut file. Finishing options replace the cut's own."""
    from trailerctl.pipeline.cut_files import located
    from trailerctl.pipeline.making import refinished, render_with

    cut = refinished(located(cut_file, film), given)
    trailer = render_with(_companions(False, export), cut, output, preview=preview, force=force)
    _show([(cut, trailer.output, trailer.files)], json, clips=False)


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
    _show([(trailer.cut, trailer.output, {})], json)
