"""Keeping a model's personal copy up to date with the saved samples."""

from collections.abc import Generator

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.base.progress import Note
from digitpad.store.library import Library
from digitpad.store.personal import origin, personal_model
from digitpad.store.samples import SampleStore
from digitpad.training.adapting import adapt
from digitpad.training.events import Event, Finished
from digitpad.training.runs import saved_samples
from digitpad.training.slips import likely_slips


def teach(
    model_id: str,
    device: str = "auto",
    *,
    library: Library,
    store: SampleStore,
) -> Generator[Event]:
    """Bring a model's personal model up to date with the saved samples, and make it active.

    Each parent has one personal model, always made afresh from the parent, so that a relabelled or
    deleted sample leaves no trace. With no samples left, the parent becomes active again.
    """
    library.check_writable()
    parent = origin(library, library.load(model_id))
    store = store.of(parent.card.class_names)
    samples = yield from saved_samples(store)
    if not samples and store.read()[1]:
        raise DigitpadError(
            tr("none of your saved samples can be read, so the model is left as it is")
        )
    model = (yield from adapt(parent, samples, device)) if samples else None
    # Of the newest alone, or every later correction would bring the same words again.
    if samples and likely_slips(parent, samples)[-1]:
        notice = tr(
            "The model is sure that your last sample is no {label}, so it counts for little. "
            "If it is one, add another {label} like it.",
            label=parent.card.labels[samples[-1].label],
        )
        yield Note(notice, is_warning=True)
    personal = personal_model(library, parent)
    if personal and store.damaged_since(personal.path):
        library.keep(personal.id)
        notice = tr(
            "“{name}” is kept, since it may hold samples that were lost.", name=personal.name
        )
        yield Note(notice, is_warning=True)
        personal = None
    if model:
        model = model.with_card(personal=True)
        kept = library.replace_personal(personal.id, model) if personal else library.add(model)
    else:
        kept = library.entry_at(parent.path) or library.add(parent.with_card(personal=False))
        library.choose(kept.id)
        if personal:
            library.delete(personal.id)
    yield Finished(library.load(kept.id), kept.id, is_active=True)
