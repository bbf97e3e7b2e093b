"""Joining a shot's text, picture and sound (§3.2)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def attend(modalities: Tensor) -> Tensor:
    """Eq. 3-5 for (shots, modalities, width): each vector plus the others, weighted by how well they agree with it.

    A shot has one vector per modality, so the softmax runs over the other modalities. One that is missing from a
    shot is all zeros, and takes no weight.
    """
    others = ~torch.eye(modalities.shape[1], dtype=torch.bool, device=modalities.device)
    allowed = others & modalities.any(2)[:, None, :]
    weights = (modalities @ modalities.transpose(1, 2)).masked_fill(~allowed, -1e4).softmax(2) * allowed
    return modalities + weights @ modalities


class Fusion(nn.Module):
    """h = f([t'; v'; a']), with `extra` plain numbers about each shot beside them."""

    def __init__(self, inputs: dict[str, int], extra: int, width: int, dropout: float) -> None:
        super().__init__()
        self.towers = nn.ModuleDict({name: nn.Linear(size, width, bias=False) for name, size in inputs.items()})
        self.dropout = nn.Dropout(dropout)
        # One layer over the concatenation, kept in parts so that a tower can be added to trained weights.
        self.joins = nn.ModuleDict({name: nn.Linear(width, width, bias=False) for name in inputs})
        self.extra = nn.Linear(extra, width)

    def forward(self, vectors: dict[str, Tensor], extra: Tensor) -> Tensor:
        absent = extra.new_zeros(len(extra), self.extra.out_features)  # a screenplay has no picture or sound
        projected = [
            F.normalize(tower(vectors[name]), eps=1e-3) if name in vectors else absent
            for name, tower in self.towers.items()
        ]
        attended = self.dropout(attend(torch.stack(projected, 1)))
        return F.relu(sum((join(attended[:, at]) for at, join in enumerate(self.joins.values())), self.extra(extra)))
