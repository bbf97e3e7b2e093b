"""Where results go, and the checks that keep them from replacing anything."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from trailerctl.errors import TrailerError

DRAFTS = "trailerctl-drafts"
IGNORE_MARKS = {".plexignore": "*\n", ".ignore": "", ".nomedia": ""}  # for Plex, Jellyfin and Kodi
NAME_BYTES = 160  # of a film's name in a draft's: file systems allow 255


def trailer_path(film: Path) -> Path:
    """The one name that Plex, Jellyfin and Kodi all accept."""
    return film.with_name(f"{film.stem}-trailer.mp4")


def draft_path(film: Path, kind: str, settings: Mapping[str, Any], suffix: str = ".mp4") -> Path:
    """A place in the folder of drafts, which is made in the current folder.

    The name follows from the film and the settings, so a file that is already there is an earlier draft of the same.
    """
    hidden_folder(Path(DRAFTS))
    identity = json.dumps([str(film.absolute()), settings], sort_keys=True)
    name = os.fsencode(film.stem)[:NAME_BYTES].decode(errors="ignore")
    return Path(DRAFTS, f"{name}-{kind}-{hashlib.sha256(identity.encode()).hexdigest()[:8]}{suffix}").absolute()


def hidden_folder(folder: Path) -> None:
    """Make a folder that media servers pass over. One with a user's files in it is not marked, as they would vanish."""
    folder.mkdir(parents=True, exist_ok=True)
    if folder.name == DRAFTS or not any(folder.iterdir()):
        for name, text in IGNORE_MARKS.items():
            if not (folder / name).exists():
                (folder / name).write_text(text)


def numbered(path: Path, count: int) -> list[Path]:
    return [path] if count == 1 else [path.with_stem(f"{path.stem}-{number + 1}") for number in range(count)]


def check_output(output: Path, force: bool, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse, before any work, an output that cannot be written or would replace what it must not."""
    if output.is_dir():
        raise TrailerError(f"{output}: is a folder; give a file name")
    if output.exists():
        if any(source and source.exists() and output.samefile(source) for source in inputs):
            raise TrailerError(f"{output}: is one of the inputs, which are never replaced")
        if not output.is_file():
            raise TrailerError(f"{output}: is not a regular file")
        if not force:
            raise TrailerError(f"{output}: already exists; use --force to replace it")
    folder = output.absolute().parent
    if not folder.is_dir():
        raise TrailerError(f"{folder}: no such folder")
    if not os.access(folder, os.W_OK):
        raise TrailerError(f"{folder}: the folder is read-only; choose another with -o")
