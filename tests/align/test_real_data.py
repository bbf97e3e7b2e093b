import os
from pathlib import Path

import numpy as np
import pytest

from trailerctl.align.text import read
from trailerctl.errors import TrailerError
from trailerctl.pipeline.alignment import align_files
from trailerctl.training.alignment import ABSENT, FULL, evaluate_csi, scores, tally, true_units
from trailerctl.training.alignment_csi import Damage, Recording, damaged

PAIRS = ["chinatown", "birthday_girl", "mission_impossible"]


def test_the_scorer():
    counted = tally(np.array([0, 0, ABSENT, ABSENT, 1]), np.array([0, 1, ABSENT, 1, 1]))
    assert scores([counted]) == {"accuracy": 60.0, "f1": 0.667}


def test_the_damage_is_as_stated_and_the_truth_follows_it(story):
    recording = Recording("a", tuple(story.scenes(range(30))), tuple(story.cues(range(30))), np.arange(31.0) * 40)
    scenes, order = damaged(recording, Damage(), seed=0)
    assert len(set(order)) == 24 and order != sorted(order)
    intact = [line.text in story.said[at] for scene, at in zip(scenes, order, strict=True) for line in scene.dialogue]
    assert len(intact) / (24 * 6) == pytest.approx(0.8, abs=0.1)
    assert sum(intact) / (24 * 6) == pytest.approx(0.3, abs=0.1)
    times, truth = true_units(recording, order)
    assert np.mean(truth == ABSENT) == pytest.approx(0.2)
    assert set(times[truth == 5] // 40) == {order[5]}


def test_csi_tuning_episodes_meet_the_targets_by_words_alone(shared):
    methods = evaluate_csi(shared / "data/csi.tar.xz", None, Damage(), tuning=True)["methods"]
    assert methods[FULL]["accuracy"] >= 85 and methods[FULL]["f1"] >= 0.8
    assert 100 - methods[FULL]["accuracy"] <= (100 - methods["DTW"]["accuracy"]) / 2


@pytest.mark.parametrize("name", PAIRS)
def test_real_pairs_align_and_the_two_methods_agree(shared, name):
    folder = shared / "data/screenplay-subtitle-pairs"
    path, dtw = (
        align_files([folder / f"{name}.srt"], folder / f"{name}.txt", "screenplay", method=method, embeddings=False)
        for method in ("path", "dtw")
    )
    starts = [segment.start for segment in path.alignment.segments]
    found = np.searchsorted(starts, [(cue.start + cue.end) / 2 for cue in dtw.alignment.spoken]) - 1
    agree = [path.alignment.segments[at].unit == cue.unit for at, cue in zip(found, dtw.alignment.spoken, strict=True)]
    assert len(agree) > 300 and np.mean(agree) > 0.8


def test_a_real_screenplay_of_another_film_is_refused(shared):
    folder = shared / "data/screenplay-subtitle-pairs"
    with pytest.raises(TrailerError, match="another film"):
        align_files([folder / "chinatown.srt"], folder / "mission_impossible.txt", "screenplay", embeddings=False)


@pytest.mark.parametrize(
    ("name", "chapters", "leads"),
    [
        ("emma.txt", 55, {"emma", "harriet", "knightley"}),
        ("mansfield-park.txt", 48, {"fanny", "edmund"}),
        ("northanger-abbey.txt", 31, {"catherine", "tilney"}),
        ("persuasion.txt", 24, {"anne", "wentworth"}),
        ("pride-and-prejudice.txt", 61, {"elizabeth", "darcy"}),
        ("sense-and-sensibility.txt", 50, {"elinor", "marianne"}),
        ("alice.epub", 10, {"alice"}),
    ],
)
def test_real_novels(name, chapters, leads):
    """Austen is from the R package janeaustenr, and Alice is the example in the npm package epub."""
    if not (folder := os.environ.get("TRAILERCTL_TEST_NOVELS")):
        pytest.skip("TRAILERCTL_TEST_NOVELS is not set: this test needs a folder of public-domain novels")
    book = read(Path(folder, name), "book")
    passages = [passage for unit in book.units for passage in unit.passages]
    assert [unit.number for unit in book.units] == list(range(1, chapters + 1))
    assert leads <= set(book.names[:6])
    assert np.mean([bool(passage.said) == ('"' in passage.text) for passage in passages]) > 0.99
    assert not any("Gutenberg" in passage.text for passage in passages)
