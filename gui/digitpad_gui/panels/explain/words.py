"""The sentences under the Softmax and Losses figures."""

from digitpad.base.language import joined_sentences, tr, tr_later
from digitpad.explain.softmax import PLACES, SoftmaxSteps
from digitpad.model.recipe import Loss
from digitpad_gui.base.text import amount, fixed
from digitpad_gui.panels.explain.worksheet import Worksheet

MEANING_OF_THE_BARS: dict[Loss, str] = {
    "hinge": tr_later(
        "This model learned by the hinge loss, which gives no probabilities: softmax is put"
        " on afterwards, so read the bars as a ranking of the scores."
    ),
    "one-vs-rest": tr_later(
        "This model learned separate yes-or-no answers, which need not sum to 1"
        " (see Losses): the bars are a softmax put on afterwards."
    ),
}


def worked_example(steps: SoftmaxSteps, row: int, name: str) -> str:
    """One row in full, as it would be typed into a calculator."""
    return tr(
        "p({name}) = exp({exponent}) ÷ sum = {part} ÷ {total} = {probability}",
        name=name,
        exponent=fixed(steps.exponents[row], PLACES),
        part=amount(steps.exponentials[row]),
        total=amount(steps.total),
        probability=amount(steps.probabilities[row]),
    )


def softmax_notes(sheet: Worksheet, steps: SoftmaxSteps) -> str:
    meaning = MEANING_OF_THE_BARS.get(sheet.explanation.card.recipe.loss)
    notes = [_whose_scores(sheet) or (tr(meaning) if meaning else ""), _temperature(sheet, steps)]
    if steps.shift:
        notes.append(
            tr("Such scores are too much for exp, so the top one is subtracted; p is the same.")
        )
    if len(steps.scores) == 2:
        notes.append(tr("For two classes, softmax is the sigmoid of the scores’ difference."))
    return joined_sentences(*notes) or tr("Drag a score to see the other probabilities give way.")


def gradient_formula(steps: SoftmaxSteps, *, in_bits: bool) -> str:
    """Whatever divides the scores or the loss divides the gradient too."""
    divisor = " ".join(["T"] * (steps.temperature != 1) + ["ln 2"] * in_bits)
    if not divisor:
        return "p − y"
    return f"(p − y) ÷ {divisor if divisor == 'T' else f'({divisor})'}"


def losses_notes(sheet: Worksheet, steps: SoftmaxSteps, gradient: str) -> str:
    notes = [
        tr("Learning moves each score against its gradient, {formula}.", formula=gradient),
        _whose_scores(sheet)
        or tr("Nothing makes the sigmoids sum to 1, which is why softmax exists."),
    ]
    if steps.temperature != 1:
        notes.append(
            tr("p is softmax(z ÷ T) with T = {value:g}, as under Softmax.", value=steps.temperature)
        )
    return joined_sentences(*notes)


def _whose_scores(sheet: Worksheet) -> str:
    if sheet.is_edited:
        return tr("These scores are yours; the network’s answer has not changed.")
    if not sheet.explanation.has_ink:
        return tr("Draw on the pad to see the network’s scores, or type a textbook’s own.")
    if sheet.is_partial:
        return tr("The other classes are left out, so these share all of the probability.")
    return ""


def _temperature(sheet: Worksheet, steps: SoftmaxSteps) -> str:
    value = steps.temperature
    if sheet.calibration == 1:
        chosen = tr("T = {value:g} is the temperature that you chose.", value=value)
        return "" if sheet.factor == 1 else chosen
    if sheet.factor == 1:
        return tr(
            "T = {value:g} is the model’s calibration, which keeps its confidence honest.",
            value=value,
        )
    return tr(
        "T = {value:g} is the model’s calibration times your factor: {calibration:g} × {factor:g}.",
        value=value,
        calibration=sheet.calibration,
        factor=sheet.factor,
    )
