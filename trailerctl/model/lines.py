"""Scoring single lines of dialogue: their sentiment, and how quotable they are."""

import math
import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.special import softmax

from trailerctl.model.words import piece_ranks

TOKEN = re.compile(r"\w+|\.\.\.|--|[^\w\s]")
CONTEXT = ((1,), (2,), (-1,), (-2,), (3, 4, 5, 6, -3, -4, -5, -6))  # groups of lines, by how far back they lie


@dataclass(frozen=True)
class Linear:
    """A linear model over a text's vector, its surface, and its words and pairs of words."""

    dense: np.ndarray  # (vector + surface, outputs)
    terms: np.ndarray  # (terms,) sorted checksums, so that the weights hold none of the training text
    sparse: np.ndarray  # (terms, outputs)
    bias: np.ndarray  # (outputs,)

    def __call__(self, texts: Sequence[str], vectors: np.ndarray) -> np.ndarray:
        return dense_features(texts, vectors) @ self.dense + term_features(texts, self.terms) @ self.sparse + self.bias


@dataclass(frozen=True)
class SentimentTeacher:
    """Stands in for the paper's COSMIC: each line is judged alone, and then again beside its neighbours."""

    line: Linear
    context: np.ndarray  # (features, 3)
    context_bias: np.ndarray  # (3,)

    def __call__(self, lines: Sequence[str], vectors: np.ndarray, talk: np.ndarray | None = None) -> np.ndarray:
        """(L, 3) probabilities. `talk` says which conversation each line belongs to, where that is known."""
        return softmax(in_context(self.line(lines, vectors), talk) @ self.context + self.context_bias, axis=1)


@dataclass(frozen=True)
class Quotability:
    """How likely a line is to be remembered, in standard deviations among film lines of its length."""

    line: Linear
    by_length: np.ndarray  # polynomial in `log_length`: the mean score of ordinary dialogue
    deviation: np.ndarray

    def __call__(self, lines: Sequence[str], vectors: np.ndarray) -> np.ndarray:
        return (self.line(lines, vectors)[:, 0] - np.polyval(self.by_length, log_length(lines))) / self.deviation


def log_length(lines: Sequence[str]) -> np.ndarray:
    """Log of the number of word pieces, which compares across scripts better than words or letters do."""
    return np.log(np.clip([len(pieces) for pieces in piece_ranks(lines)], 2, 60))


def terms_of(text: str) -> set[int]:
    tokens = ["^", *TOKEN.findall(text.lower().replace("’", "'").replace("…", "...")), "$"]
    return {zlib.crc32(term.encode(errors="replace")) for term in (*tokens, *map(" ".join, pairwise(tokens)))}


def term_features(texts: Sequence[str], known: np.ndarray) -> sparse.csr_array:
    """Which of the `known` terms each text has. Rows would be unit vectors if all of a text's terms were known."""
    bags = [terms_of(text) for text in texts]
    sizes = np.array([len(bag) for bag in bags], int)
    terms = np.fromiter((term for bag in bags for term in bag), np.int64)
    rows = np.repeat(np.arange(len(bags)), sizes)
    columns = np.searchsorted(known, terms).clip(max=len(known) - 1)
    found = known[columns] == terms
    values = (sizes[rows[found]] ** -0.5).astype(np.float32)
    return sparse.csr_array((values, (rows[found], columns[found])), shape=(len(bags), len(known)))


def dense_features(texts: Sequence[str], vectors: np.ndarray) -> np.ndarray:
    surface = [_surface(text, ranks) for text, ranks in zip(texts, piece_ranks(texts), strict=True)]
    return np.hstack([vectors, np.reshape(surface, (len(texts), len(_surface("", []))))], dtype=np.float32)


def _surface(text: str, ranks: list[int]) -> list[float]:
    """What an embedding drops. Memorable lines use rarer words than their neighbours, and repeat themselves more."""
    rarity = [math.log1p(rank) / 3 for rank in ranks or [0]]
    words = max(len(text.split()), 1)
    return [
        sum(rarity) / len(rarity),
        max(rarity),
        sum(rarity[-3:]) / len(rarity[-3:]),
        min(len(ranks) / words, 3),
        min(len(text) / words, 8) / 2,
        3 * len(set(ranks)) / max(len(ranks), 1),
        *punctuation(text),
        min(text.count("!"), 3) / 2,
    ]


def punctuation(text: str) -> tuple[bool, bool]:
    """Whether a line is a question, and whether it is an exclamation."""
    return any(mark in text for mark in "?？؟"), any(mark in text for mark in "!！")


def in_context(logits: np.ndarray, talk: np.ndarray | None) -> np.ndarray:
    """Each line's logits, followed by the mean probabilities of each group of its neighbours."""
    lines = np.arange(len(logits))
    talk = np.zeros(len(logits)) if talk is None else talk
    leaning = softmax(logits, axis=1) - 1 / 3
    groups = []
    for offsets in CONTEXT:
        others = lines[:, None] - offsets
        inside = others.clip(0, len(logits) - 1)
        present = (others == inside) & (talk[inside] == talk[:, None])
        groups.append((leaning[inside] * present[..., None]).mean(1))
    return np.hstack([logits - logits.mean(1, keepdims=True), *groups])
