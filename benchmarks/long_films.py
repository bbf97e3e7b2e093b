"""The speed benchmark's films: a reel of real footage, upscaled and encoded once, then looped by stream copy.

python -m benchmarks.long_films DATA FOLDER [NAME...]

The centre channel and the subtitles are those of `feature.py`, so they differ in every loop.
"""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pysubs2
from imageio_ffmpeg import get_ffmpeg_exe

from benchmarks import feature

# The story's seconds in each film. A reel takes them in this order until it is full.
FOOTAGE = {
    "tears-of-steel/battle.webm": (0, 70),
    "agent-327/agent-327.mp4": (5, 205),
    "big-buck-bunny/big-buck-bunny.mp4": (100, 310),
}


@dataclass(frozen=True)
class Reel:
    name: str
    seconds: int
    size: str
    encoder: str


@dataclass(frozen=True)
class LongFilm:
    reel: Reel
    minutes: int
    subtitled: bool = True


X264 = "-c:v libx264 -pix_fmt yuv420p -preset"
H264 = Reel("h264", 480, "1920:1080", f"{X264} veryfast -b:v 6M")
X265 = "-c:v libx265 -pix_fmt yuv420p10le -preset superfast -x265-params log-level=error"
FILMS = {
    "Two hours": LongFilm(H264, 120),
    "No subtitles": LongFilm(H264, 20, subtitled=False),
    "HEVC": LongFilm(Reel("hevc", 240, "1920:1080", f"{X265} -b:v 4M"), 20),
    "4K": LongFilm(Reel("4k", 240, "3840:2160", f"{X264} superfast -b:v 20M"), 20),
    "Fixed GOP": LongFilm(Reel("fixed", 240, "1920:1080", f"{X264} veryfast -b:v 6M -g 48 -sc_threshold 0"), 20),
    "Short": LongFilm(H264, 4),
}


def _ffmpeg(target: Path, *arguments) -> None:
    if not target.exists():
        partial = target.with_stem("partial")
        subprocess.run([get_ffmpeg_exe(), "-nostdin", "-y", "-v", "error", *map(str, arguments), partial], check=True)
        partial.rename(target)


def reel_file(data: Path, folder: Path, reel: Reel) -> Path:
    inputs, chains = [], []
    for number, (name, (start, end)) in enumerate(FOOTAGE.items()):
        inputs += ["-ss", start, "-to", end, "-i", data / "films" / name]
        chains.append(
            f"[{number}:v]fps=24,scale={reel.size}:force_original_aspect_ratio=increase:flags=bilinear,"
            f"crop={reel.size},setsar=1,setparams=colorspace=bt709[v{number}];"
            f"[{number}:a]aresample=48000:ochl=stereo[a{number}];"
        )
    joined = "".join(f"[v{n}][a{n}]" for n in range(len(FOOTAGE))) + f"concat=n={len(FOOTAGE)}:v=1:a=1"
    path, settings = folder / f"reel-{reel.name}.mov", [*reel.encoder.split(), "-c:a", "pcm_s16le"]
    _ffmpeg(path, *inputs, "-filter_complex", "".join(chains) + joined, *settings, "-t", reel.seconds)
    return path


def build(data: Path, folder: Path, name: str) -> Path:
    """The film called `name`, which is written unless it exists."""
    wanted, film = FILMS[name], folder / "long" / f"{name}.mkv"
    film.parent.mkdir(parents=True, exist_ok=True)
    reel, talk = reel_file(data, film.parent, wanted.reel), feature.build(data, folder / "feature")
    surround = (
        "[1:a]aresample=48000[talk];[0:a][talk]join=inputs=2:channel_layout=3.0:map=0.0-FL|0.1-FR|1.0-FC,"
        "pan=5.1|FL=0.2*FL|FR=0.2*FR|FC=FC|LFE=0.05*FL|BL=0.1*FL|BR=0.1*FR"
    )
    streams = ["-stream_loop", -1, "-i", reel, "-i", talk, "-filter_complex", surround, "-map", "0:v"]
    _ffmpeg(film, *streams, "-c:v", "copy", "-c:a", "ac3", "-b:a", "448k", "-t", 60 * wanted.minutes)
    if wanted.subtitled:
        subtitles = pysubs2.load(str(talk.with_name("off.srt")))
        subtitles.events = [cue for cue in subtitles if cue.end < 60_000 * wanted.minutes]
        subtitles.save(str(film.with_suffix(".en.srt")))
    return film


if __name__ == "__main__":
    for each in sys.argv[3:] or FILMS:
        print(build(Path(sys.argv[1]), Path(sys.argv[2]), each), flush=True)
