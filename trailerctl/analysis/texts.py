"""What a film's screenplay or synopsis adds to the video network's turning points."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.special import softmax

from trailerctl.align.aligner import align
from trailerctl.align.belonging import Resemblance, names_shared, verdict
from trailerctl.align.ordered import Placement, Weights, align_synopsis, place, scene_prior, scores, synopsis_cues
from trailerctl.align.scenes import Episode, film_scenes
from trailerctl.align.screenplay import read_screenplay
from trailerctl.align.script import Scene
from trailerctl.align.segments import units_of_shots
from trailerctl.align.synopsis import read_synopsis
from trailerctl.align.text import from_screenplay, from_synopsis
from trailerctl.align.words import sentences
from trailerctl.media.subtitles import Cue
from trailerctl.model.encoders import Embed, text_encoder
from trailerctl.model.screenplay import Scenes, ScreenplayNetwork, Script, scenes_of
from trailerctl.model.store import load_models
from trailerctl.model.text import embed_text
from trailerctl.model.words import average_words
from trailerctl.progress import log

# Of six settings, the one under which the training synopses' order fits their screenplays best. No label is used.
WORD_VECTOR_CUES = Weights(words=1.0, neighbours=0.2, passage=0.6)
SCREENPLAY_SHARE = 0.5  # of the combined log-probability: the two networks are about as good as each other
SYNOPSIS_SHARE = 0.7  # of the combined probability; with the square root below, the best of six in cross-validation
MIN_SENTENCES = 10  # a shorter synopsis is a blurb, which stops before the later turning points
STRETCHES = 130  # stand in for scenes where there is no screenplay: a feature has about this many


def with_texts(
    turning_points: np.ndarray,
    shot_spans: np.ndarray,
    cues: Sequence[Cue],
    screenplay: Path | None,
    synopsis: Path | None,
    weights: Path | None,
    device: str,
) -> np.ndarray:
    """The (M, 5) probabilities, combined with what the texts say. A text that does not fit the film is left out."""
    points, models, episode = turning_points, load_models(weights), episode_of(shot_spans, cues)
    scenes = read_screenplay(screenplay) if screenplay else []
    shot_scene = scenes_of_shots(scenes, episode, device) if scenes else None
    if shot_scene is not None and models.screenplay is not None:
        points = add_screenplay(points, models.screenplay, scenes_of(script_of(scenes)), shot_scene)
    elif screenplay:
        _left_out(screenplay, trained=models.screenplay is not None)
    if synopsis is None:
        return points

    told, embed = read_synopsis(synopsis), text_encoder(models.config.encoders.text, device)
    if models.synopsis is None or not episode.cues or len(told) < MIN_SENTENCES:
        _left_out(synopsis, trained=models.synopsis is not None)
        return points
    if shot_scene is not None:
        placement, shot_unit = place_in_screenplay(told, scenes), shot_scene
    else:
        position = (shot_spans.mean(1) - episode.start) / (episode.end - episode.start)
        line_shot = np.searchsorted(shot_spans[1:, 0], [(cue.start + cue.end) / 2 for cue in episode.cues], "right")
        placement, shot_unit = place_in_dialogue(told, position, [cue.text for cue in episode.cues], line_shot, embed)
    text, spoken = from_synopsis(told), film_scenes([episode])
    if verdict(text, Resemblance(names_shared(text, spoken), order=placement.fit), len(spoken)) != "belongs":
        _left_out(synopsis, trained=True)
        return points
    return add_synopsis(points, models.synopsis(told, embed(told)), placement, shot_unit)


def _left_out(text: Path, trained: bool) -> None:
    reason = "too little of it matches the dialogue" if trained else "these weights have no model for it"
    log.warning("%s does not inform the turning points: %s", text, reason)


def episode_of(shot_spans: np.ndarray, cues: Sequence[Cue]) -> Episode:
    start, end = float(shot_spans[0, 0]), float(shot_spans[-1, 1])
    inside = tuple(cue for cue in cues if cue.end > start and cue.start < end)
    return Episode(start, end, inside, tuple(shot_spans[:, 0].tolist()))


def scenes_of_shots(scenes: Sequence[Scene], episode: Episode, device: str) -> np.ndarray | None:
    """§4's mapping: each shot's scene, or None if the screenplay is not this film's.

    A shot that is not in the screenplay takes the scene of the last one that is.
    """
    text = from_screenplay(scenes)
    # Words alone are quick, and enough unless the subtitles are in another language.
    for embed in (None, lambda texts: embed_text(texts, device)) if episode.cues else ():
        alignment = align(text, [episode], embed)
        units = np.array([-1 if unit is None else unit for unit in units_of_shots(alignment.segments, episode)])
        known = np.flatnonzero(units >= 0)
        if verdict(text, alignment.resemblance, len(alignment.spoken)) == "belongs" and len(known):
            return units[known[(np.searchsorted(known, np.arange(len(units)), "right") - 1).clip(0)]]
    return None


def script_of(scenes: Sequence[Scene]) -> Script:
    """A screenplay as the sentences that its network reads."""
    rows: list[tuple[str, int, str | None]] = []
    for number, scene in enumerate(scenes):
        rows.append((scene.heading, number, None))
        for line in scene.lines:
            speaker = (line.speaker or "?") if line.kind == "dialogue" else None
            rows += [(sentence, number, speaker) for sentence in sentences(line.text)]
    texts, numbers, speakers = zip(*rows, strict=True)
    return Script(texts, np.array(numbers), speakers)


@torch.inference_mode()
def add_screenplay(
    points: np.ndarray, network: ScreenplayNetwork, scenes: Scenes, shot_scene: np.ndarray
) -> np.ndarray:
    """The weighted geometric mean of the two networks' views. Each shot takes its scene's probability."""
    read = network(scenes).turning_points.cpu().numpy()[shot_scene]
    return softmax((1 - SCREENPLAY_SHARE) * np.log(points + 1e-12) + SCREENPLAY_SHARE * read, axis=0)


def place_in_screenplay(synopsis: Sequence[str], scenes: Sequence[Scene]) -> Placement:
    """Align by shared words and word vectors. The encoder itself would take half a minute for each screenplay."""
    texts = [scene.text for scene in scenes]
    return place(scores(synopsis_cues(synopsis, texts, average_words), WORD_VECTOR_CUES), scene_prior(texts))


def place_in_dialogue(
    synopsis: Sequence[str], position: np.ndarray, lines: Sequence[str], line_shot: np.ndarray, embed: Embed
) -> tuple[Placement, np.ndarray]:
    """Align with even stretches of the film, by what is said in them. Also gives each shot's stretch."""
    shot_stretch = np.unique((position * STRETCHES).astype(int), return_inverse=True)[1]
    said: list[list[str]] = [[] for _ in range(shot_stretch.max() + 1)]
    for line, stretch in zip(lines, shot_stretch[line_shot], strict=True):
        said[stretch].append(line)
    return align_synopsis(synopsis, [" ".join(part) for part in said], embed, said), shot_stretch


def add_synopsis(points: np.ndarray, picked: np.ndarray, placement: Placement, shot_unit: np.ndarray) -> np.ndarray:
    """Mix in where the `picked` sentences (sentences × 5) lie. A wrong placement cannot rule out the right shot."""
    told = (placement.belief.T @ picked)[shot_unit] * np.sqrt(points) + 1e-12
    return (1 - SYNOPSIS_SHARE) * points + SYNOPSIS_SHARE * told / told.sum(0)
