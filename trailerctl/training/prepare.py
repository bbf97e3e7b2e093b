"""Building the data folder from checkouts of the public datasets. docs/training.md lists them."""

import json
import re
import shutil
import tarfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import msgspec

from trailerctl.errors import TrailerError
from trailerctl.files import atomic
from trailerctl.progress import step
from trailerctl.training import corpus
from trailerctl.training.corpus import Entry, Synopsis

POINTS = ("tp1", "tp2", "tp3", "tp4", "tp5")
SENTENCE = re.compile(r"\[STR_SENT\](.*?)\[END_SENT\]", re.DOTALL)
# GraphTP's further test films. Its labels for them are a pickle, which we do not load; they stay out of pre-training.
OTHER_TEST_FILMS = (
    *("American Beauty", "American Gangster", "Black Swan", "Easy A"),
    *("Jane Eyre", "Marley & Me", "Oblivion", "The Talented Mr. Ripley"),
)
OTHER_TITLES = ("187",)  # under which IMSDb has a labelled film


@dataclass(frozen=True)
class Prepared:
    train: int
    test: int
    unlabelled: int


def prepare(output: Path, tripod: Path, meld: Path, quotes: Path, imsdb: Path) -> Prepared:
    copies = {corpus.QUOTES: _find(quotes, "moviequotes.memorable_nonmemorable_pairs.txt")}
    for split in ("train", "dev", "test"):
        copies[f"{corpus.MELD}/{split}_sent_emo.csv"] = _find(meld, f"MELD/{split}_sent_emo.csv")
    films = _tripod_films(tripod)
    for title, entry in films.items():
        copies[f"{corpus.TURNING_POINT_FOLDER}/{entry.screenplay}"] = _script(tripod, title)

    for name, source in copies.items():
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, output / name)
    (output / corpus.TURNING_POINT_FOLDER / "films.json").write_bytes(msgspec.json.encode(list(films.values())))
    unlabelled = _pack(
        imsdb, output / corpus.UNLABELLED, [*films, *OTHER_TEST_FILMS, *OTHER_TITLES, corpus.HELD_OUT_FILM]
    )
    splits = [entry.split for entry in films.values()]
    return Prepared(splits.count("train"), splits.count("test"), unlabelled)


def _tripod_films(tripod: Path) -> dict[str, Entry]:
    synopses = defaultdict(list)
    for split in ("train", "test"):
        for row in corpus.read_table(
            _find(tripod, f"TRIPOD_synopses_{split}.csv"), "movie_name", "synopsis_segmented", *POINTS
        ):
            told = [sentence.strip() for sentence in SENTENCE.findall(row["synopsis_segmented"])]
            title = re.sub(r"_\d+$", "", row["movie_name"])  # the number counts the people who labelled the film
            synopses[title].append(Synopsis(told, [int(row[point]) for point in POINTS]))
    rows = corpus.read_table(_find(tripod, "TRIPOD_screenplays_test.csv"), "movie_name", *POINTS)
    gold = {row["movie_name"]: [json.loads(row[point]) for point in POINTS] for row in rows}
    films = {}
    for title in sorted(synopses):
        name = "-".join(title_words(title))
        films[title] = Entry(
            name, "test" if title in gold else "train", f"screenplays/{name}.txt", synopses[title], gold.get(title)
        )
    return films


def title_words(title: str) -> list[str]:
    """A title without its "(1999 film)" and its punctuation."""
    return re.findall(r"[a-z0-9]+", re.sub(r"\(.*\)|['’]", "", title.lower()))


def _identity(title: str) -> str:
    """The same for "The Shining (film)" and "Shining,-The"."""
    return "".join(word for word in title_words(title) if word not in ("the", "a", "and"))


def _script(tripod: Path, title: str) -> Path:
    found = [path for path in tripod.rglob("*_script.txt") if _identity(path.parent.name) == _identity(title)]
    if not found:
        raise TrailerError(f"{tripod}: has no screenplay of {title}")
    return min(found)


def _pack(imsdb: Path, archive: Path, held_out: list[str]) -> int:
    known = {_identity(title) for title in held_out}
    paths = [path for path in sorted(imsdb.rglob("*.txt")) if _identity(path.stem) not in known]
    if not paths:
        raise TrailerError(f"{imsdb}: has no screenplays as .txt files")
    with (
        atomic(archive) as partial,
        tarfile.open(partial, "w:xz", preset=1) as packed,
        step("Packing the screenplays", len(paths)) as advance,
    ):
        for path in paths:
            packed.add(path, f"screenplays/{path.name}")
            advance(1)
    return len(paths)


def _find(checkout: Path, name: str) -> Path:
    found = sorted(path for path in checkout.rglob(name) if path.is_file())
    if not found:
        raise TrailerError(f"{checkout}: has no {name}")
    return found[0]
