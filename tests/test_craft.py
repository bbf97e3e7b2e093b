"""Each check of the craft score fires on a deliberately bad cut, and none on the default style's."""

import numpy as np
import pytest

import trailerctl
from benchmarks import craft
from tests.media.tools import ffmpeg
from tests.samples import LINES, SCRIPT
from trailerctl.planning.cut import Clip, Cut, Finish, timed

CUTS = SCRIPT.cuts


@pytest.fixture(scope="module")
def score(film, tmp_path_factory):
    cuts, energy = craft.study(film, SCRIPT.rate)
    assert set(CUTS) <= set(cuts.tolist())
    truth = craft.Truth((CUTS[0], CUTS[-1]), cuts, energy, lines=LINES)
    output = tmp_path_factory.mktemp("craft") / "cut.mp4"

    def run(*clips, cut=None, wanted=lambda progress: 0.5, **fields):
        cut = cut or timed(Cut(film=str(film), clips=clips, **fields))
        return craft.score(cut, trailerctl.render(cut, output, force=True), truth, wanted)

    run.energy = energy
    return run


def shot(number, **fields):
    return Clip(**{"start": CUTS[number] + 0.2, "end": CUTS[number] + 1.4, "sound": None} | fields)


def faults(scores):
    return {fault: scores[fault] for fault in craft.FAULTS if scores[fault]}


def test_the_default_style_is_clean(film, score):
    scores = score(cut=trailerctl.plan(film, trailerctl.Options(duration=25)))
    assert (
        faults(scores) == {} and scores["coverage"] >= 5 / 6 and scores["opening_pace"] > 1.5 * scores["closing_pace"]
    )
    assert scores["lufs"] == pytest.approx(-16, abs=1) and scores["peak"] <= -1


@pytest.mark.parametrize(
    ("bad", "fault"),
    [
        (shot(20), "credits_or_black"),
        (Clip(start=LINES[1][0] + 0.5, end=LINES[1][0] + 1), "lines_cut"),
        (shot(8, start=CUTS[8] - 0.1), "flashes"),
        (shot(8, start=CUTS[8] - 0.5, crossfade=0.6), "flashes"),
        (shot(0), "duplicates"),
    ],
)
def test_a_fault_is_found(score, bad, fault):
    assert faults(score(shot(0), bad)) == {fault: 1}


def test_black_is_found_in_the_rendered_picture(film, tmp_path):
    black = ffmpeg(
        tmp_path / "black.mp4", "-f", "lavfi", "-i", "color=black:s=64x36:d=2", "-f", "lavfi", "-i", "sine=d=2"
    )
    truth = craft.Truth((0, 99), np.zeros(0), np.zeros(99))
    scores = craft.score(timed(Cut(film=str(film), clips=(shot(0),))), black, truth, lambda progress: 0)
    assert faults(scores) == {"credits_or_black": 1}


def test_coverage_pace_flow_and_loudness_tell_a_poor_cut(score):
    calm = float(np.argmin(score.energy[4:60]) + 4)
    scores = score(
        shot(0, end=CUTS[0] + 0.7),
        Clip(start=calm, end=calm + 0.95),
        wanted=lambda progress: 1,
        finish=Finish(loudness=-30),
    )
    assert scores["coverage"] <= 2 / 6 and scores["opening_pace"] < scores["closing_pace"]
    assert scores["flow_error"] > 0.5 and scores["lufs"] == pytest.approx(-30, abs=1)
