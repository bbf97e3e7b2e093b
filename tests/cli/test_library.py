"""Which films a batch would take. No film is opened, so empty files stand for them."""

import os
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from tests.commands import run
from trailerctl.pipeline import naming


def touch(*names):
    for name in names:
        Path("lib", name).parent.mkdir(parents=True, exist_ok=True)
        Path("lib", name).touch()


def planned(*arguments, stdin=b"", status=0):
    """Each entry's status by its path in the library, or its output if it would be made."""
    results = run("batch", *arguments, "--dry-run", "--json", stdin=stdin, status=status).json["results"]

    def short(path, folder):
        return Path(os.path.relpath(path, folder)).as_posix()

    return {
        short(each["film"], "lib"): short(each["output"], ".") if each["status"] == "planned" else each["status"]
        for each in results
    }


@pytest.mark.parametrize(
    "trailer",
    [
        "Up (2009)-trailer.mp4",
        "Up (2009)-Trailer.MKV",
        "Up (2009).trailer.mov",
        "Up (2009)_trailer.avi",
        "Up (2009) - trailer.mp4",
        "Up (2009) trailer.mp4",
        "Up (2009)-trailer2.webm",
        "Teaser-trailer.mp4",
        "trailer.mp4",
        "movie-trailer.mp4",
        "Trailers/Official.mp4",
        "trailers/anything.mkv",
    ],
)
def test_a_trailer_under_any_accepted_name_counts(trailer):
    touch("Up (2009)/Up (2009).mkv", f"Up (2009)/{trailer}")
    assert planned("lib") == {"Up (2009)/Up (2009).mkv": "skipped"}


def test_in_a_flat_folder_a_trailer_counts_only_for_its_own_film():
    touch("Rocky.mkv", "Rocky 2.mkv", "Rocky 2-trailer.mp4", "Dune (1984).mkv", "Dune (2021).mkv")
    touch("Trailers/Dune (2021).mp4", "The Long, Long Trailer.mkv")
    assert planned("lib") == {
        "Rocky.mkv": "lib/Rocky-trailer.mp4",
        "Rocky 2.mkv": "skipped",
        "Dune (1984).mkv": "lib/Dune (1984)-trailer.mp4",
        "Dune (2021).mkv": "skipped",
        "The Long, Long Trailer.mkv": "lib/The Long, Long Trailer-trailer.mp4",
    }


@pytest.mark.parametrize(
    ("files", "film", "name"),
    [
        (["A (1999) - 2160p.mkv", "A (1999) - 1080p.mkv"], "A (1999) - 1080p.mkv", "A (1999) - 1080p"),
        (["A.1999.1080p.3D.HSBS.mkv", "A.1999.720p.mkv"], "A.1999.720p.mkv", "A.1999.720p"),
        (
            ["A {edition-Final Cut} 1080p.mkv", "A.avi"],
            "A {edition-Final Cut} 1080p.mkv",
            "A {edition-Final Cut} 1080p",
        ),
        (["A - Cinema 1080.mkv", "A - Long.mkv"], "A - Cinema 1080.mkv", "A - Cinema 1080"),
        (["A (1999)-cd2.avi", "A (1999)-cd1.avi"], "A (1999)-cd1.avi", "A (1999)"),
        (["A - Part 1.mkv", "A - Part 2.mkv", "A - Part 3.mkv"], "A - Part 1.mkv", "A"),
        (["CD1/x.avi", "CD2/y.avi"], "CD1/x.avi", "A"),
    ],
)
def test_versions_and_parts_are_one_title_which_then_counts_as_done(files, film, name):
    touch(*(f"A/{file}" for file in files))
    assert planned("lib") == {f"A/{film}": f"lib/A/{name}-trailer.mp4"}
    touch(f"A/{name}-trailer.mp4")
    assert planned("lib") == {f"A/{film}": "skipped"}


def test_sequels_and_odd_titles_are_films_of_their_own():
    names = ["Dune.mkv", "Dune Part 2.mkv", "Godfather Part 2.mkv", "Godfather Part 3.mkv", "10x10 (2018).mkv"]
    names += ["Hallows Part 1 (2010).mkv", "Hallows Part 2 (2011).mkv", "2012 (2009).mkv", "[REC] (2007).mkv"]
    names += ["Ski 2019 day one.mp4", "Ski 2019 day two.mp4", "Clip 1920x1080.mp4", "Shorts/Piper.mkv", "千と千尋.mkv"]
    touch(*names)
    assert planned("lib") == {name: f"lib/{name[:-4]}-trailer.mp4" for name in names}


def test_extras_samples_episodes_and_hidden_files_are_no_films():
    skipped = [
        "A/A-featurette.mkv",
        "A/a.sample.mkv",
        "TV/Show S01E02.mkv",
        "TV/Show 1x03.mkv",
        "TV/Season 2/Pilot.mkv",
    ]
    unseen = ["A/Extras/x.mkv", "A/Interviews/x.mkv", "A/._A.mkv", "@eaDir/x.mkv", "B/.nomedia", "B/x.mkv", "A/A.nfo"]
    touch("A/A.mkv", *skipped, *unseen)
    assert planned("lib") == {"A/A.mkv": "lib/A/A-trailer.mp4"} | dict.fromkeys(skipped, "skipped")


def test_discs_are_named_and_a_missing_path_fails():
    touch("A/A.iso", "B/VIDEO_TS/VTS_01_1.VOB", "C/BDMV/STREAM/00001.m2ts", "D/VIDEO_TS.IFO", "D/VTS_01_1.VOB")
    assert planned("lib") == dict.fromkeys(["A/A.iso", "B/VIDEO_TS", "C/BDMV", "D"], "unreadable")
    assert "A.iso" in run("batch", "lib").out
    assert planned("lib/gone", status=1) == {"gone": "failed"}


def test_a_folder_that_cannot_be_read_is_named_and_stops_nothing(monkeypatch):
    touch("A/A.mkv", "B/B.mkv")
    scandir = os.scandir

    def forbidding(path):  # permissions would not stop a superuser
        if Path(path).name == "A":
            raise PermissionError(13, "Permission denied", str(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", forbidding)
    assert planned("lib", status=1) == {"A": "failed", "B/B.mkv": "lib/B/B-trailer.mp4"}


def test_links_and_repeated_paths_give_each_title_once():
    touch("A/A.mkv")
    Path("lib/A/loop").symlink_to("..")
    assert planned("lib", "lib/A", "lib/A/A.mkv") == {"A/A.mkv": "lib/A/A-trailer.mp4"}


@pytest.mark.parametrize(("start", "end"), [(b"", b"\n"), (b"\xef\xbb\xbf", b" \r\n\r\n"), (b"", b"\0")])
def test_a_list_on_stdin_is_held_to_the_same_rules(start, end):
    listed = ["A/A cd2.avi", "A/A cd1.avi", "B/B.mkv", "B/B-trailer.mp4", "B/Extras/x.mkv"]
    touch(*listed, "C/unlisted.mkv")
    assert planned("-", stdin=start + b"".join(f"lib/{name}".encode() + end for name in listed)) == {
        "A/A cd1.avi": "lib/A/A-trailer.mp4",
        **dict.fromkeys(listed[2:], "skipped"),
    }


def test_the_output_folder_mirrors_the_tree_and_resumes():
    touch("old/Dune.mkv", "new/Dune.mkv")
    expected = {f"{shelf}/Dune.mkv": f"out/{shelf}/Dune-trailer.mp4" for shelf in ("old", "new")}
    assert planned("lib", "--output-dir", "out") == planned("lib/old", "lib/new", "--output-dir", "out") == expected
    assert not Path("out").exists()
    touch("../out/old/Dune-trailer.mp4")
    assert planned("lib", "--output-dir", "out") == expected | {"old/Dune.mkv": "skipped"}


def test_a_limit_counts_only_the_films_to_make():
    touch("A.mkv", "A-trailer.mp4", "B.mkv", "C.mkv")
    assert planned("lib", "--limit", "1") == {"A.mkv": "skipped", "B.mkv": "lib/B-trailer.mp4", "C.mkv": "waiting"}


def test_options_about_one_film_are_refused():
    touch("A.mkv")
    run("batch", "lib", "--title", "A", status=2)
    Path("c.toml").write_text('title = "A"')
    assert "about one film" in run("batch", "lib", "--config", "c.toml", status=2).err
    assert "did you mean 'action'" in run("batch", "lib", "--flow", "acton", status=2).err


@seed(6)
@settings(max_examples=300, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*"aé1 .-_()[]{}", "cd1", "(1999)", "1080p", "trailer", "S01E01"]) | st.text(max_size=2))
)
def test_our_own_trailer_is_always_known_as_its_films(pieces):
    stem = "".join(pieces)
    assert naming.trailer_of(f"{stem}-trailer", set()) == stem
