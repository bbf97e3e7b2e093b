"""Small parts that both networks are built from."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

PLACES = 16  # bumps that encode a position: each is about a sequence of the film wide


class Transformer(nn.Module):
    """A pre-norm transformer encoder.

    torch's own holds the whole attention matrix at inference, which is gigabytes for 20,000 shots.
    """

    def __init__(self, width: int, heads: int, layers: int, feed_forward: int, dropout: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(_Layer(width, heads, feed_forward, dropout) for _ in range(layers))

    def forward(self, x: Tensor, present: Tensor | None = None) -> Tensor:
        """`x` is (batch, length, width), and `present` (batch, length) is False on padding."""
        mask = None if present is None else present[:, None, None, :]
        for layer in self.layers:
            x = layer(x, mask)
        return x


class _Layer(nn.Module):
    def __init__(self, width: int, heads: int, feed_forward: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.merge = nn.Sequential(nn.Linear(width, width), nn.Dropout(dropout))
        self.feed = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, feed_forward),
            nn.ReLU(),
            nn.Linear(feed_forward, width),
            nn.Dropout(dropout),
        )

    def forward(self, x: Tensor, mask: Tensor | None) -> Tensor:
        query, key, value = self.project(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        x = x + self.merge(F.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2).flatten(2))
        return x + self.feed(x)


def encode_position(position: Tensor) -> Tensor:
    """(n, PLACES) soft indicators of where in the story each unit lies, whatever the number of units."""
    centres = torch.linspace(0, 1, PLACES, device=position.device)
    return torch.exp(-0.5 * ((position[:, None] - centres) * (PLACES - 1)) ** 2)


def sum_by(values: Tensor, group: Tensor, groups: int) -> Tensor:
    """The sum of the rows of `values` in each group."""
    return values.new_zeros(groups, values.shape[1]).index_add(0, group, values)


def mean_by(values: Tensor, group: Tensor, groups: int) -> Tensor:
    """The mean of the rows of `values` in each group; zeros for an empty group."""
    return sum_by(values, group, groups) / torch.bincount(group, minlength=groups).clamp(min=1)[:, None]
