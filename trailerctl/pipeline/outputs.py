"""Where results go, and the checks that keep them from replacing anything."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from trailerctl.analysis.cache import digest
from trailerctl.errors import TrailerError

DRAFTS = "trailerctl-drafts"


def trailer_path(film: Path) -> Path:
    """The one name that Plex, Jellyfin and Kodi all accept."""
    return film.with_name(f"{film.stem}-trailer.mp4")


def draft_path(film: Path, kind: str, settings: Mapping[str, Any], suffix: str = ".mp4") -> Path:
    """A place in the current folder for a preview or proposal, which differs with the film and the settings."""
    return Path(
        DRAFTS, f"{film.stem[:80]}-{kind}-{digest(str(film.absolute()), sorted(settings.items()))[:6]}{suffix}"
    ).absolute()


def hidden_from_media_servers(folder: Path) -> None:
    """Make a folder that Plex, Jellyfin and Kodi each pass over, in case it lies inside a library."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in ((".plexignore", "*\n"), (".ignore", ""), (".nomedia", "")):
        if not (folder / name).exists():
            (folder / name).write_text(text)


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
