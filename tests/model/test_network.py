import math

import numpy as np
import pytest
import torch

from trailerctl.model import graph as graphs
from trailerctl.model.dialogue import SHOT_NUMBERS, Dialogue, describe_shots
from trailerctl.model.fusion import attend
from trailerctl.model.graph import SCENE_DEGREES, SHOT_DEGREES, Graph, GraphLearner, Neighbourhood
from trailerctl.model.layers import Transformer
from trailerctl.model.trunk import prior_at


def test_attention_between_modalities_on_a_worked_case():
    text, picture, sound = [1.0, 0.0], [0.0, 1.0], [1.0, 0.0]
    on_sound = math.e / (1 + math.e)  # text·sound is 1 and text·picture is 0
    attended = attend(torch.tensor([[text, picture, sound]]))[0]
    assert attended[0].tolist() == pytest.approx([1 + on_sound, 1 - on_sound])
    assert attended[1].tolist() == pytest.approx([1, 1])


def test_a_missing_modality_takes_no_attention():
    attended = attend(torch.tensor([[[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]]]))[0]
    assert attended[0].tolist() == pytest.approx([1, 1])
    assert attend(torch.tensor([[[3.0, 4.0]]])).tolist() == [[[3, 4]]]


@pytest.mark.parametrize("degrees", [SHOT_DEGREES, SCENE_DEGREES])
@pytest.mark.parametrize("units", [1, 2, 7, 60])
def test_the_graph_is_equation_10_masked_to_the_future_and_sparsified(units, degrees, monkeypatch):
    monkeypatch.setattr(graphs, "ROWS_AT_ONCE", 16)
    torch.manual_seed(units)
    learner, h = GraphLearner(8, degrees).eval(), torch.randn(units, 8)
    torch.nn.init.normal_(learner.target.weight)
    torch.nn.init.normal_(learner.size.weight, std=10)
    with torch.no_grad():
        graph = learner(h)
        logits = (torch.tanh(learner.source(h)) @ torch.tanh(learner.target(h)).T).numpy()
    for unit, degree in enumerate(graph.degree.tolist()):
        best = sorted(range(unit + 1, units), key=lambda later: -logits[unit, later])[:degree]
        kept = graph.weights[unit] > 0
        expected = np.exp(logits[unit, best])
        assert degree in degrees
        assert graph.neighbours[unit, kept].tolist() == best
        assert graph.weights[unit, kept].numpy() == pytest.approx(expected / expected.sum(), rel=1e-4)


def test_gradients_pass_straight_through_the_choice_of_neighbours_and_of_their_number():
    torch.manual_seed(0)
    learner, convolve, h = GraphLearner(8, SHOT_DEGREES), Neighbourhood(8), torch.randn(40, 8)
    graph = learner(h)
    assert ((graph.weights[:20] > 0).sum(1) == graph.degree[:20]).all()
    convolve(h, graph).square().sum().backward()
    assert all(parameter.grad.abs().sum() > 0 for parameter in learner.parameters())


def test_the_convolution_mixes_a_unit_with_its_neighbours():
    convolve, h = Neighbourhood(1), torch.tensor([[2.0], [4.0], [8.0]])
    torch.nn.init.ones_(convolve.convolve.lin.weight)
    neighbours, weights = torch.tensor([[1, 2], [2, 0], [0, 0]]), torch.tensor([[0.75, 0.25], [1, 0], [0, 0]])
    mixed = convolve(h, Graph(h, h, neighbours, weights, torch.tensor([2, 1, 1])))
    assert mixed[:, 0].tolist() == pytest.approx([(2 + 3 + 2) / 2, (4 + 8) / 2, 8])


def test_padding_does_not_reach_the_transformer_s_results():
    transformer, x = Transformer(8, 2, 2, 16, 0.0), torch.randn(1, 5, 8)
    padded = transformer(x, torch.tensor([[True, True, True, False, False]]))
    assert torch.allclose(padded[:, :3], transformer(x[:, :3]), atol=1e-5)


def test_the_prior_is_interpolated():
    prior = torch.tensor([[0.0], [2.0], [10.0]])
    assert prior_at(prior, torch.tensor([0, 0.25, 0.75, 1]))[:, 0].tolist() == [0, 1, 6, 10]


def test_a_shot_is_described_by_the_dialogue_near_it_only():
    sentiment = np.array([[1.0, 0, 0], [0, 0, 1.0]])
    dialogue = Dialogue(np.eye(2), sentiment, np.zeros(2), np.zeros((2, 3)))
    text, numbers = describe_shots((np.arange(1000) + 0.5) / 1000, dialogue, np.array([100, 900]))
    assert numbers.shape == (1000, SHOT_NUMBERS)
    assert np.flatnonzero(numbers[:, 0]).tolist() == [100, 900]
    assert text[100] == pytest.approx([2 / 3, -1 / 3])
    assert text[102] == pytest.approx(text[100] / 2)
    assert not text[110:890].any()
    assert numbers[100, 1] > 0 > numbers[900, 1]  # the first line is more negative than the film
