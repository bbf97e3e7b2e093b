"""Measuring the aligners: scenes on CSI, and synopsis sentences on TRIPOD's test films."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from trailerctl.align import ordered
from trailerctl.align.aligner import Alignment, align_by, similarities
from trailerctl.align.path import Graph, shortest_path
from trailerctl.align.scenes import Episode, film_scenes
from trailerctl.align.script import Scene
from trailerctl.align.segments import Segment
from trailerctl.align.text import Text, from_screenplay
from trailerctl.align.uses import confidently_through
from trailerctl.align.words import Embed, plain_words, tfidf
from trailerctl.model.config import MINILM
from trailerctl.progress import step
from trailerctl.training.alignment_csi import Damage, Recording, damaged, read_recordings
from trailerctl.training.corpus import read_entries, read_scenes
from trailerctl.training.metrics import estimate
from trailerctl.training.workshop import cached_encoder, work_folder

TICK = 0.25  # seconds between the moments at which an alignment is checked
ABSENT = -1
FULL = "shortest path"


@dataclass(frozen=True)
class Tally:
    """Moments of running time."""

    total: int
    right: int
    absent: int  # truly not in the text
    called_absent: int
    rightly_absent: int


def evaluate(data: Path, only: str | None, device: str | None, *, tuning: bool, seed: int) -> dict[str, object]:
    """The report of `eval alignment`. With no `device`, there are no embeddings."""
    embed = cached_encoder(MINILM, work_folder(None), device) if device else None
    report: dict[str, object] = {}
    if only != "synopses":
        report["csi"] = evaluate_csi(data / "csi.tar.xz", embed, Damage(), tuning=tuning, seed=seed)
    if only != "csi":
        report["synopses"] = evaluate_synopses(data / "turning-points", embed)
    return report


def tally(found: np.ndarray, truth: np.ndarray) -> Tally:
    absent, called = truth == ABSENT, found == ABSENT
    return Tally(len(truth), *(int(moments.sum()) for moments in (found == truth, absent, called, absent & called)))


def scores(tallies: Sequence[Tally]) -> dict[str, float]:
    """The share of running time aligned right, and the F1 of "not in the text" over running time."""
    total, right, absent, called, both = np.sum([astuple(one) for one in tallies], axis=0).tolist()
    return {"accuracy": round(100 * right / total, 1), "f1": round(2 * both / max(absent + called, 1), 3)}


def units_at(segments: Sequence[Segment], times: np.ndarray) -> np.ndarray:
    units = np.full(len(times), ABSENT)
    for segment in segments:
        units[(times >= segment.start) & (times < segment.end)] = ABSENT if segment.unit is None else segment.unit
    return units


def true_units(recording: Recording, order: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Moments throughout the episode, and the scene of the damaged text that each shows."""
    timed = np.flatnonzero(np.isfinite(recording.starts[:-1]))
    times = np.arange(recording.starts[timed[0]], recording.starts[-1], TICK)
    unit_of = np.full(len(recording.scenes), ABSENT)
    unit_of[list(order)] = np.arange(len(order))
    return times, unit_of[timed[np.searchsorted(recording.starts[timed], times, side="right") - 1]]


def evaluate_csi(
    archive: Path, embed: Embed | None, damage: Damage, *, tuning: bool = False, seed: int = 0
) -> dict[str, object]:
    """Every aligner and ablation on the reported episodes, or on the others."""
    recordings = read_recordings(archive, tuning=tuning)
    tallies = defaultdict(list)
    offered = leaked = allowed = 0
    with step("Aligning CSI", len(recordings)) as advance:
        for recording in recordings:
            scenes, order = damaged(recording, damage, seed)
            text = from_screenplay(scenes)
            times, truth = true_units(recording, order)
            tallies["diagonal"].append(tally(np.arange(len(times)) * len(order) // len(times), truth))
            episode = Episode(0.0, float(recording.starts[-1]), recording.cues)
            for name, alignment in _variants(text, episode, embed):
                tallies[name].append(tally(units_at(alignment.segments, times), truth))
                if name == FULL:
                    middle = len(order) // 2
                    given = units_at(confidently_through(alignment, middle, [episode]), times) != ABSENT
                    fair = (truth != ABSENT) & (truth <= middle)
                    offered, leaked, allowed = (
                        offered + given.sum(),
                        leaked + (given & ~fair).sum(),
                        allowed + fair.sum(),
                    )
            advance(1)
    return {
        "episodes": len(recordings),
        "damage": vars(damage),
        "methods": {name: scores(found) for name, found in tallies.items()},
        "first_half": {
            "precision": round(float(100 * (1 - leaked / max(offered, 1))), 1),
            "recall": round(float(100 * (offered - leaked) / allowed), 1),
        },
    }


def _variants(text: Text, episode: Episode, embed: Embed | None) -> Iterator[tuple[str, Alignment]]:
    scenes = film_scenes([episode])
    cues = similarities(text, scenes, embed)
    given = (text, [episode], scenes)
    yield "DTW", align_by(cues, *given, "dtw")
    yield "DTW3", align_by(cues, *given, "dtw3")
    yield FULL, align_by(cues, *given)
    for cue in cues:
        yield f"without {cue}", align_by({name: cues[name] for name in cues if name != cue}, *given)
    yield "without priors", align_by(cues, *given, priors=False)
    yield "without extra layer", align_by(cues, *given, extra_layer=False)
    for cue in cues:
        yield f"{cue} alone", align_by({cue: cues[cue]}, *given)


def evaluate_synopses(folder: Path, embed: Embed | None) -> dict[str, object]:
    """How often a turning point's sentence is placed within one scene of a scene that people chose for it."""
    tests = [
        (entry, entry.synopses[0], entry.gold)
        for entry in read_entries(folder, "test")
        if entry.synopses and entry.gold
    ]
    hits = defaultdict(list)
    with step("Aligning synopses", len(tests)) as advance:
        for entry, synopsis, gold in tests:
            for name, placed in _placements(synopsis.sentences, read_scenes(folder, entry), embed):
                pairs = zip(placed[synopsis.turning_points], gold, strict=True)
                hits[name].append(
                    100 * np.mean([np.abs(np.array(chosen) - scene).min() <= 1 for scene, chosen in pairs])
                )
            advance(1)
    return {"films": len(tests), "methods": {name: vars(estimate(by_film)) for name, by_film in hits.items()}}


def _placements(
    sentences: Sequence[str], script: Sequence[Scene], embed: Embed | None
) -> Iterator[tuple[str, np.ndarray]]:
    scenes = [scene.text for scene in script]
    yield "diagonal", ((np.arange(len(sentences)) + 0.5) * len(scenes) / len(sentences)).astype(int)
    told, shown = tfidf(map(plain_words, sentences), map(plain_words, scenes))
    cosine = (told @ shown.T).toarray()
    yield "TF-IDF, each sentence alone", cosine.argmax(axis=1)
    forward_only = np.where(np.tri(len(scenes)).T, 0.0, np.inf)
    yield "TF-IDF, in order", shortest_path(Graph(np.zeros(len(scenes)), lambda _: forward_only, cosine))

    cues, prior = ordered.synopsis_cues(sentences, scenes, embed), ordered.scene_prior(scenes)

    def placed(weights: ordered.Weights, *names: str) -> np.ndarray:
        return ordered.place(ordered.scores({name: cues[name] for name in names}, weights), prior).scenes

    yield FULL, placed(ordered.ALL_CUES if embed else ordered.WORDS_ONLY, *cues)
    if embed:
        yield "without embedding", placed(ordered.WORDS_ONLY, "words", "neighbours")
        yield "without words", placed(ordered.ALL_CUES, "passage", "gist")
    said = [" ".join(line.text for line in scene.dialogue) for scene in script]
    yield "dialogue only, as in subtitles", ordered.align_synopsis(sentences, said, embed).scenes
