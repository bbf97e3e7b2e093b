"""The similarities φ(c, s) between units of the text and scenes of the film: dialogue, identities and meaning."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from trailerctl.align.scenes import FilmScene
from trailerctl.align.text import Text
from trailerctl.align.words import Embed, count_terms, sentences, words, words_and_pairs
from trailerctl.errors import TrailerError

CHANCE = 4.0  # nats that a line shares with the best of CHANCE_LINES unrelated ones
CHANCE_LINES = 500
CERTAIN = 20.0  # nats above chance at which a line is surely quoted: about five words in a row
CHANCE_COSINE, CERTAIN_COSINE = 0.6, 0.9  # the same two marks for embeddings
MIN_EMBEDDED_WORDS = 4  # shorter lines mean the same everywhere
MAX_PAIRS = 3_000_000_000  # of lines; a 1,000-page book and a ten-hour season have 100 million
BLOCK_CELLS = 4_000_000  # pairs of lines held at once


@dataclass(frozen=True)
class Lines:
    """Spoken sentences, in order."""

    text: list[str]
    group: np.ndarray  # the film scene or the unit of each
    place: np.ndarray  # its time in the film, or its passage in the unit
    groups: int

    def only(self, keep: np.ndarray) -> "Lines":
        return Lines([self.text[at] for at in np.flatnonzero(keep)], self.group[keep], self.place[keep], self.groups)


@dataclass(frozen=True)
class Similarity:
    phi: np.ndarray  # scenes × units
    expected: np.ndarray  # for each scene, the sum over units that it would have if it were in the text
    anchors: np.ndarray  # a row for each line that was found: scene, time, unit, passage, strength from 0 to 1
    share: float = 0.0  # of the lines long enough to be found for certain, on the shorter side, how many were


def heard(scenes: Sequence[FilmScene]) -> Lines:
    said = [(at, (cue.start + cue.end) / 2, cue.text) for at, scene in enumerate(scenes) for cue in scene.cues]
    return _lines(said, len(scenes))


def written(text: Text) -> Lines:
    passages = [
        (at, place, passage) for at, unit in enumerate(text.units) for place, passage in enumerate(unit.passages)
    ]
    return _lines([(at, place, speech) for at, place, passage in passages for speech in passage.said], len(text.units))


def dialogue_similarity(film: Lines, text: Lines) -> Similarity:
    """φ^D(n, v) = Σ_{w ∈ S(n, v)} -(log ψ^N(w) + log ψ^V(w)) / 2, over the terms S that two lines share.

    ψ is a term's frequency in the text (N) and in the film (V). The sum is scaled by the share of both lines that it
    covers, so that a long speech does not match everything.
    """
    if len(film.text) * len(text.text) > MAX_PAIRS:
        sizes = f"{len(film.text):,} spoken by {len(text.text):,} written lines"
        raise TrailerError(f"{sizes} are more than the limit of {MAX_PAIRS:,} pairs; align fewer files")
    spoken, printed = sides = count_terms(map(words_and_pairs, film.text), map(words_and_pairs, text.text))
    frequencies = [(side.sum(axis=0) + 0.5) / (side.sum() + 1) for side in sides]
    weight = (-(np.log(frequencies[0]) + np.log(frequencies[1])) / 2).astype(np.float32)
    for side in sides:
        side.data[:] = 1
    whole_spoken, whole_printed = spoken @ weight + 1e-6, printed @ weight + 1e-6
    # The best of n unrelated lines scores about log n more, and a word is counted twice: alone, and in a pair.
    chance = CHANCE + 2 * float(np.log(max(1, len(text.text) / CHANCE_LINES)))
    weighted = (printed * weight).T.tocsr()

    def strength(rows: slice) -> np.ndarray:
        shared = (spoken[rows] @ weighted).toarray()
        return (shared**2 / np.sqrt(whole_spoken[rows, None]) / np.sqrt(whole_printed) - chance) / CERTAIN

    return _vote(film, text, strength, (whole_spoken - chance) / CERTAIN)


def embedding_similarity(film: Lines, text: Lines, embed: Embed) -> Similarity:
    """φ^E: as φ^D, with the cosine of sentence embeddings. It finds reworded and translated lines."""
    film, text = (
        side.only(np.array([len(words(line)) >= MIN_EMBEDDED_WORDS for line in side.text], bool))
        for side in (film, text)
    )
    vectors = np.asarray(embed(film.text + text.text), np.float32)
    spoken, printed = vectors[: len(film.text)], vectors[len(film.text) :]

    def strength(rows: slice) -> np.ndarray:
        return (spoken[rows] @ printed.T - CHANCE_COSINE) / (CERTAIN_COSINE - CHANCE_COSINE)

    return _vote(film, text, strength, np.ones(len(film.text)))


def identity_similarity(scenes: Sequence[FilmScene], text: Text) -> Similarity:
    """φ^I(c, s) = √2 - ‖q_S(s) - q_C(c)‖, where q is the unit-length histogram of characters.

    It is taken relative to the scene's mean over all units, since the leads are in most of them.
    """
    film = [[f"{cue.speaker or ''} {cue.text}" for cue in scene.cues] for scene in scenes]
    units = [[f"{passage.speaker or ''} {passage.text}" for passage in unit.passages] for unit in text.units]
    in_scenes, in_units = (np.sqrt(name_counts(side, text.names)) for side in (film, units))
    for histograms in (in_scenes, in_units):
        histograms /= np.linalg.norm(histograms, axis=1, keepdims=True) + 1e-9
    phi = np.sqrt(2) - np.sqrt(np.maximum(0, 2 - 2 * in_scenes @ in_units.T))
    phi -= phi.mean(axis=1, keepdims=True)
    return Similarity(phi, np.zeros(len(scenes)), np.zeros((0, 5)))


def name_counts(documents: Sequence[Sequence[str]], names: Sequence[str]) -> np.ndarray:
    """Documents × names: how often each is mentioned, or labels a line."""
    counts = [Counter(re.findall(r"[^\W_]+", " ".join(document).casefold())) for document in documents]
    return np.array([[count[name] for name in names] for count in counts], float).reshape(len(counts), len(names))


def _lines(speeches: Sequence[tuple[int, float, str]], groups: int) -> Lines:
    lines = [(part, group, place) for group, place, speech in speeches for part in sentences(speech)]
    return Lines([x[0] for x in lines], np.array([x[1] for x in lines], int), np.array([x[2] for x in lines]), groups)


def _vote(film: Lines, text: Lines, strength: Callable[[slice], np.ndarray], possible: np.ndarray) -> Similarity:
    """φ(c, s) = Σ_{v ∈ s} φ(n, v), with the best line n of c. A line that fits several units shares one vote."""
    if not film.text or not text.text:
        return Similarity(np.zeros((film.groups, text.groups)), np.zeros(film.groups), np.zeros((0, 5)))
    units, starts = np.unique(text.group, return_index=True)
    by_unit = np.zeros((len(film.text), text.groups), np.float32)
    best = np.zeros(len(film.text), int)
    size = max(1, BLOCK_CELLS // len(text.text))
    for rows in (slice(first, first + size) for first in range(0, len(best), size)):
        block = strength(rows)
        by_unit[rows, units] = np.maximum(0, np.maximum.reduceat(block, starts, axis=1))
        best[rows] = block.argmax(axis=1)

    top = np.minimum(1, by_unit.max(axis=1))
    votes = by_unit**2 * (top / ((by_unit**2).sum(axis=1) + 1e-9))[:, None]
    in_scene = sparse.csr_array((np.ones(len(best)), (film.group, np.arange(len(best)))), (film.groups, len(best)))
    possible = np.clip(possible, 0, 1)
    # A faithful script is quoted in most lines and a free adaptation in few, so silence means less for the latter.
    rate = top.sum() / max(possible.sum(), 1e-9)
    anchors = np.c_[film.group, film.place, text.group[best], text.place[best], votes.max(axis=1)][top > 0]
    found = max(0, (top == 1).sum() - 1)  # any two texts may share a stock phrase
    findable = (possible == 1).sum() * min(1, len(text.text) / len(film.text))
    return Similarity(in_scene @ votes, rate * (in_scene @ possible), anchors, float(found / max(findable, 1)))
