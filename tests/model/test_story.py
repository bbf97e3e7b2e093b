import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from trailerctl.errors import TrailerError
from trailerctl.model.story import FilmView, read_story
from trailerctl.model.weights import weights_digest, weights_folder

ANGRY = ["Get out of my house!", "I hate you, you liar!", "This is a disaster."]
HAPPY = ["This is wonderful!", "I love you so much!", "Congratulations, I'm so happy for you!"]


def film(shots, lines=(), line_shot=(), seed=0):
    random = np.random.default_rng(seed)
    senses = random.normal(size=(shots, 384)), random.normal(size=(shots, 64)), random.random(shots)
    return FilmView((np.arange(shots) + 0.5) / shots, list(lines), np.array(line_shot, int), *senses)


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(weights_folder(None), tmp_path / "weights")


@pytest.mark.parametrize("shots", [1, 2, 13, 1500, pytest.param(20_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("lines", [[], ["", "…", "你好！", "word " * 500]])
def test_any_film_can_be_read(shots, lines):
    reading = read_story(film(shots, lines, np.linspace(0, shots - 1, len(lines))), None, "cpu")
    assert reading.turning_points.shape == (shots, 5)
    assert reading.turning_points.sum(0) == pytest.approx(1, abs=1e-3)
    assert reading.sentiment.sum(1) == pytest.approx(1, abs=1e-3)
    assert len(reading.source) == len(reading.target) == shots
    assert set(reading.degree) <= set(range(6, 13))
    assert reading.line_vectors.shape == (len(lines), 384)
    assert np.isfinite(reading.quotability).sum() == len(lines)


def test_a_silent_film_gets_its_turning_points_in_order():
    peaks = read_story(film(200), None, "cpu").turning_points.argmax(0) / 200
    assert peaks[0] < 0.25 and peaks[4] > 0.85 and (np.diff(peaks) > 0).all()


def test_picture_and_sound_do_not_reach_the_bundled_network():
    one, other = (read_story(film(30, ANGRY, [3, 9, 20], seed), None, "cpu") for seed in (1, 2))
    for name in ("turning_points", "sentiment", "source", "target", "degree"):
        assert np.array_equal(getattr(one, name), getattr(other, name))


@pytest.mark.parametrize(
    "angry, happy", [(ANGRY, HAPPY), (["Ich hasse dich, du Lügner!"] * 3, ["Das ist wunderbar!"] * 3)]
)
def test_sentiment_follows_the_dialogue(angry, happy):
    view = film(60, angry + happy, [10] * 3 + [40] * 3)
    for shown, sad, glad in ((view, 10, 40), (replace(view, lines=happy + angry), 40, 10)):
        sentiment = read_story(shown, None, "cpu").sentiment
        assert sentiment[sad, 0] > sentiment[25, 0] > sentiment[glad, 0]  # shot 25 is silent
        assert sentiment[glad, 2] > sentiment[glad, 0]


def test_a_short_maxim_is_more_quotable_than_long_small_talk():
    lines = [
        "A coward dies every day.",
        "Well, I guess we could go over there later on and see if he is back yet or not.",
    ]
    maxim, talk = read_story(film(5, lines, [1, 2]), None, "cpu").quotability
    assert maxim > talk + 1


def test_the_digest_follows_the_weights_and_not_the_model_card(copy):
    (copy / "README.md").write_text("changed")
    assert weights_digest(copy) == weights_digest(None)
    (copy / "quotability.safetensors").write_bytes(b"changed")
    assert weights_digest(copy) != weights_digest(None)


def test_finding_the_weights_does_not_import_torch():
    code = (
        "import sys; from trailerctl.model import selection, weights; weights.weights_digest(None); print(*sys.modules)"
    )
    assert "torch" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("video.safetensors", None, "not a weights folder"),
        ("video.safetensors", "junk", "video.safetensors: missing, damaged"),
        ("sentiment.safetensors", None, "sentiment.safetensors: missing, damaged"),
        ("config.json", "{", "config.json"),
        ("config.json", json.dumps({"format": 99}), "format 99"),
        ("config.json", json.dumps({"sizes": {"width": 6}}), "not what the folder's config.json describes"),
    ],
)
def test_a_broken_weights_folder_is_named(copy, name, content, message):
    (copy / name).unlink()
    if content:
        (copy / name).write_text(content)
    with pytest.raises(TrailerError, match=message):
        read_story(film(5), copy, "cpu")
