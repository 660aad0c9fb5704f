"""The sentences under the Softmax and Losses figures."""

from digitpad.explain.softmax import PLACES, SoftmaxSteps
from digitpad.model.recipe import Loss
from digitpad_gui.base.text import amount, fixed
from digitpad_gui.panels.explain.explanation import Explanation

MEANING_OF_THE_BARS: dict[Loss, str] = {
    "hinge": "This model learned by the hinge loss, which gives no probabilities: softmax is put"
    " on afterwards, so read the bars as a ranking of the scores.",
    "one-vs-rest": "This model learned ten separate yes-or-no answers, which need not sum to 1"
    " (see Losses): the bars are a softmax put on afterwards.",
}


def worked_example(steps: SoftmaxSteps, digit: int) -> str:
    """One row in full, as it would be typed into a calculator."""
    exponent = fixed(steps.exponents[digit], PLACES)
    fraction = f"{amount(steps.exponentials[digit])} ÷ {amount(steps.total)}"
    return f"p({digit}) = exp({exponent}) ÷ sum = {fraction} = {amount(steps.probabilities[digit])}"


def softmax_notes(explanation: Explanation, steps: SoftmaxSteps) -> str:
    notes = [
        _whose_scores(explanation)
        or MEANING_OF_THE_BARS.get(explanation.trace.model.card.recipe.loss, ""),
        _temperature(explanation, steps),
    ]
    if steps.shift:
        notes.append(
            "Such scores are too much for exp, so the top one is subtracted; p is the same."
        )
    return " ".join(filter(None, notes)) or "Drag a score to see the other probabilities give way."


def gradient_formula(steps: SoftmaxSteps, *, in_bits: bool) -> str:
    """Whatever divides the scores or the loss divides the gradient too."""
    divisor = " ".join(["T"] * (steps.temperature != 1) + ["ln 2"] * in_bits)
    if not divisor:
        return "p − y"
    return f"(p − y) ÷ {divisor if divisor == 'T' else f'({divisor})'}"


def losses_notes(explanation: Explanation, steps: SoftmaxSteps, gradient: str) -> str:
    notes = [
        f"Learning moves each score against its gradient, {gradient}.",
        _whose_scores(explanation)
        or "Nothing makes ten sigmoids sum to 1, which is why softmax exists.",
    ]
    if steps.temperature != 1:
        notes.append(f"p is softmax(z ÷ T) with T = {steps.temperature:g}, as under Softmax.")
    return " ".join(notes)


def _whose_scores(explanation: Explanation) -> str:
    if explanation.is_edited:
        return "These scores are yours; the network's answer has not changed."
    return (
        "" if explanation.has_ink else "Draw a digit to see its scores. Until then, all ten are 0."
    )


def _temperature(explanation: Explanation, steps: SoftmaxSteps) -> str:
    calibration, temperature = f"{explanation.calibration:g}", f"T = {steps.temperature:g}"
    if explanation.calibration == 1:
        return (
            "" if explanation.factor == 1 else f"{temperature} is the temperature that you chose."
        )
    if explanation.factor == 1:
        return f"{temperature} is the model's calibration, which keeps its confidence honest."
    product = f"{calibration} × {explanation.factor:g}"
    return f"{temperature} is the model's calibration times your factor: {product}."
