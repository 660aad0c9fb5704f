import numpy as np
import pytest
import torch
from torch import nn

from digitpad import Recognizer
from digitpad.base.progress import Note
from digitpad.data.datasets import Dataset, load_mnist
from digitpad.data.overlap import already_learned
from digitpad.model import forward
from digitpad.training.ingredients import learned_from
from digitpad.training.loop import train
from digitpad.training.network import MLP
from digitpad.training.presets import PRESETS, make_recipe
from digitpad.training.scoring import score
from digitpad.training.setups import CURES, OVERFIT
from small import drain, mnist_slice, tiny_recipe, trained

SMALL = OVERFIT.changed(hidden="64,32", epochs="60")


@pytest.fixture(scope="module")
def overfitted():
    return trained(*SMALL.recipes())


def scored(model, examples):
    """The mean cross-entropy and the accuracy, worked out in NumPy."""
    chances = forward.softmax(forward.logits(model, examples.frames).astype(float))
    right = chances[np.arange(len(examples)), examples.labels]
    return -np.log(right).mean(), (chances.argmax(axis=1) == examples.labels).mean()


def test_a_few_digits_are_learned_by_heart_and_the_test_loss_turns_back_up(overfitted):
    card = overfitted.card
    assert card.train_accuracy == 1 and card.accuracy < 0.9
    assert card.points[-1].test_loss > 1.05 * min(point.test_loss for point in card.points)
    assert [report.epoch for report in card.epochs] == list(range(2, 61, 2))


def test_augmentation_narrows_the_gap(overfitted):
    cured = trained(*SMALL.changed(augmentation=CURES["augmentation"]).recipes()).card
    assert cured.accuracy > overfitted.card.accuracy + 0.03


def test_decay_shrinks_the_weights_and_its_penalty_stands_beside_the_datas_loss(overfitted):
    model = trained(*SMALL.changed(weight_decay="0.01").recipes())
    plain, decayed = (sum((t**2).sum() for t in m.tensors.values()) for m in (overfitted, model))
    last = model.card.points[-1]
    assert decayed < 0.7 * plain and overfitted.card.points[-1].penalty == 0
    assert last.penalty == pytest.approx(0.01 / 2 * decayed, rel=1e-4)
    data = mnist_slice().train.take(slice(300))
    assert last.train_loss == pytest.approx(scored(model, data)[0], rel=0.05)


def test_both_curves_are_of_unwarped_digits_with_dropout_off():
    data = mnist_slice(500)
    recipe = make_recipe("classic", hidden=(32,), epochs=4, lr=0.1, dropout=0.5, augmentation=1.5)
    model = trained(recipe, data)
    last = model.card.points[-1]
    assert (last.train_loss, last.train_accuracy) == pytest.approx(
        scored(model, data.train), abs=0.005
    )
    assert (last.test_loss, last.test_accuracy) == pytest.approx(scored(model, data.test), abs=1e-3)
    assert model.card.epochs[-1].loss > 1.5 * last.train_loss  # that of the batches as learned


def test_scoring_in_bfloat16_gives_the_accuracy_of_float32(overfitted):
    network, digits = MLP.of(overfitted), mnist_slice().train
    exact, quick = (score(network, digits, "hinge", p) for p in (torch.float32, torch.bfloat16))
    assert quick.accuracy == exact.accuracy and quick.loss == pytest.approx(exact.loss, rel=0.01)


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
def test_decay_and_dropout_end_on_the_weights_that_torchs_own_do(optimizer):
    data, settings = mnist_slice(200), {"lr": 0.003, "weight_decay": 0.05}
    recipe = make_recipe(
        "classic",
        hidden=(16,),
        epochs=3,
        optimizer=optimizer,
        momentum=0.8,
        dropout=0.4,
        **settings,
    )
    ours = trained(recipe, data)
    inputs = (torch.tensor(data.train.frames).flatten(1) / 255 - 0.1307) / 0.3081
    with torch.random.fork_rng():
        torch.manual_seed(0)
        theirs = nn.Sequential(nn.Linear(784, 16), nn.ReLU(), nn.Dropout(0.4), nn.Linear(16, 10))
        stepper = (
            torch.optim.SGD(theirs.parameters(), momentum=0.8, **settings)
            if optimizer == "sgd"
            else torch.optim.Adam(theirs.parameters(), betas=(0.8, 0.999), **settings)
        )
        for _ in range(3):
            for rows in torch.randperm(200).split(64):
                stepper.zero_grad()
                labels = torch.tensor(data.train.labels)[rows]
                nn.functional.cross_entropy(theirs(inputs[rows]), labels).backward()
                stepper.step()
    for mine, tensor in zip(ours.tensors.values(), theirs.state_dict().values(), strict=True):
        assert np.allclose(mine, tensor, atol=2e-5)


@pytest.mark.parametrize("preset", ["classic", "quick"])
@pytest.mark.parametrize("optimizer", ["sgd", "adam", "muon"])
def test_each_optimizer_learns_with_the_rate_that_it_brings(preset, optimizer):
    small = {"hidden": (32,), "epochs": 6, "synthetic": 0, "non_digits": 0, "batch_size": 100}
    assert trained(make_recipe(preset, optimizer=optimizer, **small)).card.accuracy > 0.75


def test_a_run_on_the_first_few_digits_learns_and_records_only_those():
    mnist = load_mnist()
    dataset = Dataset(mnist.train, mnist.test.take(slice(200)), is_mnist=True)
    recipe = make_recipe("classic", hidden=(), epochs=1)
    model = trained(make_recipe("classic", hidden=(), epochs=1, train_size=100), dataset)
    assert model.fingerprint == trained(recipe, mnist_slice(100)).fingerprint
    learned = already_learned(model.card, mnist.train.take(slice(150)))
    assert learned.tolist() == [True] * 100 + [False] * 50


def test_asking_for_more_examples_than_there_are_is_said():
    events, model = drain(train(tiny_recipe(train_size=5000), mnist_slice(), torch.device("cpu")))
    assert any(isinstance(e, Note) and "only 2,000" in e.text for e in events)
    assert model.card.mix.examples + model.card.mix.held_back == 2000


def test_a_run_says_all_that_it_learned_from(overfitted):
    card = trained(tiny_recipe(train_size=100, synthetic=300, non_digits=50)).card
    assert learned_from(card) == (
        "Learns from 90 real digits (3 times each epoch), 300 synthetic digits, 50 non-digits, "
        "all warped. 10 more calibrate it."
    )
    assert learned_from(overfitted.card) == "Learns from 300 real digits, with no warping."


def test_the_built_in_models_recipe_is_the_best_preset():
    assert Recognizer("built-in").model.card.recipe == PRESETS["best"]
