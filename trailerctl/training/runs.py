"""A whole run of `trailerctl train`: from its sources to a weights folder."""

from dataclasses import dataclass
from pathlib import Path

from trailerctl.errors import TrailerError, UsageError
from trailerctl.model.config import LOG_MEL, MINILM, SHIPPED_SIZES, Encoders
from trailerctl.model.store import load_models, save_models
from trailerctl.model.weights import CONFIG, weights_digest
from trailerctl.training import corpus, public, scorers
from trailerctl.training.manifest import read_manifest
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
    if not (sources.data or sources.manifest):
        raise UsageError("give --data, --manifest or both")
    if sources.start and (sources.data or not sources.manifest):
        raise UsageError("--start goes with --manifest alone")
    if encoders.sound != LOG_MEL and not sources.manifest:
        raise UsageError("--sound-encoder needs --manifest: the public data has no sound")
    films, work = read_manifest(sources.manifest) if sources.manifest else [], work_folder(work)
    if films and not any(film.turning_points or film.trailers or film.screenplay for film in films):
        raise TrailerError(f"{sources.manifest}: no film has turning points, a trailer or a screenplay to learn from")
    encoders = Encoders(text=_anchored(encoders.text), sound=_anchored(encoders.sound))
    output.mkdir(parents=True, exist_ok=True)

    if sources.data:
        shop = Workshop(sources.data, work, encoders.text, device)
        models, count = public.train(shop, recipe), len(shop.studies)
    else:
        models, count = load_models(sources.start), 0
        if recipe.sizes not in (SHIPPED_SIZES, models.config.sizes) or encoders.text not in (
            MINILM,
            models.config.encoders.text,
        ):
            raise UsageError("other sizes or another text encoder mean training from scratch, which needs --data")
    if films:
        from trailerctl.training import own_films  # brings in the decoders and all of analysis

        sound = models.config.encoders.sound if encoders.sound == LOG_MEL else encoders.sound
        models = own_films.train(films, models, sound, recipe, work, device)
    save_models(models, output)
    parameters = sum(part.numel() for part in models.video.parameters())
    return Summary(output, weights_digest(output), count + len(films), parameters)


def _anchored(encoder: str) -> str:
    """A folder is recorded in full, so that the weights work from anywhere."""
    return str(Path(encoder).resolve()) if (Path(encoder) / "saved_model.pb").is_file() else encoder


def cross_validate(
    sources: Sources, recipe: Recipe, encoders: Encoders, folds: int, work: Path | None, device: str
) -> Report:
    if sources.data is None or sources.manifest:
        raise UsageError("--cross-validate works on --data alone")
    shop = Workshop(sources.data, work_folder(work), encoders.text, device)
    return summarise(public.cross_validate(shop, recipe, folds))


def quote_accuracy(data: Path, work: Path | None, device: str) -> dict[str, float]:
    shop = Workshop(data, work_folder(work), Encoders.text, device)
    return scorers.quote_accuracy(corpus.read_quotes(data), shop.ordinary_lines, shop.embed)
