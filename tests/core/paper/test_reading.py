import numpy as np
import pytest

from digitpad import DigitpadError, Recognizer
from digitpad.data.datasets import Examples, mnist_test_set
from digitpad.explain.evaluation import Evaluation, evaluate
from digitpad.model.verdicts import Verdict
from digitpad.training.presets import PRESETS
from handwriting import DIGITS, LETTER_W, arc
from small import tiny_recipe, trained

DOT, DASH = [[[5, 5]]], [[[0, 0], [100, 4]]]
BLOB = [[[100 * (row % 2), row] for row in range(0, 100, 3)]]


@pytest.mark.parametrize(
    ("strokes", "digit"),
    [
        *((strokes, digit) for digit, strokes in DIGITS.items()),
        ([[[5, 30], [30, 0], [30, 100]], [[0, 100], [62, 100]]], 1),
        ([*DIGITS[7], [[18, 52], [68, 50]]], 7),
        ([*DIGITS[0], [[62, -4], [0, 106]]], 0),
        ([arc(30, 24, 27, 24, 0, -360) + arc(28, 66, 30, 34, 0, 150)], 9),
    ],
)
def test_the_built_in_model_is_sure_of_clear_digits_in_many_styles(recognizer, strokes, digit):
    (read,) = recognizer.read(strokes, single=True).digits
    assert (read.digit, read.verdict, read.summary) == (digit, Verdict.SURE, str(digit))
    assert sum(read.probabilities) == pytest.approx(1)


@pytest.mark.parametrize("strokes", [DOT, DASH, BLOB, LETTER_W])
def test_a_dot_a_dash_a_blob_and_a_letter_are_not_digits(recognizer, strokes):
    reading = recognizer.read(strokes, single=True)
    assert (reading.text, reading.digits[0].verdict) == ("?", Verdict.NOT_A_DIGIT)


@pytest.mark.parametrize("strokes", [DOT, DASH, BLOB])
def test_even_a_model_that_never_learned_doubt_refuses_shapeless_ink(tiny_model, strokes):
    assert Recognizer(tiny_model).read(strokes, single=True).text == "?"


@pytest.mark.parametrize("changes", [{"hidden": ()}, {"loss": "hinge"}, {"non_digits": 0}])
def test_a_weak_model_doubts_real_digits_but_does_not_deny_them(changes):
    model = trained(tiny_recipe(**{"non_digits": 200} | changes))
    verdicts = evaluate(Recognizer(model), mnist_test_set()).verdicts
    assert verdicts[Verdict.NOT_A_DIGIT][0] < 10 < verdicts[Verdict.UNSURE][0]


def test_between_a_1_and_a_7_it_admits_doubt(recognizer):
    flags = [[[[-width, 40 - 0.7 * width], [0, 0], [-12, 100]]] for width in range(15, 60)]
    summaries = [reading.digits[0].summary for reading in recognizer.read_many(flags, single=True)]
    assert (summaries[0], summaries[-1]) == ("1", "7")
    assert {"1 or 7?", "7 or 1?"} & set(summaries)
    assert {"1?", "7?"} & set(summaries), "a faint runner-up is not named"


def test_no_ink_gives_no_digits(recognizer):
    assert (recognizer.read([]).text, recognizer.read([[]], single=True).digits) == ("", [])


def test_a_drawing_of_the_wrong_shape_is_refused(recognizer):
    with pytest.raises(DigitpadError, match="list of strokes"):
        recognizer.read([[1, 2], [3, 4]])


def test_the_built_in_model_is_the_best_preset_and_scores_what_its_card_says(recognizer):
    evaluation = evaluate(recognizer, mnist_test_set())
    assert recognizer.model.card.recipe == PRESETS["best"]
    assert recognizer.model.card.recipe.sizes == (784, 512, 256, 128, 64, 10)
    assert evaluation.accuracy == pytest.approx(recognizer.model.card.accuracy, abs=2e-4)
    assert evaluation.accuracy > 0.994
    assert evaluation.calibration_error < 0.01


def test_an_evaluation_counts_what_can_be_counted_by_hand(recognizer):
    probabilities = np.zeros((4, 10), np.float32)
    probabilities[:, [3, 5]] = [[0.99, 0.01], [0.01, 0.99], [0.45, 0.55], [0.01, 0.99]]
    examples = Examples(mnist_test_set().frames[:4], np.array([3, 5, 3, 3]))
    evaluation = Evaluation(examples, probabilities, recognizer.model.card)
    assert evaluation.accuracy == 0.5
    assert (evaluation.confusion[3, 5], evaluation.confusion[5, 3]) == (2, 0)
    assert evaluation.per_digit_accuracy[3:6] == [pytest.approx(1 / 3), None, 1]
    assert evaluation.mistakes().tolist() == evaluation.cell(3, 5).tolist() == [3, 2]
    assert evaluation.calibration_error == pytest.approx((3 * (0.99 - 2 / 3) + 0.55) / 4)
    assert evaluation.verdicts[Verdict.SURE] == (3, 2)
