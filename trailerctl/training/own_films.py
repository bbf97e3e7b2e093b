"""Training on a user's own films, which is what teaches the picture and sound towers."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from trailerctl.align.screenplay import read_screenplay
from trailerctl.analysis.build import build
from trailerctl.analysis.listening import sound_features
from trailerctl.analysis.reading import film_view
from trailerctl.analysis.record import Analysis
from trailerctl.analysis.stages import cached_scan, cached_sound
from trailerctl.analysis.texts import episode_of, scenes_of_shots, script_of
from trailerctl.errors import TrailerError
from trailerctl.model.config import Inputs
from trailerctl.model.dialogue import score_dialogue
from trailerctl.model.encoders import Embed, sound_vectors
from trailerctl.model.runtime import pick_device
from trailerctl.model.screenplay import scenes_of
from trailerctl.model.store import Models
from trailerctl.model.story import FilmView, view_shots
from trailerctl.options import Options
from trailerctl.progress import log
from trailerctl.training import regimes
from trailerctl.training.lessons import Lesson, scene_sentiment, showing
from trailerctl.training.loop import digest
from trailerctl.training.manifest import OwnFilm
from trailerctl.training.matching import trailer_labels
from trailerctl.training.recipe import Recipe
from trailerctl.training.workshop import cached_encoder

SENSES = ("picture", "sound")


def train(films: Sequence[OwnFilm], start: Models, sound: str, recipe: Recipe, work: Path, device: str) -> Models:
    """Go on from `start`, adding a tower for each sense that these films have, and a head for their trailers."""
    embed, lessons = cached_encoder(start.config.encoders.text, work, device), []
    for number, film in enumerate(films, 1):
        log.info("Film %d of %d: %s", number, len(films), film.film.name)
        lessons.append(lesson_of(film, start, embed, sound, device))

    shown = [lesson.show(np.random.default_rng(0)).shots.vectors for lesson in lessons]
    # A tower that only ever saw zeros would be untrained, and would still act on a film that has sound.
    widths = {name: shown[0][name].shape[1] for name in SENSES if any(vectors[name].any() for vectors in shown)}
    config = replace(
        start.config,
        inputs=Inputs(start.config.inputs.text, **widths),
        encoders=replace(start.config.encoders, sound=sound),
        supervised=any(film.trailers for film in films),
    )
    inherited = regimes.Networks(start.video, start.screenplay)
    networks = regimes.fit(lessons, config, recipe, work, inherited, pick_device(device))
    return replace(start, config=config, video=networks.video, screenplay=networks.screenplay)


def lesson_of(film: OwnFilm, models: Models, embed: Embed, sound: str, device: str) -> Lesson:
    options = Options(subtitles=film.subtitles, device=device)
    analysis = build(film.film, options)
    view = view_of(analysis, options, sound)
    dialogue = score_dialogue(view.lines, embed(view.lines), models.sentiment, models.quotability)
    spans = np.column_stack([analysis.shots.start, analysis.shots.end])

    scenes, shot_scene = None, np.arange(len(spans))
    bounds = (np.r_[spans[:, 0], spans[-1, 1]] - spans[0, 0]) / (spans[-1, 1] - spans[0, 0])
    if film.screenplay:
        written = read_screenplay(film.screenplay)
        found = scenes_of_shots(written, episode_of(spans, analysis.cues), device)
        if found is None:
            raise TrailerError(f"{film.screenplay}: too little of it matches the dialogue of {film.film.name}")
        script = script_of(written)
        scenes, shot_scene, bounds = scenes_of(script), found, script.scene_bounds

    shown = showing(view_shots(view, dialogue), view.line_shot, shot_scene, bounds)
    sentiment = scene_sentiment(dialogue.sentiment, shot_scene[view.line_shot], len(bounds) - 1)
    points = _point_labels(film, spans, shot_scene, len(bounds) - 1) if film.turning_points else None
    trailer = trailer_labels(analysis, film.trailers, device) if film.trailers else None
    key = digest(*shown.shots.vectors.values(), shot_scene, sentiment, points, trailer, scenes and scenes.vectors)
    return Lesson(key, lambda _random: shown, bounds, sentiment, points, scenes, trailer)


def view_of(analysis: Analysis, options: Options, sound: str) -> FilmView:
    """What analysis showed the network, from the stages that it cached."""
    film, shots = analysis.film, analysis.shots
    edges, picture = np.r_[shots.start, shots.end[-1]], shots.picture.astype(np.float32)
    _, log_mel = sound_features(cached_sound(film), edges)
    vectors = sound_vectors(sound, film, edges, log_mel)
    return film_view(cached_scan(film, options), edges, analysis.dialogue.lines, picture, vectors)


def _point_labels(film: OwnFilm, spans: np.ndarray, shot_scene: np.ndarray, scenes: int) -> np.ndarray:
    labels = np.zeros((scenes, len(film.turning_points)))
    for point, (start, end) in enumerate(film.turning_points):
        shots = (spans[:, 1] > start) & ((spans[:, 0] < end) | (spans[:, 0] <= start))
        if not shots.any():
            story = f"{spans[0, 0]:.0f} to {spans[-1, 1]:.0f} s"
            raise TrailerError(
                f"{film.film}: turning point {point + 1}, at {start:g} s, is outside the story ({story})"
            )
        labels[shot_scene[shots], point] = 1
    return labels / labels.sum(0)
