"""The learned sparse graph of Appendix A.1, and the convolution over it."""

import warnings
from copy import deepcopy
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "`torch.jit.script`")  # which it calls as it loads, for parts that we do not use
    from torch_geometric.nn import GCNConv

SHOT_DEGREES = range(6, 13)
SCENE_DEGREES = range(1, 7)
SHORTLIST = 2  # times the largest degree: the edges that the softmax and its noise range over
ROWS_AT_ONCE = 1024  # bounds memory: 80 MB of logits for 20,000 shots
NO_EDGE = -1e4  # a logit that softmax turns into 0; -inf would give NaN for the last unit, which has no future


@dataclass(frozen=True)
class Graph:
    source: Tensor  # (n, width)
    target: Tensor  # (n, width)
    neighbours: Tensor  # (n, k) later units, best first
    weights: Tensor  # (n, k) e' over the chosen neighbours; 0 beyond a unit's degree or the end of the film
    degree: Tensor  # (n,)


class GraphLearner(nn.Module):
    """Links each unit to a few later ones, and learns how many."""

    def __init__(self, width: int, degrees: range) -> None:
        super().__init__()
        self.degrees = degrees
        self.source = nn.Linear(width, width)
        self.target = deepcopy(self.source)  # so that an edge starts out meaning "alike"
        self.size = nn.Linear(degrees[-1], len(degrees))
        for part in self.size.parameters():  # its gradients are faint, and a random start would outlast them
            nn.init.zeros_(part)

    def forward(self, h: Tensor) -> Graph:
        """Eq. 10, masked to the future and sparsified. Its scalar bias is left out, since softmax cancels it."""
        source, target = torch.tanh(self.source(h)), torch.tanh(self.target(h))
        most = self.degrees[-1]
        shortlist = _best_later(source, target, SHORTLIST * most)
        real = shortlist > 0
        edges = (source[:, None] * F.embedding(shortlist, target)).sum(2).masked_fill(~real, NO_EDGE)
        noisy = edges - torch.empty_like(edges).exponential_().clamp(min=1e-9).log() if self.training else edges
        best = noisy.topk(most).indices
        neighbours, probability = shortlist.gather(1, best), (edges.softmax(1) * real).gather(1, best)
        soft = noisy.softmax(1).gather(1, best)
        chosen = 1 + soft - soft.detach()  # straight through: the hard choice forwards, Gumbel-softmax backwards

        logits = self.size(most * probability - 1)  # centred, so that it answers to the row and not only to its bias
        size = F.gumbel_softmax(logits, hard=True) if self.training else F.one_hot(logits.argmax(1), len(self.degrees))
        options = torch.tensor(self.degrees, device=h.device)
        within = (torch.arange(self.degrees[-1], device=h.device) < options[:, None]).to(h.dtype)
        weights = probability * chosen * (size.to(h.dtype) @ within)
        weights = weights / weights.sum(1, keepdim=True).clamp(min=1e-6)
        return Graph(source, target, neighbours, weights, options[size.argmax(1)])


@torch.no_grad()
def _best_later(source: Tensor, target: Tensor, count: int) -> Tensor:
    """For each unit, the `count` later ones with the highest logits. Unit 0, which is never later, fills the gaps."""
    blocks = []
    for first in range(0, len(source), ROWS_AT_ONCE):
        logits = F.pad(source[first : first + ROWS_AT_ONCE] @ target[first:].T, (0, count), value=NO_EDGE)
        best = logits.masked_fill_(torch.ones_like(logits, dtype=torch.bool).tril_(), NO_EDGE).topk(count)
        blocks.append((best.indices + first) * (best.values > NO_EDGE))
    return torch.cat(blocks)


class Neighbourhood(nn.Module):
    """A one-layer GCN: each unit with the weighted mean of its neighbours."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.convolve = GCNConv(width, width, normalize=False)

    def forward(self, h: Tensor, graph: Graph) -> Tensor:
        units = torch.arange(len(h), device=h.device)[:, None]
        senders = torch.cat([units, graph.neighbours], 1)
        weights = torch.cat([torch.ones_like(graph.weights[:, :1]), graph.weights], 1)
        edges = torch.stack([senders.flatten(), units.expand_as(senders).flatten()])
        return self.convolve(h, edges, (weights / weights.sum(1, keepdim=True)).flatten())
