"""Text as sentences, words and sparse vectors."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np
import sentencex
from scipy import sparse
from Stemmer import Stemmer

Embed = Callable[[Sequence[str]], np.ndarray]
"""Gives one unit vector for each text."""

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
APOSTROPHE = re.compile(r"['’`]")
_stemmer = Stemmer("english")  # other languages lose a few endings, on both sides alike


def sentences(text: str) -> list[str]:
    return [part.strip() for part in sentencex.segment("en", text) if WORD.search(part)]


def packed(texts: Iterable[str], size: int) -> list[str]:
    """The sentences of `texts`, joined into runs of about `size` words."""
    runs: list[list[str]] = []
    for sentence in (sentence for text in texts for sentence in sentences(text)):
        if not runs or len(runs[-1]) >= size:
            runs.append([])
        runs[-1].extend(sentence.split())
    return [" ".join(run) for run in runs]


def plain_words(text: str) -> list[str]:
    return WORD.findall(APOSTROPHE.sub("", unicodedata.normalize("NFKC", text).casefold()))


def words(text: str) -> list[str]:
    """The stems of a text's words."""
    return _stemmer.stemWords(plain_words(text))


def words_and_pairs(text: str) -> list[str]:
    """Stems, and each pair of neighbours, which tell a quotation from the same words in another order."""
    stems = words(text)
    return stems + [f"{first} {second}" for first, second in pairwise(stems)]


def count_terms(*sides: Iterable[Iterable[str]]) -> list[sparse.csr_array]:
    """A documents × terms matrix of counts for each side, over one vocabulary."""
    vocabulary: dict[str, int] = {}
    tables = []
    for documents in sides:
        columns: list[int] = []
        counts: list[int] = []
        starts = [0]
        for document in documents:
            bag = Counter(document)
            columns.extend(vocabulary.setdefault(term, len(vocabulary)) for term in bag)
            counts.extend(bag.values())
            starts.append(len(columns))
        tables.append((np.array(counts, np.float32), np.array(columns, np.int32), np.array(starts, np.int32)))
    return [sparse.csr_array(table, shape=(len(table[2]) - 1, max(len(vocabulary), 1))) for table in tables]


def tfidf(left: Iterable[Iterable[str]], right: Iterable[Iterable[str]]) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Unit TF-IDF vectors for both sides, with logarithmic term counts."""
    both = count_terms(left, right)
    documents = sum(side.shape[0] for side in both)
    holding = sum(np.bincount(side.indices, minlength=side.shape[1]) for side in both)
    rarity = np.log((1 + documents) / (0.5 + holding))
    for side in both:
        side.data = ((1 + np.log(side.data)) * rarity[side.indices]).astype(np.float32)
        side.data /= np.repeat(np.sqrt((side * side).sum(axis=1)), np.diff(side.indptr))
    return both[0], both[1]
