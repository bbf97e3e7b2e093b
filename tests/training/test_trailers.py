import numpy as np
import pytest

from tests.training import toy_films
from trailerctl.errors import TrailerError
from trailerctl.training import trailers
from trailerctl.training.manifest import OwnFilm
from trailerctl.training.matching import matched_shots


def test_a_shot_is_matched_by_two_close_frames_in_a_row():
    film, owner = np.eye(5)[:4], np.array([7, 8, 9, -1])
    card = np.array([0, 0, 0.5, 0, 0.87])
    trailer = np.array([film[0], film[0], film[1], card, card, film[3], film[3]])
    assert matched_shots(trailer, film, owner).tolist() == [7]


def test_accuracy_is_a_share_of_the_budget():
    labels = np.arange(30) < 4
    assert trailers.accuracy([list(range(10)), [0, 20]], labels) == (25, 40)


def test_textrank_finds_the_shot_that_is_like_all_the_others():
    assert trailers.textrank(np.array([[1, 0, 0], [0, 1, 0], [0.6, 0.6, 0.5], [0, 0, 1]])).argmax() == 2


@pytest.mark.slow
def test_the_search_finds_lambdas_that_made_the_labels(tmp_path):
    toy_films.write_film(film := tmp_path / "film.mkv", 0, "silent")
    trailer = toy_films.write_trailer(tmp_path / "trailer.mp4", film, [(10.2, 11.8), (30.2, 31.8)])
    case = trailers.case_of(OwnFilm(film, trailers=(trailer,)), None, "cpu")
    assert case.labels[[5, 15]].all() and case.labels.sum() <= 3  # the card's flat colours can pass for a toy shot

    walk = max(trailers.walks(case, case.graph, case.turning_points, (0, 30, 0, 0)), key=len)
    case.labels[:] = np.isin(np.arange(len(case.labels)), walk)
    found = trailers.search([case, case], values=(0, 30))
    assert found.accuracy == found.held_out == 10 * len(walk) > trailers.systems(case, (1, 5, 10, 10))["walk"][1]


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["agent-327", "big-buck-bunny"])
def test_a_cropped_and_re_encoded_trailer_of_a_real_film_is_traced_to_its_shots(shared, tmp_path, folder):
    film = max((shared / "films" / folder).iterdir(), key=lambda path: path.stat().st_size)
    shots = trailers.build(film, trailers.Options()).shots
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(shots.end - shots.start >= 2))[:15]
    middles = (shots.start + shots.end)[chosen] / 2
    trailer = toy_films.write_trailer(tmp_path / "trailer.mp4", film, [(at - 0.8, at + 0.8) for at in middles])
    found = np.flatnonzero(trailers.case_of(OwnFilm(film, trailers=(trailer,)), None, "cpu").labels)
    right = len(np.intersect1d(found, chosen))
    print(f"{folder}: {right} of {len(chosen)} shots found, and {len(found) - right} others")
    assert right >= 0.85 * len(chosen) and right >= 0.8 * len(found)

    toy_films.write_film(other := tmp_path / "other.mkv", 0, "picture")
    with pytest.raises(TrailerError, match="none of its shots"):
        trailers.case_of(OwnFilm(film, trailers=(other,)), None, "cpu")
