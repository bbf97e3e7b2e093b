"""The commands for trying settings and looking into a film: compare, shots and flows."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from trailerctl.cli.console import JsonFlag, out, print_json
from trailerctl.cli.options import FilmArgument, ForceFlag, takes_options
from trailerctl.cli.tables import cut_document, summary, table
from trailerctl.options import ANALYSIS, FINISH, PLAN, Options
from trailerctl.rendering.wording import clock

commands = typer.Typer()

BLOCKS = " ▁▂▃▄▅▆▇█"
FLOW_COLUMNS, FLOW_ROWS = 48, 3


@commands.command(
    epilog="Example:\n\ntrailerctl compare film.mkv --flow action --flow teaser --lambda 1,5,10,10 --lambda 10,1,1,10"
)
@takes_options(ANALYSIS, PLAN, FINISH, leave_out=("flow", "lambdas"))
def compare(
    film: FilmArgument,
    options: Options,
    flow: Annotated[list[str] | None, typer.Option(metavar="NAME|V1,V2,...", help="A flow to try. Repeatable.")] = None,
    lambdas: Annotated[
        list[str] | None, typer.Option("--lambda", metavar="L1,L2,L3,L4", help="Weights to try. Repeatable.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="The folder for the page and its videos.")
    ] = None,
    full: Annotated[bool, typer.Option("--full", help="Render whole trailers, not previews.")] = False,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """Preview every combination of some flows and weights, side by side on one page."""
    from trailerctl.pipeline import comparing
    from trailerctl.settings import with_values

    found = comparing.compare(
        film,
        options,
        output,
        flows=[with_values(options, {"flow": each}).flow for each in flow or ()],
        lambdas=[with_values(options, {"lambda": each}).lambdas for each in lambdas or ()],
        preview=not full,
        force=force,
    )
    if json:
        variants = [vars(each) | {"cut": cut_document(each.cut)} for each in found.variants]
        print_json({"page": found.page, "variants": variants})
        return
    for each in found.variants:
        out.print(f"{each.label}: {len(each.cut.clips)} clips, {each.cut.duration:.1f} s")
        out.print(f"  {each.command}", style="dim", soft_wrap=True)
    out.print(f"Wrote {found.page}", soft_wrap=True)


@commands.command()
@takes_options(ANALYSIS)
def shots(
    film: FilmArgument,
    options: Options,
    find: Annotated[str | None, typer.Option(metavar="TEXT", help="Only the shots in which this is said.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="The contact sheet, a JPEG.")
    ] = None,
    sheet: Annotated[bool, typer.Option(help="Draw a contact sheet.")] = True,
    force: ForceFlag = False,
    json: JsonFlag = False,
) -> None:
    """List a film's shots, with the ids that --pin and --ban take. --json adds the graph and every score."""
    from trailerctl.pipeline.listing import shots_and_sheets

    analysis, rows, sheets = shots_and_sheets(film, options, find, sheet, output, force)
    if json:
        print_json(summary(analysis) | {"shots": list(map(vars, rows)), "sheets": [path.absolute() for path in sheets]})
        return
    listed = table("Shot", "Film", "Secs", "Scene", "Intensity", "Mood", "TP", text="Dialogue")
    for row in rows:
        listed.add_row(
            *(str(row.id), clock(row.start), f"{row.end - row.start:.1f}", str(row.scene)),
            *(f"{row.scores['intensity']:.2f}", f"{row.scores['sentiment']:+.1f}"),
            *(str(row.turning_point or ""), row.dialogue),
        )
    out.print(listed if rows else f"No shot has that dialogue. Dialogue: {analysis.dialogue.origin}")
    for path in sheets:
        out.print(f"Wrote {path}", soft_wrap=True)


@commands.command()
def flows(json: JsonFlag = False) -> None:
    """Draw the flows that --flow takes: intensity over the trailer's running time."""
    from trailerctl.planning.flows import FLOWS

    if json:
        print_json({name: asdict(flow) for name, flow in FLOWS.items()})
        return
    for name, flow in FLOWS.items():
        out.print(f"{name}: {flow.about}", style="bold")
        heights = [flow.intensity_at(column / (FLOW_COLUMNS - 1)) * FLOW_ROWS for column in range(FLOW_COLUMNS)]
        notes = (
            f"clips of {flow.pace_at(0):.1f} s, ending on {flow.pace_at(1):.1f} s",
            f"{flow.talk:.0%} of the usual dialogue",
            f"a closing montage of {flow.montage:.0%}" if flow.montage else "no montage",
        )
        for row, note in zip(reversed(range(FLOW_ROWS)), notes, strict=True):
            out.print("".join(BLOCKS[round(8 * min(1, max(0, h - row)))] for h in heights), style="yellow", end="")
            out.print(f"  {note}", style="dim")
        out.print()
