"""`shots`: a film's shots with everything that is known of each, and their contact sheets."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import SupportsFloat

from trailerctl.analysis.record import Analysis, Graph
from trailerctl.options import Options
from trailerctl.pipeline.analyzing import analyze
from trailerctl.pipeline.making import inputs_of
from trailerctl.pipeline.outputs import check_output, draft_path, numbered
from trailerctl.planning.equation import turning_point_shots
from trailerctl.progress import step
from trailerctl.rendering.wording import clock

SHEET_COLUMNS, SHEET_ROWS = 8, 15
SCORES = ("intensity", "sentiment", "quality", "people", "subject_x")


@dataclass(frozen=True)
class ShotRow:
    id: int
    start: float
    end: float
    scene: int
    dialogue: str
    turning_point: int | None  # that it is among the likeliest shots of, from 1
    turning_point_probabilities: list[float]
    scores: dict[str, float]
    lines: list[dict[str, float | str]]
    neighbours: list[dict[str, float]]  # its edges in the graph
    whole_shot_neighbours: list[dict[str, float]]  # in that of the paper's style


def list_shots(analysis: Analysis, find: str | None = None) -> list[ShotRow]:
    """Every shot, or those in which `find` is said, whatever its case, accents and punctuation."""
    shots, dialogue = analysis.shots, analysis.dialogue
    said, lines = defaultdict(list), defaultdict(list)
    for cue in analysis.cues:
        if shots.start[0] <= (cue.start + cue.end) / 2 < shots.end[-1]:
            said[shots.at((cue.start + cue.end) / 2)].append(cue.text)
    for line, quote, premise in zip(dialogue.lines, dialogue.quotability, dialogue.premise, strict=True):
        numbers = {"start": line.start, "end": line.end, "quote": quote, "premise": premise}
        entry: dict[str, float | str] = {name: _short(value) for name, value in numbers.items()}
        lines[shots.at((line.start + line.end) / 2)].append({"text": line.text} | entry)
    points = {shot: number for number, picks in enumerate(turning_point_shots(shots), 1) for shot in picks}

    def is_wanted(shot: int) -> bool:
        """A sentence may run over several cues, and so over several shots."""
        texts = [" ".join(said[shot]), *(str(line["text"]) for line in lines[shot])]
        return find is None or any(_plain(find) in _plain(text) for text in texts if text)

    return [
        ShotRow(
            shot,
            _short(shots.start[shot]),
            _short(shots.end[shot]),
            int(shots.scene[shot]),
            " ".join(said[shot]),
            points.get(shot),
            [_short(value, 6) for value in shots.turning_points[shot]],
            {name: _short(getattr(shots, name)[shot]) for name in SCORES},
            lines[shot],
            _edges(analysis.graph, shot),
            _edges(analysis.whole_graph, shot),
        )
        for shot in filter(is_wanted, range(len(shots)))
    ]


def shots_and_sheets(
    film: Path, options: Options, find: str | None, sheet: bool, output: Path | None, force: bool
) -> tuple[Analysis, list[ShotRow], list[Path]]:
    """The shots, and their contact sheets: numbered if one is not enough, and by default among the drafts."""
    if sheet and output:
        check_output(output, force, inputs_of(film, options))
    analysis = analyze(film, options)
    rows = list_shots(analysis, find)
    if not (sheet and rows):
        return analysis, rows, []

    from trailerctl.rendering.sheet import Tile, write_sheet
    from trailerctl.rendering.stills import Stills

    size, stills = SHEET_COLUMNS * SHEET_ROWS, Stills(analysis, options)
    pages = [rows[first : first + size] for first in range(0, len(rows), size)]
    paths = numbered(output or draft_path(film, "shots", {"find": find, "scan": options.scan}, ".jpg"), len(pages))
    for path in paths:
        check_output(path, force or not output, inputs_of(film, options))
    with step("Drawing the contact sheets", len(pages)) as advance:
        for path, page in zip(paths, pages, strict=True):
            write_sheet(path, [Tile(stills.of_shot(row.id), _label(row), row.dialogue) for row in page], SHEET_COLUMNS)
            advance(1)
    return analysis, rows, paths


def _label(row: ShotRow) -> str:
    point = f" · T{row.turning_point}" if row.turning_point else ""
    return f"#{row.id} · {clock(row.start)} · {row.end - row.start:.1f} s{point}"


def _short(value: SupportsFloat, digits: int = 3) -> float:
    return round(float(value), digits)


def _edges(graph: Graph, shot: int) -> list[dict[str, float]]:
    pairs = zip(graph.neighbours[shot].tolist(), graph.probability[shot], strict=True)
    return [{"shot": other, "probability": _short(probability, 4)} for other, probability in pairs if other >= 0]


def _plain(text: str) -> str:
    letters = "".join(
        each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each)
    )
    return " ".join(re.sub(r"\W+", " ", re.sub("['’]", "", letters)).split())
