"""Training films, and the film's view of a screenplay.

There are labelled screenplays but no labelled video. So a screenplay is cut into shot-sized pieces that show only
their dialogue: no headings, action, speakers or scene boundaries.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch

from trailerctl.model.dialogue import Dialogue
from trailerctl.model.screenplay import Scenes, Script, scenes_of
from trailerctl.model.video import Shots, shots_of
from trailerctl.training.losses import Membership

PIECES = 400  # the paper's films have about this many shots of 100 frames or more
PIECE_RANGE = (60, 2000)  # from a short film to a fast feature
PIECE_SPREAD = 0.7  # deviation of the log of the number of pieces in training
SILENT, SAMPLED = 0.05, 0.2  # shares of training steps with no dialogue, and with only some of it
PASSAGE = 6  # lines kept or dropped together, as when speech is transcribed in samples


@dataclass(frozen=True)
class Showing:
    """A film cut into shots one way."""

    shots: Shots
    line_shot: np.ndarray  # (L,) for the lines that are shown
    shot_scene: np.ndarray  # (M,)
    members: Membership


@dataclass(frozen=True)
class Lesson:
    """A film and what is known about its N scenes. A film without a screenplay has a scene for each shot."""

    key: str  # changes whenever anything in the lesson does
    show: Callable[[np.random.Generator], Showing]
    bounds: np.ndarray  # (N + 1,) where the scenes lie in the story, 0..1
    sentiment: np.ndarray  # (N, 3) zeros for a scene without dialogue
    turning_points: np.ndarray | None  # (N, 5) each column sums to 1
    scenes: Scenes | None = None
    trailer: np.ndarray | None = None  # (M,) whether each shot is in a real trailer


def showing(shots: Shots, line_shot: np.ndarray, shot_scene: np.ndarray, bounds: np.ndarray) -> Showing:
    """A scene that is too short to have a shot of its own shares the nearest one."""
    unseen = np.setdiff1d(np.arange(len(bounds) - 1), shot_scene)
    middles = (bounds[unseen] + bounds[unseen + 1]) / 2
    nearest = np.abs(middles[:, None] - shots.position.numpy()).argmin(1)
    shot = torch.from_numpy(np.concatenate([np.arange(len(shot_scene)), nearest]))
    scene = torch.from_numpy(np.concatenate([shot_scene, unseen]))
    return Showing(shots, line_shot, shot_scene, Membership(shot, scene, len(bounds) - 1))


def film_view(
    script: Script, dialogue: Dialogue, edges: np.ndarray, share: float, random: np.random.Generator
) -> Showing:
    """The screenplay cut at `edges`, with about `share` of its dialogue. A piece is of the scene at its middle."""
    position = (edges[:-1] + edges[1:]) / 2
    lines = np.arange(len(script.spoken))
    kept = lines[random.random(len(lines) // PASSAGE + 1)[lines // PASSAGE] < share]
    spoken_at = (script.bounds[:-1] + script.bounds[1:])[script.spoken[kept]] / 2
    line_shot = np.searchsorted(edges, spoken_at, "right") - 1
    shot_scene = np.searchsorted(script.scene_bounds, position, "right") - 1
    return showing(shots_of(position, dialogue.take(kept), line_shot), line_shot, shot_scene, script.scene_bounds)


def even_view(script: Script, dialogue: Dialogue, pieces: int = PIECES, share: float = 1.0) -> Showing:
    """The view that films are scored on."""
    return film_view(script, dialogue, np.linspace(0, 1, pieces + 1), share, np.random.default_rng(0))


def varied_view(script: Script, dialogue: Dialogue, random: np.random.Generator) -> Showing:
    """A view for one training step: any number of pieces, of uneven lengths, and sometimes short of dialogue."""
    pieces = int(np.clip(PIECES * random.lognormal(0, PIECE_SPREAD), *PIECE_RANGE))
    ends = np.cumsum(random.gamma(random.uniform(1.5, 10), size=pieces))
    share = random.choice([0, random.uniform(0.03, 0.5), 1], p=[SILENT, SAMPLED, 1 - SILENT - SAMPLED])
    return film_view(script, dialogue, np.concatenate([[0], ends / ends[-1]]), share, random)


def scene_sentiment(line_sentiment: np.ndarray, line_scene: np.ndarray, scenes: int) -> np.ndarray:
    """§4: a scene's label is the mean of its lines'. The paper's majority vote makes most scenes neutral."""
    totals = np.zeros((scenes, line_sentiment.shape[1]), np.float32)
    np.add.at(totals, line_scene, line_sentiment)
    return totals / totals.sum(1, keepdims=True).clip(1e-6)


def screenplay_lesson(key: str, script: Script, dialogue: Dialogue, turning_points: np.ndarray) -> Lesson:
    return Lesson(
        key=key,
        show=lambda random: varied_view(script, dialogue, random),
        bounds=script.scene_bounds,
        sentiment=scene_sentiment(dialogue.sentiment, script.scene[script.spoken], script.scenes),
        turning_points=turning_points,
        scenes=scenes_of(script),
    )
