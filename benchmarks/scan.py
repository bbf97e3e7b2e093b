"""The fast scan's cuts against `--scan full` on real footage, and both against the known cuts of a generated film.

python -m benchmarks.scan DATA FOLDER
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks import generated, long_films
from trailerctl.analysis.scan import scan
from trailerctl.media.ffmpeg import Input, run
from trailerctl.media.probe import probe

NEAR = 0.1  # seconds within which two cuts are the same
ENCODES = {
    "x264": {"vcodec": "libx264", "preset": "veryfast"},
    "x264, fixed GOP": {"vcodec": "libx264", "preset": "veryfast", "g": 48, "sc_threshold": 0},
    "x265": {"vcodec": "libx265", "preset": "superfast", "x265-params": "log-level=none"},
    "SVT-AV1": {"vcodec": "libsvtav1", "preset": 12, "g": 72},
    "VP9, one pass": {"vcodec": "libvpx-vp9", "deadline": "realtime", "cpu-used": 8, "g": 72},
    "MPEG-2": {"vcodec": "mpeg2video", "q:v": 4, "g": 15, "bf": 2},
}


def cuts_of(film: Path, full: bool) -> np.ndarray:
    return scan(probe(film), full).bounds[1:-1]


def agreement(found: np.ndarray, true: np.ndarray) -> str:
    """The share of the true cuts that were found, and the share of those found that are true."""
    near = np.abs(found[:, None] - true) < NEAR
    return f"{near.any(axis=0).mean():.0%} / {near.any(axis=1).mean():.0%}"


def main(data: Path, folder: Path) -> None:
    print("| Real footage | Cuts in the full scan | Fast scan: recall / precision |\n|---|---|---|")
    for name in ("No subtitles", "HEVC", "4K", "Fixed GOP"):
        film, reel = long_films.build(data, folder, name), long_films.FILMS[name].reel
        fast, full = cuts_of(film, False), cuts_of(long_films.reel_file(data, film.parent, reel), True)
        print(f"| {reel.name} | {len(full)} | {agreement(fast[fast < reel.seconds - 1], full)} |", flush=True)

    script = generated.Script(generated.random_cuts(180))
    true, master = np.array(script.cuts[1:-1]), generated.write(folder / "scan-master.mkv", script, crf=12)
    print(f"\n| Generated, {len(true)} cuts | Fast | Full |\n|---|---|---|")
    for name, settings in ENCODES.items():
        run([Input(f"file:{master}")], f"file:{folder / 'scan.mkv'}", settings)
        cells = (agreement(cuts_of(folder / "scan.mkv", full), true) for full in (False, True))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), Path(sys.argv[2]).absolute())
