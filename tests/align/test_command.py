import json
import subprocess
import sys
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from typer.testing import CliRunner

from trailerctl.cli.align import commands
from trailerctl.errors import TrailerError, UsageError
from trailerctl.pipeline import alignment as pipeline

FILMED = [0, 1, 6, 2, 20, 3, 5, 7]


@pytest.fixture
def folder(tmp_path, story, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "film.srt").write_text(story.srt(FILMED))
    (tmp_path / "script.fountain").write_text(story.fountain(range(8)).replace("ROOM 1", "[BOLD]<B> & ROOM"))
    (tmp_path / "book.txt").write_text(story.book(range(8)), "utf-8")
    return tmp_path


def run(*arguments):
    return CliRunner().invoke(commands, [*arguments, "--no-embeddings"], catch_exceptions=False).stdout


def test_json_is_all_that_the_command_prints(folder):
    command = [
        sys.executable,
        "-m",
        "trailerctl",
        "align",
        "film.srt",
        "--book",
        "book.txt",
        "--no-embeddings",
        "--json",
    ]
    document = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert [segment["unit"] for segment in document["segments"]] == [0, 1, 6, 2, None, 3, 5, 7]
    assert (document["not_in_text"], document["not_filmed"]) == ([4], [4])
    assert document["segments"][2]["description"].startswith("Door number 6")


def test_a_season(folder, story):
    (folder / "second.srt").write_text(story.srt([4]))
    segments = json.loads(run("film.srt", "second.srt", "--book", "book.txt", "--json"))["segments"]
    assert (segments[-1]["file"], segments[-1]["start"], segments[-1]["unit"]) == (1, 0, 4)


def test_the_table_and_the_timeline_keep_text_as_text(folder):
    assert "[BOLD]<B>" in run("film.srt", "--screenplay", "script.fountain", "--timeline", "t.svg")
    boxes = {box.findtext("{*}title"): box.get("fill") for box in ElementTree.parse("t.svg").iterfind("{*}rect")}
    assert boxes["2: INT. [BOLD]<B> & ROOM - DAY"] == boxes["0:39 2: INT. [BOLD]<B> & ROOM - DAY"]
    assert [fill for note, fill in boxes.items() if note and "not in the text" in note] == ["#ffffff"]
    with pytest.raises(TrailerError, match="already exists"):
        run("film.srt", "--screenplay", "script.fountain", "--timeline", "t.svg")


def test_diff_lists_only_the_differences(folder):
    printed = run("film.srt", "--book", "book.txt", "--diff")
    assert printed.count("not in the text") == 1
    assert printed.count("Chapter ") == 2 and "5  Chapter 5" in printed


@pytest.mark.parametrize("option", ["--screenplay", "--book"])
def test_another_films_text_is_refused(folder, story, option):
    (folder / "other.txt").write_text((story.book if option == "--book" else story.fountain)(range(10, 18)), "utf-8")
    with pytest.raises(TrailerError, match=r"other\.txt: seems to belong to another film"):
        run("film.srt", option, "other.txt")


def test_a_short_synopsis_is_only_doubted(folder, caplog):
    (folder / "plot.txt").write_text("A thief named Ivo steals a boat. It sinks.")
    assert json.loads(run("film.srt", "--synopsis", "plot.txt", "--json"))["segments"]
    assert "may belong to another film" in caplog.text


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--book book.txt --screenplay script.fountain",
        "--synopsis book.txt --method dtw",
        "--book book.txt --timeline t.png",
        "--book book.txt --subtitles film.srt",
    ],
)
def test_wrong_usage(folder, options):
    with pytest.raises(UsageError):
        run("film.srt", *options.split())


@pytest.fixture
def analysis(folder, story, embed, monkeypatch):
    """As much of an Analysis as alignment reads: ten-second shots, four to a scene."""
    monkeypatch.setattr(pipeline, "embed", lambda texts, device: embed(texts))
    start = np.arange(0.0, 320, 10)
    return SimpleNamespace(
        film=SimpleNamespace(path="film.mkv", fingerprint=folder.name),
        shots=SimpleNamespace(start=start, end=start + 10, scene=start // 40),
        cues=tuple(story.cues(FILMED)),
    )


def test_through_chapter(analysis, folder):
    assert pipeline.through_chapter(analysis, folder / "book.txt", 3) == [(0, 80), (120, 160)]
    with pytest.raises(UsageError, match="chapters 1 to 8"):
        pipeline.through_chapter(analysis, folder / "book.txt", 9)


def test_descriptions_are_cached_until_the_text_changes(analysis, folder, story, embed, monkeypatch):
    def describe():
        return pipeline.describe(analysis, [(82, 85), (170, 175)], screenplay=None, book=book, synopsis=None)

    book = folder / "book.txt"
    first = describe()
    assert first[0].startswith("Door number 6") and first[1] is None
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "embed", lambda *_, **__: pytest.fail("embedded again"))
        assert describe() == first
    book.write_text(story.book([*range(8), 20]), "utf-8")
    assert describe()[1].startswith("Door number 20")


def test_the_pipeline_does_not_import_torch():
    code = "import sys, trailerctl.pipeline.alignment; print('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
