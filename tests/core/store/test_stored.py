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


def test_stored_checksums_of_forgotten_samples_still_find_their_model(home):
    shutil.copytree(STORED / "forgotten-1", home)
    model = modelfile.load_model(STORED / "format-2" / "models" / "2.safetensors")
    entry = Library().add(model.with_card(samples=0, personal=False))
    assert holders(Library(), samples.SampleStore()) == [entry]
