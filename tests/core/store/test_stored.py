"""What users stored in each format opens whole. The files in `tests/stored` never change."""

import shutil
from pathlib import Path

import pytest

from digitpad import Recognizer
from digitpad.data.datasets import Examples, mnist_test_set
from digitpad.data.overlap import already_learned
from digitpad.model import modelfile
from digitpad.store import samples, settings
from digitpad.store.library import Library
from digitpad.store.personal import holders, sample_status
from digitpad.training.setups import Setup

STORED = Path(__file__).parents[2] / "stored"


def test_the_current_formats_have_a_stored_library():
    assert (STORED / f"format-{max(modelfile.FORMAT, samples.FORMAT, settings.FORMAT)}").is_dir()


def test_a_library_in_format_1_opens_whole(home):
    shutil.copytree(STORED / "format-1", home)
    assert settings.load_settings().window == {"theme": "dark"}

    card = Library().load_active()[1].card
    assert (card.name, card.recipe.hidden, card.temperature) == ("Klasse 4b ü", (8,), 0.68)
    assert [epoch.accuracy for epoch in card.epochs] == [0.852, 0.89]
    assert [str(report) for report in card.reports] == ["[2,   300] loss: 1.390"]
    (probabilities,) = Recognizer(device="cpu").probabilities(mnist_test_set().frames[:1])
    assert probabilities[[7, 9]] == pytest.approx([0.98122, 0.01775], abs=1e-4)

    drawn, pictured = samples.SampleStore().all()
    assert [(s.label, s.frame.sum()) for s in (drawn, pictured)] == [(7, 19696), (4, 24738)]
    assert [stroke.tolist() for stroke in drawn.strokes] == [[[0, 0], [62, 0], [24, 100]]]
    assert pictured.strokes == []


def test_a_library_in_format_2_opens_whole(home):
    shutil.copytree(STORED / "format-2", home)
    library = Library()
    _, named, personal = library.entries()
    assert [(e.name, e.is_personal) for e in (named, personal)] == [
        ("Klasse 4b ü", False),
        ("My handwriting", True),
    ]
    assert (library.active_id(), personal.card.parent) == (personal.id, named.fingerprint)
    (probabilities,) = Recognizer().probabilities(mnist_test_set().frames[:1])
    assert probabilities[[7, 9]] == pytest.approx([0.99532, 0.00193], abs=1e-4)

    saved, model = samples.SampleStore().all(), library.load(personal.id)
    assert [sample.label for sample in saved] == [7, 4]
    assert not sample_status(library, model, saved).is_behind
    assert sample_status(library, model, saved[:1]).removed == 1
    assert already_learned(model.card, Examples.of(saved[:1])).all()


def test_a_library_in_format_3_opens_whole(home):
    shutil.copytree(STORED / "format-3", home)
    cured, symbols, imported, stopped, diverged = (e.card for e in Library().entries()[1:])
    recipe, last = cured.recipe, cured.points[-1]
    assert (cured.name, recipe.optimizer, recipe.train_size) == ("四班 ü", "adam", 600)
    assert (recipe.dropout, recipe.weight_decay, recipe.augmentation) == (0.1, 0.001, 0.3)
    assert (len(cured.points), cured.batches_per_epoch, last.batches_done) == (13, 120, 360)
    assert (cured.train_accuracy, last.test_loss, last.penalty) == pytest.approx(
        [0.8633, 0.8550, 0.0056], abs=1e-4
    )
    assert (symbols.labels, symbols.mix.examples) == (("○", "七", "<b>|"), 18)
    assert (imported.imported, imported.recipe.activation, imported.mean) == (True, "tanh", 0.5)
    assert (stopped.ending, diverged.ending) == ("stopped", "diverged")
    assert diverged.points[-1].train_loss == 1000

    seven = mnist_test_set().frames[:1]
    answers = [Recognizer(str(number)).probabilities(seven)[0] for number in range(1, 5)]
    assert [answer.argmax() for answer in answers] == [7, 1, 7, 7]
    assert [answer.max() for answer in answers] == pytest.approx(
        [0.82233, 0.99205, 0.94945, 0.87981], abs=1e-4
    )
    stored = settings.load_settings().tabs["training"]
    assert Setup.from_stored(stored) == Setup("classic", {"lr": "0.01,0.1"}, samples=False)


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_model_gains_what_its_format_left_unsaid_and_keeps_it_when_saved(
    version, tmp_path
):
    model = modelfile.load_model(STORED / f"format-{version}" / "models" / "1.safetensors")
    card = model.card
    assert (card.reads_digits, card.recipe.weight_decay, card.points) == (True, 0.03, ())
    assert card.batches_per_epoch * card.reports[0].epochs_done == pytest.approx(300)
    modelfile.save_model(model, tmp_path / "copy.safetensors")
    assert modelfile.load_model(tmp_path / "copy.safetensors").card == card


def test_stored_checksums_of_forgotten_samples_still_find_their_model(home):
    shutil.copytree(STORED / "forgotten-1", home)
    model = modelfile.load_model(STORED / "format-2" / "models" / "2.safetensors")
    entry = Library().add(model.with_card(samples=0, personal=False))
    assert holders(Library(), samples.SampleStore()) == [entry]
