"""The public data, made ready for training and scoring. Whatever is slow is kept in a work folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from trailerctl.align.script import Scene
from trailerctl.analysis.texts import place_in_screenplay, script_of
from trailerctl.errors import TrailerError
from trailerctl.files import cache_dir
from trailerctl.model.config import TURNING_POINTS
from trailerctl.model.dialogue import Dialogue, score_dialogue
from trailerctl.model.encoders import Embed, text_encoder
from trailerctl.model.lines import Quotability, SentimentTeacher
from trailerctl.model.screenplay import Scenes, ScreenplayNetwork, Script, scenes_of
from trailerctl.model.store import load_arrays, save_model
from trailerctl.progress import step
from trailerctl.training import corpus, regimes, scorers
from trailerctl.training.corpus import Entry, Synopsis
from trailerctl.training.features import cached
from trailerctl.training.lessons import Lesson, screenplay_lesson
from trailerctl.training.loop import digest
from trailerctl.training.recipe import Recipe

T = TypeVar("T")

ORDINARY_LINES = 10_000  # of the training films, on which quotability is made indifferent to length
MIN_SCENES = 20  # with fewer, the headings were not found, and there is no future to predict


@dataclass(frozen=True)
class Study:
    """A labelled screenplay."""

    entry: Entry
    scenes: list[Scene]
    script: Script
    answers: np.ndarray  # (N, 5) the chance that each scene is each turning point; 0 or 1 where people labelled it


def work_folder(folder: Path | None) -> Path:
    return folder or cache_dir() / "training"


def cached_encoder(name: str, work: Path, device: str) -> Embed:
    return cached(text_encoder(name, device), work / f"sentences-{digest(name)}.sqlite")


def synopsis_labels(synopses: Sequence[Synopsis], scenes: Sequence[Scene]) -> np.ndarray:
    """(N, 5): where the aligner believes that the five sentences which people picked lie, averaged over the people."""
    beliefs = {text: place_in_screenplay(text, scenes).belief for text in {tuple(one.sentences) for one in synopses}}
    return np.mean([beliefs[tuple(one.sentences)][one.turning_points].T for one in synopses], axis=0)


def read_studies(folder: Path, split: str, work: Path) -> list[Study]:
    entries, studies = corpus.read_entries(folder, split), []
    if not entries:
        raise TrailerError(f"{folder / 'films.json'}: has no {split} films")
    with step(f"Reading the {split} screenplays", len(entries)) as advance:
        for entry in entries:
            scenes = corpus.read_scenes(folder, entry)
            studies.append(Study(entry, scenes, script_of(scenes), _answers(entry, scenes, work)))
            advance(1)
    return studies


def _answers(entry: Entry, scenes: list[Scene], work: Path) -> np.ndarray:
    if not entry.gold:
        return _kept(
            work / "labels" / f"{digest(entry, scenes)}.safetensors",
            _Labels,
            lambda: _Labels(synopsis_labels(entry.synopses or [], scenes)),
        ).answers
    answers = np.zeros((len(scenes), TURNING_POINTS))
    for point, gold in enumerate(entry.gold):
        answers[np.clip(gold, 0, len(scenes) - 1), point] = 1  # some copies have fewer scenes than the labelled ones
    return answers


@dataclass(frozen=True)
class _Labels:
    answers: np.ndarray


def _kept(path: Path, kind: type[T], make: Callable[[], T]) -> T:
    if not path.exists():
        save_model(make(), path)
    return load_arrays(kind, path)


@dataclass
class Workshop:
    """A data folder, read as far as it is asked for."""

    data: Path
    work: Path
    encoder: str
    device: str

    @cached_property
    def embed(self) -> Embed:
        return cached_encoder(self.encoder, self.work, self.device)

    @cached_property
    def studies(self) -> list[Study]:
        return read_studies(self.data / corpus.TURNING_POINT_FOLDER, "train", self.work)

    @cached_property
    def ordinary_lines(self) -> list[str]:
        lines = [line for study in self.studies for line in study.script.lines]
        return lines[:: max(len(lines) // ORDINARY_LINES, 1)]

    @cached_property
    def teacher(self) -> SentimentTeacher:
        meld = corpus.read_meld(self.data, "train", "dev")
        path = self.work / f"sentiment-{digest(self.encoder, meld.texts, meld.labels)}.safetensors"
        return _kept(path, SentimentTeacher, lambda: scorers.fit_sentiment(meld, self.embed))

    @cached_property
    def quotability(self) -> Quotability:
        return scorers.fit_quotability(corpus.read_quotes(self.data), self.ordinary_lines, self.embed)

    @cached_property
    def dialogues(self) -> list[Dialogue]:
        return read_dialogues(self.studies, self.embed, self.teacher, self.quotability)

    @cached_property
    def lessons(self) -> list[Lesson]:
        return [
            screenplay_lesson(digest(study.answers, *vars(dialogue).values()), study.script, dialogue, study.answers)
            for study, dialogue in zip(self.studies, self.dialogues, strict=True)
        ]

    def pretrained(self, recipe: Recipe) -> ScreenplayNetwork | None:
        if not recipe.pretrains:
            return None
        key = digest((self.data / corpus.UNLABELLED).stat().st_size, recipe.pretrain_screenplays)
        return regimes.pretrain(lambda: self._unlabelled(recipe.pretrain_screenplays), recipe, self.work, key)

    def _unlabelled(self, limit: int) -> list[Scenes]:
        screenplays = []
        with step("Reading the unlabelled screenplays", limit) as advance:
            for scenes in corpus.unlabelled_screenplays(self.data, limit):
                if len(scenes) >= MIN_SCENES:
                    screenplays.append(scenes_of(script_of(scenes)))
                advance(1)
        return screenplays


def read_dialogues(
    studies: Sequence[Study], embed: Embed, teacher: SentimentTeacher, quotability: Quotability
) -> list[Dialogue]:
    dialogues = []
    with step("Reading the dialogue", len(studies)) as advance:
        for study in studies:
            dialogues.append(score_dialogue(study.script.lines, embed(study.script.lines), teacher, quotability))
            advance(1)
    return dialogues
