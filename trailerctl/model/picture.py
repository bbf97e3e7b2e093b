"""What DINOv2 sees in a key frame."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np
import torch
from transformers import Dinov2Model

from trailerctl.model import hub
from trailerctl.model.runtime import load_pretrained
from trailerctl.progress import step

PATCH = 14
COLUMNS, ROWS = 12, 7  # patches: a third of the work of the usual 16×16, and enough to tell set-ups apart
BATCH = 16  # at 32, the activations no longer fit a CPU's cache
CENTRED = 1 - 0.6 * torch.linspace(-1, 1, COLUMNS) ** 2  # film-makers seldom put their subject at the very edge
IMAGENET_MEAN, IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


@dataclass(frozen=True)
class Sights:
    whole: np.ndarray  # (N, 384) unit vectors of whole pictures
    subject: np.ndarray  # (N, 384) unit vectors of the patches that the network attends to
    subject_x: np.ndarray  # (N,) where those patches are, 0 (left) to 1


@cache
def _encoder(device: str) -> Any:
    return load_pretrained(Dinov2Model, hub.PICTURE, device, attn_implementation="eager")


def embed_pictures(count: int, picture: Callable[[int], np.ndarray], device: str) -> Sights:
    """Encode the BGR pictures that `picture` gives for 0 to `count`."""
    parts = []
    with step("Looking at the shots", count) as advance:
        for first in range(0, count, BATCH):
            numbers = range(first, min(count, first + BATCH))
            parts.append(astuple(see([picture(number) for number in numbers], device)))
            advance(len(numbers))
    return Sights(*map(np.concatenate, zip(*parts, strict=True)))


@torch.inference_mode()
def see(pictures: Sequence[np.ndarray], device: str) -> Sights:
    """Encode one batch of BGR pictures."""
    model, size = _encoder(device), (COLUMNS * PATCH, ROWS * PATCH)
    mean, deviation = (torch.tensor(values, device=model.device) for values in (IMAGENET_MEAN, IMAGENET_DEVIATION))
    batch = np.stack([cv2.resize(picture, size, interpolation=cv2.INTER_AREA)[..., ::-1] for picture in pictures])
    pixels = (torch.from_numpy(batch).to(model.device) / 255 - mean) / deviation
    seen = model(pixel_values=pixels.permute(0, 3, 1, 2).to(model.dtype), output_attentions=True)
    attention = torch.stack([layer[:, :, 0, 1:] for layer in seen.attentions[-6:]]).float()
    tokens = torch.nn.functional.normalize(seen.last_hidden_state.float(), dim=-1)
    return Sights(*(part.numpy() for part in _sights(tokens.cpu(), attention.cpu())))


def _sights(tokens: torch.Tensor, attention: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The subject is what the class token attends to in the later layers. `attention` is (layers, N, heads, patches).

    Single heads park their attention on blank patches, so the mean is geometric: all of them must agree.
    """
    whole, patches = tokens[:, 0], tokens[:, 1:]
    weights = (2 * attention.clamp(min=1e-6).log().mean(dim=(0, 2))).softmax(dim=1)
    subject = torch.nn.functional.normalize(torch.einsum("np,npd->nd", weights, patches))
    columns = weights.reshape(-1, ROWS, COLUMNS).sum(dim=1) * CENTRED
    # The strongest few columns, not the mean of all: between two people there is nobody.
    peak = torch.nn.functional.avg_pool1d(columns[:, None], 3, 1, 1)[:, 0].argmax(dim=1, keepdim=True)
    near = columns * ((torch.arange(COLUMNS) - peak).abs() <= 2)
    return whole, subject, (near * (torch.arange(COLUMNS) + 0.5)).sum(dim=1) / near.sum(dim=1) / COLUMNS
