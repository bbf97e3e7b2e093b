"""Small copies of the spans that have been refined, from which previews are rendered without decoding the film."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from trailerctl.analysis.cache import VERSION, film_folder, load, store
from trailerctl.analysis.pictures import Album
from trailerctl.media.film import Film, Span

PROXY_RATE = 30  # frames a second, at most


@dataclass(frozen=True)
class Proxy:
    times: np.ndarray
    album: Album

    def picture_at(self, time: float) -> np.ndarray:
        return self.album.nearest(self.times, time)


def proxy_path(film: Film, span: Span) -> Path:
    return film_folder(film.fingerprint) / f"proxy{VERSION}_{span[0]:.3f}_{span[1]:.3f}.npz"


def save_proxy(film: Film, span: Span, times: list[float], files: list[np.ndarray]) -> None:
    store(proxy_path(film, span), Proxy(np.array(times), Album.of(files)), Proxy)


def find_proxy(film: Film, span: Span) -> Proxy | None:
    """A copy that covers the span, if there is one."""
    for path in sorted(film_folder(film.fingerprint).glob(f"proxy{VERSION}_*.npz")):
        _, start, end = path.stem.split("_")
        if float(start) <= span[0] + 0.001 and span[1] <= float(end) + 0.001:
            return load(path, Proxy)
    return None
