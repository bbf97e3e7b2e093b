import os
import subprocess
from pathlib import Path

import av
import numpy as np
import pytest

import trailerctl
from tests.commands import PROGRAM, place, run
from trailerctl.rendering.tag import read_tag

SHORT = ("--duration", "7")


def thumbnails(path):
    with av.open(str(path)) as container:
        return np.array(
            [frame.to_ndarray(width=32, height=18, format="gray") for frame in container.decode(video=0)], int
        )


def test_a_preview_shows_the_very_cut_of_the_trailer(film, here):
    copy = place(film, here / "library" / film.name)
    preview, full = run("make", copy, *SHORT, "--preview", "--json").json, run("make", copy, *SHORT, "--json").json
    assert preview["clips"] == full["clips"]
    assert Path(full["output"]) == copy.with_name(f"{copy.stem}-trailer.mp4")
    assert np.abs(thumbnails(preview["output"]) - thumbnails(full["output"])).mean(axis=(1, 2)).max() < 6
    assert read_tag(Path(full["output"])) == 'trailerctl {"duration": 7}'


def test_drafts_never_collide_and_are_hidden_from_media_servers(film, here):
    twin = place(film, here / "elsewhere" / film.name)
    outputs = [run("make", each, *SHORT, "--preview", "--json").json["output"] for each in (film, twin)]
    outputs += [run("make", film, *SHORT, "--preview", "--seed", "1", "--json").json["output"]]
    proposals = run("make", film, *SHORT, "--proposals", "2", "--json").json["proposals"]
    outputs += [proposal["output"] for proposal in proposals]
    assert proposals[0]["clips"] != proposals[1]["clips"]
    drafts = here / "trailerctl-drafts"
    assert sorted(outputs) == sorted(map(str, drafts.glob("*.mp4"))) and len(outputs) == 5
    assert {path.name for path in drafts.glob(".*")} == {".plexignore", ".ignore", ".nomedia"}
    assert [result.film for result in trailerctl.batch([here], dry_run=True)] == [twin]


@pytest.mark.parametrize(("taken", "flags"), [("t.html", ["--report"]), ("t.edl", ["--export", "edl"]), ("t.mp4", [])])
def test_a_file_in_the_way_stops_the_run_before_any_work(taken, flags):
    Path("film.mkv").write_text("not a film")
    Path(taken).write_text("mine")
    assert f"{taken}: already exists" in run("make", "film.mkv", "-o", "t.mp4", *flags, status=1).err
    assert Path(taken).read_text() == "mine"


def test_a_preview_does_not_replace_a_saved_cut(film):
    Path("cut.json").write_text("edited")
    run("make", film, "--preview", "--save-cut", "cut.json", status=1)
    assert Path("cut.json").read_text() == "edited"


def test_two_outputs_cannot_share_a_name(film):
    assert "two of the outputs" in run("plan", film, "-o", "t.html", "--report", "--force", status=2).err


def test_compare_does_not_hide_a_folder_that_holds_other_files(film, here):
    (here / "mine").mkdir()
    (here / "mine" / "holiday.mkv").touch()
    run("compare", film, *SHORT, "-o", "mine")
    assert not list((here / "mine").glob(".*"))
    assert "already exists" in run("compare", film, *SHORT, "-o", "mine", status=1).err


@pytest.mark.parametrize("command", [["--help"], ["plan", "FILM", "--json"], ["shots", "FILM", "--no-sheet"]])
def test_quick_commands_import_nothing_heavy(film, command):
    run("plan", film)
    arguments = [str(film) if word == "FILM" else word for word in command]
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run([*PROGRAM, *arguments], capture_output=True, text=True, env=environment, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported and not imported & {"torch", "cv2", "av", "jinja2", "psutil"}
