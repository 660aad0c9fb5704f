from dataclasses import replace
from itertools import pairwise
from typing import get_args

import numpy as np
import pytest
import torch

from digitpad.data.datasets import mnist_test_set
from digitpad.explain.gradients import backpropagate
from digitpad.explain.neurons import Neuron, most_needed, without
from digitpad.model.forward import ACTIVATIONS, logits, network_inputs, softmax
from digitpad.model.recipe import Loss
from digitpad.training.losses import make_criterion
from digitpad.training.network import MLP
from small import untrained

FRAME = mnist_test_set().frames[0]


def autograd(model, label):
    """The loss, and the network with its gradients, from training's own parts."""
    network, recipe = MLP.of(model), model.card.recipe
    scores = network(torch.tensor(FRAME[None]).float())
    if recipe.learns_probabilities:
        scores = scores / model.card.temperature
    loss = make_criterion(recipe.loss)(scores, torch.eye(recipe.classes)[[label]])
    loss.backward()
    return loss.item(), network


def gradients_of(model, label):
    return backpropagate(model, network_inputs(FRAME, model.card)[0], label)


@pytest.mark.parametrize("loss", get_args(Loss))
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(("hidden", "classes"), [((), 10), ((24, 16, 8), 3)])
def test_every_gradient_is_autograds(activation, loss, hidden, classes):
    model = untrained(hidden=hidden, classes=classes, activation=activation, loss=loss)
    model = model.with_card(temperature=1.4, mean=0.5, std=0.5)
    ours, (value, network) = gradients_of(model, 2), autograd(model, 2)
    assert ours.loss == pytest.approx(value, rel=1e-4)
    for index, layer in enumerate(network.linears):
        expected, slack = layer.weight.grad.numpy(), 1e-4 * layer.weight.grad.abs().max().item()
        np.testing.assert_allclose(ours.of_weights(index), expected, atol=slack)
        np.testing.assert_allclose(ours.deltas[index], layer.bias.grad.numpy(), atol=slack)
        assert ours.sizes[index] == pytest.approx(np.linalg.norm(expected), rel=1e-3)


def test_a_step_is_torchs_own_and_leaves_the_model_alone(tiny_model):
    before, (_, network) = tiny_model.weights[0].copy(), autograd(tiny_model, 1)
    torch.optim.SGD(network.parameters(), lr=0.001).step()
    gradients = gradients_of(tiny_model, 1)
    stepped = gradients.stepped(0.001)
    for name, tensor in network.layers.state_dict().items():
        np.testing.assert_allclose(stepped.tensors[name], tensor.numpy(), atol=1e-6)
    assert (tiny_model.weights[0] == before).all()
    assert gradients_of(stepped, 1).loss < gradients.loss


def test_the_gradient_vanishes_through_sigmoids_but_not_through_relus():
    sigmoid, relu = (gradients_of(untrained(activation=a), 7).sizes for a in ("sigmoid", "relu"))
    assert all(earlier < later / 3 for earlier, later in pairwise(sigmoid))
    assert max(relu) < 4 * min(relu)


def test_neurons_that_are_switched_off_count_as_giving_nothing():
    model = untrained(hidden=(12, 6), activation="sigmoid")
    network = MLP.of(model)
    for position, units in (1, [0, 5]), (3, [2]):
        network.layers[position].register_forward_hook(
            lambda _, __, output, units=units: output.index_fill(1, torch.tensor(units), 0)
        )
    expected, whole = network(torch.tensor(FRAME[None]).float()), logits(model, FRAME[None])
    lesioned = without(model, {Neuron(0, 0), Neuron(0, 5), Neuron(1, 2)})
    np.testing.assert_allclose(logits(lesioned, FRAME[None]), expected.detach(), atol=1e-5)
    assert (logits(model, FRAME[None]) == whole).all()


def test_the_most_needed_neuron_is_among_those_whose_loss_hurts_most(tiny_model):
    model = replace(tiny_model).with_card(temperature=1.0)
    ranked = most_needed(model, network_inputs(FRAME, model.card)[0], 7, 0)
    chances = [softmax(logits(without(model, {each}), FRAME[None]))[0, 7] for each in ranked]
    assert len(ranked) == 32 and chances[0] <= sorted(chances)[2]
