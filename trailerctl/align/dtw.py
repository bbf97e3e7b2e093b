"""Dynamic time warping: of a screenplay's dialogue against subtitles, and Book2Movie's DTW3 baseline."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from trailerctl.align.words import sentences, tfidf, words_and_pairs
from trailerctl.errors import TrailerError
from trailerctl.media.subtitles import Cue

MAX_CELLS = 1_000_000_000  # a byte each; a feature needs 4 million and a ten-hour season 100 million
MIN_ANCHOR = 0.35  # cosine below which two lines share only common words
BLOCK = 256  # rows of similarity held at once
DIAGONAL, DOWN, RIGHT = range(3)


@dataclass(frozen=True)
class Match:
    """A cue that says one of a scene's lines."""

    cue: int
    scene: int
    similarity: float


def warp(similarity: Iterable[np.ndarray], shape: tuple[int, int]) -> np.ndarray:
    """DTW: the (row, column) cells of the monotone corner-to-corner path whose similarities have the largest sum.

    D(i, j) = s(i, j) + max(D(i-1, j-1), D(i-1, j), D(i, j-1)). Rows of `s` arrive one at a time.
    """
    if shape[0] * shape[1] > MAX_CELLS:
        raise TrailerError(f"{shape[0]:,} × {shape[1]:,} lines are more than the limit for DTW of {MAX_CELLS:,} pairs")
    moves = np.empty(shape, np.int8)
    best = np.r_[0.0, np.full(shape[1], -np.inf)]  # shifted by one, so that the first cell is entered diagonally
    for index, row in enumerate(similarity):
        # The best run of steps to the right is a running maximum, which makes a row one vector operation.
        run = np.cumsum(row, dtype=np.float64)
        entered = np.maximum(best[:-1], best[1:]) - np.r_[0.0, run[:-1]]
        carried = np.maximum.accumulate(entered)
        moves[index] = np.where(carried > entered, RIGHT, np.where(best[:-1] >= best[1:], DIAGONAL, DOWN))
        best = np.r_[-np.inf, carried + run]
    path = [(shape[0] - 1, shape[1] - 1)]
    while path[-1] != (0, 0):
        i, j = path[-1]
        path.append((i - int(moves[i, j] != RIGHT), j - int(moves[i, j] != DOWN)))
    return np.array(path[::-1])


def match_lines(dialogue: Sequence[Sequence[str]], cues: Sequence[Cue]) -> list[Match]:
    """GraphTrailer §4: the cues that DTW pairs with one of each scene's speeches, in order on both sides."""
    lines = [(scene, part) for scene, said in enumerate(dialogue) for speech in said for part in sentences(speech)]
    if not lines or not cues:
        return []
    heard, written = tfidf((words_and_pairs(cue.text) for cue in cues), (words_and_pairs(text) for _, text in lines))

    def rows() -> Iterator[np.ndarray]:
        for first in range(0, len(cues), BLOCK):
            # Cubed, so that a long detour through chance resemblances never outweighs one real match.
            yield from (heard[first : first + BLOCK] @ written.T).toarray() ** 3

    path = warp(rows(), (len(cues), len(lines)))
    similarity = (heard[path[:, 0]] * written[path[:, 1]]).sum(axis=1)
    best = {int(path[at, 0]): at for at in np.argsort(similarity, kind="stable") if similarity[at] >= MIN_ANCHOR}
    return [Match(cue, lines[path[at, 1]][0], float(similarity[at])) for cue, at in sorted(best.items())]


def dtw3(similarity: np.ndarray) -> np.ndarray:
    """The baseline: one unit for each film scene (a row), in the text's order, never "not in the text".

    The three moves are: stay in the unit, go on to the next, or pass over a unit within one scene.
    """
    path = warp(similarity, (similarity.shape[0], similarity.shape[1]))
    units = np.zeros(len(similarity), int)
    for scene, unit in path[np.argsort(similarity[path[:, 0], path[:, 1]], kind="stable")]:
        units[scene] = unit
    return units
