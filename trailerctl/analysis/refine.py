"""Refinement: decoding a span in full, for its exact cuts and the worth of each frame."""

import cv2
import numpy as np

from trailerctl.analysis.cuts import CutFinder
from trailerctl.analysis.footage import Footage
from trailerctl.analysis.pictures import inside, jpeg, lettered, quality
from trailerctl.analysis.proxies import PROXY_RATE, save_proxy
from trailerctl.analysis.record import Analysis
from trailerctl.media.convert import Converter, small_size
from trailerctl.media.film import Span
from trailerctl.media.frames import decode
from trailerctl.model.lettering import find_lettering

LETTERING_EVERY = 0.6  # seconds; a title stays up longer than this
REORDERING = 0.35  # seconds; B-frames this long before a frame may be predicted from it
TITLE_FADE = 0.9  # seconds around a title in which it may be too faint to find


def refine(analysis: Analysis, span: Span, wary: bool) -> Footage:
    """Look at every frame of a span, and keep a small copy of it for previews."""
    film = analysis.film
    finder, convert = CutFinder(wary), Converter(film, small_size(film), "bgr24")
    times, scores, thumbnails, titles = [], [], [], []
    kept: list[float] = []
    files, searched = [], -np.inf
    damage: list[float] = []
    keys = []
    for time, frame in decode(film, span, threads=1, draft=True, damage=damage):
        if frame.key_frame:
            keys.append(time)
        picture = convert(frame)
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        finder.add(time, inside(picture, analysis.area))
        times.append(time)
        scores.append(quality(inside(grey, analysis.area)))
        thumbnails.append(cv2.resize(inside(grey, analysis.area), (32, 18), interpolation=cv2.INTER_AREA))
        if time - searched >= LETTERING_EVERY or time >= span[1] - 1.5 / film.rate:
            searched = time
            if lettered(find_lettering(grey), analysis.overlay):
                titles.append(time)
        if not kept or time - kept[-1] > 0.9 / PROXY_RATE:
            kept.append(time)
            files.append(jpeg(picture))
    save_proxy(film, span, kept, files)
    at, small = np.array(times), np.array(thumbnails, np.uint8).reshape(-1, 18, 32)
    titled = (np.abs(at[:, None] - np.array(titles)) < TITLE_FADE).any(axis=1)
    change = np.abs(np.diff(small.astype(np.float32), axis=0, prepend=small[:1])).mean(axis=1)
    where = (change**2 @ ((np.arange(32) + 0.5) / 32) + 0.005) / ((change**2).sum(axis=1) + 0.01)
    motion = change.mean(axis=1) * float(film.rate)
    damaged = np.zeros(len(at), bool)
    for time in damage:  # every frame up to the next key frame is predicted from the damaged one
        damaged |= (at >= time - REORDERING) & (at < min((key for key in keys if key > time), default=np.inf))
    lost = span[1] - span[0] - np.count_nonzero(~damaged) / float(film.rate) if damage else 0.0
    return Footage(
        at,
        np.isin(at, finder.without_jerks() if wary else finder.cuts),
        np.where(titled | damaged, 0, scores),
        motion,
        where,
        small,
        lost,
    )
