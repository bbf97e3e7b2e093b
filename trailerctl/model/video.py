"""The video network (§3.2): from a film's shots to turning points, sentiment and the shot graph."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from trailerctl.model.config import Config
from trailerctl.model.dialogue import SHOT_NUMBERS, Dialogue, describe_shots
from trailerctl.model.fusion import Fusion
from trailerctl.model.graph import SHOT_DEGREES
from trailerctl.model.trunk import Output, Trunk


@dataclass(frozen=True)
class Shots:
    """The network's input."""

    position: Tensor  # (M,)
    vectors: dict[str, Tensor]  # by modality
    numbers: Tensor  # (M, SHOT_NUMBERS)


def shots_of(position: np.ndarray, dialogue: Dialogue, line_shot: np.ndarray, **senses: np.ndarray) -> Shots:
    """`senses` are the (M, n) `picture` and `sound` vectors, for a film that has them."""
    text, numbers = describe_shots(position, dialogue, line_shot)
    vectors = {name: torch.tensor(values, dtype=torch.float32) for name, values in {"text": text, **senses}.items()}
    return Shots(torch.tensor(position, dtype=torch.float32), vectors, torch.from_numpy(numbers))


class VideoNetwork(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        sizes = config.sizes
        inputs = {name: size for name, size in vars(config.inputs).items() if size}
        self.fusion = Fusion(inputs, SHOT_NUMBERS, sizes.width, sizes.dropout)
        self.trunk = Trunk(sizes, SHOT_DEGREES)
        self.trailer = nn.Linear(3 * sizes.width, 1) if config.supervised else None

    def forward(self, shots: Shots) -> Output:
        device = self.trunk.prior.device
        vectors = {name: values.to(device) for name, values in shots.vectors.items()}
        return self.trunk(self.fusion(vectors, shots.numbers.to(device)), shots.position.to(device))

    def trailer_logits(self, output: Output) -> Tensor | None:
        """The supervised variant (§5): whether each shot belongs in a trailer."""
        return None if self.trailer is None else self.trailer(output.features)[:, 0]

    def inherit(self, trained: "VideoNetwork") -> None:
        """Take every part that `trained` has in the same shape. New towers and heads keep their initial values."""
        own = self.state_dict()
        fitting = {name: part for name, part in trained.state_dict().items() if name in own}
        self.load_state_dict(own | {name: part for name, part in fitting.items() if part.shape == own[name].shape})
