"""Small BGR pictures of a film, without black bars, from the cache wherever it has them."""

from contextlib import closing
from functools import cached_property

import numpy as np

from trailerctl.analysis.pictures import inside
from trailerctl.analysis.proxies import find_proxy
from trailerctl.analysis.record import Analysis
from trailerctl.analysis.scan import Scan
from trailerctl.analysis.stages import cached_scan
from trailerctl.errors import TrailerError
from trailerctl.media.convert import Converter, small_size
from trailerctl.media.film import Span
from trailerctl.media.frames import decode
from trailerctl.options import Options


class Stills:
    def __init__(self, analysis: Analysis, options: Options) -> None:
        self._analysis, self._options = analysis, options

    @cached_property
    def _scan(self) -> Scan:
        return cached_scan(self._analysis.film, self._options)

    def of_shot(self, shot: int) -> np.ndarray:
        """The key frame that stands for a shot, or its middle if the scan saw none within it."""
        shots = self._analysis.shots
        if not shots.start[shot] - 0.01 <= shots.seen_at[shot] < shots.end[shot]:
            return self.across((float(shots.start[shot]), float(shots.end[shot])), 1)[0]
        return inside(self._scan.album.nearest(self._scan.times, shots.seen_at[shot]), self._analysis.area)

    def across(self, span: Span, count: int) -> list[np.ndarray]:
        """Pictures at even steps through a span."""
        times = span[0] + (np.arange(count) + 0.5) / count * (span[1] - span[0])
        proxy = find_proxy(self._analysis.film, span)
        pictures = [proxy.picture_at(t) if proxy else self._decoded(t) for t in times]
        return [inside(picture, self._analysis.area) for picture in pictures]

    def _decoded(self, time: float) -> np.ndarray:
        film = self._analysis.film
        with closing(decode(film, (time, time + 1), draft=True)) as frames:
            for _, frame in frames:
                return Converter(film, small_size(film), "bgr24")(frame)
        raise TrailerError(f"{film.path}: has no picture at {time:.2f} s")
