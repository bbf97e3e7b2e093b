"""The picture's side of the analysis: the story's shots, and what DINOv2 sees in each."""

from dataclasses import dataclass

import numpy as np

from trailerctl.analysis.bounds import Bounds, find_bounds
from trailerctl.analysis.cache import cached
from trailerctl.analysis.pictures import inside
from trailerctl.analysis.scan import Scan
from trailerctl.media.film import Film
from trailerctl.model.picture import Sights, embed_pictures
from trailerctl.options import Options


@dataclass(frozen=True)
class Looked:
    scan: Scan
    bounds: Bounds
    edges: np.ndarray  # (M + 1,) of the story's shots
    samples: np.ndarray  # (M,) the scan's sample that stands for each
    sights: Sights


def look(film: Film, seen: Scan, options: Options) -> Looked:
    bounds = cached(film.fingerprint, "bounds", options.scan, Bounds, lambda: find_bounds(film, seen))
    first, last = bounds.story
    edges = np.r_[first, seen.bounds[(seen.bounds > first + 0.1) & (seen.bounds < last - 0.1)], last]
    samples = _key_frames(seen, bounds, edges)

    def picture(shot: int) -> np.ndarray:
        return inside(seen.album.picture(samples[shot]), seen.area)

    sights = cached(
        film.fingerprint, "sights", options.scan, Sights, lambda: embed_pictures(len(samples), picture, options.device)
    )
    return Looked(seen, bounds, edges, samples, sights)


def _key_frames(seen: Scan, bounds: Bounds, edges: np.ndarray) -> np.ndarray:
    """For each shot, its best sample, or the nearest if it has none."""
    firsts = np.searchsorted(seen.times, edges - 1e-3)
    nearest = np.interp((edges[:-1] + edges[1:]) / 2, seen.times, np.arange(len(seen.times))).round().astype(int)
    return np.array(
        [
            first + bounds.quality[first:stop].argmax() if stop > first else fallback
            for first, stop, fallback in zip(firsts[:-1], firsts[1:], nearest, strict=True)
        ]
    )
