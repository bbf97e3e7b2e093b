from math import exp, log

import pytest
import torch

from trailerctl.model.graph import Graph
from trailerctl.training import losses
from trailerctl.training.losses import TEMPERATURE, Membership


def logs(*rows):
    return torch.tensor(rows).log()


def chain(units):
    """A graph in which each unit leads only to the next."""
    neighbours = (torch.arange(1, units + 1) % units)[:, None]
    return Graph(None, None, neighbours, (neighbours > 0).float(), torch.ones(units))


def test_shots_are_max_pooled_into_scenes_and_renormalised():
    members = Membership(torch.tensor([0, 1, 2]), torch.tensor([0, 0, 1]), 2)
    assert members.max_pool(logs([0.2], [0.6], [0.2])).exp()[:, 0].tolist() == pytest.approx([0.75, 0.25])
    assert members.mean_pool(torch.tensor([[1.0], [3.0], [7.0]])).tolist() == [[2], [7]]


def test_equation_6_is_the_mean_divergence_of_the_video_network_from_the_screenplay_s():
    p, q = logs([0.5, 0.1], [0.5, 0.9]), logs([0.25, 0.1], [0.75, 0.9])
    assert losses.prediction_consistency(p, q).item() == pytest.approx((0.5 * log(2) + 0.5 * log(2 / 3)) / 2, rel=1e-5)


def test_equation_7_on_two_scenes():
    shots, scenes = torch.tensor([[1.0], [-1.0]]), torch.tensor([[2.0], [1.0]])
    high, low = exp(2 / TEMPERATURE), exp(1 / TEMPERATURE)
    expected = -(log(high / (high + low)) + log((1 / low) / (1 / high + 1 / low))) / 2
    assert losses.representation_consistency(shots, scenes).item() == pytest.approx(expected, rel=1e-5)


def test_equation_8_weights_the_two_consistency_losses():
    assert losses.joint_loss(*torch.tensor([1.0, 2.0, 3.0, 100.0]), a=10, b=0.03).item() == pytest.approx(36)


def test_equation_11_sums_over_the_turning_points():
    labels = torch.tensor([[1.0, 0.5], [0.0, 0.5]])
    assert losses.label_loss(logs([0.25, 0.5], [0.75, 0.5]), labels).item() == pytest.approx(log(4))


def test_units_without_a_sentiment_label_do_not_count():
    labels = torch.tensor([[1.0, 0, 0], [0, 0, 0]])
    assert losses.sentiment_loss(logs([0.5, 0.3, 0.2], [0.1, 0.1, 0.8]), labels).item() == pytest.approx(log(2))


def test_walks_follow_the_edges_and_stay_at_the_end():
    assert losses.random_walks(chain(5))[[0, 2, 4]].tolist() == [[0, 1, 2, 3], [2, 3, 4, 4], [4, 4, 4, 4]]


def test_walks_take_edges_in_proportion_to_their_weights():
    torch.manual_seed(0)
    graph = Graph(None, None, torch.tensor([[1, 2, 3]] * 4000), torch.tensor([[0.8, 0.2, 0]] * 4000), None)
    assert (torch.bincount(losses.random_walks(graph, 1)[:, 1]) / 4000).tolist() == pytest.approx(
        [0, 0.8, 0.2], abs=0.03
    )


def test_equation_9_on_a_chain_of_three_scenes():
    # The walks are 0 1 2 2 and 1 2 2 2, and a tenth of three scenes makes the next scene the positive.
    local = [4.0, 0.0, 1.0]

    def term(walk_mean, positive):
        scores = [exp(walk_mean * value / TEMPERATURE) for value in local]
        return -log(scores[positive] / sum(scores))

    loss = losses.predictive_loss(torch.tensor(local)[:, None], chain(3))
    assert loss.item() == pytest.approx((term(1.5, 1) + term(0.75, 2)) / 2, rel=1e-5)
