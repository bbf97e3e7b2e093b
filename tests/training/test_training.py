"""The whole way from checkouts to scored weights, on generated stories."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

from tests.training import toy_data
from trailerctl.analysis.texts import with_texts
from trailerctl.cli.app import app
from trailerctl.errors import TrailerError, UsageError
from trailerctl.media.subtitles import Cue, read_cues
from trailerctl.model.config import PAPER_SIZES, Config
from trailerctl.model.screenplay import ScreenplayNetwork
from trailerctl.training import corpus, losses, regimes
from trailerctl.training.lessons import even_view, varied_view
from trailerctl.training.recipe import Recipe, Regime, Schedule
from trailerctl.training.workshop import Workshop

BRIEF = Recipe(Regime.JOINT, pretrain_epochs=0, schedule=Schedule(epochs=2))


def run(*arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    root = tmp_path_factory.mktemp("public")
    made = run("train", "prepare", "-o", root / "data", *toy_data.checkouts(root))
    assert made == {"train": 6, "test": 2, "unlabelled": 2}  # without a labelled film and the one held out
    return Workshop(root / "data", root / "work", "minilm", "cpu")


@pytest.fixture(scope="module")
def weights(shop):
    folder = shop.work.parent / "weights"
    options = ["--regime", "joint", "--epochs", 15, "--learning-rate", 0.005, "--pretrain-epochs", 1]
    assert run("train", "--data", shop.data, "--work", shop.work, "-o", folder, *options)["films"] == 6
    return folder


def same(one, other):
    return all(map(torch.equal, one.state_dict().values(), other.state_dict().values()))


def test_the_synopses_label_the_right_scenes(shop):
    for number, study in enumerate(shop.studies):
        assert len(study.entry.synopses) == 1 + number % 2
        assert study.answers.argmax(0).tolist() == toy_data.story(number)[2]


def test_the_held_out_film_s_quotes_are_not_read(shop):
    assert corpus.read_quotes(shop.data).films == [f"film {number}" for number in range(12)]


def test_the_film_s_view_puts_each_line_in_a_piece_of_its_scene(shop):
    script, dialogue = shop.studies[0].script, shop.dialogues[0]
    shown = even_view(script, dialogue, pieces=2000)
    assert shown.shot_scene[shown.line_shot].tolist() == script.scene[script.spoken].tolist()
    assert set(even_view(script, dialogue, pieces=10).members.scene.tolist()) == set(range(toy_data.SCENES))
    assert not even_view(script, dialogue, share=0).shots.numbers.any()


def test_training_views_vary_in_length_and_in_dialogue(shop):
    random = np.random.default_rng(0)
    views = [varied_view(shop.studies[0].script, shop.dialogues[0], random) for _ in range(80)]
    assert min(len(view.shot_scene) for view in views) < 150 and max(len(view.shot_scene) for view in views) > 1200
    assert {np.digitize(len(view.line_shot), [1, 150]) for view in views} == {0, 1, 2}


def test_trained_weights_find_turning_points_that_position_does_not(shop, weights):
    report = run("eval", "turning-points", shop.data / "turning-points", "--weights", weights, "--work", shop.work)
    plain = {name: system["plain_pa5"]["mean"] for name, system in report["systems"].items()}
    assert min(plain[name] for name in ("network", "with_screenplay", "with_synopsis", "with_both")) >= 90
    assert max(plain[name] for name in ("position_only", "theory", "distribution")) <= 60
    assert report["pa5"] == report["systems"]["network"]["spread_pa5"]["mean"]
    assert report["gains"]["network_over_position_only"]["plain_pa5"]["low"] > 0


def test_the_linear_models_learn(shop, weights):
    assert run("eval", "sentiment", shop.data, "--weights", weights, "--work", shop.work)["meld_weighted_f1"] == 100
    assert run("eval", "quotability", shop.data, "--work", shop.work)["before_length_correction"] == 100


def test_cross_validation_scores_every_training_film(shop):
    options = ["--regime", "video", "--no-graph", "--epochs", 1, "--cross-validate", 2]
    assert run("train", "--data", shop.data, "--work", shop.work, *options)["films"]["network"] == 6


def test_an_interrupted_run_resumes_to_the_same_weights(shop, tmp_path):
    lessons, shows = shop.lessons[:2], []

    def counted(lesson, fail_at):
        def show(random):
            shows.append(lesson)
            if len(shows) == fail_at:
                raise KeyboardInterrupt
            return lesson.show(random)

        return replace(lesson, show=show)

    with pytest.raises(KeyboardInterrupt):
        regimes.fit([counted(lesson, 4) for lesson in lessons], Config(), BRIEF, tmp_path)
    shows.clear()
    resumed = regimes.fit([counted(lesson, None) for lesson in lessons], Config(), BRIEF, tmp_path)
    whole = regimes.fit(lessons, Config(), BRIEF)
    assert len(shows) == 2  # the second epoch only
    assert same(resumed.video, whole.video) and same(resumed.screenplay, whole.screenplay)
    assert not same(whole.video, regimes.fit(lessons, Config(), replace(BRIEF, schedule=Schedule(2, seed=1))).video)


@pytest.mark.parametrize("regime, moved", [(Regime.ASYNCHRONOUS, False), (Regime.JOINT, True)])
def test_only_joint_training_lets_the_consistency_losses_move_the_teacher(shop, regime, moved):
    recipes = [replace(BRIEF, regime=regime, prediction=a, representation=b) for a, b in ((0, 0), (10, 0), (0, 1))]
    alone, *taught = (regimes.fit(shop.lessons[:1], Config(), recipe) for recipe in recipes)
    for networks in taught:
        assert not same(networks.video, alone.video)
        assert same(networks.screenplay, alone.screenplay) != moved


def test_training_reaches_every_parameter_of_the_video_network(shop):
    recipe = replace(BRIEF, regime=Regime.VIDEO, schedule=Schedule(2, weight_decay=0))
    still = regimes.fit(shop.lessons[:2], Config(), replace(recipe, schedule=Schedule(1, learning_rate=0))).video
    trained = regimes.fit(shop.lessons[:2], Config(), recipe).video
    assert not any(map(torch.equal, still.parameters(), trained.parameters()))


def test_pretraining_lowers_its_loss(shop, tmp_path):
    scenes, recipe = shop.lessons[0].scenes, replace(BRIEF, pretrain_epochs=40)
    networks = ScreenplayNetwork(recipe.sizes).eval(), regimes.pretrain(lambda: [scenes], recipe, tmp_path, "key")
    before, after = (losses.predictive_loss(output.local, output.graph) for output in (net(scenes) for net in networks))
    assert after < before
    assert same(regimes.pretrain(pytest.fail, recipe, tmp_path, "key"), networks[1])


@pytest.mark.slow
def test_the_paper_s_sizes_train(shop):
    networks = regimes.fit(shop.lessons[:1], Config(PAPER_SIZES), replace(BRIEF, sizes=PAPER_SIZES))
    assert networks.video.trunk.turning_points.weight.abs().sum() > 0


def timed(seed):
    """A film of a generated story: a shot of four seconds for each line."""
    lines = [row.strip() for row in toy_data.story(seed)[0].split("\n") if row.startswith(" ") and not row.isupper()]
    spans = 4.0 * np.column_stack([np.arange(len(lines)), np.arange(len(lines)) + 1])
    return spans, [Cue(start + 0.5, end - 0.5, line) for (start, end), line in zip(spans, lines, strict=True)]


@pytest.mark.parametrize("given", [("screenplay",), ("synopsis",), ("screenplay", "synopsis")])
def test_a_film_s_texts_make_the_right_scenes_likelier(weights, tmp_path, given):
    (screenplay, synopsis, points), (spans, cues) = toy_data.story(50), timed(50)
    texts = {"screenplay": screenplay, "synopsis": " ".join(synopsis)}
    paths = [toy_data.write(tmp_path / f"{name}.txt", text) if name in given else None for name, text in texts.items()]
    combined = with_texts(np.full((len(spans), 5), 1 / len(spans)), spans, cues, *paths, weights, "cpu")
    assert combined.sum(0) == pytest.approx(1)
    by_scene = combined.reshape(toy_data.SCENES, -1, 5).sum(1)
    assert by_scene[points, range(5)].mean() > 3 / toy_data.SCENES


@pytest.mark.parametrize("said", [[], ["Quarterly revenue rose by nine percent in the northern region."] * 20])
def test_texts_that_do_not_fit_the_film_change_nothing(weights, tmp_path, said):
    (screenplay, synopsis, _), (spans, _) = toy_data.story(50), timed(50)
    paths = toy_data.write(tmp_path / "a.txt", screenplay), toy_data.write(tmp_path / "b.txt", " ".join(synopsis))
    points = np.random.default_rng(0).dirichlet(np.ones(len(spans)), 5).T
    cues = [Cue(20.0 * number, 20.0 * number + 3, line) for number, line in enumerate(said)]
    assert np.array_equal(with_texts(points, spans, cues, *paths, weights, "cpu"), points)


def test_wrong_usage_is_refused_before_any_work(shop, weights, tmp_path):
    for error, message, arguments in [
        (TrailerError, "--force", ["--data", shop.data, "-o", weights]),
        (UsageError, "-o", ["--data", shop.data]),
        (UsageError, "--data, --manifest", ["-o", tmp_path]),
        (UsageError, "multiple", ["--data", shop.data, "-o", tmp_path, "--width", 33]),
        (UsageError, "folds", ["--data", shop.data, "--work", shop.work, "--cross-validate", 1]),
    ]:
        with pytest.raises(error, match=message):
            run("train", *arguments)


def test_tripod_s_rule_gives_the_scene_counts_that_were_labelled(shared):
    folder = shared / "data/turning-points"
    counts = {film["id"]: film["scenes"] for film in json.loads((folder / "films.json").read_text())}
    for entry in corpus.read_entries(folder, "test")[:4]:
        assert len(corpus.read_scenes(folder, entry)) == counts[entry.id] + 1  # and the last, which TRIPOD drops


@pytest.mark.slow
def test_a_real_screenplay_informs_its_own_film_and_no_other(shared):
    folder = shared / "data/screenplay-subtitle-pairs"
    cues = read_cues(folder / "chinatown.srt")
    edges = np.linspace(0, cues[-1].end, 1001)
    spans, even = np.column_stack([edges[:-1], edges[1:]]), np.full((1000, 5), 1 / 1000)
    combined = with_texts(even, spans, cues, folder / "chinatown.txt", None, None, "cpu")
    centres = spans.mean(1) @ combined / edges[-1]
    assert (np.diff(centres) > 0).all() and centres[0] < 0.35 and centres[4] > 0.7
    assert np.array_equal(with_texts(even, spans, cues[:300], folder / "birthday_girl.txt", None, None, "cpu"), even)
