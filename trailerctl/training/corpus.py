"""Reading the data folder that `trailerctl train prepare` makes."""

import csv
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from trailerctl.align.layout import parse_lines
from trailerctl.align.screenplay import parse_screenplay
from trailerctl.align.script import Line, Scene
from trailerctl.errors import TrailerError
from trailerctl.files import read_text
from trailerctl.model.config import SENTIMENTS, TURNING_POINTS

TURNING_POINT_FOLDER = "turning-points"
UNLABELLED = "screenplays.tar.xz"
MELD = "meld"
QUOTES = "memorable-quotes/pairs.txt"
FORREST_GUMP = "forrest-gump"

HEADING_TOKENS = frozenset({"INT.", "EXT.", "INT/EXT.", "EXT./INT.", "INT./EXT."})
HELD_OUT_FILM = "forrest gump"  # sentiment and the trailers' craft are measured on it


@dataclass(frozen=True)
class Synopsis:
    sentences: list[str]
    turning_points: list[int]  # the sentence that people picked for each


@dataclass(frozen=True)
class Entry:
    """A film in `films.json`."""

    id: str
    split: Literal["train", "test"]
    screenplay: str
    synopses: list[Synopsis] | None = None
    gold: list[list[int]] | None = None  # for each turning point, the scenes that people picked


@dataclass(frozen=True)
class Utterances:
    texts: list[str]
    labels: np.ndarray  # indices into SENTIMENTS
    talk: np.ndarray  # the conversation of each


@dataclass(frozen=True)
class QuotePairs:
    texts: list[str]  # each quoted line, followed by a line of the same speaker that nobody quoted
    films: list[str]  # one for each pair


def read_entries(folder: Path, split: str) -> list[Entry]:
    path = folder / "films.json"
    try:
        entries = [entry for entry in msgspec.json.decode(path.read_bytes(), type=list[Entry]) if entry.split == split]
    except msgspec.MsgspecError as error:
        raise TrailerError(f"{path}: {error}") from error
    for entry in entries:
        if split == "test" and (len(entry.gold or []) != TURNING_POINTS or not all(entry.gold or [])):
            raise TrailerError(f"{path}: {entry.id} needs five lists of scenes as its `gold`")
        if split == "train" and not entry.synopses:
            raise TrailerError(f"{path}: {entry.id} is a training film, and needs a synopsis")
        for synopsis in entry.synopses or []:
            inside = [0 <= picked < len(synopsis.sentences) for picked in synopsis.turning_points]
            if inside != [True] * TURNING_POINTS:
                raise TrailerError(f"{path}: a synopsis of {entry.id} does not pick five of its sentences")
    return entries


def read_scenes(folder: Path, entry: Entry) -> list[Scene]:
    """A film's scenes: by TRIPOD's rule if it has gold labels, which count scenes that way, and otherwise by ours."""
    text = read_text(folder / entry.screenplay)
    scenes = _tripod_scenes(text) if entry.gold else parse_screenplay(text)
    if len(scenes) < 2:
        raise TrailerError(f"{folder / entry.screenplay}: found no scene headings")
    return scenes


def _tripod_scenes(text: str) -> list[Scene]:
    """TRIPOD drops the last scene. It is kept here, unlabelled, because a film has it."""
    rows = text.split("\n")
    starts = [number for number, row in enumerate(rows) if HEADING_TOKENS.intersection(row.split())]
    bodies: list[list[Line]] = [[] for _ in starts]
    for line in parse_lines(text):
        scene = int(np.searchsorted(starts, line.row, "right")) - 1
        if scene >= 0 and not (line.kind == "heading" and line.row == starts[scene]):
            bodies[scene].append(line)
    return [Scene(" ".join(rows[start].split()), tuple(body)) for start, body in zip(starts, bodies, strict=True)]


def unlabelled_screenplays(data: Path, limit: int | None = None) -> Iterator[list[Scene]]:
    try:
        with tarfile.open(data / UNLABELLED, "r|*") as archive:
            for member in islice((member for member in archive if member.isfile()), limit):
                if content := archive.extractfile(member):
                    yield parse_screenplay("\n".join(content.read().decode(errors="replace").splitlines()))
    except (tarfile.TarError, EOFError) as error:
        raise TrailerError(f"{data / UNLABELLED}: not a whole archive") from error


def read_table(path: Path, *columns: str) -> list[dict[str, str]]:
    """The rows of a CSV or TSV file that must have these columns."""
    with path.open(newline="", encoding="utf-8", errors="replace") as file:
        reader = csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ",", restval="")
        if missing := [column for column in columns if column not in (reader.fieldnames or [])]:
            raise TrailerError(f"{path}: has no column {missing[0]}")
        return list(reader)


def read_meld(data: Path, *splits: str) -> Utterances:
    texts, labels, talk = [], [], []
    for split in splits:
        for row in read_table(data / MELD / f"{split}_sent_emo.csv", "Utterance", "Sentiment", "Dialogue_ID"):
            texts.append(row["Utterance"].replace("’", "'").replace("\x92", "'"))
            labels.append(SENTIMENTS.index(row["Sentiment"]))
            talk.append(f"{split} {row['Dialogue_ID']}")
    return Utterances(texts, np.array(labels), np.unique(talk, return_inverse=True)[1])


def read_quotes(data: Path) -> QuotePairs:
    blocks = [block.strip().split("\n") for block in (data / QUOTES).read_text("latin-1").strip().split("\n\n")]
    if any(len(block) != 4 for block in blocks):
        raise TrailerError(f"{data / QUOTES}: each block must have a film, a quote and two numbered lines")
    blocks = [block for block in blocks if block[0] != HELD_OUT_FILM]
    return QuotePairs(
        [" ".join(row.split()[1:]) for block in blocks for row in block[2:]], [block[0] for block in blocks]
    )
