"""Saving and loading a weights folder: one safetensors file for each model."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors.numpy
import safetensors.torch
from safetensors import SafetensorError
from torch import nn

from trailerctl.errors import TrailerError
from trailerctl.files import atomic
from trailerctl.model.config import Config
from trailerctl.model.lines import Quotability, SentimentTeacher
from trailerctl.model.screenplay import ScreenplayNetwork
from trailerctl.model.synopsis import SynopsisPicker
from trailerctl.model.video import VideoNetwork
from trailerctl.model.weights import CONFIG, VIDEO, read_config, weights_folder

T = TypeVar("T")


@dataclass(frozen=True)
class Models:
    """Everything in a weights folder. Each model's file has its field's name."""

    config: Config
    video: VideoNetwork
    sentiment: SentimentTeacher
    quotability: Quotability
    screenplay: ScreenplayNetwork | None = None
    synopsis: SynopsisPicker | None = None


def load_models(weights: Path | None) -> Models:
    """The models in a weights folder, on the CPU and ready for inference."""
    folder, config = weights_folder(weights), read_config(weights)
    with _blaming(folder / CONFIG):
        video, screenplay = VideoNetwork(config), ScreenplayNetwork(config.sizes)
    present = {path.stem for path in folder.glob("*.safetensors")}
    return Models(
        config,
        load_network(video, folder / f"{VIDEO}.safetensors"),
        load_arrays(SentimentTeacher, folder / "sentiment.safetensors"),
        load_arrays(Quotability, folder / "quotability.safetensors"),
        load_network(screenplay, folder / "screenplay.safetensors") if "screenplay" in present else None,
        load_arrays(SynopsisPicker, folder / "synopsis.safetensors") if "synopsis" in present else None,
    )


def save_models(models: Models, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, model in vars(models).items():
        if model is None:
            (folder / f"{name}.safetensors").unlink(missing_ok=True)
        elif name != "config":
            save_model(model, folder / f"{name}.safetensors")
    with atomic(folder / CONFIG) as partial:
        partial.write_text(json.dumps(asdict(models.config), indent=2) + "\n")


def save_model(model: Any, path: Path) -> None:
    """Save a network, or a dataclass of arrays."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(model, nn.Module):
        content = safetensors.torch.save({name: part.cpu().contiguous() for name, part in model.state_dict().items()})
    else:
        content = safetensors.numpy.save(dict(_arrays(model)))
    with atomic(path) as partial:
        partial.write_bytes(content)


Network = TypeVar("Network", bound=nn.Module)


def load_network(network: Network, path: Path) -> Network:
    with _blaming(path):
        network.load_state_dict(safetensors.torch.load(path.read_bytes()))
    return network.eval()


def load_arrays(kind: type[T], path: Path) -> T:
    with _blaming(path):
        return _build(kind, safetensors.numpy.load(path.read_bytes()), "")


def _arrays(model: Any, prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    for name, value in vars(model).items():
        if is_dataclass(value):
            yield from _arrays(value, f"{prefix}{name}.")
        else:
            yield prefix + name, np.ascontiguousarray(value)


def _build(kind: Any, arrays: dict[str, np.ndarray], prefix: str) -> Any:
    parts = ((prefix + part.name, part.type) for part in fields(kind))
    return kind(*(_build(inner, arrays, f"{name}.") if is_dataclass(inner) else arrays[name] for name, inner in parts))


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except (SafetensorError, RuntimeError, KeyError, ValueError, FileNotFoundError) as error:
        raise TrailerError(f"{path}: missing, damaged, or not what the folder's {CONFIG} describes") from error
