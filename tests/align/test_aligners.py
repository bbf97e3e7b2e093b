from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

from trailerctl.align import uses
from trailerctl.align.aligner import align
from trailerctl.align.belonging import verdict
from trailerctl.align.dtw import match_lines, warp
from trailerctl.align.ordered import align_synopsis
from trailerctl.align.path import ALPHA, NEXT, Graph, detours, global_prior, local_prior, shortest_path
from trailerctl.align.scenes import Episode, FilmScene, film_scenes, from_cues
from trailerctl.align.script import Line, Scene
from trailerctl.align.segments import units_of_shots
from trailerctl.align.similarity import identity_similarity
from trailerctl.align.text import Passage, Text, Unit, from_screenplay, from_synopsis
from trailerctl.media.subtitles import Cue


def units(alignment):
    return [segment.unit for segment in alignment.segments]


@pytest.mark.parametrize("seed", range(10))
def test_warp_finds_the_best_monotone_path(seed):
    random = np.random.default_rng(seed)
    similarity = random.normal(size=random.integers(1, 6, 2))

    def best(i, j):
        earlier = [best(a, b) for a, b in ((i - 1, j), (i, j - 1), (i - 1, j - 1)) if a >= 0 and b >= 0]
        return similarity[i, j] + max(earlier, default=0)

    path = warp(similarity, similarity.shape)
    assert similarity[*path.T].sum() == pytest.approx(best(*path[-1]))
    assert {tuple(step) for step in np.diff(path, axis=0)} <= {(0, 1), (1, 0), (1, 1)}


@pytest.mark.parametrize("seed", range(5))
def test_shortest_path_and_detours_agree_with_trying_every_path(seed):
    random = np.random.default_rng(seed)
    edges, first, gains = random.random((4, 3, 3)), random.random(3), random.random((4, 3))
    lengths = {
        path: first[path[0]]
        + sum(edges[s + 1, a, b] for s, (a, b) in enumerate(pairwise(path)))
        - gains[range(4), path].sum()
        for path in product(range(3), repeat=4)
    }
    graph = Graph(first, edges.__getitem__, gains)
    assert tuple(shortest_path(graph)) == min(lengths, key=lengths.get)
    through = [[min(length for path, length in lengths.items() if path[s] == n) for n in range(3)] for s in range(4)]
    assert detours(graph) == pytest.approx(np.array(through) - min(lengths.values()))


def test_the_priors_are_the_posters():
    assert local_prior(10)[3, 3:5] == pytest.approx([ALPHA, ALPHA + 1 / 200 + NEXT])
    assert global_prior(20, 10)[[1, 11], 0] == pytest.approx([1, 2 - np.exp(-100 / 800)])


def test_identities_come_from_spoken_and_labelled_names():
    text = Text("book", (Unit("", (Passage("Ada’s boat."),)), Unit("", (Passage("Bruno rows."),))), ("ada", "bruno"))
    cues = [Cue(0, 1, "Row, Bruno!"), Cue(1, 2, "Row!", "ADA"), Cue(2, 3, "Row!")]
    phi = identity_similarity([FilmScene(0, (cue,)) for cue in cues], text).phi
    assert phi * np.sqrt(2) == pytest.approx(np.array([[-1, 1], [1, -1], [0, 0]]), abs=1e-3)


def test_dtw_passes_over_cut_scenes_and_added_ones(story):
    dialogue = [[line.text for line in scene.dialogue] for scene in story.scenes(range(5))]
    matches = match_lines(dialogue, story.cues([0, 1, 9, 3, 4]))
    assert [(match.cue // 6, match.scene) for match in matches] == [(n, n) for n in (0, 1, 3, 4) for _ in range(6)]


FILMED = [0, 1, 6, 2, 20, 3, 5, 7]


def test_the_path_follows_a_reordered_story_and_finds_the_differences(story):
    text, film = from_screenplay(story.scenes(range(8))), from_cues(story.cues(FILMED))
    alignment = align(text, [film])
    assert units(alignment) == [0, 1, 6, 2, None, 3, 5, 7]
    assert [segment.start for segment in alignment.segments] == pytest.approx(range(0, 320, 40), abs=2)
    assert uses.not_filmed(alignment, text) == [4]
    assert [round(segment.start / 40) for segment in uses.not_in_text(alignment)] == [4]


@pytest.mark.parametrize("method", ["dtw", "dtw3"])
def test_the_baselines_keep_the_texts_order(story, method):
    text = from_screenplay(story.scenes(range(8)))
    assert units(align(text, [from_cues(story.cues(range(8)))], method=method)) == list(range(8))
    found = units(align(text, [from_cues(story.cues(FILMED))], method=method))
    assert found == sorted(found)


def test_embeddings_align_a_translation(story, embed):
    text = from_screenplay(story.scenes(range(8)))
    film = from_cues([replace(cue, text=cue.text[-2::-1]) for cue in story.cues(FILMED)])
    assert verdict(text, align(text, [film]).resemblance, 16) == "foreign"
    alignment = align(text, [film], embed)
    assert units(alignment) == [0, 1, 6, 2, None, 3, 5, 7]
    assert verdict(text, alignment.resemblance, 16) == "belongs"


def test_long_texts_are_embedded_only_when_the_words_find_nothing(story, embed, monkeypatch):
    monkeypatch.setattr("trailerctl.align.aligner.MAX_EMBEDDED_WORDS", 100)
    text, cues = from_screenplay(story.scenes(range(8))), story.cues(FILMED)
    translated = [replace(cue, text=cue.text[-2::-1]) for cue in cues]
    assert align(text, [from_cues(cues)], embed).resemblance.reworded == 0
    assert align(text, [from_cues(translated)], embed).resemblance.reworded > 0.5


def test_a_season_keeps_each_episodes_own_clock(story):
    episodes = [from_cues(story.cues([0, 1])), Episode(0, 50, ()), from_cues(story.cues([2, 3]))]
    segments = align(from_screenplay(story.scenes(range(4))), episodes).segments
    assert [(s.episode, s.unit) for s in segments] == [(0, 0), (0, 1), (1, None), (2, 2), (2, 3)]
    assert segments[3].start == 0


def test_a_silent_scene_gets_the_pause_where_the_screenplay_has_it(story):
    first, last = story.scenes([0, 1])
    chase = Scene("EXT. ROOFS - NIGHT", (Line("action", "They run across the roofs. " * 20),))
    cues = story.cues([0]) + [replace(cue, start=cue.start + 100, end=cue.end + 100) for cue in story.cues([1])]
    silent = align(from_screenplay([first, chase, last]), [from_cues(cues)]).segments[1]
    assert silent.unit == 1
    assert 34.5 < silent.start < 45 and 95 < silent.end < 105


def test_boundaries_fall_on_cuts_and_every_shot_gets_a_scene(story):
    film = Episode(0, 120, tuple(story.cues([0, 2, 1])), (0, 20, 37, 41, 60, 82, 100), (0, 37, 100))
    segments = align(from_screenplay(story.scenes(range(3))), [film]).segments
    assert [segment.start for segment in segments] == [0, 37, 82]
    assert units_of_shots(segments, film) == [0, 0, 2, 2, 2, 1, 1]


def test_dialogue_within_one_shot_is_never_split(story):
    scenes = film_scenes([Episode(0, 80, tuple(story.cues([0, 1])), (0, 50), (0,))])
    assert [len(scene.cues) for scene in scenes] == [7, 5]


def test_only_earlier_chapters_are_offered(story):
    film = from_cues(story.cues(FILMED))
    spans = uses.confidently_through(align(from_screenplay(story.scenes(range(8))), [film]), 3, [film])
    offered = {FILMED[int(time // 40)] for span in spans for time in np.arange(span.start, span.end)}
    assert offered == {0, 1, 2, 3}


def test_a_description_is_the_action_at_that_point_of_the_scene(story):
    text, film = from_screenplay(story.scenes(range(8))), from_cues(story.cues(FILMED))
    alignment = align(text, [film])
    found = [uses.description(alignment, text, [film], 0, (start, start + 3)) for start in (82, 114, 175, 900)]
    assert [passage and passage[:13] for passage in found] == ["Door number 6", "Lamp number 6", None, None]


def test_synopsis_sentences_keep_their_order_against_a_stray_match(story, embed):
    scenes = [" ".join(said) for said in story.said]
    told = [story.said[at][0] for at in (2, 7, 11, 29, 15, 15, 22)]
    for encoder in (None, embed):
        placement = align_synopsis(told, scenes, encoder)
        assert np.delete(placement.scenes, 3).tolist() == [2, 7, 11, 15, 15, 22]
        assert 11 <= placement.scenes[3] <= 15
        assert placement.belief.sum(axis=1) == pytest.approx(1)
        assert placement.fit > align_synopsis(told[::-1], scenes, encoder).fit


def test_a_synopsis_divides_the_film_between_its_sentences(story):
    told = from_synopsis([story.said[at][2] for at in (1, 4, 8)])
    segments = align(told, [from_cues(story.cues(range(10)))]).segments
    assert [next(s.unit for s in segments if s.start <= 40 * at + 17 < s.end) for at in (1, 4, 8)] == [0, 1, 2]
