"""The sentences under the Softmax and Losses figures."""

from digitpad.explain.softmax import PLACES, SoftmaxSteps
from digitpad.model.card import Loss
from digitpad_gui.panels.explain.subject import Subject
from digitpad_gui.widgets.numbers import amount, fixed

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


def softmax_notes(subject: Subject, steps: SoftmaxSteps) -> str:
    notes = [
        _whose_scores(subject) or MEANING_OF_THE_BARS.get(subject.trace.model.card.recipe.loss, ""),
        _temperature(subject, steps),
    ]
    if steps.shift:
        notes.append(
            "Such scores are too much for exp, so the top one is subtracted; p is the same."
        )
    return " ".join(filter(None, notes)) or "Drag a score to see the other probabilities give way."


def losses_notes(subject: Subject, steps: SoftmaxSteps) -> str:
    notes = [
        _whose_scores(subject) or "Learning moves each score against its gradient, p − y.",
        "Nothing makes ten sigmoids sum to 1, which is why softmax exists.",
    ]
    if steps.temperature != 1:
        notes.append(f"p is softmax(z ÷ {steps.temperature:g}), as on the Softmax page.")
    return " ".join(notes)


def _whose_scores(subject: Subject) -> str:
    if subject.is_edited:
        return "These scores are yours; the network's answer has not changed."
    return "" if subject.has_ink else "Draw a digit to see its scores. Until then, all ten are 0."


def _temperature(subject: Subject, steps: SoftmaxSteps) -> str:
    calibration, temperature = f"{subject.calibration:g}", f"T = {steps.temperature:g}"
    if subject.calibration == 1:
        return "" if subject.heat == 1 else f"{temperature} is the temperature that you chose."
    if subject.heat == 1:
        return f"{temperature} is the model's calibration, which keeps its confidence honest."
    return (
        f"{temperature} is the model's calibration times yours: {calibration} × {subject.heat:g}."
    )
