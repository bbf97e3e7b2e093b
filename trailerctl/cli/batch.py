"""`trailerctl batch`."""

import codecs
import os
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from trailerctl.cli.console import JsonFlag, out, print_json
from trailerctl.cli.options import Exports, PreviewFlag, ReportFlag, formats, takes_options
from trailerctl.errors import UsageError
from trailerctl.options import ANALYSIS, FINISH, PLAN, Options

if TYPE_CHECKING:
    from trailerctl.pipeline.batching import Result

commands = typer.Typer()

STYLES = {"made": "green", "planned": "green", "waiting": "", "skipped": "dim", "unreadable": "yellow", "failed": "red"}


@commands.command(
    epilog="Examples:\n\ntrailerctl batch Movies --dry-run\n\n"
    "trailerctl batch Movies --duration 60 --jobs 2 --limit 50\n\n"
    "find Movies -name '*.mkv' -mtime -7 -print0 | trailerctl batch -"
)
@takes_options(ANALYSIS, PLAN, FINISH, one_film=False)
def batch(
    options: Options,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH...", help="Films and folders, or - for a list on stdin.", readable=False),
    ] = None,
    output_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write here, in a mirror of the tree, not beside the films.")
    ] = None,
    preview: PreviewFlag = False,
    report: ReportFlag = False,
    export: Exports = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the plan, and write nothing.")] = False,
    limit: Annotated[int | None, typer.Option(min=0, metavar="N", help="Try no more than this many films.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace trailerctl's own trailers, never others.")] = False,
    refresh: Annotated[bool, typer.Option("--refresh", help="Replace those of them with other settings.")] = False,
    jobs: Annotated[int, typer.Option(min=1, metavar="N", help="Films at a time. They share the cores.")] = 1,
    timeout: Annotated[
        float | None,
        typer.Option(min=1, max=1e6, metavar="SECONDS", help="Give up a film that makes no progress for this long."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, over shared storage.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Make a trailer for every title that lacks one. Run it again to resume."""
    from trailerctl.pipeline import batching

    results = batching.batch(
        _with_stdin(paths or []),
        options,
        output_dir=output_dir,
        preview=preview,
        report=report,
        exports=formats(export),
        force=force,
        refresh=refresh,
        dry_run=dry_run,
        limit=limit,
        jobs=jobs,
        timeout=timeout or batching.PATIENCE,
        scheduler=scheduler,
    )
    counts: Counter[str] = Counter(result.status for result in results)
    if json:
        print_json({"counts": dict.fromkeys(STYLES, 0) | counts, "results": [asdict(result) for result in results]})
    else:
        _show([result for result in results if dry_run or result.status not in ("skipped", "waiting")])
        out.print(", ".join(f"{counts[status]} {status}" for status in STYLES if status in counts) or "No films found")
    raise typer.Exit(1 if counts["failed"] else 0)


def _with_stdin(paths: list[Path]) -> list[Path]:
    """A list has a path on each line, or ends each with a zero byte, as `find -print0` does."""
    if paths and Path("-") not in paths:
        return paths
    if not paths and sys.stdin.isatty():
        raise UsageError("give films or folders, or a list of them on stdin")
    data = sys.stdin.buffer.read().removeprefix(codecs.BOM_UTF8)
    names = data.split(b"\0") if b"\0" in data else [line.strip() for line in data.splitlines()]
    return [path for path in paths if path != Path("-")] + [Path(os.fsdecode(name)) for name in names if name]


def _show(results: list["Result"]) -> None:
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column("Status", no_wrap=True), Column("Film", overflow="fold"), Column("Result", overflow="fold"))
    rows = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for result in sorted(results, key=lambda result: list(STYLES).index(result.status)):
        where = result.output and (result.output.name if result.output.parent == result.film.parent else result.output)
        notes = [result.reason, str(where or ""), *result.warnings]
        film = result.film.relative_to(Path.cwd()) if result.film.is_relative_to(Path.cwd()) else result.film
        rows.add_row(Text(result.status, STYLES[result.status]), str(film), "\n".join(filter(None, notes)))
    if results:
        out.print(rows)
