"""A film's dialogue as the video network takes it in: a vector and some plain numbers for each shot.

A shot holds a line or none, and means little alone. So each is also described by the dialogue around it, in windows
that are shares of the story, which makes the description the same at 60 shots and at 2,000.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trailerctl.model.lines import Quotability, SentimentTeacher, log_length, punctuation

WINDOWS = (0.003, 0.01, 0.03)  # half-widths, as shares of the story: an exchange, a long scene, a sequence
TYPICAL_LENGTH = 2.1  # mean `log_length` of film dialogue
LINE_SCORES = 6
SHOT_NUMBERS = 1 + LINE_SCORES + len(WINDOWS) * (LINE_SCORES + 4) + 2 + 1


@dataclass(frozen=True)
class Dialogue:
    """The L lines of a film, in order."""

    vectors: np.ndarray  # (L, text)
    sentiment: np.ndarray  # (L, 3) the teacher's probabilities
    quotability: np.ndarray  # (L,)
    manner: np.ndarray  # (L, 3) question, exclamation, length

    def take(self, lines: np.ndarray) -> "Dialogue":
        return Dialogue(self.vectors[lines], self.sentiment[lines], self.quotability[lines], self.manner[lines])


def score_dialogue(
    lines: Sequence[str], vectors: np.ndarray, teacher: SentimentTeacher, quotability: Quotability
) -> Dialogue:
    marks = np.reshape([punctuation(line) for line in lines], (len(lines), 2))
    manner = np.column_stack([marks, log_length(lines) - TYPICAL_LENGTH])
    return Dialogue(vectors, teacher(lines, vectors), quotability(lines, vectors), manner)


def describe_shots(position: np.ndarray, dialogue: Dialogue, line_shot: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(M, text) vectors and (M, SHOT_NUMBERS) numbers. Both are all zeros for a film without dialogue."""
    shots, lines = len(position), len(line_shot)
    if not lines:
        return np.zeros((shots, dialogue.vectors.shape[1]), np.float32), np.zeros((shots, SHOT_NUMBERS), np.float32)
    # Less the film's mean, which says what film and language this is, and would let the network learn films by heart.
    vectors = dialogue.vectors.astype(np.float32)
    vectors -= vectors.sum(0) / (lines + 1)
    scores = np.column_stack([2 * dialogue.sentiment[:, ::2], dialogue.quotability, dialogue.manner])
    usual = scores.sum(0) / (lines + 1)

    order, each = np.argsort(line_shot, kind="stable"), np.arange(shots)
    table = np.column_stack([np.ones(lines), scores - usual]), vectors
    running = [np.cumsum(np.pad(part[order], ((1, 0), (0, 0))), axis=0) for part in table]

    def gather(low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The count of the lines spoken in shots `low` up to `high`, and the sums of their scores and vectors."""
        first, last = np.searchsorted(line_shot[order], [low, high])
        plain, meaning = (part[last] - part[first] for part in running)
        return plain[:, :1], plain[:, 1:], meaning

    spoken, own, text = gather(each, each + 1)
    numbers = [spoken > 0, own / (spoken + 1)]
    for width in WINDOWS:
        earlier, before, past = gather(np.searchsorted(position, position - width), each)
        later, after, future = gather(each + 1, np.searchsorted(position, position + width, "right"))
        count = earlier + spoken + later
        covered = np.minimum(position + width, 1) - np.maximum(position - width, 0)
        expected = lines * np.maximum(covered[:, None], 1 / shots)
        across, behind, ahead = _dot(past, future), _dot(past, past), _dot(future, future)
        numbers += [
            np.log((count + 2) / (expected + 2)),
            np.log((later + 2) / (earlier + 2)),
            2 * (before + own + after) / (count + 2),
            3 * across / (np.sqrt(behind * ahead) + 1e-3),  # whether the talk keeps its subject across this shot
            np.log((behind + 2 * across + ahead + 2) / (earlier + later + 2)),  # whether it has one subject at all
        ]
        if width == WINDOWS[0]:
            text = text + 0.5 * (past + future)
    overall = [*usual[:2], np.log1p(lines) / 7]
    return text.astype(np.float32), np.hstack([*numbers, np.tile(overall, (shots, 1))], dtype=np.float32)


def _dot(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", left, right)[:, None]
