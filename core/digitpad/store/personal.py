"""Which models hold the user's handwriting, whether they are up to date, and forgetting it all."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from digitpad.model.card import Card
from digitpad.model.checksums import Checksums, frame_checksums, labelled_checksums, unpack
from digitpad.model.modelfile import Model, load_model
from digitpad.store.library import Entry, Library
from digitpad.store.samples import Sample, SampleStore


def origin(library: Library, model: Model) -> Model:
    """What teaching starts from: a personal model's parent, if it is still here, or the model."""
    entry = library.entry_at(model.path)
    is_personal = entry.is_personal if entry else model.card.personal and model.path is None
    parent = library.with_fingerprint(model.card.parent) if is_personal else None
    return load_model(parent.path) if parent else model


def personal_model(library: Library, parent: Model) -> Entry | None:
    for entry in library.entries():
        if entry.card and entry.is_personal and entry.card.parent == parent.fingerprint:
            return entry
    return None


@dataclass(frozen=True)
class SampleStatus:
    """How the saved samples differ from those that a model learned from."""

    unlearned: int  # saved samples that it has not learned, with the labels that they have now
    removed: int  # samples that it holds, and that are no longer saved with that label
    fixed: int = 0  # of those, how many teaching cannot take out, since it starts from them

    @property
    def is_behind(self) -> bool:
        """Whether teaching would change it."""
        return bool(self.unlearned or self.removed > self.fixed)

    @property
    def message(self) -> str:
        """What the model holds that the user may think is gone."""
        if not self.removed:
            return ""
        remedy = (
            "Only deleting the model removes what it learned."
            if self.fixed
            else "Teach the model to bring it up to date."
        )
        held = _counted(self.removed, "sample")
        return f"The model still holds {held} since deleted or relabelled, or not yours. {remedy}"


def sample_status(library: Library, model: Model, samples: Sequence[Sample]) -> SampleStatus:
    saved = sample_checksums(samples)
    unlearned, removed = _differences(model.card, saved)
    _, fixed = _differences(origin(library, model).card, saved)
    return SampleStatus(unlearned, removed, min(fixed, removed))


def sample_checksums(samples: Sequence[Sample]) -> Checksums:
    return labelled_checksums((s.frame for s in samples), (s.label for s in samples))


def _differences(card: Card, saved: Checksums) -> tuple[int, int]:
    """How many samples only the store has, and how many only the model."""
    if card.learned is None:  # only their number is known
        return max(len(saved) - card.samples, 0), max(card.samples - len(saved), 0)
    held = unpack(card.learned.samples)
    return len(np.setdiff1d(saved, held)), len(np.setdiff1d(held, saved))


def holders(library: Library, store: SampleStore) -> list[Entry]:
    """The models that learned from samples, or from a data set that has the saved ones in it."""
    saved = frame_checksums(sample.frame for sample in store.all())
    return [
        entry
        for entry in library.entries()
        if (card := entry.card)
        and not entry.is_built_in
        and (card.samples or (card.learned and np.isin(saved, unpack(card.learned.frames)).any()))
    ]


@dataclass(frozen=True)
class Forgotten:
    samples: int  # how many were erased
    deleted: list[Entry]
    kept: list[Entry]  # the models that still hold the handwriting

    @property
    def message(self) -> str:
        done = f"No ink of yours is left: {_counted(self.samples, 'sample')} erased"
        done += f", and {_counted(len(self.deleted), 'model')} deleted." if self.deleted else "."
        names = ", ".join(f"“{entry.name}”" for entry in self.kept)
        return f"{done} What was learned from it is still in {names}." if names else done


def forget(library: Library, store: SampleStore, delete: Collection[str] = ()) -> Forgotten:
    """Erase the samples, and delete the personal models and those holders that `delete` names."""
    holding = holders(library, store)
    deleted = [entry for entry in holding if entry.is_personal or entry.id in delete]
    erased = store.erase()
    active = library.load_active()
    for entry in deleted:
        library.delete(entry.id)
    was_deleted = any(entry.id == active.id for entry in deleted)
    if was_deleted and (parent := library.with_fingerprint(active.model.card.parent)):
        library.choose(parent.id)
    return Forgotten(erased, deleted, [entry for entry in holding if entry not in deleted])


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
