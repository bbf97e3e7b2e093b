"""A batch against a call of `make` for each film, the batch's memory, and a second run over a finished library.

    python -m benchmarks.batch [--films 20] [--finished 500]

The films are generated and all differ, and each side starts with an empty cache. A batch saves loading the
networks for each film. These films are short, so a feature saves the same seconds but a smaller share.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks import generated
from benchmarks.timing import resident
from trailerctl.cores import CORES

SUBTITLES = "1\n00:00:04,000 --> 00:00:05,500\nThe last ferry sails at midnight.\n"
SAMPLE_EVERY = 0.05  # seconds
SECOND_RUN_TARGET = 2.0  # seconds


def build(library: Path, count: int) -> list[Path]:
    films = [library / f"Film {number:03} (2020)" / f"Film {number:03} (2020).mkv" for number in range(count)]
    for number, film in enumerate(films):
        film.parent.mkdir(parents=True)
        script = generated.Script(generated.random_cuts(8, number, mean=2.5), seed=number)
        generated.write(film, script, generated.tune(), acodec="flac")
        film.with_suffix(".en.srt").write_text(SUBTITLES)
    return films


def start(folder: Path, cache: str, *arguments) -> psutil.Popen:
    command = [sys.executable, "-m", "trailerctl", *arguments, "--duration", "6", "--config", "empty.toml", "--json"]
    with (folder / "out.json").open("w") as out, (folder / "err.txt").open("w") as err:
        environment = os.environ | {"TRAILERCTL_CACHE_DIR": str(folder / cache)}
        return psutil.Popen(list(map(str, command)), cwd=folder, env=environment, stdout=out, stderr=err)


def result(folder: Path, process: psutil.Popen) -> dict:
    if process.wait():
        raise SystemExit((folder / "err.txt").read_text())
    return json.loads((folder / "out.json").read_text())


def peaks_by_film(process: psutil.Popen, films: list[Path]) -> list[float]:
    """The most megabytes that the batch and all its children held while each film was being made."""
    peaks = [0.0]
    while process.poll() is None:
        peaks[-1] = max(peaks[-1], resident(process) / 1e6)
        if len(peaks) < len(films) and any(films[len(peaks) - 1].parent.glob("*-trailer.mp4")):
            peaks.append(0.0)
        time.sleep(SAMPLE_EVERY)
    return peaks


def second_run(folder: Path, film: Path, count: int) -> float:
    for number in range(count):
        shutil.copytree(film.parent, folder / "finished" / f"Copy {number}", copy_function=os.link)
    began = time.perf_counter()
    counts = result(folder, start(folder, "cache", "batch", "finished"))["counts"]
    assert counts["skipped"] == count, counts
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--films", type=int, default=20)
    parser.add_argument("--finished", type=int, default=500)
    given = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "empty.toml").touch()
        films = build(folder / "library", given.films)
        print(f"{len(films)} generated films of about 20 s; {CORES} cores", flush=True)

        began = time.perf_counter()
        process = start(folder, "cache", "batch", "library")
        peaks = peaks_by_film(process, films)
        together = time.perf_counter() - began
        assert result(folder, process)["counts"]["made"] == len(films)
        half = len(peaks) // 2
        print("Peak MB during each film:", *(f"{peak:.0f}" for peak in peaks))
        print(f"Peak of the second half over that of the first: {max(peaks[half:]) / max(peaks[:half]):.2f}")

        seconds = second_run(folder, films[0], given.finished)
        print(f"Second run over {given.finished} films: {seconds:.2f} s (target {SECOND_RUN_TARGET:g} s)", flush=True)

        began = time.perf_counter()
        for film in films:
            result(folder, start(folder, "other cache", "make", film, "-o", f"{film.stem}.mp4"))
        apart = time.perf_counter() - began
        print(f"batch {together:.1f} s, make for each {apart:.1f} s: {apart / together:.2f} times as fast")


if __name__ == "__main__":
    main()
