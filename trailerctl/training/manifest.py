"""A user's list of their own films."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from trailerctl.errors import TrailerError
from trailerctl.files import read_unicode, user_path
from trailerctl.model.config import TURNING_POINTS


class _Row(msgspec.Struct, forbid_unknown_fields=True):
    film: str
    subtitles: str | None = None
    screenplay: str | None = None
    turning_points: list[float | tuple[float, float]] | None = None
    trailers: list[str] = []


@dataclass(frozen=True)
class OwnFilm:
    film: Path
    subtitles: Path | None = None
    screenplay: Path | None = None
    turning_points: tuple[tuple[float, float], ...] = ()  # the start and end of each, in seconds; equal for a moment
    trailers: tuple[Path, ...] = ()


def read_manifest(path: Path) -> list[OwnFilm]:
    """Every file is checked now, so that a slip in the last entry does not cost the analysis of the others."""
    try:
        rows = msgspec.json.decode(read_unicode(path), type=list[_Row])
    except msgspec.MsgspecError as error:
        raise TrailerError(f"{path}: {error}") from error
    if not rows:
        raise TrailerError(f"{path}: lists no films")

    def located(name: str) -> Path:
        found = path.parent / user_path(name)
        if not found.is_file():
            raise TrailerError(f"{path}: {name} is not a file")
        return found

    films = []
    for row in rows:
        spans = tuple(at if isinstance(at, tuple) else (at, at) for at in row.turning_points or [])
        if row.turning_points is not None and [0 <= start <= end for start, end in spans] != [True] * TURNING_POINTS:
            raise TrailerError(f"{path}: {row.film} needs five turning points, each a time or [start, end] in seconds")
        subtitles, screenplay = (located(name) if name else None for name in (row.subtitles, row.screenplay))
        films.append(OwnFilm(located(row.film), subtitles, screenplay, spans, tuple(map(located, row.trailers))))
    return films
