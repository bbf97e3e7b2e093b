"""The CSI episodes as an alignment test: true scene times, with the text and the subtitles made to differ.

In the corpus they are the same words, which would make any aligner perfect.
"""

import ast
import csv
import io
import re
import tarfile
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from random import Random

import numpy as np

from trailerctl.align.script import Line, Scene
from trailerctl.align.words import plain_words
from trailerctl.errors import TrailerError
from trailerctl.media.subtitles import Cue

TUNING_EVERY = 3  # every third episode by name is for tuning, and is never reported
SPEAKER = re.compile(r"\s*\[\[(.*?)\]\]")
SPLIT_TOKEN = re.compile(r" (?=n't|'\w|[.,!?:;])")
REWORDED_WORDS = 0.4  # share of a reworded line's words that are replaced


@dataclass(frozen=True)
class Recording:
    name: str
    scenes: tuple[Scene, ...]
    cues: tuple[Cue, ...]  # without speakers
    starts: np.ndarray  # of each scene, and then the end of the last; NaN for a scene that has no times


@dataclass(frozen=True)
class Damage:
    """Shares of the text's scenes (the first two), and of its lines (the rest)."""

    removed: float = 0.2
    moved: float = 0.2
    dropped: float = 0.2
    reworded: float = 0.3
    truncated: float = 0.2


def read_recordings(archive: Path, *, tuning: bool) -> list[Recording]:
    try:
        with tarfile.open(archive) as members:
            tables = {
                Path(member.name).parts[-2:]: list(csv.DictReader(io.StringIO(file.read().decode())))
                for member in members
                if member.name.endswith(".csv") and (file := members.extractfile(member))
            }
    except tarfile.TarError as error:
        raise TrailerError(f"{archive}: not a tar archive of the CSI corpus") from error
    names = sorted(name for folder, name in tables if folder == "scenes")
    chosen = [name for at, name in enumerate(names) if (at % TUNING_EVERY == 0) == tuning]
    return [_joined(Path(name).stem, tables["scenes", name], tables["timed_sentences", name]) for name in chosen]


def damaged(recording: Recording, damage: Damage, seed: int) -> tuple[list[Scene], list[int]]:
    """A text that differs from the episode, and which of the episode's scenes each of its scenes is."""
    random = Random(f"{recording.name} {seed}")
    count = len(recording.scenes)
    shuffled = random.sample(range(count), count)
    removed, moved = round(damage.removed * count), round(damage.moved * count)
    order = sorted(shuffled[removed + moved :])
    for scene in shuffled[removed : removed + moved]:
        order.insert(random.randrange(len(order) + 1), scene)
    vocabulary = [word for cue in recording.cues for word in cue.text.split()]
    scenes = []
    for scene in order:
        lines = [_rewritten(line, damage, vocabulary, random) for line in recording.scenes[scene].lines]
        scenes.append(Scene("", tuple(line for line in lines if line.text)))
    return scenes, order


def _rewritten(line: Line, damage: Damage, vocabulary: list[str], random: Random) -> Line:
    words, fate = line.text.split(), random.random()
    if fate < damage.dropped:
        words = []
    elif fate < damage.dropped + damage.reworded and len(words) > 1:
        words = [random.choice(vocabulary) if random.random() < REWORDED_WORDS else word for word in words]
        at = random.randrange(len(words) - 1)
        words[at : at + 2] = words[at + 1], words[at]
    elif fate < damage.dropped + damage.reworded + damage.truncated:
        words = words[: max(1, len(words) // 2)]
    return replace(line, text=" ".join(words))


def _joined(name: str, scene_rows: list[dict[str, str]], timed: list[dict[str, str]]) -> Recording:
    """The two tables hold the same sentences, with scenes in one and times in the other."""
    scenes = [Scene("", tuple(map(_line, ast.literal_eval(row["scene_text"])))) for row in scene_rows]
    owners = [at for at, scene in enumerate(scenes) for _ in scene.lines]
    left = ["".join(plain_words(line.text)) for scene in scenes for line in scene.lines]
    right = ["".join(plain_words(row["text"])) for row in timed]
    starts = np.full(len(scenes) + 1, np.nan)
    for first, other, size in SequenceMatcher(None, left, right, autojunk=False).get_matching_blocks():
        for owner, row in zip(owners[first : first + size], timed[other : other + size], strict=True):
            starts[owner] = np.fmin(starts[owner], float(row["start_s"]))
    starts[-1] = max(float(row["end_s"]) for row in timed)
    spoken = [row for row in timed if row["speaker"] != "None"]
    cues = [Cue(float(row["start_s"]), float(row["end_s"]), SPLIT_TOKEN.sub("", row["text"])) for row in spoken]
    return Recording(name, tuple(scenes), tuple(cues), starts)


def _line(sentence: str) -> Line:
    label = SPEAKER.match(sentence)
    text = SPLIT_TOKEN.sub("", SPEAKER.sub("", sentence).strip(" ()"))
    return Line("dialogue", text, label[1].replace("_", " ").upper()) if label else Line("action", text)
