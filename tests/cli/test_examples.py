import re
import subprocess
import sys
from pathlib import Path

import trailerctl
from tests.commands import place
from trailerctl.rendering.tag import read_tag

EXAMPLES = Path(__file__).parents[2] / "examples"


def output_of(example, argument):
    return subprocess.run(
        [sys.executable, EXAMPLES / example, argument], stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def test_library(film, analyzed, here):
    copy = place(film, here / "Movies" / "Generated Film (2020)" / film.name)
    assert output_of("library.py", "Movies").split() == ["made:", film.name]
    assert '"spoilers": "none"' in read_tag(copy.with_name(f"{copy.stem}-trailer.mp4"))
    assert output_of("library.py", "Movies") == ""


def test_sweep(film, analyzed):
    printed = output_of("sweep.py", film)
    misses = [float(miss) for miss in re.findall(r"([\d.]+) from the flow", printed)]
    assert len(misses) == 4 and misses[-1] < misses[0]
    assert read_tag(Path(printed.splitlines()[-1]))


def test_custom(film, here):
    copy = place(film, here / "asks.mkv")
    subtitles = copy.with_suffix(".en.srt")
    subtitles.write_text(subtitles.read_text().replace("We will find your brother.", "Will we find your brother?"))
    trailerctl.analyze(copy)  # here, where the encoders are already loaded
    printed = output_of("custom.py", copy)
    assert "question 1.0  Will we find your brother?" in printed
    assert '"talk": 1.5' in read_tag(Path(printed.splitlines()[-1]))
