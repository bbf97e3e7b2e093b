"""Training on the public data, which is how the bundled weights are made, and cross-validating on it."""

from collections.abc import Sequence

import numpy as np

from trailerctl.errors import UsageError
from trailerctl.model.config import Config, Encoders, Inputs
from trailerctl.model.runtime import pick_device
from trailerctl.model.store import Models
from trailerctl.progress import log
from trailerctl.training import regimes, scorers
from trailerctl.training.recipe import Recipe
from trailerctl.training.turning_points import FilmScores, score_film
from trailerctl.training.workshop import Workshop


def train(shop: Workshop, recipe: Recipe, films: Sequence[int] | None = None) -> Models:
    """Train every model, on all the training films or on those with these indices."""
    films = range(len(shop.studies)) if films is None else films
    inputs = Inputs(text=shop.dialogues[0].vectors.shape[1])
    config = Config(recipe.sizes, inputs, Encoders(text=shop.encoder))
    lessons = [shop.lessons[film] for film in films]
    networks = regimes.fit(lessons, config, recipe, shop.work, shop.pretrained(recipe), pick_device(shop.device))
    picker = scorers.fit_synopsis([shop.studies[film].entry.synopses or [] for film in films], shop.embed)
    return Models(config, networks.video, shop.teacher, shop.quotability, networks.screenplay, picker)


def cross_validate(shop: Workshop, recipe: Recipe, folds: int) -> list[FilmScores]:
    """Score each training film with models that have not seen it, against the aligner's labels."""
    films = np.arange(len(shop.studies))
    if not 2 <= folds <= len(films):
        raise UsageError(f"--cross-validate takes from 2 to {len(films)} folds")
    scores = {}
    for fold in range(folds):
        log.info("Fold %d of %d", fold + 1, folds)
        models = train(shop, recipe, films[films % folds != fold].tolist())
        for film in films[fold::folds]:
            scores[film] = score_film(models, shop.studies[film], shop.dialogues[film], shop.embed)
    return [scores[film] for film in films]
