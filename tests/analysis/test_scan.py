"""Shots and story bounds, against generated films whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks import generated
from tests import samples
from tests.media.tools import ffmpeg
from trailerctl.analysis import scan as scanning
from trailerctl.analysis.bounds import find_bounds
from trailerctl.media.film import Chapter
from trailerctl.media.probe import probe


def found(bounds, cuts, within):
    return np.mean([np.abs(bounds - cut).min() <= within for cut in cuts])


@pytest.mark.parametrize("full", [False, True])
def test_the_scan_finds_the_cuts(film, full):
    bounds = scanning.scan(probe(film), full).bounds
    assert found(bounds, samples.SCRIPT.cuts, 0.002) == 1
    assert len(bounds) <= len(samples.SCRIPT.cuts) + 3


@pytest.mark.parametrize(("enough_samples", "within"), [(150, 0.002), (10, 0.15)], ids=["decoded", "from packet sizes"])
def test_cuts_are_found_where_key_frames_ignore_them(film, tmp_path, monkeypatch, enough_samples, within):
    monkeypatch.setattr(scanning, "ENOUGH_SAMPLES", enough_samples)
    fixed = ffmpeg(tmp_path / "fixed.mp4", "-i", film, "-an", "-preset", "veryfast", "-g", 50, "-sc_threshold", 0)
    assert found(scanning.scan(probe(fixed), False).bounds, samples.SCRIPT.cuts, within) >= 0.9


@pytest.mark.parametrize("style", generated.CREDIT_STYLES)
def test_the_story_excludes_titles_credits_and_the_scene_after_them(tmp_path, style):
    script = generated.Script(generated.random_cuts(14, seed=3, start=4.0), 18, style, last_scene=4, rate=12, seed=3)
    film = probe(generated.write(tmp_path / "film.mkv", script))
    assert find_bounds(film, scanning.scan(film, False)).story == pytest.approx((4, script.cuts[-1]), abs=0.1)


def test_chapter_names_bound_the_story(film):
    chapters = (Chapter(0, 9, "Opening Titles"), Chapter(9, 50, "The Ferry"), Chapter(50, 80, "End Credits"))
    named = replace(probe(film), chapters=chapters)
    assert find_bounds(named, scanning.scan(named, False)).story == (9, 50)


def test_black_bars_are_found(film, tmp_path):
    boxed = ffmpeg(tmp_path / "boxed.mp4", "-i", film, "-an", "-vf", "pad=320:240:0:30", "-preset", "veryfast")
    assert scanning.scan(probe(boxed), False).area == pytest.approx((0, 0.125, 1, 0.875), abs=0.01)
