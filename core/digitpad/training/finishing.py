"""From a trained network to a model: plain layers, a temperature and a card."""

from collections.abc import Generator
from dataclasses import replace
from datetime import datetime

from digitpad.base.language import tr
from digitpad.model.modelfile import Model
from digitpad.training.diagnosis import diagnose, diverged
from digitpad.training.events import Event
from digitpad.training.preparing import Run
from digitpad.training.scoring import fit_temperature


def finish(run: Run) -> Generator[Event, None, Model]:
    """The model of a run that has gone to its end. Raises if its loss diverged."""
    history = run.history
    model = _calibrated(run, history.epochs[-1].accuracy)
    if not model.card.parent:
        yield from diagnose(history.recipe, run.network, history.losses, model.card.accuracy)
    return model


def finish_early(run: Run) -> Model:
    """The model of a run that was stopped, scored and calibrated as it stands."""
    history = run.history
    model = _calibrated(run, history.cut_short().test_accuracy)
    name = tr("{name}, stopped at batch {batch}", name=model.card.name, batch=history.done)
    return model.with_card(name=name, ending="stopped")


def finish_diverged(run: Run) -> Model:
    """Nothing of such a run is worth keeping but its curves, so its weights are all zero."""
    for parameter in run.network.parameters():
        parameter.detach().zero_()
    accuracy = run.history.gauge.point(0, 0, "epoch").test_accuracy
    name = tr("{name}, diverged", name=run.card.name)
    return _with_history(run, accuracy).with_card(name=name, ending="diverged", train_accuracy=None)


def _calibrated(run: Run, accuracy: float) -> Model:
    if run.held_back:
        card = replace(run.card, temperature=fit_temperature(run.network, run.held_back))
        run = replace(run, card=card)
    model = _with_history(run, accuracy)
    if not model.is_finite:
        raise diverged(run.card.recipe)
    return model


def _with_history(run: Run, accuracy: float) -> Model:
    history = run.history
    return run.model().with_card(
        created=datetime.now().astimezone().isoformat(timespec="seconds"),
        accuracy=accuracy,
        train_accuracy=history.points[-1].train_accuracy if history.points else None,
        seconds=history.seconds,
        reports=tuple(history.reports),
        epochs=tuple(history.epochs),
        points=tuple(history.points),
    )
