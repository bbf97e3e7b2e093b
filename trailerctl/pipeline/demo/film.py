"""Writing the demo film, with its subtitles inside it."""

import tempfile
from pathlib import Path

import pysubs2

from trailerctl.files import atomic
from trailerctl.media.ffmpeg import Input, running
from trailerctl.pipeline.demo import picture, sound
from trailerctl.pipeline.demo.story import CREDITS, LINE_DELAY, SHOTS, STARTS
from trailerctl.progress import step


def write_film(path: Path) -> None:
    subtitles = pysubs2.SSAFile()
    for shot, start in zip(SHOTS, STARTS, strict=False):
        if shot.line:
            begins = round(1000 * (start + LINE_DELAY))
            subtitles.append(pysubs2.SSAEvent(begins, begins + round(1000 * shot.line_seconds), shot.line))
    with (
        tempfile.TemporaryDirectory() as folder,
        atomic(path) as partial,
        step("Drawing the demo film", STARTS[-1] + CREDITS) as advance,
    ):
        subtitles.save(f"{folder}/lines.srt")
        sound.soundtrack().tofile(f"{folder}/sound.raw")
        inputs = [
            Input(
                "pipe:",
                {"f": "rawvideo", "pix_fmt": "bgr24", "s": "{}x{}".format(*picture.SIZE), "framerate": picture.RATE},
            ),
            Input(f"file:{folder}/sound.raw", {"f": "f32le", "ar": sound.RATE}),
            Input(f"file:{folder}/lines.srt"),
        ]
        settings = {
            "f": "matroska",
            "vcodec": "libx264",
            "preset": "veryfast",
            "pix_fmt": "yuv420p",
            "acodec": "flac",
            "fflags": "+bitexact",
        }
        with running(inputs, f"file:{partial}", settings) as encoder:
            for frame in picture.frames():
                encoder.write(frame.tobytes())
                advance(1 / picture.RATE)
