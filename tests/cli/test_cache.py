import os
import shutil

import pytest

from tests.commands import run
from trailerctl.analysis.cache import film_folder
from trailerctl.files import cache_dir
from trailerctl.pipeline.upkeep import cap, note_use


@pytest.fixture
def cache(here, monkeypatch):
    monkeypatch.setenv("TRAILERCTL_CACHE_DIR", str(here / "cache"))
    monkeypatch.setenv("TRAILERCTL_CACHE_SIZE", "3.5 kB")


def keep(letter, age):
    folder = film_folder(letter * 32)
    folder.mkdir(parents=True)
    (folder / "entry.npz").write_bytes(bytes(1000))
    os.utime(folder / "entry.npz", (1e9 - age, 1e9 - age))


def kept():
    return "".join(sorted(folder.name[0] for folder in film_folder("").iterdir()))


def test_the_least_recently_used_film_goes_first(cache):
    for letter, age in (("a", 30), ("b", 20), ("c", 10)):
        keep(letter, age)
    note_use("a" * 32)
    assert kept() == "abc"
    keep("d", 0)
    note_use("d" * 32)
    assert kept() == "acd"


def test_info_and_clear_touch_only_what_is_ours(cache):
    keep("a", 0)
    mine = [cache_dir() / "notes.txt", film_folder("my film") / "film.mkv"]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    assert run("cache", "info", "--json").json == {"folder": str(cache_dir()), "films": 1, "bytes": 1000, "cap": 3500}
    assert run("cache", "clear", "--json").json == {"films": 1, "bytes": 1000}
    assert kept() == "m" and all(path.exists() for path in mine)


@pytest.mark.parametrize(("text", "size"), [("", 5e9), ("500mb", 5e8), (" 1.5G ", 1.5e9), ("0", 0)])
def test_sizes(monkeypatch, text, size):
    monkeypatch.setenv("TRAILERCTL_CACHE_SIZE", text)
    assert cap() == size


def test_a_size_that_is_none_is_named(monkeypatch):
    monkeypatch.setenv("TRAILERCTL_CACHE_SIZE", "lots")
    assert "TRAILERCTL_CACHE_SIZE takes a size" in run("cache", "info", status=2).err


def test_a_run_makes_room_but_keeps_its_own_film(film, analyzed, here, monkeypatch):
    own = film_folder(analyzed.film.fingerprint)
    monkeypatch.setenv("TRAILERCTL_CACHE_DIR", str(here / "cache"))
    monkeypatch.setenv("TRAILERCTL_CACHE_SIZE", "1kB")
    shutil.copytree(own, film_folder(own.name), ignore=shutil.ignore_patterns("used"))
    keep("0", 0)
    run("plan", film)
    assert [folder.name for folder in film_folder("").iterdir()] == [own.name]
