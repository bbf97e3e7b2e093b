"""Synopsis sentences to scenes, in order: the shortest path with sentences as columns, and no edge that goes back."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from trailerctl.align.path import Graph, shortest_path
from trailerctl.align.words import Embed, count_terms, packed, words

PASSAGE_WORDS = 40  # about the length of a synopsis sentence, and well inside the encoder's window
BM25_SATURATION, BM25_LENGTH = 2.0, 0.75
LENGTH_POWER = 0.5  # a scene four times as long is twice as likely to be retold
STAY = 0.5  # two sentences in one scene have one order of the two, so half the chance
STRAY = 0.02  # share of sentences that tell something which is not there, or not at that point


@dataclass(frozen=True)
class Weights:
    """Nats for each standard deviation of a cue, fitted without labels by benchmarks/align_weights.py."""

    words: float
    neighbours: float  # an event often spills into the scenes on either side
    passage: float = 0.0  # the nearest passage of the scene, by embedding
    gist: float = 0.0  # the scene's mean embedding


WORDS_ONLY = Weights(words=1.4, neighbours=0.1)
ALL_CUES = Weights(words=0.7, neighbours=0.1, passage=1.2, gist=0.5)


@dataclass(frozen=True)
class Placement:
    scenes: np.ndarray  # the scene of each sentence; never decreasing
    belief: np.ndarray  # sentences × scenes; each row sums to 1
    fit: float  # nats a sentence by which the order agrees with the scenes better than chance


def align_synopsis(
    sentences: Sequence[str],
    scenes: Sequence[str],
    embed: Embed | None = None,
    passages: Sequence[Sequence[str]] | None = None,
) -> Placement:
    """Place each sentence on one of the scene texts. Without `embed`, only shared words count.

    `passages` are the pieces of each scene to embed, for a caller that has some embedded already.
    """
    cues = synopsis_cues(sentences, scenes, embed, passages)
    return place(scores(cues, ALL_CUES if embed else WORDS_ONLY), scene_prior(scenes))


def synopsis_cues(
    sentences: Sequence[str],
    scenes: Sequence[str],
    embed: Embed | None,
    passages: Sequence[Sequence[str]] | None = None,
) -> dict[str, np.ndarray]:
    """Each cue of `Weights` as sentences × scenes, standardised over the scenes."""
    shared = _bm25(sentences, scenes)
    beside = np.pad(shared, ((0, 0), (1, 1)), "edge")
    cues = {"words": shared, "neighbours": beside[:, :-2] + beside[:, 2:]}
    if embed:
        pieces = [list(some) or [""] for some in passages or [packed([scene], PASSAGE_WORDS) for scene in scenes]]
        starts = np.cumsum([0, *map(len, pieces[:-1])])
        told, shown = _centred(embed(sentences)), _centred(embed([piece for some in pieces for piece in some]))
        cues["passage"] = np.maximum.reduceat(told @ shown.T, starts, axis=1)
        cues["gist"] = told @ _unit(np.add.reduceat(shown, starts)).T
    return {name: (x - x.mean(1, keepdims=True)) / (x.std(1, keepdims=True) + 1e-6) for name, x in cues.items()}


def scores(cues: dict[str, np.ndarray], weights: Weights) -> np.ndarray:
    return np.sum([getattr(weights, name) * cue for name, cue in cues.items()], axis=0)


def scene_prior(scenes: Sequence[str]) -> np.ndarray:
    mass = np.array([1 + len(scene) for scene in scenes]) ** LENGTH_POWER
    return mass / mass.sum()


def place(score: np.ndarray, prior: np.ndarray) -> Placement:
    """The ordered placement with the most sentences expected on, or next to, their scene."""
    alone = (1 - STRAY) * softmax(score + np.log(prior), axis=1) + STRAY * prior
    ahead, evidence = _sweep(alone)
    behind = _sweep(alone[::-1, ::-1])[0][::-1, ::-1]
    belief = ahead * behind / alone
    belief /= belief.sum(axis=1, keepdims=True) + np.finfo(float).tiny
    beside = np.pad(belief, ((0, 0), (1, 1)))
    order = np.arange(len(prior))
    forward_only = np.where(order[:, None] <= order, 0.0, np.inf)
    near = belief + (beside[:, :-2] + beside[:, 2:]) / 2
    path = shortest_path(Graph(np.zeros(len(prior)), lambda _: forward_only, near))
    return Placement(path, belief, (evidence - _sweep(np.broadcast_to(prior, alone.shape))[1]) / len(score))


def _sweep(alone: np.ndarray) -> tuple[np.ndarray, float]:
    """The forward algorithm over ordered placements: each sentence's belief given those before, and the log total."""
    ahead = np.empty(alone.shape)
    reach, total = np.ones(alone.shape[1]), 0.0
    for index, row in enumerate(alone):
        weight = reach * row
        total += np.log(weight.sum())
        ahead[index] = weight / weight.sum()
        reach = np.cumsum(ahead[index]) - (1 - STAY) * ahead[index]
    return ahead, float(total)


def _bm25(sentences: Sequence[str], scenes: Sequence[str]) -> np.ndarray:
    asked, held = count_terms((set(words(sentence)) for sentence in sentences), map(words, scenes))
    lengths = held.sum(axis=1)
    rarity = np.log((len(scenes) + 1) / (np.bincount(held.indices, minlength=held.shape[1]) + 0.5))
    damping = BM25_SATURATION * (1 - BM25_LENGTH + BM25_LENGTH * lengths / max(lengths.mean(), 1))
    held.data = held.data / (held.data + np.repeat(damping, np.diff(held.indptr))) * rarity[held.indices]
    return (asked @ held.T).toarray()


def _centred(vectors: np.ndarray) -> np.ndarray:
    """Without what all of one side's texts share, which is mostly their style."""
    vectors = vectors.astype(np.float32)
    return _unit(vectors - vectors.mean(axis=0) * (len(vectors) > 2))


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
