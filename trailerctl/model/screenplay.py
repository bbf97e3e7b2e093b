"""The screenplay network (§3.2): from the sentences of each scene to turning points and sentiment."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from trailerctl.model.config import Sizes
from trailerctl.model.graph import SCENE_DEGREES
from trailerctl.model.layers import Transformer, mean_by
from trailerctl.model.lines import punctuation
from trailerctl.model.trunk import Output, Trunk
from trailerctl.model.words import WORD_SIZE, average_words

PASSAGE = 16  # sentences that attend to each other; padding every scene to the longest costs ten times as much
MARKS = 4
SCENE_NUMBERS = 4


@dataclass(frozen=True)
class Script:
    """A screenplay as S sentences in N scenes. Every scene has at least one, its heading."""

    sentences: Sequence[str]
    scene: np.ndarray  # (S,) ascending
    speakers: Sequence[str | None]  # None for headings and action

    @property
    def scenes(self) -> int:
        return int(self.scene[-1]) + 1

    @cached_property
    def spoken(self) -> np.ndarray:
        """The indices of the dialogue."""
        return np.flatnonzero([speaker is not None for speaker in self.speakers])

    @cached_property
    def lines(self) -> list[str]:
        return [self.sentences[index] for index in self.spoken]

    @cached_property
    def bounds(self) -> np.ndarray:
        """(S + 1,) where each sentence starts, as a share of the words: the page's stand-in for time."""
        ends = np.cumsum([0, *(max(len(sentence.split()), 1) for sentence in self.sentences)])
        return ends / ends[-1]

    @cached_property
    def scene_bounds(self) -> np.ndarray:
        return self.bounds[np.searchsorted(self.scene, np.arange(self.scenes + 1))]


@dataclass(frozen=True)
class Scenes:
    """The network's input."""

    vectors: Tensor  # (S, WORD_SIZE) half precision: pre-training holds hundreds of screenplays
    marks: Tensor  # (S, MARKS)
    scene: Tensor  # (S,)
    position: Tensor  # (N,)
    numbers: Tensor  # (N, SCENE_NUMBERS)


def scenes_of(script: Script) -> Scenes:
    vectors = average_words(script.sentences)
    names, speaker, speeches = np.unique(
        [speaker or "" for speaker in script.speakers], return_inverse=True, return_counts=True
    )
    spoken = (names != "")[speaker]
    prominence = spoken * speeches[speaker] / speeches[names != ""].max(initial=1)  # 1 for the lead
    marks = np.column_stack([spoken, prominence, [punctuation(sentence) for sentence in script.sentences]])

    length = np.diff(script.scene_bounds)
    position = script.scene_bounds[:-1] + length / 2
    voices = np.unique(np.column_stack([script.scene, speaker])[spoken], axis=0)[:, 0]
    talk = np.bincount(script.scene, spoken) / np.bincount(script.scene)
    numbers = [np.log(length * script.scenes), np.log(length * 100), talk]
    numbers.append(np.log1p(np.bincount(voices, minlength=script.scenes)))
    return Scenes(
        torch.from_numpy(vectors - vectors.mean(0)).half(),
        torch.tensor(marks, dtype=torch.float32),
        torch.tensor(script.scene, dtype=torch.long),
        torch.tensor(position, dtype=torch.float32),
        torch.tensor(np.column_stack(numbers), dtype=torch.float32),
    )


class ScreenplayNetwork(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.words = nn.Linear(WORD_SIZE, sizes.width, bias=False)
        self.marks = nn.Linear(MARKS, sizes.width)
        self.sentences = Transformer(
            sizes.width, sizes.heads, sizes.scene_layers, sizes.scene_feed_forward, sizes.dropout
        )
        self.join = nn.Linear(sizes.width + SCENE_NUMBERS, sizes.width)
        self.length = nn.Parameter(torch.ones(()))  # at 1, a scene's chance starts out in proportion to its length
        self.dropout = nn.Dropout(sizes.dropout)
        self.trunk = Trunk(sizes, SCENE_DEGREES)

    def forward(self, scenes: Scenes) -> Output:
        vectors, marks, scene, position, numbers = (part.to(self.length.device) for part in vars(scenes).values())
        x = F.layer_norm(self.words(vectors.float()), self.marks.bias.shape) + self.marks(marks)

        slot = (torch.arange(len(scene), device=scene.device) - torch.searchsorted(scene, scene)) % PASSAGE
        passage = (slot == 0).cumsum(0) - 1
        padded = x.new_zeros(int(passage[-1]) + 1, PASSAGE, x.shape[1]).index_put((passage, slot), x)
        present = torch.zeros_like(padded[..., 0], dtype=torch.bool).index_put((passage, slot), slot >= 0)
        read = mean_by(self.sentences(padded, present)[passage, slot], scene, len(position))

        h = F.relu(self.join(torch.cat([self.dropout(read), numbers], 1)))
        return self.trunk(h, position, self.length * numbers[:, :1])
