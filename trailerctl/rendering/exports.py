"""The formats of `--export`. Add one to FORMATS, under its file extension."""

from collections.abc import Callable
from pathlib import Path

from trailerctl.extras import extra
from trailerctl.files import atomic
from trailerctl.media.film import Film
from trailerctl.options import unknown
from trailerctl.planning.cut import Cut


def _otio(cut: Cut, film: Film) -> str:
    from trailerctl.rendering.interchange import timeline_of

    return str(timeline_of(cut, film).to_json_string())


def _edl(cut: Cut, film: Film) -> str:
    from trailerctl.rendering.edl import edl_of
    from trailerctl.rendering.interchange import drops_frames, timeline_of

    return edl_of(timeline_of(cut, film), drops_frames(film))


FORMATS: dict[str, Callable[[Cut, Film], str]] = {"otio": _otio, "edl": _edl}


def check_format(name: str) -> None:
    if name not in FORMATS:
        raise unknown("export format", name, FORMATS)
    extra("opentimelineio", "otio")


def write_export(path: Path, cut: Cut, film: Film) -> None:
    """In the format that the path's extension names."""
    name = path.suffix[1:].lower()
    check_format(name)
    with atomic(path) as partial:
        partial.write_text(FORMATS[name](cut, film), encoding="utf-8")
