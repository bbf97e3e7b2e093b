"""How long a preview takes, as a share of its running time, once the film is analyzed.

python -m benchmarks.previews FILM

`long_films.py` builds films for it. Times are those of the whole command.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import timed_trailerctl
from trailerctl.cores import CORES
from trailerctl.media.probe import probe

TARGETS = {"new": 4, "cached": 15}  # a preview may take this many times less than it runs
SETTINGS = (["--flow", "action"], ["--lambda", "10,1,2,20"])


def timed(folder: Path, *arguments) -> tuple[float, dict]:
    run = timed_trailerctl(*arguments, "--config", folder / "empty.toml", "--json", cache=folder / "cache", cwd=folder)
    return run.seconds, json.loads(run.output)


def main(film: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "empty.toml").touch()
        source = probe(film)
        print("{}: {}x{}".format(film.name, *source.stored_size) + f", {source.duration:.0f} s; {CORES} cores")
        timed(folder, "analyze", film)
        shutil.copytree(folder / "cache", folder / "analyzed")
        for setting in SETTINGS:
            shutil.rmtree(folder / "cache")
            shutil.copytree(folder / "analyzed", folder / "cache")  # so that every shot is new
            for shots, target in TARGETS.items():
                flags = ["--preview", *setting]
                seconds, cut = timed(folder, "make", film, *flags)
                share = cut["duration"] / seconds
                verdict = "met" if share >= target else "MISSED"
                print(
                    f"{' '.join(setting):20} shots {shots:7} {seconds:5.2f} s for {cut['duration']:.1f} s in "
                    f"{len(cut['clips'])} clips: 1/{share:.1f} (target 1/{target}: {verdict})"
                )


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
