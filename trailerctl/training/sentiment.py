"""Scoring sentiment: the teacher on MELD's test set, and the video network on a real feature."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import f1_score

from trailerctl.align.words import sentences
from trailerctl.model.config import Inputs
from trailerctl.model.store import load_models
from trailerctl.model.story import FilmView, read_story
from trailerctl.training import corpus
from trailerctl.training.workshop import cached_encoder


@dataclass(frozen=True)
class Report:
    meld_weighted_f1: float  # percent
    valence_rho: float | None = None  # Spearman's, against people's ratings of Forrest Gump, if the data has them
    arousal_rho: float | None = None
    events: int = 0


def evaluate(data: Path, weights: Path | None, work: Path, device: str) -> Report:
    models, meld = load_models(weights), corpus.read_meld(data, "test")
    vectors = cached_encoder(models.config.encoders.text, work, device)(meld.texts)
    f1 = f1_score(meld.labels, models.sentiment(meld.texts, vectors, meld.talk).argmax(1), average="weighted")

    folder = data / corpus.FORREST_GUMP
    if not folder.is_dir():
        return Report(round(100 * float(f1), 2))
    view, edges = _feature(folder, models.config.inputs)
    sentiment = read_story(view, weights, device).sentiment
    columns = ("onset", "duration", "arousal", "valence_positive", "valence_negative")
    rows = corpus.read_table(folder / "emotions_av_1s_events.tsv", *columns)
    onset, duration, arousal, positive, negative = np.array([[row[name] for row in rows] for name in columns], float)
    shown = (np.minimum((onset + duration)[:, None], edges[1:]) - np.maximum(onset[:, None], edges[:-1])).clip(0)
    inside = shown.any(1)
    during = (shown @ sentiment)[inside] / shown[inside].sum(1, keepdims=True)
    return Report(
        meld_weighted_f1=round(100 * float(f1), 2),
        valence_rho=round(float(spearmanr(during[:, 2] - during[:, 0], (positive - negative)[inside]).statistic), 3),
        arousal_rho=round(float(spearmanr(1 - during[:, 1], arousal[inside]).statistic), 3),
        events=int(inside.sum()),
    )


def _feature(folder: Path, inputs: Inputs) -> tuple[FilmView, np.ndarray]:
    """The film's real shots and dialogue, with no picture or sound, and the times of the shots' edges."""
    lines, times = [], []
    speeches = corpus.read_table(folder / "english_dialog.csv", "start", "end", "text")
    for speech in speeches:
        parts = sentences(speech["text"])
        ends = np.cumsum([0, *map(len, parts)])
        lines += parts
        times += np.interp(
            (ends[:-1] + ends[1:]) / 2, ends[[0, -1]], [float(speech["start"]), float(speech["end"])]
        ).tolist()
    starts = np.array([float(row["start"]) for row in corpus.read_table(folder / "shots.csv", "start")])
    edges = np.append(starts, max(2 * starts[-1] - starts[-2], float(speeches[-1]["end"])))
    position = (edges[:-1] + edges[1:]) / 2 / edges[-1]
    picture, sound = (np.zeros((len(starts), max(size, 0))) for size in (inputs.picture - 1, inputs.sound))
    line_shot = np.searchsorted(starts[1:], times, "right")
    return FilmView(position, lines, line_shot, picture, sound, np.zeros(len(starts))), edges
