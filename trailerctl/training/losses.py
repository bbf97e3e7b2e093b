"""The paper's losses: Eq. 6-9 and 11."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from trailerctl.model.graph import Graph
from trailerctl.model.layers import mean_by

TEMPERATURE = 0.5  # τ, which the paper does not give; the vectors are already scaled by their width
WALK_STEPS = 3
FUTURE = 0.1  # share of the screenplay after a scene in which its positive example lies


@dataclass(frozen=True)
class Membership:
    """Pairs of a shot and a scene that it shows. Each of the `scenes` is in at least one pair."""

    shot: Tensor
    scene: Tensor
    scenes: int

    def to(self, device: torch.device) -> "Membership":
        return Membership(self.shot.to(device), self.scene.to(device), self.scenes)

    def max_pool(self, log_p: Tensor) -> Tensor:
        """§3.3: log-probabilities over shots become ones over scenes, by max pooling and renormalising."""
        index = self.scene[:, None].expand(-1, log_p.shape[1])
        empty = log_p.new_zeros(self.scenes, log_p.shape[1])
        return empty.scatter_reduce(0, index, log_p[self.shot], "amax", include_self=False).log_softmax(0)

    def mean_pool(self, values: Tensor) -> Tensor:
        return mean_by(values[self.shot], self.scene, self.scenes)


def label_loss(log_p: Tensor, labels: Tensor) -> Tensor:
    """Eq. 11, summed over the turning points: S for the screenplay network and V for the video network.

    It is KL(labels ‖ p). The paper prints the reverse, which is infinite wherever a label is 0.
    """
    return F.kl_div(log_p, labels, reduction="sum")


def prediction_consistency(log_p: Tensor, log_q: Tensor) -> Tensor:
    """Eq. 6: the mean over the columns of KL(p ‖ q), where each column is a distribution."""
    return F.kl_div(log_q, log_p, reduction="sum", log_target=True) / log_p.shape[1]


def info_nce(anchors: Tensor, candidates: Tensor, positive: Tensor) -> Tensor:
    """The noise-contrastive loss of Eq. 7 and Eq. 9, with the scaled dot product as the similarity."""
    return F.cross_entropy(anchors @ candidates.T / (anchors.shape[1] ** 0.5 * TEMPERATURE), positive)


def representation_consistency(pooled_shots: Tensor, scenes: Tensor) -> Tensor:
    """Eq. 7: the shots of a scene should pick out that scene among all of the screenplay's."""
    return info_nce(pooled_shots, scenes, torch.arange(len(scenes), device=scenes.device))


def joint_loss(s: Tensor, v: Tensor, p: Tensor, r: Tensor, a: float, b: float) -> Tensor:
    """Eq. 8."""
    return s + v + a * p + b * r


def sentiment_loss(log_p: Tensor, labels: Tensor) -> Tensor:
    """§3.5: the mean KL(labels ‖ p) of the units that have a label. The others' rows are zeros."""
    return F.kl_div(log_p, labels, reduction="sum") / labels.sum().clamp(min=1)


def random_walks(graph: Graph, steps: int = WALK_STEPS) -> Tensor:
    """Appendix A.3: (n, steps + 1) paths from every unit along the edge weights. A path at a dead end stays there."""
    path = [torch.arange(len(graph.weights), device=graph.weights.device)]
    for _ in range(steps):
        weights = graph.weights.detach()[path[-1]]
        onward = graph.neighbours[path[-1]].gather(1, torch.multinomial(weights + 1e-12, 1))[:, 0]
        path.append(torch.where(weights.sum(1) > 0, onward, path[-1]))
    return torch.stack(path, 1)


def predictive_loss(local: Tensor, graph: Graph) -> Tensor:
    """Eq. 9: the mean of a walk from a scene should pick out a scene of its near future among all scenes."""
    scenes = len(local)
    anchors = torch.arange(scenes - 1, device=local.device)
    reach = (scenes - 1 - anchors).clamp(max=max(round(FUTURE * scenes), 1))
    future = anchors + 1 + (torch.rand(scenes - 1, device=local.device) * reach).long()
    return info_nce(local[random_walks(graph)[:-1]].mean(1), local, future)
