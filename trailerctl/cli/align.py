"""`trailerctl align` and `trailerctl eval alignment`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from trailerctl.cli.console import JsonFlag, out, print_json
from trailerctl.errors import UsageError
from trailerctl.rendering.wording import clock

if TYPE_CHECKING:
    from trailerctl.align.text import Kind
    from trailerctl.pipeline.alignment import Aligned

commands = typer.Typer()
evaluations = typer.Typer()

Embeddings = Annotated[bool, typer.Option(help="Also compare by meaning, which finds reworded and translated lines.")]
Device = Annotated[str, typer.Option(help="Where the encoders run: auto, cpu, cuda or mps.")]


@commands.command(
    epilog="Examples:\n\ntrailerctl align film.mkv --screenplay film.pdf\n\n"
    "trailerctl align S01E*.srt --book novel.epub --diff --timeline season.svg"
)
def align(
    files: Annotated[list[Path], typer.Argument(help="A film or its subtitles, or a season's files in order.")],
    screenplay: Annotated[Path | None, typer.Option(help="Plain text, Fountain, Final Draft or PDF.")] = None,
    book: Annotated[Path | None, typer.Option(help="Plain text or EPUB.")] = None,
    synopsis: Annotated[Path | None, typer.Option(help="Plain text, or a Kodi or Jellyfin .nfo.")] = None,
    diff: Annotated[bool, typer.Option("--diff", help="List only what the film adds and leaves out.")] = False,
    timeline: Annotated[Path | None, typer.Option(help="Draw the timeline to this SVG file.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the timeline if it exists.")] = False,
    method: Annotated[
        Literal["path", "dtw", "dtw3"], typer.Option(help="The shortest path, or a DTW that keeps the text's order.")
    ] = "path",
    embeddings: Embeddings = True,
    subtitles: Annotated[Path | None, typer.Option(help="The film's subtitles, if not beside or inside it.")] = None,
    language: Annotated[str | None, typer.Option(help="The language of the film's subtitles to use.")] = None,
    device: Device = "auto",
    as_json: JsonFlag = False,
) -> None:
    """Find where each scene, chapter or sentence of a text is in the film."""
    texts: dict[Kind, Path | None] = {"screenplay": screenplay, "book": book, "synopsis": synopsis}
    given = [(path, kind) for kind, path in texts.items() if path]
    if len(given) != 1:
        raise UsageError("give one of --screenplay, --book and --synopsis")
    from trailerctl.pipeline.alignment import align_files
    from trailerctl.rendering.timeline import check_destination, write_timeline

    if timeline:
        check_destination(timeline, force=force)
    aligned = align_files(
        files, *given[0], method=method, embeddings=embeddings, subtitles=subtitles, language=language, device=device
    )
    if timeline:
        names = [file.name for file in files]
        write_timeline(timeline, aligned.source.name, aligned.text, names, aligned.alignment.segments)
    if as_json:
        print_json(aligned.document())
    else:
        _print_alignment(aligned, diff=diff)


def _print_alignment(aligned: "Aligned", *, diff: bool) -> None:
    from rich.table import Table
    from rich.text import Text

    from trailerctl.align.text import UNIT_NAMES
    from trailerctl.align.uses import not_filmed, not_in_text
    from trailerctl.rendering.timeline import strip

    text, noun = aligned.text, UNIT_NAMES[aligned.text.kind]
    added, dropped = not_in_text(aligned.alignment), not_filmed(aligned.alignment, text)
    for at, file in enumerate(aligned.files):
        table = Table("Start", "End", "", noun.capitalize(), "Said" if diff else "Description", box=None)
        for segment in added if diff else aligned.alignment.segments:
            if segment.episode != at:
                continue
            unit = segment.unit
            cells = ("", "not in the text") if unit is None else (text.label(unit), text.units[unit].title)
            note = (
                aligned.first_words(segment) if unit is None else aligned.description(at, (segment.start, segment.end))
            )
            table.add_row(
                clock(segment.start, tenths=False),
                clock(segment.end, tenths=False),
                *map(Text, (*cells, "" if note in cells else note or "")),
            )
        out.print(file.name, style="bold")
        out.print(table)
        if out.is_terminal:
            own = [segment for segment in aligned.alignment.segments if segment.episode == at]
            out.print(Text.assemble(*((" ", f"on {fill}") for fill in strip(own, len(text.units), out.width))))
    out.print(
        f"Not in the text: {clock(sum(segment.end - segment.start for segment in added), tenths=False)} of the film"
    )
    out.print(f"Not found in the film: {len(dropped)} of {len(text.units)} {noun}s")
    if diff:
        for unit in dropped:
            out.print(f"{text.label(unit):>5}  {text.units[unit].title}")


@evaluations.command("alignment")
def evaluate_alignment(
    data: Annotated[Path, typer.Argument(help="A folder with csi.tar.xz and turning-points/.")],
    only: Annotated[Literal["csi", "synopses"] | None, typer.Option(help="Run one of the two tests.")] = None,
    tuning: Annotated[bool, typer.Option("--tuning", help="Use the CSI episodes that are kept for tuning.")] = False,
    seed: Annotated[int, typer.Option(help="For the damage done to the CSI text.")] = 0,
    embeddings: Embeddings = True,
    device: Device = "auto",
    as_json: JsonFlag = False,
) -> None:
    """Measure the aligners, their baselines and each cue's ablation."""
    from trailerctl.training.alignment import evaluate

    report = evaluate(data, only, device if embeddings else None, tuning=tuning, seed=seed)
    if as_json:
        print_json(report)
    else:
        _print_report(report)


def _print_report(report: dict[str, Any]) -> None:
    from rich.table import Table

    if csi := report.get("csi"):
        damage = ", ".join(f"{share:.0%} {name}" for name, share in csi["damage"].items())
        out.print(
            f"CSI, {csi['episodes']} episodes. No speakers in the subtitles. Scenes, then lines, of the text: {damage}"
        )
        table = Table("Method", "Running time right, %", "F1 of “not in the text”", box=None)
        for name, row in csi["methods"].items():
            table.add_row(name, f"{row['accuracy']:.1f}", f"{row['f1']:.2f}")
        out.print(table)
        half = csi["first_half"]
        out.print(
            f"Confidently in the first half of the text: {half['precision']}% precision, {half['recall']}% recall"
        )
    if synopses := report.get("synopses"):
        out.print(f"Synopses, {synopses['films']} films")
        table = Table("Method", "Turning points within one scene, % [95% interval]", box=None)
        for name, row in synopses["methods"].items():
            table.add_row(name, f"{row['mean']:.1f} [{row['low']:.1f}, {row['high']:.1f}]")
        out.print(table)
