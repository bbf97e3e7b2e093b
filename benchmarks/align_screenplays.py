"""Count the screenplays that give a plausible parse, and list the others.

python benchmarks/align_screenplays.py DATA
"""

import sys
import tarfile
import tempfile
from collections import Counter
from pathlib import Path

from trailerctl.align.screenplay import parse_screenplay
from trailerctl.files import read_text


def doubts(text: str) -> list[str]:
    """The ways in which a parse is unlike a feature's screenplay."""
    scenes = parse_screenplay(text)
    speeches = [line for scene in scenes for line in scene.dialogue]
    sizes = [len(scene.text.split()) for scene in scenes]
    spoken = sum(len(line.text.split()) for line in speeches)
    told = sum(len(action.split()) for scene in scenes for action in scene.action)
    leads = sum(count for _, count in Counter(line.speaker for line in speeches).most_common(10))
    checks = {
        "scene count": 20 <= len(scenes) <= 600,
        "few speeches": len(speeches) >= 200,
        "share of dialogue": 0.15 <= spoken / max(spoken + told, 1) <= 0.85,
        "no leading speakers": leads >= len(speeches) / 2,
        "one huge scene": max(sizes, default=0) <= sum(sizes) / 4,
        "text lost": sum(sizes) >= 0.8 * len(text.split()),
    }
    return [name for name, passed in checks.items() if not passed]


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder, tarfile.open(data / "screenplays.tar.xz") as archive:
        archive.extractall(folder, filter="data")
        paths = sorted([*Path(folder).rglob("*.txt"), *(data / "turning-points/screenplays").glob("*.txt")])
        failures = {path.name: found for path in paths if (found := doubts(read_text(path)))}
    for name, found in failures.items():
        print(f"{name}: {', '.join(found)}")
    print(f"{len(paths) - len(failures)} of {len(paths)} are plausible")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
