"""What the Training tab says of a run: a headline, and a sentence or two under it."""

from digitpad.base.language import joined_sentences, tr, trn
from digitpad.model.card import Card
from digitpad.model.set_names import shown_set
from digitpad_gui.base.text import duration, percent
from digitpad_gui.jobs.training import Pace, Trainer

NOTABLE_GAP = 0.02  # between the two accuracies; every run has some


def words(trainer: Trainer) -> tuple[str, str]:
    if trainer.is_keeping:
        return tr("Keeping the run…"), ""
    if trainer.is_training:
        headline, detail = _during(trainer)
        if trainer.runs > 1:
            number, runs, name = trainer.run_number, trainer.runs, trainer.run_title
            sweep = tr("Run {number} of {runs}: {name}.", number=number, runs=runs, name=name)
            detail = joined_sentences(sweep, detail)
        return headline, detail
    if trainer.offer == "stopped" and not trainer.timeline.moment:
        return tr("Stopped"), tr("The pad shows the active model. Drag the timeline for this one.")
    if trainer.offer == "stopped":
        return tr("Stopped"), tr("Try the model on the pad, and then keep it or discard it.")
    if trainer.run and not trainer.kept:
        headline = tr("The run failed") if trainer.failure else tr("Stopped")
        diverged = tr("The loss diverged") if trainer.offer else ""
        return diverged or headline, tr("Your models are unchanged.")
    card = trainer.card
    if card.ending == "diverged":
        return tr("The loss diverged"), tr("Its curves are saved for comparing.")
    if not card.test_set:
        return tr("Trained elsewhere"), tr("Press Train to make your own.")
    headline = tr("{accuracy} right", accuracy=percent(card.accuracy))
    return headline, joined_sentences(_how(card), _what_now(trainer))


def gap(card: Card) -> str:
    """What a run that has overfitted shows."""
    if card.train_accuracy is None or card.train_accuracy - card.accuracy < NOTABLE_GAP:
        return ""
    return tr(
        "It reads {accuracy} of its training set right: a gap of {points:.1f} points.",
        accuracy=percent(card.train_accuracy),
        points=100 * (card.train_accuracy - card.accuracy),
    )


def _during(trainer: Trainer) -> tuple[str, str]:
    card, progress = trainer.card, trainer.progress
    if not (progress.batches and card.batches_per_epoch):
        return tr("Preparing the data…"), tr("You can go on drawing.")
    done, epochs = progress.batches_done, card.recipe.epochs
    epoch = max(-(-done // card.batches_per_epoch), 1)
    place = tr("Epoch {epoch} of {epochs}", epoch=epoch, epochs=epochs)
    if trainer.pace is Pace.PAUSED and not done:
        return tr("Paused at the start"), tr("The weights are random. Draw, and take one batch.")
    if trainer.pace is Pace.PAUSED:
        return place, tr("Paused. The pad, Explain and Evaluate show the model as it is now.")
    if trainer.pace is Pace.SLOW or progress.seconds_left is None:
        return place, tr("The pad, Explain and Evaluate follow the model as it learns.")
    return place, tr("About {time} left.", time=duration(progress.seconds_left))


def _how(card: Card) -> str:
    data, time = shown_set(card.test_set), duration(card.seconds)
    if card.parent:
        samples = trn("{count} sample", "{count:,} samples", card.samples)
        return tr("On {data}, after adapting to {samples} of yours.", data=data, samples=samples)
    if card.imported:
        return tr("On {data}. It was trained elsewhere.", data=data)
    if card.ending == "stopped" and card.points:
        length = trn("{count} batch", "{count:,} batches", card.points[-1].batches_done)
    else:
        length = trn("{count} epoch", "{count:,} epochs", card.recipe.epochs)
    return tr("On {data}, after {length} in {time}.", data=data, length=length, time=time)


def _what_now(trainer: Trainer) -> str:
    if not trainer.run:
        return "" if trainer.card.parent else tr("Press Train to make your own.")
    if trainer.is_in_use:
        return tr("It is saved, and reads the pad now.")
    return tr("It is saved for comparing, but does not read the pad.")
