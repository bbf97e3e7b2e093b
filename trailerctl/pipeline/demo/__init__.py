"""`demo`: a generated short film, and its trailer by the ordinary path."""

from pathlib import Path

from trailerctl.options import Options
from trailerctl.pipeline.demo.film import write_film
from trailerctl.pipeline.demo.story import TITLE
from trailerctl.pipeline.making import Trailer, make
from trailerctl.pipeline.outputs import trailer_path
from trailerctl.rendering.tag import read_tag


def make_demo(folder: Path) -> Trailer:
    """Write the film into `folder`, unless it is there already, and cut a 30-second trailer beside it."""
    film = folder / f"{TITLE}.mkv"
    if not film.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_film(film)
    return make(film, Options(duration=30, captions="burn"), force=read_tag(trailer_path(film)) is not None)
