"""Scoring turning points on the film's view of screenplays, beside the controls."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from trailerctl.analysis import texts
from trailerctl.model.config import TURNING_POINTS
from trailerctl.model.dialogue import Dialogue
from trailerctl.model.encoders import Embed
from trailerctl.model.screenplay import scenes_of
from trailerctl.model.selection import SPREAD, select_turning_points
from trailerctl.model.store import Models, load_models
from trailerctl.model.trunk import prior_at
from trailerctl.progress import step
from trailerctl.training.lessons import PIECES, Showing, even_view
from trailerctl.training.metrics import Estimate, estimate, partial_agreement, scene_agreement
from trailerctl.training.workshop import Study, cached_encoder, read_dialogues, read_studies

THEORY = (0.10, 0.25, 0.50, 0.75, 0.945)  # where screenwriting manuals put the five
CONTROL_WIDTH = 0.05  # share of the film over which a fixed position's score falls off; plain top-k ignores it
RANDOM_RUNS = 20
NETWORK, CONTROL = "network", "position_only"
# Each system whose gain is reported, and what over.
GAINS = {NETWORK: CONTROL, "with_screenplay": NETWORK, "with_synopsis": NETWORK, "with_both": NETWORK}

FilmScores = dict[str, dict[str, float]]
"""For one film: each system's value of each measure."""


@dataclass(frozen=True)
class Report:
    pa5: float  # of the video network, with the selection that the product uses
    pa10: float
    films: dict[str, int]  # how many each system was scored on: not every film has a synopsis
    systems: dict[str, dict[str, Estimate]]
    gains: dict[str, dict[str, Estimate]]  # paired differences


def evaluate(folder: Path, weights: Path | None, work: Path, device: str, pieces: int, share: float) -> Report:
    """Score a weights folder on the test films of `folder`, cut into `pieces` that keep `share` of the dialogue."""
    models = load_models(weights)
    embed = cached_encoder(models.config.encoders.text, work, device)
    studies = read_studies(folder, "test", work)
    dialogues = read_dialogues(studies, embed, models.sentiment, models.quotability)
    films = []
    with step("Scoring", len(studies)) as advance:
        for study, dialogue in zip(studies, dialogues, strict=True):
            films.append(score_film(models, study, dialogue, embed, pieces, share))
            advance(1)
    return summarise(films)


@torch.inference_mode()
def score_film(
    models: Models, study: Study, dialogue: Dialogue, embed: Embed, pieces: int = PIECES, share: float = 1.0
) -> FilmScores:
    shown = even_view(study.script, dialogue, pieces, share)
    points = models.video.cpu()(shown.shots).turning_points.exp().numpy()
    systems = {NETWORK: points, **_controls(shown.shots.position, models.video.trunk.prior)}
    if share == 1:
        systems |= _with_texts(models, study, shown, points, embed)
    scores = {name: measure(values, shown, study) for name, values in systems.items()}
    random = np.random.default_rng(len(study.script.sentences))
    runs = [measure(_random_in_fifths(shown.shots.position.numpy(), random), shown, study) for _ in range(RANDOM_RUNS)]
    return scores | {"random": {name: float(np.mean([run[name] for run in runs])) for name in runs[0]}}


def measure(points: np.ndarray, shown: Showing, study: Study) -> dict[str, float]:
    """PA@5 and PA@10 under both selections; and where people labelled the scenes, TA, PA and D."""
    found = {}
    for selection, spread in (("plain", 0.0), ("spread", SPREAD)):
        picks = select_turning_points(points, 10, spread)
        for count in (5, 10):
            best = [shots[:count] for shots in picks]
            found[f"{selection}_pa{count}"] = partial_agreement(best, shown.shot_scene, study.answers)
    if study.entry.gold:
        by_scene = shown.members.max_pool(torch.tensor(points, dtype=torch.float32)).numpy()
        found |= zip(("scene_ta", "scene_pa", "scene_d"), scene_agreement(by_scene, study.answers), strict=True)
    return found


def summarise(films: Sequence[FilmScores]) -> Report:
    def over_films(system: str, less: str | None = None) -> dict[str, Estimate]:
        scored = [film for film in films if system in film]
        return {
            name: estimate([film[system][name] - (film[less][name] if less else 0) for film in scored])
            for name in scored[0][system]
        }

    systems = {name: over_films(name) for name in dict.fromkeys(name for film in films for name in film)}
    return Report(
        pa5=systems[NETWORK]["spread_pa5"].mean,
        pa10=systems[NETWORK]["spread_pa10"].mean,
        films={name: sum(name in film for film in films) for name in systems},
        systems=systems,
        gains={f"{name}_over_{base}": over_films(name, base) for name, base in GAINS.items() if name in systems},
    )


def _controls(position: torch.Tensor, prior: torch.Tensor) -> dict[str, np.ndarray]:
    learned, at = prior_at(prior, position).softmax(0).numpy(), position.numpy()[:, None]
    centres = {"theory": THEORY, "distribution": at.T @ learned}
    return {CONTROL: learned} | {name: np.exp(-0.5 * ((at - x) / CONTROL_WIDTH) ** 2) for name, x in centres.items()}


def _random_in_fifths(position: np.ndarray, random: np.random.Generator) -> np.ndarray:
    inside = (position * TURNING_POINTS).astype(int)[:, None] == np.arange(TURNING_POINTS)
    return inside * random.random(inside.shape)


def _with_texts(
    models: Models, study: Study, shown: Showing, points: np.ndarray, embed: Embed
) -> dict[str, np.ndarray]:
    """What `--screenplay` and `--synopsis` do, given each piece's true scene."""
    found, script = {}, study.script
    if models.screenplay is not None:
        found["with_screenplay"] = texts.add_screenplay(points, models.screenplay, scenes_of(script), shown.shot_scene)
    if models.synopsis is not None and study.entry.synopses:
        synopsis = study.entry.synopses[0].sentences
        picked = models.synopsis(synopsis, embed(synopsis))
        placed = texts.place_in_dialogue(synopsis, shown.shots.position.numpy(), script.lines, shown.line_shot, embed)
        found["with_synopsis"] = texts.add_synopsis(points, picked, *placed)
        if study.entry.gold:  # otherwise this very placement made the answers
            placement = texts.place_in_screenplay(synopsis, study.scenes)
            base = found.get("with_screenplay", points)
            found["with_both"] = texts.add_synopsis(base, picked, placement, shown.shot_scene)
    return found
