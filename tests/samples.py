"""What the `film` fixture holds."""

from pathlib import Path

import pysubs2

from benchmarks.generated import Script, random_cuts, tune, write

SCRIPT = Script(random_cuts(20, start=3.0, mean=3.2), credits=8.0)
LINES = [
    (9.0, 10.6, "I have never left this island."),
    (22.0, 23.8, "The last ferry sails at midnight."),
    (38.0, 39.5, "We will find your brother."),
    (SCRIPT.cuts[-1] - 7, SCRIPT.cuts[-1] - 5.5, "It was me all along."),
]


def subrip(lines):
    subtitles = pysubs2.SSAFile()
    subtitles.extend(pysubs2.SSAEvent(round(start * 1000), round(end * 1000), text) for start, end, text in lines)
    return subtitles.to_string("srt")


def write_film(path):
    write(path, SCRIPT, tune(), acodec="flac")
    Path(path).with_suffix(".en.srt").write_text(subrip(LINES))
    return path
