"""Finding, changing and deleting the user's sets of own classes."""

import shutil
from dataclasses import replace
from pathlib import Path

from digitpad.base.errors import DigitpadError, file_errors
from digitpad.base.files import exists, patiently
from digitpad.base.language import joined_names, tr
from digitpad.model.class_names import Names, listing
from digitpad.store.samples import SampleStore
from digitpad.store.set_folders import save_set, set_id


def find_set(store: SampleStore, wanted: str) -> SampleStore:
    """By its ID, or by the name of a class that only it has."""
    sets = store.every()[1:]
    matches = [each for each in sets if set_id(each.class_names) == wanted]
    matches = matches or [each for each in sets if wanted in each.class_names]
    if len(matches) > 1:
        ids = joined_names(set_id(each.class_names) for each in matches)
        raise DigitpadError(
            tr("several sets have a class {name!r}; give one's ID: {ids}", name=wanted, ids=ids)
        )
    if not matches:
        raise DigitpadError(tr("there is no set {name!r}; `digitpad sets` lists them", name=wanted))
    return matches[0]


def _successors(old: Names, new: Names) -> dict[str, str]:
    """What becomes of each old class. Names that go and as many that come are a renaming."""
    gone = [name for name in old if name not in new]
    come = [name for name in new if name not in old]
    kept = {name: name for name in old if name in new}
    return kept | dict(zip(gone, come, strict=True)) if len(gone) == len(come) else kept


def change_classes(store: SampleStore, names: Names) -> SampleStore:
    """Move a set's samples to the set of other `names`. Only a class without any may be dropped."""
    becomes = _successors(store.class_names, names)
    changed, places = store.of(names), {old: names.index(new) for old, new in becomes.items()}
    named = [(sample, store.labels[sample.label]) for sample in store.all()]
    if lost := list(dict.fromkeys(name for _, name in named if name not in places)):
        raise DigitpadError(
            tr(
                "the samples of {names} would be lost; delete or relabel them first, "
                "or rename and add in two steps",
                names=listing(lost),
            )
        )
    save_set(names, reorder=True)
    if changed.path != store.path:
        changed.add(replace(sample, label=places[name]) for sample, name in named)
        delete_set(store.path.parent)  # last, so that a crash leaves two sets rather than none
    return changed


def delete_set(folder: Path) -> None:
    with file_errors(tr("cannot delete {path}", path=folder)):
        if exists(folder):
            patiently(lambda: shutil.rmtree(folder))
