"""Models of the user's own classes, from drawings to answers."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from digitpad import Recognizer
from digitpad.data.own_data import load_examples
from digitpad.model.modelfile import save_model
from digitpad.model.verdicts import Verdict
from digitpad.store.library import Library
from digitpad.store.samples import SampleStore
from digitpad.training.adapting import adapt
from digitpad_assets import EXAMPLE_PILE
from handwriting import DIGITS
from small import drain, write_ink
from symbols import SHAPES, TANGLE, write_drawings

SMALL = ("--preset", "quick", "--hidden", 32, "--epochs", 2)


@pytest.fixture
def shapes(shapes_model):
    return Recognizer(shapes_model)


def test_a_few_drawings_of_each_class_are_enough_to_read_new_ones(shapes, tmp_path):
    assert shapes.labels == tuple(SHAPES)
    others = write_drawings(tmp_path / "others.jsonl", each=10, seed=1)
    readings = list(shapes.read_files(others))
    assert [reading.text for reading in readings] == [name for name in SHAPES for _ in range(10)]
    assert sum(reading.digits[0].verdict is Verdict.SURE for reading in readings) > 30
    [entry] = readings[-1].as_dict()["digits"]
    assert (entry["label"], entry["digit"], len(entry["probabilities"])) == ("川", 3, 4)


def test_a_scribble_unlike_every_class_is_doubted(shapes):
    [digit] = shapes.read(TANGLE).digits
    assert (digit.verdict, digit.summary) == (Verdict.NOT_A_DIGIT, "none of these")


def test_a_shared_model_cannot_steer_the_terminal_with_its_names(shapes_model, digitpad, tmp_path):
    save_model(shapes_model.with_card(class_names=("a", "b", "c", "\x1b[2J")), tmp_path / "a")
    assert "does not name each of its classes" in digitpad("models", "add", tmp_path / "a")[2]


def test_a_digit_model_gives_no_label(recognizer):
    assert "label" not in recognizer.read(SHAPES["○"]).as_dict()["digits"][0]


def test_the_card_says_that_the_held_out_drawings_were_learned_afterwards(shapes_model):
    card = shapes_model.card
    assert card.test_set.endswith("before it learned that too") and card.mix.examples == 16
    assert not card.learned.mnist and len(card.learned.frames) == 20 * 8


def test_a_picture_of_several_marks_is_one_symbol_and_a_page_goes_to_the_built_in_model(
    shapes, recognizer
):
    picture = Image.new("L", (400, 400), 255)
    for stroke in SHAPES["川"]:
        ImageDraw.Draw(picture).line([(100 + 2 * x, 100 + 2 * y) for x, y in stroke], 0, 14)
    assert shapes.read(picture).text == "川"
    page = Image.open(min(EXAMPLE_PILE.iterdir())).reduce(2)
    reading = shapes.read(page)
    assert reading.text == recognizer.read(page).text and "built-in model" in reading.notes[-1]
    assert shapes.for_pages().model.fingerprint == recognizer.model.fingerprint


def test_teaching_learns_a_new_style_and_keeps_the_classes_whose_data_it_lacks(
    shapes_model, tmp_path
):
    style = {"△": [[[0, 0], [100, 0], [50, 100], [0, 0]]]}
    new = drain(load_examples(write_drawings(tmp_path / "a.jsonl", style, 3)))[1]
    taught = Recognizer(drain(adapt(shapes_model, [replace(s, label=1) for s in new.samples()]))[1])
    assert Recognizer(shapes_model).read(style["△"]).text != "△" == taught.read(style["△"]).text
    assert [taught.read(strokes).text for strokes in SHAPES.values()] == list(SHAPES)
    assert not taught.model.card.test_set


@pytest.mark.parametrize("slips", [0, 1])
def test_teaching_changes_the_weights_no_more_than_the_samples_need(
    shapes_model, tmp_path, monkeypatch, slips
):
    def distance(model):
        pairs = zip(model.weights, shapes_model.weights, strict=True)
        return sum(abs(new - old).sum() for new, old in pairs)

    known = drain(load_examples(write_drawings(tmp_path / "a.jsonl", SHAPES, 1)))[1].samples()
    known += [replace(known[0], label=known[1].label)] * slips
    taught = drain(adapt(shapes_model, known))[1]
    monkeypatch.setattr("digitpad.training.adapting.SHORTER_WAYS", ())
    assert 0 < distance(taught) < 0.6 * distance(drain(adapt(shapes_model, known))[1])


def test_the_commands_use_the_names_and_keep_the_samples_apart(shapes_model, digitpad, tmp_path):
    Library().add(shapes_model)
    others = write_drawings(tmp_path / "others.jsonl", {**SHAPES, "#": TANGLE}, 1, seed=1)
    status, out, error = digitpad("eval", others)
    assert status == 0 and "(4 of 4)" in out and "Left out 1 example" in error
    assert "   川  100.00 %" in out
    assert json.loads(digitpad("eval", others, "--json")[1])["labels"] == list(SHAPES)
    assert "give a PATH" in digitpad("eval")[2]
    assert "the model's classes are ○" in digitpad("eval", write_drawings(others, {"x": TANGLE}))[2]
    error = digitpad("eval", others, "--model", "built-in")[2]
    assert "the label 'x' is outside 0 to 9" in error

    assert digitpad("teach", write_drawings(others, {"川": SHAPES["川"]}, 1))[0] == 0
    assert SampleStore().all() == []
    assert [sample.label for sample in SampleStore().of(tuple(SHAPES)).all()] == [3]
    assert Library().load_active().model.card.class_names == tuple(SHAPES)


def test_folders_names_are_classes_and_stay_text_in_a_spreadsheet(digitpad, tmp_path):
    examples = drain(load_examples(write_drawings(tmp_path / "a.jsonl", each=3)))[1]
    names = ("=1+1", "a, b", "é", "川")
    for number, (frame, label) in enumerate(zip(examples.frames, examples.labels, strict=True)):
        folder = tmp_path / "set" / names[label].replace("é", "e\u0301")
        folder.mkdir(parents=True, exist_ok=True)
        Image.fromarray(frame).save(folder / f"{number}.png")
    assert digitpad("train", *SMALL, "--data", tmp_path / "set")[0] == 0
    assert Recognizer().labels == names
    np.save(tmp_path / "test.npy", examples.frames[[0, 3]])
    assert digitpad("eval", tmp_path / "test.npy")[1] == 'ImageId,Label\n1,\'=1+1\n2,"a, b"\n'


def test_a_set_of_only_some_digits_gives_a_model_of_digits(digitpad, tmp_path):
    data = write_ink(tmp_path / "ink.jsonl", digits={digit: DIGITS[digit] for digit in (3, 7)})
    assert digitpad("train", "--preset", "classic", "--hidden", "none", "--data", data)[0] == 0
    assert Recognizer().model.card.reads_digits and Recognizer().read(DIGITS[7]).text == "7"


def test_a_class_pools_its_drawings_trains_on_them_and_forgets_them(digitpad, tmp_path, home):
    backward = dict(reversed(SHAPES.items()))
    files = (
        write_drawings(tmp_path / "a.jsonl", each=1),
        write_drawings(tmp_path / "b.jsonl", backward, 2),
    )
    assert "Added 12 new samples" in digitpad("sets", "add", *files)[1]
    assert digitpad("sets", "export", "△", tmp_path / "all.jsonl")[0] == 0
    assert "Added 0 new samples" in digitpad("sets", "add", tmp_path / "all.jsonl")[1]
    assert digitpad("train", *SMALL, "--set", "△")[0] == 0
    assert Recognizer().read(SHAPES["一"]).text == "一" and Recognizer().model.card.samples == 12
    assert "12 samples erased" in digitpad("forget", "--delete-models")[1]
    assert len(Library().entries()) == 1 and not list((home / "sets").iterdir())
