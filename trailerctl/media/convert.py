"""Decoded frames as upright, square-pixel, BT.709 pictures of a given size."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal

import av
import numpy as np

from trailerctl.media.film import Film, even
from trailerctl.media.tonemap import tone_map_file

_Filter = tuple[str, Mapping[str, Any]]
_UPRIGHT: dict[int, list[_Filter]] = {
    0: [],
    90: [("transpose", {"dir": "cclock"})],
    180: [("hflip", {}), ("vflip", {})],
    270: [("transpose", {"dir": "clock"})],
}
_UNSPECIFIED, _BT709, _BT601, _BT2020 = 2, 1, 6, 9  # ITU-T H.273 matrix code points
_LIMITED_RANGE = 1
_EXACT = "bicubic+accurate_rnd+full_chroma_int"  # without these, BT.601 comes out 1% darker
SMALL_PIXELS = 426 * 240  # the size at which pictures are judged and previewed


def small_size(film: Film) -> tuple[int, int]:
    width, height = film.size
    scale = min(1.0, (SMALL_PIXELS / (width * height)) ** 0.5)
    return even(width * scale), even(height * scale)


def filter_graph(frame: av.VideoFrame, filters: Sequence[_Filter], threads: int = 1) -> av.filter.Graph:
    """A chain of filters for frames like `frame`."""
    graph = av.filter.Graph()
    graph.threads = threads
    source = graph.add(
        "buffer",
        video_size=f"{frame.width}x{frame.height}",
        pix_fmt=frame.format.name,
        time_base="1/25",
        colorspace=str(frame.colorspace),
        range=str(frame.color_range),
    )
    nodes = [graph.add(name, **{key: str(value) for key, value in values.items()}) for name, values in filters]
    graph.link_nodes(source, *nodes, graph.add("buffersink")).configure()
    return graph


class Converter:
    """Converts a film's frames to (height, width, 3) BGR, or to the (height × 3/2, width) planes of 4:2:0 video."""

    def __init__(
        self, film: Film, size: tuple[int, int], pixels: Literal["bgr24", "yuv420p"], threads: int = 1
    ) -> None:
        self._film, self._size, self._pixels, self._threads = film, size, pixels, threads
        self._graphs: dict[tuple[Any, ...], av.filter.Graph] = {}

    def __call__(self, frame: av.VideoFrame) -> np.ndarray:
        if frame.colorspace == _UNSPECIFIED and not frame.format.is_rgb:  # guess as players do
            high_definition = frame.width >= 1280 or frame.height > 576
            frame.colorspace = _BT2020 if self._film.hdr else _BT709 if high_definition else _BT601
        frame.color_range = frame.color_range or _LIMITED_RANGE
        kind = (frame.width, frame.height, frame.format.name, frame.colorspace, frame.color_range)
        if kind not in self._graphs:
            self._graphs[kind] = filter_graph(frame, self._filters(frame), self._threads)
        self._graphs[kind].vpush(frame)
        return self._graphs[kind].vpull().to_ndarray()

    def _filters(self, frame: av.VideoFrame) -> list[_Filter]:
        film = self._film
        width, height = self._size[::-1] if film.rotation % 180 else self._size
        scale: dict[str, Any] = {"w": width, "h": height, "flags": "area" if self._pixels == "bgr24" else _EXACT}
        pad: list[_Filter] = []
        if film.pixel_aspect == 1 and Fraction(frame.width, frame.height) != Fraction(*film.stored_size):
            # The stream changed its shape on the way.
            scale |= {"force_original_aspect_ratio": "decrease", "force_divisible_by": 2}
            pad = [("pad", {"w": width, "h": height, "x": -1, "y": -1})]
        colour = {"out_color_matrix": "bt709", "out_range": "tv"} if self._pixels == "yuv420p" else {}
        steps: list[_Filter] = [("scale", scale | colour)]
        if film.hdr:
            to_sdr = ("lut3d", {"file": tone_map_file(film.hdr)})
            steps = [("scale", scale), ("format", {"pix_fmts": "gbrp10le"}), to_sdr, ("scale", colour)]
        return [*steps, ("format", {"pix_fmts": self._pixels}), *pad, *_UPRIGHT[film.rotation]]
