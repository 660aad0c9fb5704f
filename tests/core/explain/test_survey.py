from dataclasses import replace

import numpy as np
import pytest

from digitpad.data.datasets import Examples, mnist_test_set
from digitpad.explain.neurons import Neuron
from digitpad.explain.survey import MOST_EXAMPLES, Survey, class_places, thinned
from digitpad.model.forward import layer_outputs, network_inputs
from small import untrained

EXAMPLES = thinned(mnist_test_set())


def share_by_their_class(survey):
    distances = np.linalg.norm(survey.points[:, None] - class_places(survey.model.card), axis=2)
    return (distances.argmin(axis=1) == survey.examples.labels).mean()


def test_the_map_is_a_jumble_before_training_and_sorted_after(recognizer):
    before, after = Survey(untrained(), EXAMPLES), Survey(recognizer.model, EXAMPLES)
    assert share_by_their_class(before) < 0.25 and before.view.magnification > 10
    assert share_by_their_class(after) > 0.95 and after.view.magnification == 1


def test_the_true_labels_have_no_say_in_the_map(tiny_model):
    mislabelled = Examples(EXAMPLES.frames, EXAMPLES.labels[::-1])
    assert (Survey(tiny_model, mislabelled).points == Survey(tiny_model, EXAMPLES).points).all()


def test_the_map_stays_put_when_the_neurons_are_shuffled_or_the_weights_move_a_little(tiny_model):
    rng, (first, last) = np.random.default_rng(0), tiny_model.weights
    order, (hidden, output) = rng.permutation(32), tiny_model.biases
    nudged = (first * rng.normal(1, 0.01, first.shape)).astype(np.float32)
    moved = replace(
        tiny_model, weights=[nudged[order], last[:, order]], biases=[hidden[order], output]
    )
    shifts = Survey(moved, EXAMPLES).points - Survey(tiny_model, EXAMPLES).points
    assert np.abs(shifts).max() < 0.05


@pytest.mark.parametrize("hidden", [(), (16,), (300,)])
def test_a_drawing_lands_where_the_same_test_example_does(hidden):
    survey = Survey(untrained(hidden=hidden), EXAMPLES.take(slice(100)))
    place = survey.place_of(network_inputs(EXAMPLES.frames[3], survey.model.card)[0])
    assert place == pytest.approx(survey.points[3], abs=1e-3)


@pytest.mark.parametrize("scale", [0, 1e30])
def test_a_dead_or_exploded_network_still_has_a_map(tiny_model, scale):
    model = replace(tiny_model, weights=[w * np.float32(scale) for w in tiny_model.weights])
    assert np.isfinite(Survey(model, EXAMPLES).points).all()


def test_the_most_exciting_examples_give_the_highest_outputs(tiny_model):
    outputs = layer_outputs(tiny_model, network_inputs(EXAMPLES.frames, tiny_model.card))[0][:, 4]
    survey = Survey(tiny_model, EXAMPLES)
    top = survey.most_exciting(Neuron(0, 4), 16)
    assert outputs[top].tolist() == sorted(outputs.tolist(), reverse=True)[:16]
    assert survey.firing_share(Neuron(0, 4)) == (outputs > 0).mean()


def test_thinning_a_sorted_set_keeps_every_class():
    test = mnist_test_set()
    few = thinned(test.take(np.argsort(test.labels)))
    assert len(few) == MOST_EXAMPLES and np.bincount(few.labels).min() > 100


@pytest.mark.parametrize("classes", [2, 3, 10, 12, 13, 100])
def test_every_class_has_a_place_of_its_own(classes):
    places = class_places(untrained(classes=classes, hidden=()).card)
    gaps = np.linalg.norm(places[:, None] - places, axis=2) + np.eye(classes)
    assert gaps.min() > 0.14 and np.linalg.norm(places, axis=1).max() <= 1 + 1e-9
