"""Cuts and analyses, for the terminal and as JSON."""

from typing import TYPE_CHECKING, Any

from trailerctl.cli.console import out
from trailerctl.rendering.wording import TERMS, clock

if TYPE_CHECKING:
    from rich.table import Table

    from trailerctl.analysis.record import Analysis
    from trailerctl.planning.cut import Cut


def table(*numbers: str, text: str) -> "Table":
    """Columns of numbers, and a last one of text that takes the room that is left."""
    from rich import box
    from rich.table import Column, Table

    columns = [Column(name, justify="right", no_wrap=True) for name in numbers]
    return Table(
        *columns, Column(text, overflow="fold"), box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0
    )


def term_cells(terms: dict[str, float]) -> list[str]:
    return [f"{terms[name]:.2f}" if name in terms else "" for name in TERMS]


def show_cut(cut: "Cut") -> None:
    rows = table("At", "Shot", "Film", "Secs", *TERMS.values(), "TP", "Mood", text="Dialogue")
    entries = [
        (
            clip.at,
            [
                "" if clip.shot is None else str(clip.shot),
                clock(clip.start),
                f"{clip.length:.1f}",
                *term_cells(clip.terms),
                str(clip.turning_point or ""),
                f"{clip.sentiment:+.1f}",
                clip.dialogue or ("(montage)" if clip.part == "montage" else ""),
            ],
        )
        for clip in cut.clips
    ]
    entries += [
        (card.at, ["card", "", f"{card.duration:.1f}", *[""] * 6, card.text or card.image or ""]) for card in cut.cards
    ]
    for at, cells in sorted(entries):
        rows.add_row(clock(at), *cells)
    out.print(rows)
    out.print(f"{len(cut.clips)} clips, {cut.duration:.1f} s")


def cut_document(cut: "Cut", **extra: Any) -> dict[str, Any]:
    import msgspec

    return {**msgspec.to_builtins(cut), **extra}


def summary(analysis: "Analysis") -> dict[str, Any]:
    from trailerctl.planning.equation import turning_point_shots

    shots = analysis.shots
    return {
        "film": analysis.film.path,
        "duration": round(analysis.duration, 3),
        "story": {"start": round(analysis.story[0], 3), "end": round(analysis.story[1], 3)},
        "shots": len(shots),
        "scenes": int(shots.scene[-1]) + 1,
        "dialogue": analysis.dialogue.origin,
        "lines": len(analysis.dialogue.lines),
        "turning_points": [
            {"shot": picks[0], "time": round(float(shots.start[picks[0]]), 3)} for picks in turning_point_shots(shots)
        ],
    }
