import json

import numpy as np
import pytest

from tests.training import toy_data, toy_films
from tests.training.test_training import run
from trailerctl.analysis.build import build
from trailerctl.errors import TrailerError
from trailerctl.model.weights import read_config
from trailerctl.options import Options
from trailerctl.training.manifest import read_manifest

TRAIN, UNSEEN = range(6), range(6, 9)


def manifest(folder, rows):
    return toy_data.write(folder / "films.json", json.dumps(rows))


def labelled(folder, sense, seeds):
    points = {seed: toy_films.write_film(folder / f"{seed}.mkv", seed, sense) for seed in seeds}
    return [{"film": f"{seed}.mkv", "turning_points": list(map(toy_films.middle, points[seed]))} for seed in seeds]


def found(folder, rows, weights):
    """The share of the turning points whose shot is the likeliest one."""
    hits = []
    for row in rows:
        shots = build(folder / row["film"], Options(weights=weights)).shots
        hits += [
            shots.at(at) == best for at, best in zip(row["turning_points"], shots.turning_points.argmax(0), strict=True)
        ]
    return np.mean(hits)


@pytest.mark.slow
@pytest.mark.parametrize("sense", ["picture", "sound"])
def test_the_towers_learn_labels_that_show_in_one_sense_only(tmp_path, sense):
    listed, unseen = manifest(tmp_path, labelled(tmp_path, sense, TRAIN)), labelled(tmp_path, sense, UNSEEN)
    run("train", "--manifest", listed, "-o", tmp_path / "weights")
    before, after = found(tmp_path, unseen, None), found(tmp_path, unseen, tmp_path / "weights")
    print(sense, before, after)
    assert before <= 0.4 and after >= 0.85


@pytest.mark.slow
def test_a_sense_that_no_film_has_gets_no_tower(tmp_path):
    listed = manifest(tmp_path, labelled(tmp_path, "silent", [0]))
    run("train", "--manifest", listed, "-o", tmp_path / "weights", "--epochs", 1)
    config = read_config(tmp_path / "weights")
    assert (config.inputs.picture, config.inputs.sound, config.supervised) == (385, 0, False)


@pytest.mark.slow
def test_the_supervised_variant_learns_what_real_trailers_take(tmp_path):
    rows = labelled(tmp_path, "picture", [*TRAIN[:4], UNSEEN[0]])
    for row in rows:
        spans = [(at - 0.8, at + 0.8) for at in row.pop("turning_points")]
        row["trailers"] = [str(toy_films.write_trailer(tmp_path / f"{row['film']}.mp4", tmp_path / row["film"], spans))]
    run("train", "--manifest", manifest(tmp_path, rows[:-1]), "-o", tmp_path / "weights")
    report = run(
        "eval", "trailer", tmp_path / rows[-1]["film"], *rows[-1]["trailers"], "--weights", tmp_path / "weights"
    )
    assert report["systems"]["supervised"]["one"] == 50  # the trailer has five shots, and the budget is ten
    assert report["systems"]["random"]["one"] < 25
    planned = ["plan", tmp_path / rows[-1]["film"], "--weights", tmp_path / "weights", "--spoilers", "all"]
    favoured, shunned = (
        np.mean([clip["terms"]["trailer"] for clip in run(*planned, "--weight", f"trailer={weight}")["clips"]])
        for weight in (100, -100)
    )
    assert favoured > shunned


@pytest.mark.slow
def test_a_screenplay_alone_teaches_through_the_screenplay_network(tmp_path):
    toy_films.write_film(tmp_path / "film.mkv", 0, "picture")
    screenplay = toy_data.story(0)[0]
    lines = [row.strip() for row in screenplay.split("\n") if row.strip().startswith("Look at")][: toy_films.SHOTS]
    cues = (f"{at + 1}\n00:00:{2 * at:02},200 --> 00:00:{2 * at + 1:02},600\n{line}\n" for at, line in enumerate(lines))
    toy_data.write(tmp_path / "words.srt", "\n".join(cues))
    toy_data.write(tmp_path / "script.txt", screenplay)
    listed = manifest(tmp_path, [{"film": "film.mkv", "subtitles": "words.srt", "screenplay": "script.txt"}])
    digests = {
        run(
            "train",
            "--manifest",
            listed,
            "-o",
            tmp_path / str(a),
            "--epochs",
            2,
            "--regime",
            "joint",
            "--prediction",
            a,
        )["digest"]
        for a in (0, 10)
    }
    assert len(digests) == 2


@pytest.mark.slow
def test_the_paper_s_encoders_train_and_are_named_in_the_weights(tmp_path):
    use, yamnet = toy_data.small_use(tmp_path), toy_data.small_yamnet(tmp_path)
    run("train", "prepare", "-o", tmp_path / "data", *toy_data.checkouts(tmp_path))
    sources = ["--data", tmp_path / "data", "--manifest", manifest(tmp_path, labelled(tmp_path, "sound", [0]))]
    run("train", *sources, "--text-encoder", use, "--sound-encoder", yamnet, "--epochs", 8, "-o", tmp_path / "weights")
    config = read_config(tmp_path / "weights")
    assert (config.encoders.text, config.encoders.sound) == (use, yamnet)
    assert (config.inputs.text, config.inputs.sound) == (512, 1024)
    assert run("plan", tmp_path / "0.mkv", "--weights", tmp_path / "weights")["clips"]
    report = run("eval", "turning-points", tmp_path / "data/turning-points", "--weights", tmp_path / "weights")
    assert report["gains"]["network_over_position_only"]["plain_pa5"]["mean"] > 0


def test_a_manifest_s_paths_are_relative_to_it(tmp_path):
    film = toy_data.write(tmp_path / "films/a.mkv", "")
    (read,) = read_manifest(manifest(tmp_path, [{"film": "films/a.mkv", "turning_points": [1, 2, [3, 4], 5, 6]}]))
    assert read.film == film
    assert read.turning_points[1:3] == ((2, 2), (3, 4))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_as_windows_saves_it(tmp_path, encoding):
    film = toy_data.write(tmp_path / "Amélie.mkv", "")
    (tmp_path / "films.json").write_text('\n[{"film": "Amélie.mkv"}]\n', encoding, newline="\r\n")
    assert read_manifest(tmp_path / "films.json")[0].film == film


@pytest.mark.parametrize(
    "rows, message",
    [
        ([], "lists no films"),
        ({"film": "a.mkv"}, "Expected `array`"),
        ([{"film": "b.mkv"}], "b.mkv is not a file"),
        ([{"film": "a.mkv", "trailer": "a.mkv"}], "unknown field `trailer`"),
        ([{"film": "a.mkv", "turning_points": [1, 2]}], "needs five turning points"),
        ([{"film": "a.mkv", "turning_points": [1, 2, [4, 3], 5, 6]}], "needs five turning points"),
        ([{"film": "a.mkv"}], "to learn from"),
    ],
)
def test_a_bad_manifest_is_refused_before_any_film_is_opened(tmp_path, rows, message):
    toy_data.write(tmp_path / "a.mkv", "")
    with pytest.raises(TrailerError, match=message):
        run("train", "--manifest", manifest(tmp_path, rows), "-o", tmp_path / "weights")
