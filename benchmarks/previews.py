"""How long a preview takes, as a share of its running time, once the film is analyzed.

    python -m benchmarks.previews FILM
    python -m benchmarks.previews --data DATA

Without a film, it builds one in 1080p from the footage in DATA. Times are those of the whole command.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from trailerctl.cores import CORES
from trailerctl.media.ffmpeg import Input, run
from trailerctl.media.probe import probe

TARGETS = {"new": 4, "cached": 15}  # a preview may take this many times less than it runs
SETTINGS = (["--flow", "action"], ["--lambda", "10,1,2,20"])
FOOTAGE = "films/big-buck-bunny/big-buck-bunny.mp4"


def build(data: Path, film: Path, seconds: float) -> Path:
    """Real footage at a web release's bit rate, with B-frames and CABAC, so that it costs as much to decode."""
    source = f"file:{data.resolve() / FOOTAGE}"
    picture = Input(source, stream="v:0", filters=[("scale", {"w": 1920, "h": 1080, "flags": "fast_bilinear"})])
    settings = {"vcodec": "libx264", "preset": "superfast", "b:v": "6M", "acodec": "copy", "t": seconds}
    run([picture, Input(source, stream="a:0")], f"file:{film}", settings)
    return film


def timed(folder: Path, *arguments) -> tuple[float, dict]:
    began = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "trailerctl", *map(str, arguments), "--config", folder / "empty.toml", "--json"],
        env=os.environ | {"TRAILERCTL_CACHE_DIR": str(folder / "cache")},
        cwd=folder,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise SystemExit(done.stderr)
    return time.perf_counter() - began, json.loads(done.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("film", type=Path, nargs="?")
    parser.add_argument("--data", type=Path, default=os.environ.get("TRAILERCTL_TEST_DATA"))
    parser.add_argument("--film-seconds", type=float, default=240, help="of the film that is built")
    parser.add_argument("--duration", type=float, default=60, help="of the trailer")
    given = parser.parse_args()
    if not (given.film or given.data):
        parser.error("give a film, or --data")

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "empty.toml").touch()
        film = given.film.resolve() if given.film else build(given.data, folder / "film.mp4", given.film_seconds)
        source = probe(film)
        print("{}: {}x{}".format(film.name, *source.stored_size) + f", {source.duration:.0f} s; {CORES} cores")
        timed(folder, "analyze", film, "--transcribe", "off")
        shutil.copytree(folder / "cache", folder / "analyzed")
        for setting in SETTINGS:
            shutil.rmtree(folder / "cache")
            shutil.copytree(folder / "analyzed", folder / "cache")  # so that every shot is new
            for shots, target in TARGETS.items():
                flags = ["--preview", "--transcribe", "off", "--duration", given.duration, *setting]
                seconds, cut = timed(folder, "make", film, *flags)
                share = cut["duration"] / seconds
                verdict = "met" if share >= target else "MISSED"
                print(
                    f"{' '.join(setting):20} shots {shots:7} {seconds:5.2f} s for {cut['duration']:.1f} s in "
                    f"{len(cut['clips'])} clips: 1/{share:.1f} (target 1/{target}: {verdict})"
                )


if __name__ == "__main__":
    main()
