"""§4's trailer labels: which of a film's shots a real trailer shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from trailerctl.analysis.cache import cached
from trailerctl.analysis.pictures import Album, inside, jpeg, picture_area, quality
from trailerctl.analysis.record import Analysis
from trailerctl.errors import TrailerError
from trailerctl.media.convert import Converter, small_size
from trailerctl.media.film import Film
from trailerctl.media.frames import decode
from trailerctl.media.probe import probe
from trailerctl.model.picture import embed_pictures
from trailerctl.progress import step

# The trailer is sampled by time and not by shot, since its dissolves and flashes defeat a cut detector.
TRAILER_STEP = 0.25  # seconds
FILM_STEP = 1.0  # seconds: a moving shot no longer looks like its one key frame
MIN_LIKENESS = 0.7
MIN_SAMPLES = 2  # in a row: one alone is usually a dissolve


@dataclass(frozen=True)
class Samples:
    times: np.ndarray
    vectors: np.ndarray  # unit vectors


def trailer_labels(analysis: Analysis, trailers: Sequence[Path], device: str) -> np.ndarray:
    """(M,) whether each shot is in any of the trailers."""
    film = sample(analysis.film, FILM_STEP, device)
    within = (film.times >= analysis.story[0]) & (film.times < analysis.story[1])
    shots = analysis.shots
    # Frames outside the story stay in as decoys, so that the trailer's logos and title match them and not a shot.
    owner = np.r_[np.where(within, np.searchsorted(shots.start, film.times, "right") - 1, -1), np.arange(len(shots))]
    vectors = np.vstack([film.vectors, shots.picture]).astype(np.float32)
    labels = np.zeros(len(shots), bool)
    for trailer in trailers:
        found = matched_shots(sample(probe(trailer), TRAILER_STEP, device).vectors, vectors, owner)
        if not len(found):
            raise TrailerError(f"{trailer}: none of its shots was found in {analysis.film.path}")
        labels[found] = True
    return labels


def matched_shots(trailer: np.ndarray, film: np.ndarray, owner: np.ndarray) -> np.ndarray:
    """The shots that own the most similar film frame for MIN_SAMPLES of the trailer's frames in a row."""
    likeness = trailer.astype(np.float32) @ film.T
    best = np.where(likeness.max(1) >= MIN_LIKENESS, owner[likeness.argmax(1)], -1)
    starts = np.flatnonzero(np.diff(best, prepend=-2))
    lasting = best[starts[np.diff(starts, append=len(best)) >= MIN_SAMPLES]]
    return np.unique(lasting[lasting >= 0])


def sample(film: Film, every: float, device: str) -> Samples:
    return cached(film.fingerprint, "samples", every, Samples, lambda: _sample(film, every, device))


def _sample(film: Film, every: float, device: str) -> Samples:
    convert = Converter(film, small_size(film), "bgr24")
    times, files, due = [], [], 0.0
    with step(f"Sampling {Path(film.path).name}", film.duration) as advance:
        for time, frame in decode(film, (0, math.inf), draft=True):
            if time >= due:
                times.append(time)
                files.append(jpeg(convert(frame)))
                due = (time // every + 1) * every
                advance(every)
    album = Album.of(files)
    lit = [number for number in range(len(times)) if quality(album.picture(number, grey=True)) > 0]
    if not lit:
        raise TrailerError(f"{film.path}: every frame is black or blank")
    area = picture_area([album.picture(number, grey=True) for number in lit[:: max(len(lit) // 40, 1)]])
    sights = embed_pictures(len(lit), lambda number: inside(album.picture(lit[number]), area), device)
    return Samples(np.array(times)[lit], sights.whole.astype(np.float16))
