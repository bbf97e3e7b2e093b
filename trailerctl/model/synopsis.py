"""Picking the five turning points among the sentences of a synopsis."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

PLACES = 12  # bumps that encode a sentence's place: a synopsis has about 35 sentences


@dataclass(frozen=True)
class SynopsisPicker:
    """A linear model that spreads each turning point over the sentences."""

    weights: np.ndarray  # (features, 5)

    def __call__(self, sentences: Sequence[str], vectors: np.ndarray) -> np.ndarray:
        """(sentences, 5) probabilities; each column sums to 1."""
        return softmax(synopsis_features(sentences, vectors) @ self.weights, axis=0)


def synopsis_features(sentences: Sequence[str], vectors: np.ndarray) -> np.ndarray:
    """Each sentence's place, length, likeness to its neighbours and to the whole, and then its meaning."""
    place = (np.arange(len(sentences)) + 0.5) / len(sentences)
    bumps = np.exp(-0.5 * ((place[:, None] - np.linspace(0, 1, PLACES)) * (PLACES - 1)) ** 2)
    length = np.log([1 + len(sentence.split()) for sentence in sentences])
    vectors = vectors.astype(np.float32)
    mean = vectors.mean(0)
    likeness = np.pad((vectors[1:] * vectors[:-1]).sum(1), 1)
    # The factors make up for one penalty on all weights: place matters most, and should be held back least.
    return np.column_stack([4 * bumps, length, likeness[:-1], likeness[1:], 2 * vectors @ mean, vectors - mean])
