import numpy as np
import pytest

from digitpad import Recognizer
from digitpad.data.datasets import load_mnist, mnist_test_set
from digitpad.data.own_data import load_samples
from digitpad.explain.evaluation import evaluate
from digitpad.store.library import Library
from digitpad.store.samples import Sample, SampleStore
from digitpad.training.adapting import adapt
from digitpad.training.slips import likely_slips
from digitpad.training.teaching import teach
from digitpad.training.trial import try_out
from handwriting import DIGITS, LETTER_W
from small import drain, run, shaky, tiny_recipe, write_ink

# A hand in which 4 is written like the letter h, which nothing in training resembles.
ODD_FOUR = [[[0, 0], [0, 100], [10, 60], [50, 50], [56, 100]]]
CROSSED_SEVEN = [[[0, 0], [62, 0], [24, 100]], [[18, 52], [66, 52]]]


@pytest.fixture
def samples(tmp_path):
    return drain(load_samples(write_ink(tmp_path / "me.jsonl", 3, {**DIGITS, 4: ODD_FOUR})))[1]


def sample(recognizer, strokes, label):
    return Sample.of(recognizer.read(strokes, single=True).digits[0].glyph, label)


def test_adapting_learns_a_new_style_without_forgetting_or_losing_doubt(recognizer, samples):
    adapted = Recognizer(drain(adapt(recognizer.model, samples))[1])
    assert recognizer.read(ODD_FOUR, single=True).text != "4"
    assert adapted.read(ODD_FOUR, single=True).text == "4"
    assert adapted.read(LETTER_W, single=True).text == "?"
    assert evaluate(adapted, mnist_test_set()).accuracy > recognizer.model.card.accuracy - 0.002


def test_one_correction_changes_the_answer(recognizer):
    adapted = Recognizer(drain(adapt(recognizer.model, [sample(recognizer, ODD_FOUR, 4)]))[1])
    assert adapted.read(ODD_FOUR, single=True).text == "4"


def test_one_wrong_label_does_little_harm(recognizer):
    _, adapted = drain(adapt(recognizer.model, [sample(recognizer, DIGITS[1], 7)]))
    assert adapted.card.accuracy > recognizer.model.card.accuracy - 0.003


def test_a_slip_is_told_and_leaves_the_digit_sure_until_a_second_sample_vouches(recognizer):
    rng, library, store = np.random.default_rng(0), Library(), SampleStore()
    first, second, *others = [shaky(CROSSED_SEVEN, rng) for _ in range(22)]

    def correct_to_one(strokes):
        store.add([sample(recognizer, strokes, 1)])
        events, _ = drain(teach("built-in", library=library, store=store))
        readings = Recognizer().read_many(others, single=True)
        is_told = any("sample is no 1" in getattr(event, "text", "") for event in events)
        return sum(reading.digits[0].summary == "7" for reading in readings), is_told

    assert correct_to_one(first) == (20, True)
    assert correct_to_one(second) == (0, False)


def test_one_correction_settles_a_close_call_and_vouches_for_no_slip(recognizer):
    frames = load_mnist().train.frames[:5000]
    probabilities = recognizer.probabilities(frames)
    closest = np.abs(np.sort(probabilities)[:, -2] - 0.3).argmin()
    runner_up = int(probabilities[closest].argsort()[-2])
    close_call = Sample(runner_up, frames[closest])
    _, adapted = drain(adapt(recognizer.model, [close_call]))
    assert Recognizer(adapted).probabilities(close_call.frame).argmax() == runner_up
    slip = Sample(runner_up, frames[probabilities[:, probabilities[closest].argmax()].argmax()])
    assert likely_slips(recognizer.model, [close_call, slip]).tolist() == [False, True]


def test_corrections_update_one_personal_model_and_undoing_them_removes_it(tiny_model, samples):
    library, store = Library(), SampleStore()
    parent = library.add(tiny_model)
    content, fingerprints = parent.path.read_bytes(), set()
    for one in samples[:2]:
        store.add([one])
        fingerprints.add(
            drain(teach(library.active_id(), library=library, store=store))[0][-1].model.fingerprint
        )
    assert len(fingerprints) == 2
    assert [entry.name for entry in library.entries()[1:]] == [parent.name, "My handwriting"]
    store.delete(one.id for one in samples)
    drain(teach(library.active_id(), library=library, store=store))
    assert (library.active_id(), len(library.entries())) == (parent.id, 2)
    assert parent.path.read_bytes() == content


def test_a_classmates_personal_model_is_never_replaced(tiny_model, samples):
    library = Library()
    parent, theirs = library.add(tiny_model), library.add(drain(adapt(tiny_model, samples))[1])
    SampleStore().add(samples[:1])
    drain(teach(parent.id, library=library, store=SampleStore()))
    assert library.load(theirs.id).fingerprint == theirs.fingerprint
    assert len(library.entries()) == 4


def test_a_trial_reads_each_drawing_with_a_model_that_has_not_seen_it(recognizer, samples):
    lone_oddity = sample(recognizer, LETTER_W, 5)
    _, trial = drain(try_out(recognizer.model, [*samples, lone_oddity], library=Library()))
    assert trial.right_before <= 28
    assert (trial.count, trial.right_after) == (31, 30)


@pytest.mark.parametrize(
    ("changes", "use_samples", "learned"),
    [
        ({}, True, 30),
        ({}, False, 0),
        ({"optimizer": "sgd"}, True, 30),
        ({"preset": "classic"}, True, 0),
    ],
)
def test_train_includes_the_samples_unless_told_not_to_or_classic(
    tmp_path, samples, changes, use_samples, learned
):
    SampleStore().add(samples)
    data = write_ink(tmp_path / "data.jsonl", seed=1)
    events, _ = drain(run(tiny_recipe(**changes), data=data, use_samples=use_samples))
    assert events[-1].model.card.samples == learned
