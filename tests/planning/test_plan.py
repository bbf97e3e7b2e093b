"""Whole plans over made-up films: seeded properties, and what each option does."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

import trailerctl
from tests.planning import fakes
from trailerctl import Options, UsageError
from trailerctl.planning.flows import FLOWS

FILM = fakes.analysis()


def plan(film=FILM, **options):
    return trailerctl.plan(film, Options(**options))


def shots(cut):
    return [clip.shot for clip in cut.clips]


def place(film, time):
    return (time - film.story[0]) / (film.story[1] - film.story[0])


@pytest.mark.parametrize("seed", range(24))
def test_every_plan_keeps_the_rules(seed):
    random = np.random.default_rng(seed)
    film = fakes.analysis(seed, int(random.integers(150, 700)), talk=random.choice([0, 0.2, 0.9]))
    budget = float(random.integers(12, 121))
    cut = plan(
        film,
        duration=budget,
        seed=seed,
        flow=list(FLOWS)[seed % len(FLOWS)],
        lambdas=random.choice([0, 1, 5, 30], 4).tolist(),
    )

    assert cut.duration == pytest.approx(budget, abs=0.3)
    walked = [clip for clip in cut.clips if clip.part == "walk"]
    assert all(before.end <= after.start + 1e-3 for before, after in pairwise(walked))
    montage = [clip.intensity for clip in cut.clips[len(walked) :]]
    assert montage == sorted(montage)
    for one, other in combinations(cut.clips, 2):
        assert film.shots.picture[one.shot] @ film.shots.picture[other.shot] < 0.9
    if budget >= 40:
        assert place(film, walked[0].start) < 0.25 < 0.55 < place(film, walked[-1].end)
    for clip in cut.clips:
        assert film.story[0] <= clip.start and place(film, clip.end) <= 0.95
        assert place(film, clip.end) <= 0.8 or (clip.length <= 1.501 and not clip.dialogue)
        assert film.shots.at(clip.start + 0.01) % 7 != 3 and film.shots.at(clip.end - 0.01) % 7 != 3
        inside = film.shots.start[(film.shots.start > clip.start + 0.01) & (film.shots.start < clip.end - 0.01)]
        assert all(clip.dialogue and min(time - clip.start, clip.end - time) > 0.85 for time in inside)
        for start, end in film.dialogue.speech if clip.heard else ():
            assert (
                end <= clip.heard[0]
                or clip.heard[1] <= start
                or clip.heard[0] + 0.15 < start < end < clip.heard[1] - 0.15
            )


def test_the_default_budget_is_an_eighth_of_the_story_within_limits():
    middling = fakes.analysis(count=100)
    assert plan(middling).budget == round((middling.story[1] - middling.story[0]) / 8)
    assert (plan(fakes.analysis(count=20)).budget, plan().budget) == (15, 120)


def test_two_minutes_are_cut_like_a_trailer():
    cut = plan()
    lengths = [clip.length for clip in cut.clips]
    assert 30 <= len(lengths) <= 50
    assert 6 <= sum(bool(clip.dialogue) for clip in cut.clips) <= 12
    assert np.mean(lengths[:10]) > 2 * np.mean(lengths[-10:])
    assert cut.clips[2].crossfade > 2 * cut.clips[-1].crossfade
    assert sum(clip.fade_in > 0 and clip.crossfade == 0 for clip in cut.clips[1:]) == 2
    assert (cut.cards[-1].text, cut.cards[-1].at + cut.cards[-1].duration) == ("Fake", pytest.approx(cut.duration))


@pytest.mark.parametrize("count", [1, 2, 7, 25])
def test_a_budget_of_shots(count):
    assert len(plan(shots=count).clips) == count


@pytest.mark.parametrize(
    ("index", "term", "sign"), [(0, "semantic", 1), (1, "temporal", -1), (2, "narrative", -1), (3, "flow", -1)]
)
def test_each_lambda_improves_its_own_term(index, term, sign):
    def mean(value):
        lambdas = [1, 5, 10, 10]
        lambdas[index] = value
        return np.mean([clip.terms[term] for clip in plan(duration=60, lambdas=lambdas).clips if clip.part == "walk"])

    assert sign * (mean(30) - mean(0)) > 0.03


def test_a_weight_improves_its_criterion():
    low, high = (
        np.mean([clip.terms["quote"] for clip in plan(weight={"quote": value}).clips if clip.dialogue])
        for value in (0, 60)
    )
    assert high > low + 0.15
    with pytest.raises(UsageError, match="did you mean 'quote'"):
        plan(weight={"qoute": 1})


def test_flows_seeds_and_proposals_differ():
    cuts = [plan(duration=45, flow=flow) for flow in FLOWS] + [plan(duration=45, seed=1)]
    assert len({tuple(shots(cut)) for cut in cuts}) == len(cuts)
    proposals = trailerctl.proposals(FILM, 3, Options(duration=45))
    assert proposals[0] == cuts[0]
    assert all(
        len(set(shots(one)) & set(shots(other))) < len(one.clips) / 2 for one, other in combinations(proposals, 2)
    )


def test_intensity_follows_a_list_of_numbers():
    intensity = [clip.intensity for clip in plan(duration=60, flow=[1, 0]).clips]
    assert np.corrcoef(intensity, range(len(intensity)))[0, 1] < -0.6


def test_spoilers():
    assert max(place(FILM, clip.end) for clip in plan(spoilers="none").clips) <= 0.8
    assert max(place(FILM, clip.end) for clip in plan(spoilers="all").clips if clip.part == "walk") > 0.85


def test_cards_count_towards_the_budget():
    cut = plan(duration=40, card=["This winter", "One island"], end_card="Soon", title="Ferry")
    assert [card.text for card in cut.cards] == ["This winter", "One island", "Ferry", "Soon"]
    assert 8 < cut.cards[0].at < cut.cards[1].at < 30
    assert cut.duration == pytest.approx(40, abs=0.1)
    assert not plan(no_title=True).cards


def test_a_short_film_gives_a_shorter_trailer_and_says_so(caplog):
    assert plan(fakes.analysis(count=6), duration=90).duration < 30
    assert "short of its 90 s" in caplog.text


def test_the_bed_comes_from_music_without_voices(caplog):
    (passage,) = plan(duration=45).music
    assert passage.start > FILM.story[1] - 3 and passage.end - passage.start == pytest.approx(45, abs=0.1)
    assert {clip.mix for clip in plan(duration=45).clips} == {"effects", "dialogue"}
    assert len(plan(duration=75).music) > 1
    with caplog.at_level("INFO"):
        bare = plan(replace(FILM, sound=replace(FILM.sound, music=FILM.sound.music * 0)), duration=45)
    assert not bare.music and "keep their own sound" in caplog.text
    assert {clip.mix for clip in plan(duration=45, music="none").clips} == {"own", "dialogue"}


def test_a_line_with_its_own_music_silences_the_bed_unless_the_centre_channel_isolates_it():
    scored = replace(FILM, sound=replace(FILM.sound, music=FILM.sound.music * 0 + 0.5))
    surround = replace(scored, film=replace(FILM.film, audio=replace(FILM.film.audio, has_centre=True)))
    assert {clip.mix for clip in plan(scored, duration=30).clips if clip.dialogue} == {"solo"}
    assert {clip.mix for clip in plan(surround, duration=30).clips if clip.dialogue} == {"dialogue"}


@pytest.mark.parametrize("seed", range(4))
def test_the_papers_style_joins_whole_shots_along_edges(seed):
    film = fakes.analysis(seed, 900)
    cut = plan(film, style="paper")
    assert 4 <= len(cut.clips) <= 10 and not cut.cards and not cut.music
    assert cut.clips[0].turning_point == 1
    for clip in cut.clips:
        assert (clip.start, clip.end) == pytest.approx(
            (film.shots.start[clip.shot], film.shots.end[clip.shot]), abs=1e-3
        )
        assert round(clip.length * fakes.RATE) >= 100
    assert all(after in film.whole_graph.neighbours[before] for before, after in pairwise(shots(cut)))
