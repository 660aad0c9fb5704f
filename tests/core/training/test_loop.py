from contextlib import closing
from itertools import islice

import numpy as np
import pytest
import torch

from digitpad import DigitpadError, Recognizer
from digitpad.base.progress import Note
from digitpad.data.datasets import Dataset, Examples, load_mnist
from digitpad.explain.evaluation import evaluate
from digitpad.model.card import Mix
from digitpad.model.recipe import OPTIONS
from digitpad.model.reports import LossReport
from digitpad.training.batches import Batches
from digitpad.training.loop import train
from digitpad.training.optimizers import orthogonalize
from digitpad.training.pool import Pool, mix_pool
from digitpad.training.presets import make_recipe
from small import drain, mnist_slice, tiny_recipe, trained

CPU = torch.device("cpu")


def test_classic_reports_the_tutorials_first_three_losses():
    with closing(train(make_recipe("classic"), load_mnist(), CPU)) as events:
        reports = list(islice((event for event in events if isinstance(event, LossReport)), 3))
    assert [str(report)[:17] for report in reports] == [
        f"[1,   {n}] loss: " for n in (300, 600, 900)
    ]
    assert [report.loss for report in reports] == pytest.approx([2.2, 0.9, 0.42], rel=0.2)


def test_a_classic_run_ends_on_every_weight_that_torchs_own_sgd_does():
    nn, dataset = torch.nn, mnist_slice(300)
    ours = trained(make_recipe("classic", hidden=(32, 16), epochs=3, lr=0.1, seed=1), dataset)

    with torch.random.fork_rng():
        torch.manual_seed(1)
        theirs = nn.Sequential(
            nn.Linear(784, 32), nn.ReLU(), nn.Linear(32, 16), nn.ReLU(), nn.Linear(16, 10)
        )
        orders = [torch.randperm(300) for _ in range(3)]
    start = {name: tensor.clone() for name, tensor in theirs.state_dict().items()}
    optimizer = torch.optim.SGD(theirs.parameters(), lr=0.1, momentum=0.5)
    inputs = (torch.tensor(dataset.train.frames).flatten(1) / 255 - 0.1307) / 0.3081
    labels = torch.tensor(dataset.train.labels)
    for order in orders:
        for rows in order.split(64):
            optimizer.zero_grad()
            nn.functional.cross_entropy(theirs(inputs[rows]), labels[rows]).backward()
            optimizer.step()

    assert list(ours.tensors) == list(theirs.state_dict())
    for name, tensor in theirs.state_dict().items():
        assert np.allclose(ours.tensors[name], tensor, atol=1e-6), name
        assert not np.allclose(ours.tensors[name], start[name], atol=1e-3), name


def test_the_count_of_batches_runs_on_where_an_epoch_has_under_300():
    model = trained(make_recipe("classic", epochs=4, batch_size=10, hidden=()))
    assert [(report.epoch, report.batch) for report in model.card.reports] == [(2, 300), (3, 600)]


def test_the_count_of_batches_restarts_with_each_longer_epoch():
    model = trained(make_recipe("classic", epochs=2, batch_size=5, hidden=()))
    assert [(report.epoch, report.batch) for report in model.card.reports] == [(1, 300), (2, 300)]


def test_a_seed_decides_the_model_and_leaves_the_global_generator_alone():
    state = torch.get_rng_state()
    first, again, other = (
        trained(tiny_recipe(synthetic=30, non_digits=20, seed=s)) for s in (1, 1, 2)
    )
    assert first.fingerprint == again.fingerprint != other.fingerprint
    assert torch.equal(state, torch.get_rng_state())


def test_the_test_set_has_no_say_in_the_model(tiny_model):
    dataset = mnist_slice()
    scrambled = Examples(dataset.test.frames, np.roll(dataset.test.labels, 1))
    model = trained(dataset=Dataset(dataset.train, scrambled))
    assert (model.fingerprint, model.card.temperature) == (
        tiny_model.fingerprint,
        tiny_model.card.temperature,
    )


def test_the_saved_model_scores_what_the_network_in_training_scored(tiny_model):
    assert tiny_model.weights[0].shape == (32, 784)
    measured = evaluate(Recognizer(tiny_model), mnist_slice().test).accuracy
    assert measured == pytest.approx(tiny_model.card.accuracy, abs=0.0015)


def test_calibration_undoes_label_smoothing():
    model = trained(tiny_recipe(epochs=2, smoothing=0.3), mnist_slice(10_000))
    assert model.card.temperature < 0.7
    assert evaluate(Recognizer(model), mnist_slice().test).calibration_error < 0.04


def test_the_digits_held_back_for_calibration_are_not_trained_on():
    _, (pool, held_back) = drain(mix_pool(tiny_recipe(), mnist_slice().train, [], parent=None))
    assert (pool.real, len(held_back)) == (1800, 200)
    assert not {f.tobytes() for f in pool.frames} & {f.tobytes() for f in held_back.frames}


@pytest.mark.parametrize("loss", OPTIONS["loss"].choices)
def test_a_linear_model_learns_with_each_loss_under_classic(loss):
    model = trained(make_recipe("classic", hidden=(), loss=loss, epochs=2), load_mnist())
    assert model.card.accuracy >= 0.9
    assert model.card.temperature == 1


def test_the_sigmoid_network_learns_under_quick():
    recipe = make_recipe("quick", activation="sigmoid", epochs=2, synthetic=0, non_digits=0)
    assert trained(recipe, load_mnist()).card.accuracy >= 0.95


def test_the_sigmoid_network_stalls_under_classic_and_the_run_says_why():
    recipe = make_recipe("classic", activation="sigmoid", epochs=1)
    events, model = drain(train(recipe, mnist_slice(), CPU))
    (note,) = (event for event in events if isinstance(event, Note))
    assert model.card.accuracy < 0.2
    assert note.is_warning and "vanishing gradient" in note.text


@pytest.mark.parametrize(("preset", "lr"), [("classic", 2), ("classic", 1e9), ("quick", 100)])
def test_a_diverging_run_fails_and_suggests_a_lower_rate(preset, lr):
    with pytest.raises(DigitpadError, match=r"diverged.*try a lower rate"):
        trained(make_recipe(preset, lr=lr, batch_size=50, synthetic=0, non_digits=0))


@pytest.mark.parametrize(
    ("preset", "changes", "advice"),
    [
        ("classic", {"lr": 1e-7, "loss": "hinge", "batch_size": 2, "hidden": (8,)}, "higher rate"),
        ("quick", {"lr": 1e-7, "batch_size": 4, "hidden": (8,)}, "higher rate"),
        ("classic", {"lr": 0.2, "batch_size": 2000}, "lower rate"),
        ("classic", {"activation": "sigmoid", "loss": "one-vs-rest"}, "vanishing gradient"),
    ],
)
def test_a_loss_that_is_only_noisy_or_slow_has_not_diverged(preset, changes, advice):
    recipe = make_recipe(preset, epochs=1, synthetic=0, non_digits=0, **changes)
    events, _ = drain(train(recipe, mnist_slice(), CPU))
    (note,) = (event for event in events if isinstance(event, Note))
    assert advice in note.text


def test_orthogonalizing_evens_out_the_singular_values():
    matrix = torch.diag(torch.tensor([10.0, 3.0, 1.0])) @ torch.eye(3, 5)
    assert torch.linalg.svdvals(orthogonalize(matrix.T)).tolist() == pytest.approx(
        [1] * 3, abs=0.35
    )


def test_an_epoch_has_every_real_frame_and_a_fresh_pick_of_the_generated_ones():
    numbers = np.arange(250, dtype=np.uint8)
    pool = Pool(np.tile(numbers[:, None, None], (28, 28)), np.zeros(250, np.int64), 50, Mix(50))
    batches = Batches(pool, tiny_recipe(augmentation=0.0, batch_size=20), torch.Generator(), CPU)
    first, second = ({int(f[0, 0]) for frames, _ in batches for f in frames} for _ in range(2))
    assert first != second
    assert first & second >= set(range(50))
    assert len(first) == len(second) == 20 * len(batches) == 80
