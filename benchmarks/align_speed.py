"""Time `trailerctl align`, start-up included and with an empty cache, on real pairs and on a season.

    python -m benchmarks.align_speed DATA NOVELS

The season's book is the first 300,000 words of the text files in NOVELS, which is 1,000 pages. Its subtitles are
ten hours of the book's quoted sentences, in order, with a third of their words left out.
"""

import random
import sys
import tempfile
from pathlib import Path

import pysubs2

from benchmarks.timing import timed_trailerctl
from trailerctl.align.text import read
from trailerctl.align.words import sentences

BOOK_WORDS = 300_000
EPISODES, CUES, SECONDS = 10, 900, 3600  # each episode as talkative as a drama gets


def measure(label: str, *arguments: object) -> None:
    with tempfile.TemporaryDirectory() as cache:
        run = timed_trailerctl("align", "--json", *arguments, cache=Path(cache))
    print(f"{label}: {run.seconds:.1f} s, {run.gigabytes:.2f} GB")


def write_season(novels: Path, folder: Path) -> list[Path]:
    paragraphs, said, size = [], [], 0
    chapters = (unit for path in sorted(novels.glob("*.txt")) for unit in read(path, "book").units)
    for number, chapter in enumerate(chapters, 1):
        paragraphs += [f"Chapter {number}", *(passage.text for passage in chapter.passages)]
        said += [line for passage in chapter.passages for speech in passage.said for line in sentences(speech)]
        size += sum(len(passage.text.split()) for passage in chapter.passages)
        if size >= BOOK_WORDS:
            break
    (folder / "book.txt").write_text("\n\n".join(paragraphs), "utf-8")
    draw = random.Random(0)
    files = [folder / f"{episode}.srt" for episode in range(EPISODES)]
    for episode, file in enumerate(files):
        subtitles = pysubs2.SSAFile()
        for cue in range(CUES):
            line = said[(episode * CUES + cue) * len(said) // (EPISODES * CUES)]
            kept = [word for word in line.split() if draw.random() > 1 / 3][:12]  # two rows of a subtitle
            start = 1000 * SECONDS * cue // CUES
            subtitles.append(pysubs2.SSAEvent(start, start + 2500, " ".join(kept)))
        subtitles.save(str(file))
    return files


def main(data: Path, novels: Path) -> None:
    for subtitles in sorted((data / "screenplay-subtitle-pairs").glob("*.srt")):
        measure(subtitles.stem, subtitles, "--screenplay", subtitles.with_suffix(".txt"), "--no-embeddings")
    measure(f"{subtitles.stem} with embeddings", subtitles, "--screenplay", subtitles.with_suffix(".txt"))
    with tempfile.TemporaryDirectory() as folder:
        files = write_season(novels, Path(folder))
        measure("season", *files, "--book", Path(folder) / "book.txt")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
