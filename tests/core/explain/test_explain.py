from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from digitpad import Recognizer
from digitpad.explain.inside import Trace, centre_of_mass
from digitpad.explain.losses import (
    BITS,
    cross_entropy,
    cross_entropy_gradient,
    hinge,
    hinge_curve,
    log_loss_curve,
    one_vs_rest,
    sigmoid_curve,
)
from digitpad.explain.softmax import on_log_scale, softmax_steps
from digitpad.ink.framing import CENTRE, MEAN, STD, frame_strokes
from digitpad.ink.strokes import as_strokes
from digitpad.model.modelfile import Model
from digitpad.training.losses import LOSS_TERMS
from handwriting import DIGITS

FRAMES = frame_strokes([as_strokes(strokes) for strokes in DIGITS.values()])

digits = st.integers(0, 9)
any_scores, usual_scores = (
    st.lists(st.integers(-1000 * reach, 1000 * reach), min_size=10, max_size=10).map(
        lambda thousandths: np.array(thousandths) / 1000
    )
    for reach in (1000, 20)
)
temperatures = st.floats(0.05, 20)


def untrained(recognizer, hidden, activation="relu", temperature=1.0):
    recipe = replace(recognizer.model.card.recipe, hidden=hidden, activation=activation)
    random, shapes = np.random.default_rng(0), list(pairwise(recipe.sizes))
    model = Model(
        replace(recognizer.model.card, recipe=recipe, temperature=temperature),
        [random.normal(0, 2 * n**-0.5, (m, n)).astype(np.float32) for n, m in shapes],
        [random.normal(0, 1, m).astype(np.float32) for _, m in shapes],
    )
    return Recognizer(model, "cpu")


@pytest.mark.parametrize(
    ("scores", "expected"),
    [((0.2, 0.1, -0.1), (0.378, 0.342, 0.280)), ((0.77, 0.67, 2.3), (0.153, 0.139, 0.708))],
)
def test_softmax_gives_the_textbook_values(scores, expected):
    assert softmax_steps(scores).probabilities == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize(
    ("labels", "batch", "expected"),
    [
        ([0], [(0.2, 0.1, -0.1)], 0.9729),
        ([2, 0, 1], [(0.1, 0.2, 0.9), (1.1, 0.1, 0.2), (0.2, 2.1, 0.1)], 0.4966),
        ([2, 0, 1], [(0.8, 0.2, 0.3), (0.2, 0.3, 0.5), (0.2, 0.2, 0.5)], 1.2389),
    ],
)
def test_mean_cross_entropy_gives_the_textbook_values(labels, batch, expected):
    losses = [cross_entropy(softmax_steps(z), y).total for z, y in zip(batch, labels, strict=True)]
    assert np.mean(losses) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(("probability", "bits"), [(0.61, 0.713), (0.82, 0.286)])
def test_cross_entropy_in_bits(probability, bits):
    steps = softmax_steps(np.log([probability, 1 - probability]))
    assert cross_entropy(steps, 0, BITS).total == pytest.approx(bits, abs=5e-4)


def test_the_hinge_loss_is_a_sum_and_not_a_mean():
    loss = hinge(np.array([0.77, 0.67, 2.3]), 0, margin=1)
    assert loss.terms == pytest.approx([0, 0.9, 2.53])
    assert loss.total == pytest.approx(3.43)


@given(any_scores, temperatures, temperatures)
def test_each_step_of_softmax_follows_from_the_one_before(scores, calibration, factor):
    steps = softmax_steps(scores, calibration, factor)
    assert steps.scaled == pytest.approx(scores / (calibration * factor), abs=5.1e-4)
    assert steps.exponentials == pytest.approx(np.exp(steps.scaled - steps.shift))
    assert steps.exponentials / steps.total == pytest.approx(steps.probabilities, abs=1e-9)
    assert steps.probabilities.sum() == pytest.approx(1)


@given(usual_scores, st.integers(-1000, 1000))
def test_adding_the_same_to_every_score_changes_no_probability(scores, extra):
    moved = softmax_steps(scores + extra).probabilities
    assert moved == pytest.approx(softmax_steps(scores).probabilities)


@given(usual_scores, st.floats(1, 20))
def test_a_higher_temperature_never_makes_the_top_answer_surer(scores, factor):
    hot, usual = softmax_steps(scores, factor=factor), softmax_steps(scores)
    assert hot.probabilities.max() <= usual.probabilities.max() + 5e-4


@pytest.mark.parametrize("scores", [[1000, -1000, 0], [-1000] * 3, [1000] * 3])
@pytest.mark.parametrize("label", range(3))
def test_scores_of_a_thousand_give_finite_results(scores, label):
    steps = softmax_steps(scores, factor=0.1)
    losses = (
        cross_entropy(steps, label),
        hinge(steps.scores, label),
        one_vs_rest(steps.scores, label),
    )
    shown = [steps.exponentials, steps.probabilities, on_log_scale(steps.probabilities, 8)]
    assert np.isfinite([*shown, *(loss.terms for loss in losses)]).all()
    assert 1 <= steps.total <= 3


@given(any_scores, digits, st.floats(0, 5))
def test_the_losses_agree_with_those_of_torch(scores, label, margin):
    logits, target = torch.tensor(scores[None], requires_grad=True), torch.tensor([label])
    steps = softmax_steps(scores)
    theirs = functional.cross_entropy(logits, target)
    theirs.backward()
    assert cross_entropy(steps, label).total == pytest.approx(theirs.item())
    assert cross_entropy_gradient(steps, label) == pytest.approx(logits.grad[0].numpy())
    mean_hinge = functional.multi_margin_loss(logits, target, margin=margin).item()
    assert hinge(scores, label, margin).total == pytest.approx(10 * mean_hinge, abs=1e-9)
    mean_binary = functional.multilabel_soft_margin_loss(logits, torch.eye(10)[target]).item()
    assert one_vs_rest(scores, label).total == pytest.approx(10 * mean_binary)


@given(usual_scores, digits)
def test_each_term_is_the_one_that_training_uses(scores, label):
    shown = {
        "cross-entropy": cross_entropy(softmax_steps(scores), label),
        "hinge": hinge(scores, label),
        "one-vs-rest": one_vs_rest(scores, label),
    }
    for name, terms in LOSS_TERMS.items():
        trained = terms(torch.tensor(scores), torch.eye(10, dtype=torch.float64)[label])
        assert shown[name].terms == pytest.approx(trained.numpy(), abs=1e-9)


@given(usual_scores, digits, st.floats(0.25, 4), st.sampled_from([1, BITS]))
def test_the_gradient_is_autograds_at_any_temperature(scores, label, temperature, unit):
    logits = torch.tensor(scores[None], requires_grad=True)
    (functional.cross_entropy(logits / temperature, torch.tensor([label])) / unit).backward()
    ours = cross_entropy_gradient(softmax_steps(scores, temperature), label, unit)
    assert ours == pytest.approx(logits.grad[0].numpy(), abs=2e-3)


def test_ten_sigmoids_need_not_sum_to_one():
    assert one_vs_rest(np.zeros(10), 3).inputs.sum() == 5


@given(usual_scores.map(lambda scores: scores / 4), digits)
def test_each_term_lies_on_the_curve_that_is_drawn_for_it(scores, label):
    loss = cross_entropy(softmax_steps(scores), label, BITS)
    assert np.interp(loss.inputs[label], *log_loss_curve(BITS)) == pytest.approx(
        loss.total, abs=0.01
    )
    loss, wrong = hinge(scores, label, 2), np.arange(10) != label
    assert np.interp(loss.inputs, *hinge_curve(2, -10, 10))[wrong] == pytest.approx(
        loss.terms[wrong]
    )
    sigmoids = one_vs_rest(scores, label).inputs
    assert np.interp(scores, *sigmoid_curve(-5, 5)) == pytest.approx(sigmoids, abs=1e-3)


def test_a_log_scale_takes_one_step_for_each_tenth():
    assert on_log_scale(np.array([1, 0.1, 1e-4, 0]), 4) == pytest.approx([1, 0.75, 0, 0])


@pytest.mark.parametrize("normalized", [True, False])
def test_the_explained_probabilities_are_the_calibrated_ones_on_the_bars(recognizer, normalized):
    reader = untrained(recognizer, (16,), temperature=1.7)
    trace = Trace(reader, FRAMES[4], normalized=normalized)
    expected = reader.score(FRAMES[4:5], normalized=normalized)[0]
    assert softmax_steps(trace.scores, 1.7).probabilities == pytest.approx(expected, abs=5e-4)
    assert trace.paper == pytest.approx(-MEAN / STD if normalized else 0)


@pytest.mark.parametrize("shape", [None, ((),), ((32, 16), "relu"), ((32, 16), "sigmoid")])
def test_the_evidence_accounts_for_the_whole_gap_between_two_scores(recognizer, shape):
    reader = untrained(recognizer, *shape) if shape else recognizer

    @given(digits, digits, digits, st.booleans())
    def check(drawn, digit, rival, normalized):
        trace = Trace(reader, FRAMES[drawn], normalized=normalized)
        evidence = trace.evidence(digit, rival)
        gap = trace.scores[digit] - trace.scores[rival]
        assert evidence.gap == pytest.approx(gap, abs=1e-4)
        explained = evidence.head_start + evidence.in_favour - evidence.against
        assert explained == pytest.approx(gap, abs=1e-9)
        assert evidence.pixels.sum() == pytest.approx(gap - evidence.head_start, abs=4e-3)
        assert evidence.in_favour == pytest.approx(evidence.pixels.clip(min=0).sum(), abs=4e-3)
        assert evidence.pixels == pytest.approx(evidence.weights * FRAMES[drawn] / 255, abs=1e-4)
        assert trace.evidence(rival, digit).pixels == pytest.approx(-evidence.pixels)

    check()


def test_rubbing_out_the_strongest_evidence_costs_more_lead_than_other_ink_does(recognizer):
    random, losses = np.random.default_rng(0), []
    for digit, frame in enumerate(FRAMES):
        rival = (digit + 1) % 10
        evidence = Trace(recognizer, frame).evidence(digit, rival)
        strongest = np.argsort(evidence.pixels, axis=None)[-25:]
        for chosen in strongest, random.choice(np.flatnonzero(frame > 127), 25, replace=False):
            rubbed = frame.copy()
            rubbed.flat[chosen] = 0
            losses.append(evidence.gap - Trace(recognizer, rubbed).evidence(digit, rival).gap)
    assert np.mean(losses[::2]) > 2 * abs(np.mean(losses[1::2]))


def test_a_linear_model_has_a_template_for_each_digit_and_they_are_its_evidence(recognizer):
    trace = Trace(untrained(recognizer, ()), FRAMES[7])
    templates = trace.templates(10)
    assert not trace.hidden
    assert [template.output for template in templates] == pytest.approx(trace.scores, abs=5.1e-4)
    difference = (templates[7].weights - templates[1].weights) / STD
    assert trace.evidence(7, 1).weights == pytest.approx(difference, abs=1e-5)


def test_a_deep_model_shows_every_layer_and_its_most_active_templates(recognizer):
    trace = Trace(recognizer, FRAMES[7])
    assert [len(layer) for layer in trace.hidden] == [512, 256, 128, 64]
    assert trace.firing(0) == np.count_nonzero(trace.hidden[0])
    assert [t.output for t in trace.templates(3)] == sorted(trace.hidden[0], reverse=True)[:3]


def test_a_framed_digit_balances_near_the_centre_and_a_blank_frame_nowhere():
    assert centre_of_mass(FRAMES[7]) == pytest.approx((CENTRE, CENTRE), abs=0.6)
    assert centre_of_mass(np.zeros_like(FRAMES[7])) is None
