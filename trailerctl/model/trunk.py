"""What the video and screenplay networks share (§3.2): global and local context, and the heads."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from trailerctl.model.config import SENTIMENTS, TURNING_POINTS, Sizes
from trailerctl.model.graph import Graph, GraphLearner, Neighbourhood
from trailerctl.model.layers import PLACES, Transformer, encode_position

PRIOR_POINTS = 201  # one for every half percent of the story


@dataclass(frozen=True)
class Output:
    """A network's result for the n shots or scenes of a film."""

    turning_points: Tensor  # (n, 5) log-probabilities over the units
    sentiment: Tensor  # (n, 3) log-probabilities over the classes
    local: Tensor  # (n, width) the GCN's representation, which Eq. 7 and Eq. 9 compare
    features: Tensor  # (n, 3 × width) what the heads see
    graph: Graph | None


class Trunk(nn.Module):
    """From one vector per unit to turning points and sentiment.

    The turning-point head corrects a prior over positions, which is fitted to the labels before training. With 84
    films, a network that must also learn where turning points lie overfits before it has done so.
    """

    prior: Tensor

    def __init__(self, sizes: Sizes, degrees: range) -> None:
        super().__init__()
        width = sizes.width
        self.place = nn.Linear(PLACES, width, bias=False)
        self.transformer = Transformer(width, sizes.heads, sizes.layers, sizes.feed_forward, sizes.dropout)
        self.learn_graph = GraphLearner(width, degrees) if sizes.graph else None
        self.neighbourhood = Neighbourhood(width) if sizes.graph else None
        self.dropout = nn.Dropout(sizes.dropout)
        self.salience = nn.Linear(3 * width, 1, bias=False)  # what all five have in common has five times the labels
        self.turning_points = nn.Linear(3 * width, TURNING_POINTS, bias=False)
        self.sentiment = nn.Linear(3 * width, len(SENTIMENTS))
        nn.init.zeros_(self.salience.weight)
        nn.init.zeros_(self.turning_points.weight)
        self.register_buffer("prior", torch.zeros(PRIOR_POINTS, TURNING_POINTS))

    def forward(self, h: Tensor, position: Tensor, offset: Tensor | float = 0.0) -> Output:
        """`offset` is added to the turning-point logits."""
        placed = h + self.place(encode_position(position))
        whole = F.layer_norm(self.transformer(placed[None])[0], h.shape[1:])
        graph, local = None, whole
        if self.learn_graph is not None and self.neighbourhood is not None:
            graph = self.learn_graph(placed)
            local = self.neighbourhood(placed, graph)
        features = self.dropout(torch.cat([h, whole, F.relu(local)], 1))
        logits = prior_at(self.prior, position) + offset + self.salience(features) + self.turning_points(features)
        return Output(logits.log_softmax(0), self.sentiment(features).log_softmax(1), local, features, graph)


def prior_at(prior: Tensor, position: Tensor) -> Tensor:
    """The (n, 5) log prior, interpolated at each position."""
    at = position.clamp(0, 1) * (len(prior) - 1)
    below = at.long().clamp(max=len(prior) - 2)
    return torch.lerp(prior[below], prior[below + 1], (at - below)[:, None])
