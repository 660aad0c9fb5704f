"""Which models hold the user's handwriting, whether they are up to date, and forgetting it all."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from digitpad.base.language import joined_names, joined_sentences, tr, trn
from digitpad.model.card import Card
from digitpad.model.checksums import Checksums, frame_checksums, labelled_checksums, unpack
from digitpad.model.modelfile import Model, load_model
from digitpad.store.class_sets import delete_set
from digitpad.store.library import Entry, Library
from digitpad.store.samples import Sample, SampleStore
from digitpad.store.set_folders import set_folders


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
        held = trn(
            "The model still holds {count} sample since deleted or relabelled, or not yours.",
            "The model still holds {count:,} samples since deleted or relabelled, or not yours.",
            self.removed,
        )
        if self.fixed:
            return joined_sentences(held, tr("Only deleting the model removes what it learned."))
        return joined_sentences(held, tr("Teach the model to bring it up to date."))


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
    """The models that learned from samples, or from a data set that has some of them in it."""
    own = _own_frames(store)
    return [
        entry
        for entry in library.entries()
        if (card := entry.card)
        and not entry.is_built_in
        and (card.samples or np.isin(own, _learned_frames(card)).any())
    ]


def unchecked(library: Library) -> list[Entry]:
    """The models of which nobody can tell whether they are holders. Each `problem` says why."""
    return [
        replace(entry, problem=entry.problem or tr("it does not record what it learned from"))
        for entry in library.entries()
        if not entry.is_built_in and not (entry.card and (entry.card.samples or entry.card.learned))
    ]


def _own_frames(store: SampleStore) -> Checksums:
    """Of the samples that are saved, and of those that were erased while a model kept them."""
    frames = (sample.frame for each in store.every() for sample in each.all())
    return np.union1d(frame_checksums(frames), store.forgotten())


def _learned_frames(card: Card) -> Checksums:
    return unpack(card.learned.frames if card.learned else b"")


@dataclass(frozen=True)
class Forgotten:
    samples: int  # how many were erased
    deleted: list[Entry]
    kept: list[Entry]  # the models that still hold the handwriting
    unchecked: list[Entry]  # and those that may

    @property
    def message(self) -> str:
        samples = trn("{count} sample", "{count:,} samples", self.samples)
        models = trn("{count} model", "{count:,} models", len(self.deleted))
        done = tr("{samples} erased.", samples=samples)
        if self.deleted:
            done = tr("{samples} erased, and {models} deleted.", samples=samples, models=models)
        said = [done if self.unchecked else tr("No sample of yours is left: {done}", done=done)]
        if names := joined_names(f"“{entry.name}”" for entry in self.kept):
            said.append(tr("What was learned from your writing is still in {names}.", names=names))
        if files := joined_names(entry.path.name for entry in self.unchecked):
            said.append(
                tr("{files} could not be checked, and may have learned from it.", files=files)
            )
        return joined_sentences(*said)


def forget(library: Library, store: SampleStore, delete: Collection[str] = ()) -> Forgotten:
    """Erase the samples of the digits and of every set, and delete the personal models.

    Of the other holders and the unchecked models, it deletes those that `delete` names.
    """
    holding, unknown = holders(library, store), unchecked(library)
    deleted = [entry for entry in holding if entry.is_personal or entry.id in delete]
    deleted += [entry for entry in unknown if entry.id in delete]
    _keep_track(library, store)  # first, in case what follows is cut short
    erased = sum(each.erase() for each in store.every())
    for folder in set_folders():
        delete_set(folder)
    active = library.load_active()
    for entry in deleted:
        library.delete(entry.id)
    _keep_track(library, store)
    was_deleted = any(entry.id == active.id for entry in deleted)
    if was_deleted and (parent := library.with_fingerprint(active.model.card.parent)):
        library.choose(parent.id)
    kept, unknown = ([e for e in group if e not in deleted] for group in (holding, unknown))
    return Forgotten(erased, deleted, kept, unknown)


def _keep_track(library: Library, store: SampleStore) -> None:
    """Keep the checksums by which a holder can be found once the ink is gone, and no others."""
    own = _own_frames(store)
    needed = np.zeros(len(own), bool)
    for entry in library.entries():
        if entry.card is None:  # it may open another day
            needed[:] = True
        elif not entry.card.samples:
            needed |= np.isin(own, _learned_frames(entry.card))
    store.set_forgotten(own[needed])
