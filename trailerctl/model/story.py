"""Reading a film with the video network."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from trailerctl.errors import TrailerError
from trailerctl.model.config import MINILM
from trailerctl.model.dialogue import Dialogue, score_dialogue
from trailerctl.model.encoders import text_encoder
from trailerctl.model.runtime import pick_device
from trailerctl.model.store import load_models
from trailerctl.model.text import embed_text
from trailerctl.model.video import Shots, shots_of


@dataclass(frozen=True)
class FilmView:
    """The M shots of a story, in order, and its L lines of dialogue."""

    position: np.ndarray  # (M,) middle of each shot, 0..1 within the story
    lines: Sequence[str]
    line_shot: np.ndarray  # (L,) the shot in which each line is spoken
    picture: np.ndarray  # (M, 384) unit vectors of key frames
    sound: np.ndarray  # (M, 64) mean and deviation of 32 log-mel bands; zeros if silent
    motion: np.ndarray  # (M,) 0..1


@dataclass(frozen=True)
class Reading:
    """What the networks make of a film."""

    turning_points: np.ndarray  # (M, 5), each column sums to 1
    sentiment: np.ndarray  # (M, 3) P(negative, neutral, positive)
    source: np.ndarray  # (M, d); Eq. 10's logit e_ij is source[i] @ target[j]
    target: np.ndarray  # (M, d)
    degree: np.ndarray  # (M,) learned neighbourhood size, 6..12
    line_vectors: np.ndarray  # (L, 384) from the built-in encoder, whichever the network uses
    quotability: np.ndarray  # (L,) higher is more quotable; about 0 ± 1 at any length
    trailer: np.ndarray | None = None  # (M,) P(in a trailer), from weights that were trained on real trailers


@torch.inference_mode()
def read_story(view: FilmView, weights: Path | None, device: str) -> Reading:
    """Run the video network, with the bundled weights if `weights` is None."""
    models = load_models(weights)
    vectors = text_encoder(models.config.encoders.text, device)(view.lines)
    _check_width("text", vectors, models.config.inputs.text)
    dialogue = score_dialogue(view.lines, vectors, models.sentiment, models.quotability)
    shots = view_shots(view, dialogue)
    for name in models.video.fusion.towers:
        _check_width(name, shots.vectors[name], getattr(models.config.inputs, name))

    output = models.video.to(pick_device(device))(shots)
    if output.graph is None:
        raise TrailerError(f"{weights}: these weights were trained without a graph, so they can only be evaluated")
    trailer = models.video.trailer_logits(output)
    return Reading(
        turning_points=output.turning_points.exp().cpu().numpy(),
        sentiment=output.sentiment.exp().cpu().numpy(),
        source=output.graph.source.cpu().numpy(),
        target=output.graph.target.cpu().numpy(),
        degree=output.graph.degree.cpu().numpy(),
        line_vectors=vectors if models.config.encoders.text == MINILM else embed_text(view.lines, device),
        quotability=dialogue.quotability.astype(np.float32),
        trailer=None if trailer is None else trailer.sigmoid().cpu().numpy(),
    )


def view_shots(view: FilmView, dialogue: Dialogue) -> Shots:
    """A film as the network takes it in. Picture and sound are told by how they differ from the film's usual."""
    picture = np.column_stack([view.picture, view.motion])
    senses = {name: values - np.median(values, 0) for name, values in (("picture", picture), ("sound", view.sound))}
    return shots_of(np.asarray(view.position), dialogue, np.asarray(view.line_shot, int), **senses)


def _check_width(name: str, vectors: np.ndarray | torch.Tensor, width: int) -> None:
    if vectors.shape[1] != width:
        raise TrailerError(
            f"the weights take {name} vectors of length {width}, but the encoder gave {vectors.shape[1]}"
        )
