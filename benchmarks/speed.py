"""trailerctl against PySceneDetect and MoviePy, in one run. It builds its films first, unless they exist.

python -m benchmarks.speed DATA FOLDER [NAME...]

A cold run has an empty cache, and the encoders on disk. Both sides find the film in the system's file cache.
"""

import statistics
import sys
import tempfile
from pathlib import Path

import av
import cv2
import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe

import trailerctl
from benchmarks import long_films
from benchmarks.timing import Timing, timed, timed_trailerctl
from trailerctl.cores import CORES
from trailerctl.media.probe import probe
from trailerctl.rendering.canvas import canvas_for
from trailerctl.rendering.picture import trailer_frames

IN_DETAIL, WITH_ONE_READER = "Two hours", "Short"
REPEATS = 7  # of the commands that take under a second


def reference(*arguments) -> Timing:
    return timed(sys.executable, "-m", "benchmarks.reference", *arguments)


def x264_alone(cut, folder: Path) -> Timing:
    """The trailer's frames, from a raw file, through the encoder with the same settings."""
    film = probe(Path(cut.film))
    canvas, raw = canvas_for(film, cut, False), folder / "frames.yuv"
    with raw.open("wb") as file:
        file.writelines(frame.tobytes() for frame in trailer_frames(film, cut, canvas, False))
    source = ["-s", "{}x{}".format(*canvas.size), "-r", canvas.rate, "-i", raw]
    return timed(get_ffmpeg_exe(), *source, "-c:v", "libx264", "-preset", "veryfast", "-crf", 21, folder / "x264.mp4")


def _lumas(path, start, count, size):
    with av.open(str(path)) as container:
        container.seek(max(0, int((start - 0.1) * 1e6)))
        frames = (frame for frame in container.decode(video=0) if frame.time >= start)
        planes = (next(frames).reformat(*size, "yuv420p", interpolation="BICUBIC").to_ndarray() for _ in range(count))
        return [plane[: size[1]].astype(np.float32) for plane in planes]


def ssim(a, b) -> float:
    """Wang et al.'s structural similarity of two 8-bit planes."""
    mean_a, mean_b, squares, product = (cv2.GaussianBlur(x, (11, 11), 1.5) for x in (a, b, a * a + b * b, a * b))
    both, each = mean_a * mean_b, mean_a**2 + mean_b**2
    return float(np.mean((2 * both + 6.5) * (2 * (product - both) + 58.5) / ((each + 6.5) * (squares - each + 58.5))))


def fidelity(cut, outputs, size) -> np.ndarray:
    """For each output, the mean SSIM of the clips' middle frames. Each may be the film's frame before or after."""
    scores = []
    for clip in cut.clips[::2]:
        originals = _lumas(cut.film, clip.start + clip.length / 2 - 1 / 24, 3, size)
        shown = [_lumas(output, clip.at + clip.length / 2, 1, size)[0] for output in outputs]
        scores.append([max(ssim(frame, original) for original in originals) for frame in shown])
    return np.mean(scores, axis=0)


def _row(name: str, ours: Timing, seconds: float, gigabytes: float) -> None:
    print(
        f"  {name:24} {ours.seconds:6.1f} s {ours.gigabytes:5.2f} GB   against {seconds:6.1f} s {gigabytes:5.2f} GB"
        f"   {seconds / ours.seconds:5.2f} times as fast",
        flush=True,
    )


def measure(film: Path, folder: Path) -> None:
    (folder / "empty.toml").touch()
    cut_file, ours, theirs = folder / "cut.json", folder / "ours.mp4", folder / "theirs.mp4"
    given = [film, "--config", folder / "empty.toml"]
    with film.open("rb") as file:
        while file.read(1 << 24):
            pass
    make = timed_trailerctl("make", *given, "-o", ours, "--save-cut", cut_file, cache=folder / "make")
    cut = trailerctl.load_cut(cut_file)
    size = canvas_for(probe(film), cut, False).size
    print(f"{film.stem}: {cut.duration:.0f} s in {len(cut.clips)} clips; {make.cores:.2f} of {CORES} cores busy")
    print("  Steps begin at:", ", ".join(f"{label} {at:.1f}" for label, at in make.steps.items()), flush=True)
    detect, moviepy = reference("detect", film), reference("render", cut_file, theirs, *size, 2)
    _row("make", make, detect.seconds + moviepy.seconds, max(detect.gigabytes, moviepy.gigabytes))
    print(f"  PySceneDetect {detect.seconds:.1f} s, MoviePy {moviepy.seconds:.1f} s")
    print("  SSIM: ours {:.4f}, MoviePy's {:.4f}".format(*fidelity(cut, (ours, theirs), size)), flush=True)
    if film.stem == WITH_ONE_READER:
        print(f"  MoviePy with one reader {reference('render', cut_file, theirs, *size, 1).seconds:.1f} s", flush=True)
    if film.stem != IN_DETAIL:
        return
    _row("plan", timed_trailerctl("plan", *given, cache=folder / "plan"), detect.seconds, detect.gigabytes)
    render = timed_trailerctl("render", cut_file, "-o", ours, "--force", cache=folder / "render")
    _row("render", render, moviepy.seconds, moviepy.gigabytes)
    for name, arguments in {"--help": ["--help"], "plan again": ["plan", *given]}.items():
        times = [timed_trailerctl(*arguments, cache=folder / "plan").seconds for _ in range(REPEATS)]
        print(f"  {name:24} {statistics.median(times):6.2f} s")
    floor = x264_alone(cut, folder)
    _row("render, and x264 alone", render, floor.seconds, floor.gigabytes)


def main(data: Path, folder: Path, names: list[str]) -> None:
    films = [long_films.build(data, folder, name) for name in names or long_films.FILMS]
    for film in films:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            measure(film, Path(scratch))


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute(), sys.argv[3:])
