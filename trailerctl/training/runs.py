"""A whole run of `trailerctl train`: from its sources to a weights folder."""

from dataclasses import dataclass
from pathlib import Path

from trailerctl.errors import TrailerError, UsageError
from trailerctl.model.config import Encoders
from trailerctl.model.store import save_models
from trailerctl.model.weights import CONFIG, weights_digest
from trailerctl.training import public
from trailerctl.training.recipe import Recipe
from trailerctl.training.turning_points import Report, summarise
from trailerctl.training.workshop import Workshop, work_folder


@dataclass(frozen=True)
class Sources:
    data: Path | None = None  # the public data
    manifest: Path | None = None  # the user's own films
    start: Path | None = None  # weights to go on from


@dataclass(frozen=True)
class Summary:
    output: Path
    digest: str
    films: int
    parameters: int  # of the video network


def train(
    sources: Sources, recipe: Recipe, encoders: Encoders, output: Path, work: Path | None, device: str, force: bool
) -> Summary:
    if (output / CONFIG).exists() and not force:
        raise TrailerError(f"{output}: already holds weights; --force replaces them")
    if sources.data is None:
        raise UsageError("give --data")
    shop = Workshop(sources.data, work_folder(work), encoders.text, device)
    models = public.train(shop, recipe)
    save_models(models, output)
    return Summary(output, weights_digest(output), len(shop.studies), sum(p.numel() for p in models.video.parameters()))


def cross_validate(
    sources: Sources, recipe: Recipe, encoders: Encoders, folds: int, work: Path | None, device: str
) -> Report:
    if sources.data is None or sources.manifest:
        raise UsageError("--cross-validate works on --data alone")
    shop = Workshop(sources.data, work_folder(work), encoders.text, device)
    return summarise(public.cross_validate(shop, recipe, folds))
