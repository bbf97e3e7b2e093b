"""Cut to MP4: the picture and the sound are encoded side by side, and then joined."""

import tempfile
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np

from trailerctl.cores import CORES
from trailerctl.files import atomic
from trailerctl.media import ffmpeg
from trailerctl.media.audio import MIX_RATE
from trailerctl.media.ffmpeg import Input
from trailerctl.media.film import Film
from trailerctl.planning.cut import Cut
from trailerctl.progress import step
from trailerctl.rendering.canvas import Canvas, canvas_for
from trailerctl.rendering.lettering import lettering_filter, write_captions
from trailerctl.rendering.picture import trailer_frames
from trailerctl.rendering.sound import mix_sound
from trailerctl.rendering.tag import tag_for

X264 = {"draft": ("superfast", 26), "standard": ("veryfast", 21), "high": ("slow", 17), "preview": ("ultrafast", 27)}
BT709 = {"colorspace": "bt709", "color_primaries": "bt709", "color_trc": "bt709"}
PREVIEW_SOUND = {"b:a": "160k", "aac_tns": 0, "aac_is": 0, "aac_ms": 0}  # half the time to encode
QUEUED_BYTES = 100_000_000  # of frames waiting for the encoder, which keep it busy while the next clip is sought


def write_trailer(film: Film, cut: Cut, output: Path, preview: bool) -> None:
    canvas = canvas_for(film, cut, preview)
    with tempfile.TemporaryDirectory(prefix="trailerctl-") as scratch, atomic(output) as partial:
        folder = Path(scratch)
        picture, sound, captions = folder / "picture.mp4", folder / "sound.m4a", folder / "captions.srt"
        with ThreadPoolExecutor(1) as pool:
            mixing = pool.submit(
                _encode_sound, film, cut, float(canvas.frames(cut.duration) / canvas.rate), sound, preview
            )
            _encode_picture(film, cut, canvas, picture, preview)
            mixing.result()
        parts = [picture, sound]
        if cut.finish.captions == "soft" and write_captions(cut, captions):
            parts.append(captions)
        settings = {
            "c": "copy",
            "c:s": "mov_text",
            "movflags": "+faststart",
            "f": "mp4",
            "metadata": f"comment={tag_for(cut.settings)}",
        }
        ffmpeg.run([Input(f"file:{part}") for part in parts], f"file:{partial}", settings)


def _encode_picture(film: Film, cut: Cut, canvas: Canvas, path: Path, preview: bool) -> None:
    raw = {"f": "rawvideo", "pix_fmt": "yuv420p", "s": "{}x{}".format(*canvas.size), "framerate": str(canvas.rate)}
    filters: list[ffmpeg.Filter] = [
        ("setparams", BT709 | {"range": "tv"}),
        ("setsar", {"r": 1}),
        *lettering_filter(cut, canvas, path.parent),
    ]
    preset, crf = X264["preview" if preview else cut.finish.quality]
    settings = {"vcodec": "libx264", "preset": preset, "crf": crf, "pix_fmt": "yuv420p", "threads": CORES * 3 // 2}
    queued: deque[Future[int]] = deque()
    with (
        step("Rendering", canvas.frames(cut.duration)) as advance,
        ffmpeg.running([Input("pipe:", raw, filters=filters)], f"file:{path}", settings) as encoder,
        ThreadPoolExecutor(1) as writer,
        closing(trailer_frames(film, cut, canvas, preview)) as frames,
    ):
        for frame in frames:
            queued.append(writer.submit(encoder.write, np.ascontiguousarray(frame).data))
            if len(queued) * frame.size > QUEUED_BYTES or queued[0].done():
                queued.popleft().result()
            advance(1)
        for write in queued:
            write.result()


def _encode_sound(film: Film, cut: Cut, duration: float, path: Path, preview: bool) -> None:
    source = Input("pipe:", {"f": "f32le", "ar": MIX_RATE, "ch_layout": "stereo"})
    # Noise substitution redraws a band with new peaks, which could pass the limiter's ceiling.
    settings = {"acodec": "aac", "b:a": "256k", "aac_coder": "fast", "aac_pns": 0} | (PREVIEW_SOUND if preview else {})
    ffmpeg.run([source], f"file:{path}", settings, mix_sound(film, cut, duration).tobytes())
