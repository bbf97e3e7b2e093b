"""Finding a weights folder and reading what it says about itself. Nothing here imports torch."""

import hashlib
from pathlib import Path

import msgspec

from trailerctl.errors import TrailerError
from trailerctl.model.config import FORMAT, Config

CONFIG = "config.json"
VIDEO = "video"


def weights_folder(folder: Path | None) -> Path:
    """`folder` once it is known to hold weights, or the bundled weights for None."""
    if folder is None:
        package = Path(__file__).parents[1]
        folder = package / "weights" if (package / "weights").is_dir() else package.parent / "weights"
    for name in (CONFIG, f"{VIDEO}.safetensors"):
        if not (folder / name).is_file():
            raise TrailerError(f"{folder}: not a weights folder (it has no {name}); `trailerctl train` makes one")
    return folder


def weights_digest(folder: Path | None) -> str:
    """A digest of all that decides the networks' results, for cache keys."""
    folder = weights_folder(folder)
    digest = hashlib.sha256()
    for path in [folder / CONFIG, *sorted(folder.glob("*.safetensors"))]:
        digest.update(path.name.encode())
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def read_config(folder: Path | None) -> Config:
    path = weights_folder(folder) / CONFIG
    try:
        config = msgspec.json.decode(path.read_bytes(), type=Config)
    except msgspec.MsgspecError as error:
        raise TrailerError(f"{path}: {error}") from error
    if config.format != FORMAT:
        raise TrailerError(f"{path}: weights of format {config.format}, but this trailerctl reads format {FORMAT}")
    return config
