"""What a film's screenplay or synopsis adds to the video network's turning points."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy.special import softmax

from trailerctl.align.ordered import Placement, Weights, align_synopsis, place, scene_prior, scores, synopsis_cues
from trailerctl.align.script import Scene
from trailerctl.align.words import sentences
from trailerctl.model.encoders import Embed
from trailerctl.model.screenplay import Scenes, ScreenplayNetwork, Script
from trailerctl.model.words import average_words

# Of six settings, the one under which the training synopses' order fits their screenplays best. No label is used.
WORD_VECTOR_CUES = Weights(words=1.0, neighbours=0.2, passage=0.6)
SCREENPLAY_SHARE = 0.5  # of the combined log-probability
SYNOPSIS_SHARE = 0.7  # of the combined probability
STRETCHES = 130  # stand in for scenes where there is no screenplay: a feature has about this many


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
