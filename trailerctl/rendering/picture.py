"""The trailer's frames, in order. At most two clips are open at once, so memory does not grow with their number."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import av
import cv2
import numpy as np
from PIL import Image, ImageOps

from trailerctl.analysis.proxies import find_proxy
from trailerctl.cores import CORES
from trailerctl.errors import TrailerError
from trailerctl.media.convert import Converter
from trailerctl.media.film import Film
from trailerctl.media.frames import Timed, decode
from trailerctl.planning.cut import Card, Clip, Cut
from trailerctl.rendering.canvas import Canvas

CARD_FADE = 0.35  # seconds
EARLY = 0.25  # of a frame: timestamps are rounded, to a millisecond in Matroska, so one this late is still on time
PAST_THE_END = 0.5  # seconds for which the film's last frame may be held

Frames = Generator[np.ndarray, None, None]


def trailer_frames(film: Film, cut: Cut, canvas: Canvas, preview: bool) -> Frames:
    """4:2:0 frames. Text cards are black here: the encoder draws their words."""
    black = canvas.black()
    convert = Converter(film, canvas.scaled, "yuv420p", CORES)
    waiting: list[tuple[int, int, Frames]] = []
    for number, clip in enumerate(cut.clips):
        first, stop = canvas.frames(clip.at), canvas.frames(clip.at + clip.length)
        waiting.append((first, stop, _clip_frames(film, clip, number, canvas, stop - first, convert, preview)))
    for card in cut.cards:
        if card.image:
            first, stop = canvas.frames(card.at), canvas.frames(card.at + card.duration)
            waiting.append((first, stop, _image_frames(film, card, canvas, stop - first)))
    waiting.sort(key=lambda item: item[0])
    try:
        for index in range(canvas.frames(cut.duration)):
            while waiting and waiting[0][1] <= index:
                waiting.pop(0)[2].close()
            showing = [item for item in waiting[:2] if item[0] <= index < item[1]]
            frames = [next(source) for _, _, source in showing]
            if len(frames) == 2:
                share = (index - showing[1][0] + 1) / (showing[0][1] - showing[1][0] + 1)
                yield cv2.addWeighted(frames[0], 1 - share, frames[1], share, 0)
            else:
                yield frames[0] if frames else black
    finally:
        for _, _, source in waiting:
            source.close()


def _faded(frame: np.ndarray, canvas: Canvas, index: int, count: int, fade_in: float, fade_out: float) -> np.ndarray:
    share = min(1.0, (index + 1) / (canvas.frames(fade_in) + 1), (count - index) / (canvas.frames(fade_out) + 1))
    return frame if share == 1 else cv2.addWeighted(frame, share, canvas.black(), 1 - share, 0)


def _clip_frames(
    film: Film,
    clip: Clip,
    number: int,
    canvas: Canvas,
    count: int,
    convert: Callable[[av.VideoFrame], np.ndarray],
    preview: bool,
) -> Frames:
    early = EARLY / float(film.rate)
    proxy = find_proxy(film, (clip.start, clip.end)) if preview else None
    if proxy:
        wanted = np.flatnonzero((proxy.times >= clip.start - early) & (proxy.times < clip.end))
        source: Generator[Timed, None, None] = (
            (proxy.times[n], av.VideoFrame.from_ndarray(proxy.album.picture(int(n)), "bgr24")) for n in wanted
        )
        convert = _upright(film, canvas.scaled)
    else:
        source = decode(film, (clip.start + early, clip.end + PAST_THE_END), draft=preview)
    with closing(source):
        times = clip.start + early + np.arange(count) / float(canvas.rate)
        frame, shown = None, None
        for index, (time, decoded) in enumerate(zip(times, _showing(source, times), strict=True)):
            if decoded is None:
                raise TrailerError(f"`clips[{number}]`: the film has no picture at {time:.2f} s")
            if decoded is not shown or frame is None:
                frame, shown = convert(decoded), decoded
            focus = next(
                (x for since, x in reversed(clip.focus) if since <= time), clip.focus[0][1] if clip.focus else 0.5
            )
            yield _faded(canvas.crop(frame, focus), canvas, index, count, clip.fade_in, clip.fade_out)


def _showing(source: Iterator[Timed], times: np.ndarray) -> Iterator[av.VideoFrame | None]:
    """The frame that a player shows at each time."""
    current, following = next(source, None), next(source, None)
    for time in times:
        while following and following[0] <= time:
            current, following = following, next(source, None)
        yield current[1] if current else None


def _upright(film: Film, size: tuple[int, int]) -> Converter:
    """A converter for pictures that already have their size and colours."""
    return Converter(replace(film, stored_size=size, pixel_aspect=1, rotation=0, hdr=None), size, "yuv420p")


def read_image(path: Path) -> Image.Image:
    try:
        with Image.open(path) as image:
            return ImageOps.exif_transpose(image).convert("RGBA")
    except (OSError, Image.DecompressionBombError) as error:
        raise TrailerError(f"{path}: {getattr(error, 'strerror', None) or 'not an image that can be read'}") from None


def _image_frames(film: Film, card: Card, canvas: Canvas, count: int) -> Frames:
    image, page = read_image(Path(card.image or "")), Image.new("RGB", canvas.size)
    image = ImageOps.contain(image, canvas.size)
    page.paste(image, ((page.width - image.width) // 2, (page.height - image.height) // 2), image)
    frame = _upright(film, canvas.size)(av.VideoFrame.from_image(page))
    for index in range(count):
        yield _faded(frame, canvas, index, count, CARD_FADE, CARD_FADE)
