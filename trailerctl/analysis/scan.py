"""Finding the shots: coarsely from key frames and packet sizes, or exactly from every frame."""

import math
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from trailerctl.analysis.pictures import Album, inside, jpeg, picture_area, quality, thumbnail
from trailerctl.analysis.record import Area
from trailerctl.errors import TrailerError
from trailerctl.media.convert import Converter, small_size
from trailerctl.media.film import Film
from trailerctl.media.frames import decode
from trailerctl.media.keyframes import KeyFrame, Packets, scan_key_frames
from trailerctl.progress import step

ENOUGH_SAMPLES = 150  # key frames that ignore the cuts will do if there are this many: several for each clip
SAMPLE_EVERY = 3.0  # seconds, within a shot of a full scan
AFTER_BLANK = 1.0  # seconds to the next instead, since the shot may be fading in
SHORTEST_SHOT = 0.3  # seconds; closer hints are one cut
# Mean HSV differences between two key frames, of 255.
CUT_IF_UNSCHEDULED = 9  # the encoder chose this frame, so a small change confirms it
CUT_ANYWHERE = 22
# A predicted frame on a cut cannot borrow from its neighbours, so it is about as big as a key frame.
SPIKE_OVER_NEIGHBOURS = 2.2
SPIKE_OF_KEY_FRAME = 0.4
SPIKE_OF_KEY_FRAME_ON_CUTS = 0.8  # where key frames follow the cuts, only intra frames between them are of interest


@dataclass(frozen=True)
class Scan:
    bounds: np.ndarray  # (M + 1,) the shots tile the film
    motion: np.ndarray  # (M,) log of the mean size of a shot's predicted frames
    times: np.ndarray  # of the samples
    album: Album  # the samples
    area: Area
    damaged: float  # seconds


def scan(film: Film, full: bool) -> Scan:
    with step("Scanning the picture", film.duration) as advance:
        packets, keys = scan_key_frames(film, jpeg, advance)
    if len(packets.time) < 2:
        raise TrailerError(f"{film.path}: is a single picture, not a film")
    end = float(packets.time[-1] + 1 / film.rate)
    if full or not _will_do(keys, end):
        times, album, cuts = _every_frame(film, end)
        area = _area(album)
    else:
        times, album = np.array([key.time for key in keys]), Album.of([key.result for key in keys])
        area = _area(album)
        cuts = _coarse_cuts(keys, album, area, packets)
    bounds = [max(0.0, float(packets.time[0]))]
    for cut in sorted(cuts):
        if cut - bounds[-1] >= SHORTEST_SHOT and end - cut >= SHORTEST_SHOT:
            bounds.append(cut)
    bounds.append(end)
    return Scan(np.array(bounds), _motion(packets, np.array(bounds)), times, album, area, packets.damaged)


def _will_do(keys: list[KeyFrame[np.ndarray]], end: float) -> bool:
    """Whether the key frames show the film's shots, or enough of them."""
    return (_follow_cuts(keys) and len(keys) >= end / 10) or len(keys) >= ENOUGH_SAMPLES


def _follow_cuts(keys: list[KeyFrame[np.ndarray]]) -> bool:
    return len(keys) >= 6 and sum(key.scheduled for key in keys) < len(keys) / 3


def _area(album: Album) -> Area:
    spread = np.unique(np.linspace(0.05 * len(album.ends), 0.85 * len(album.ends), 40).astype(int))
    return picture_area([album.picture(number, grey=True) for number in spread])


def _every_frame(film: Film, end: float) -> tuple[np.ndarray, Album, list[float]]:
    from trailerctl.analysis.cuts import CutFinder

    finder, convert = CutFinder(wary=False), Converter(film, small_size(film), "bgr24")
    times: list[float] = []
    files, done, due = [], 0.0, -math.inf
    with step("Scanning every frame", end) as advance:
        for time, frame in decode(film, (0, math.inf)):
            picture = convert(frame)
            finder.add(time, picture)
            if time >= due or (finder.cuts and finder.cuts[-1] > times[-1]):
                times.append(time)
                files.append(jpeg(picture))
                advance(time - done)
                blank = quality(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)) == 0
                done, due = time, time + (AFTER_BLANK if blank else SAMPLE_EVERY)
    return np.array(times), Album.of(files), finder.cuts


def _coarse_cuts(keys: list[KeyFrame[np.ndarray]], album: Album, area: Area, packets: Packets) -> list[float]:
    spikes = _spikes(packets, SPIKE_OF_KEY_FRAME_ON_CUTS if _follow_cuts(keys) else SPIKE_OF_KEY_FRAME)
    colours = [
        cv2.cvtColor(thumbnail(inside(album.picture(number), area)), cv2.COLOR_BGR2HSV) for number in range(len(keys))
    ]
    cuts = []
    for (before, key), pair in zip(pairwise(keys), pairwise(colours), strict=True):
        change = cv2.absdiff(*pair).mean()
        between = spikes[np.searchsorted(spikes, before.time) : np.searchsorted(spikes, key.time)].tolist()
        if change > CUT_ANYWHERE and not between if key.scheduled else change > CUT_IF_UNSCHEDULED:
            between = [*(spike for spike in between if key.time - spike > SHORTEST_SHOT), key.time]
        cuts += between
    return cuts + spikes[spikes > keys[-1].time].tolist()


def _spikes(packets: Packets, share_of_key_frame: float) -> np.ndarray:
    """The times of frames that look like cuts by their size alone."""
    reach = 8  # frames: more than the usual run of B-frames, so that every window holds other P-frames
    sizes = np.where(packets.key, 0, packets.size)
    key_size = np.interp(packets.time, packets.time[packets.key], packets.size[packets.key])
    large = np.flatnonzero(sizes > share_of_key_frame * key_size)
    around = sliding_window_view(np.pad(sizes, reach), 2 * reach + 1)[large]
    # Either side may be a busy shot, so standing out from the calmer side is enough.
    calmer = np.minimum(around[:, :reach].max(axis=1), around[:, reach + 1 :].max(axis=1))
    stands_out = (sizes[large] >= around.max(axis=1)) & (sizes[large] > SPIKE_OVER_NEIGHBOURS * calmer)
    return packets.time[large[stands_out]]


def _motion(packets: Packets, bounds: np.ndarray) -> np.ndarray:
    shot = np.searchsorted(bounds[1:-1], packets.time[~packets.key], side="right")
    total = np.bincount(shot, packets.size[~packets.key], len(bounds) - 1)
    return np.log1p(total / np.maximum(1, np.bincount(shot, minlength=len(bounds) - 1)))
