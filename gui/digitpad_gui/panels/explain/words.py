"""The sentences under the Softmax and Losses figures."""

from digitpad.explain.softmax import SoftmaxSteps
from digitpad.network.card import Loss
from digitpad_gui.panels.explain.subject import Subject
from digitpad_gui.widgets.numbers import amount, fixed

MEANING_OF_THE_BARS: dict[Loss, str] = {
    "hinge": "This model learned by the hinge loss, which gives no probabilities: softmax is put"
    " on afterwards, so read the bars as a ranking of the scores.",
    "one-vs-rest": "This model learned ten separate yes-or-no answers, which need not sum to 1"
    " (see Losses): the bars are a softmax put on afterwards.",
}


def worked_example(steps: SoftmaxSteps, digit: int) -> str:
    """One row in full, with enough figures to check it on a calculator."""
    exponent = fixed(steps.scores[digit], 4)
    if steps.temperature != 1:
        exponent += f" ÷ {steps.temperature:#.5g}"
    if steps.shift:
        exponent += f" {'−' if steps.shift > 0 else '+'} {fixed(abs(steps.shift), 4)}"
    fraction = f"{amount(steps.exponentials[digit])} ÷ {amount(steps.total)}"
    return f"p({digit}) = exp({exponent}) ÷ sum = {fraction} = {amount(steps.probabilities[digit])}"


def softmax_notes(subject: Subject, steps: SoftmaxSteps) -> str:
    notes = [
        _whose_scores(subject) or MEANING_OF_THE_BARS.get(subject.trace.model.card.recipe.loss, ""),
        _temperature(subject, steps),
    ]
    if steps.shift:
        notes.append("exp cannot hold such scores, so the top one is taken off all; p is the same.")
    return " ".join(filter(None, notes)) or "Drag a score to see the other probabilities give way."


def losses_notes(subject: Subject, steps: SoftmaxSteps) -> str:
    notes = [_whose_scores(subject), "Learning moves each score against its gradient, p − y."]
    if steps.temperature != 1:
        notes.append(f"p is the Softmax page's, at T = {steps.temperature:.3g}.")
    return " ".join(filter(None, notes))


def _whose_scores(subject: Subject) -> str:
    if subject.is_edited:
        return "You have changed these scores; the network's answer is as it was."
    return "" if subject.has_ink else "Draw a digit to see its scores. Until then, all ten are 0."


def _temperature(subject: Subject, steps: SoftmaxSteps) -> str:
    calibration, temperature = f"{subject.calibration:.3f}", f"T = {steps.temperature:.3f}"
    if subject.calibration == 1:
        return "" if subject.heat == 1 else f"{temperature} is the temperature that you chose."
    if subject.heat == 1:
        return f"{temperature} is the model's calibration: it makes “90%” right nine times in ten."
    return f"{temperature} is the model's calibration, {calibration}, × your {fixed(subject.heat)}."
