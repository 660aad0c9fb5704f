"""A figure that is called held out never counts a digit that the model learned from.

The labels here are shuffled, so only memory can do better than one in ten.
"""

import json
import re

import numpy as np
import pytest

from digitpad import Recognizer
from digitpad.data.datasets import Examples, mnist_test_set
from digitpad.data.overlap import already_learned, among
from digitpad.data.own_data import load_dataset, load_samples
from digitpad.data.sources import DataSource
from digitpad.explain.evaluation import evaluate
from digitpad.store.library import Library
from digitpad.store.samples import Sample, SampleStore
from digitpad.training.adapting import adapt
from digitpad.training.trial import NoTrialError, try_out
from small import drain, mnist_slice, run, tiny_recipe, write_ink


@pytest.fixture
def scribbles(tmp_path):
    rng, path = np.random.default_rng(0), tmp_path / "scribbles.jsonl"
    lines = ({"label": n % 10, "strokes": [rng.random((6, 2)).tolist()]} for n in range(100))
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def test_samples_do_not_leak_into_a_run_a_trial_or_an_evaluation(digitpad, scribbles):
    SampleStore().add(drain(load_samples(scribbles))[1])
    recipe = tiny_recipe(epochs=60, batch_size=40, augmentation=0.0, loss="hinge")
    events, _ = drain(run(recipe, data=DataSource(scribbles, classes=())))
    card = events[-1].model.card
    assert card.samples == 80 and card.accuracy <= 0.3
    assert any("20 of your samples" in getattr(event, "text", "") for event in events)

    _, out, err = digitpad("eval", scribbles, "--model", "1", "--json")
    assert json.loads(out)["accuracy"] > 0.7 and json.loads(out)["learned"] == 80
    assert f"Of the other 20 it reads {100 * card.accuracy:.2f} %" in err

    _, out, err = digitpad("teach", scribbles, "--model", "1")
    before, count, after = map(int, re.search(r"(\d+) of (\d+) before, (\d+)", out).groups())
    assert count == 20 and max(before, after) <= 6
    assert "learned from 80 of these" in err


def test_copies_of_a_drawing_are_never_on_both_sides(tmp_path, tiny_model):
    path = write_ink(tmp_path / "twice.jsonl")
    path.write_text(path.read_text() * 2)
    _, dataset = drain(load_dataset(path))
    assert (len(dataset.train), len(dataset.test)) == (80, 10)
    assert not among(dataset.test, dataset.train).any()
    samples = drain(load_samples(path))[1]
    assert drain(try_out(tiny_model, samples, library=Library()))[1].count == 50


def test_the_built_in_model_is_known_to_have_learned_mnists_training_set(recognizer):
    assert "learned from all" in evaluate(recognizer, mnist_slice(50).train).caveat
    assert evaluate(recognizer, mnist_test_set()).caveat == ""
    renamed = Examples(mnist_test_set().frames, mnist_test_set().labels, "a copy")
    assert not already_learned(recognizer.model.card, renamed).any()


def test_test_digits_that_a_model_was_taught_no_longer_test_it(tiny_model):
    test = mnist_test_set()
    _, child = drain(adapt(tiny_model, [Sample(7, test.frames[0])]))
    _, grandchild = drain(adapt(child, [Sample(2, test.frames[1])]))
    assert grandchild.card.test_set == "MNIST's test set, less 2 that it learned"
    assert "learned from 2 of these" in evaluate(Recognizer(grandchild), test).caveat


def test_a_model_without_a_record_gives_figures_only_for_new_drawings(tiny_model, scribbles):
    model, samples = tiny_model.with_card(learned=None), drain(load_samples(scribbles))[1][:2]
    assert "may have learned" in evaluate(Recognizer(model), Examples.of(samples)).caveat
    with pytest.raises(NoTrialError, match="may have learned"):
        drain(try_out(model, samples, library=Library()))
    assert drain(try_out(model, samples, library=Library(), fresh=True))[1].count == 2
