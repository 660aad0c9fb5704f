"""The user's models, and which of them is active. Nothing here imports torch."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from digitpad.base.destinations import check_destination
from digitpad.base.errors import DigitpadError
from digitpad.base.files import home, locked, names_in, patiently, write_atomically
from digitpad.base.language import joined_names, tr
from digitpad.model.card import Card
from digitpad.model.class_names import is_plain_text
from digitpad.model.format1 import without_data_name
from digitpad.model.modelfile import MODEL, Model, encode_model, load_model, read_card
from digitpad.store.settings import DamagedSettingsError, load_settings, update_settings
from digitpad_assets import BUILT_IN_MODEL

BUILT_IN = "built-in"
MAX_NAME_LENGTH = 80


@dataclass(frozen=True)
class Entry:
    """A model in the library. A file that cannot be read has a `problem` and no `card`."""

    id: str  # "built-in", or the file's name without its suffix: "1", "2", ...
    path: Path
    card: Card | None
    fingerprint: str = ""
    problem: str = ""

    @property
    def is_built_in(self) -> bool:
        return self.id == BUILT_IN

    @property
    def is_personal(self) -> bool:
        """Teaching made it, and may replace it. One that the user named or put here is theirs."""
        return bool(self.card and self.card.personal and self.id.isdecimal())

    @property
    def name(self) -> str:
        if self.is_built_in:
            return tr("Built-in")
        return self.card.name if self.card else tr("{file} (unreadable)", file=self.path.name)

    @property
    def names(self) -> set[str]:
        """What it may be asked for by. A script's "Built-in" works in any language."""
        return {self.name, "Built-in"} if self.is_built_in else {self.name}

    @property
    def made(self) -> str:
        """The day and the minute."""
        return self.card.created[:16].replace("T", " ") if self.card else ""


class Active(NamedTuple):
    id: str
    model: Model
    notice: str = ""  # why the built-in model stands in for the chosen one, if it does


class Library:
    """A view of the folder, with no state of its own, so several programs can share it."""

    def __init__(self) -> None:
        self.folder = home() / "models"

    def entries(self) -> list[Entry]:
        """The built-in model, then the user's from oldest to newest."""
        return [self.entry(model_id) for model_id in (BUILT_IN, *self._ids())]

    def overview(self) -> tuple[list[Entry], Active]:
        """What there is to show. If the folder cannot be read, the notice says so."""
        active = self.load_active()
        try:
            return self.entries(), active
        except DigitpadError as error:
            notice = active.notice or tr("Your models cannot be listed: {error}", error=error)
            return [self.entry(BUILT_IN)], active._replace(notice=notice)

    def entry(self, model_id: str) -> Entry:
        path = self._path(model_id)
        try:
            return Entry(model_id, path, *read_card(path))
        except DigitpadError as error:
            return Entry(model_id, path, None, problem=str(error))

    def entry_at(self, path: Path | None) -> Entry | None:
        """The entry whose file this is, if it is one of the library's."""
        is_ours = path and path.resolve() == self._path(path.stem).resolve()
        return self.entry(path.stem) if path and is_ours else None

    def with_fingerprint(self, fingerprint: str | None) -> Entry | None:
        """A model that has these weights and opens; if possible, one that will keep them."""
        for entry in sorted(self.entries(), key=lambda entry: entry.is_personal):
            if entry.fingerprint == fingerprint:
                with suppress(DigitpadError):
                    load_model(entry.path)
                    return entry
        return None

    def find(self, id_or_name: str) -> Entry:
        if self._is_id(id_or_name):
            return self.entry(id_or_name)
        matches = [entry for entry in self.entries() if id_or_name in entry.names]
        if len(matches) > 1:
            ids = joined_names(entry.id for entry in matches)
            raise DigitpadError(
                tr(
                    "several models are called {name!r}; give one's ID: {ids}",
                    name=id_or_name,
                    ids=ids,
                )
            )
        if not matches:
            raise DigitpadError(
                tr("there is no model {name!r}; `digitpad models` lists them", name=id_or_name)
            )
        return matches[0]

    def load(self, wanted: str | Path) -> Model:
        """A model by its ID, its name or the path of its file."""
        path = Path(wanted)
        is_path = isinstance(wanted, Path) or path.suffix == MODEL.suffix
        if is_path or (path.is_file() and not self._is_id(str(wanted))):
            return load_model(path)
        return load_model(self.find(str(wanted)).path)

    def load_or_active(self, wanted: str | Path | None, notify: Callable[[str], object]) -> Model:
        if wanted is not None:
            return self.load(wanted)
        active = self.load_active()
        if active.notice:
            notify(active.notice)
        return active.model

    def active_id(self) -> str:
        return load_settings().active_model

    def load_active(self) -> Active:
        """The chosen model, or else the built-in one with a notice of why."""
        try:
            model_id = self.active_id()
            return Active(model_id, load_model(self._path(model_id)))
        except DigitpadError as error:
            notice = tr(
                "Using the built-in model, because the active one cannot be opened: {error}",
                error=error,
            )
            return Active(BUILT_IN, load_model(BUILT_IN_MODEL), notice)

    def choose(self, id_or_name: str) -> Model:
        """Make a model the active one, if it opens."""
        entry = self.find(id_or_name)
        model = load_model(entry.path)
        update_settings(active_model=entry.id)
        return model

    def check_writable(self) -> None:
        """Fail before a run if its result could not be kept and made active."""
        with locked(self.folder):
            check_destination(self._path(self._new_id()), MODEL)
        update_settings()

    def add(self, model: Model, *, activate: bool = True) -> Entry:
        """Keep a model under a new ID and a name of its own."""
        with locked(self.folder):
            model_id, name = self._new_id(), model.card.name
            if any(entry.name == name for entry in self.entries()):
                name = f"{name} ({model_id})"
            self._write(model_id, model.with_card(name=name))
        if activate:
            update_settings(active_model=model_id)
        return self.entry(model_id)

    def import_file(self, path: Path) -> Entry:
        return self.import_model(load_model(path))

    def import_model(self, model: Model) -> Entry:
        """Make a model active, and the user's own. It is copied unless it is here."""
        twin = self.with_fingerprint(model.fingerprint)
        if twin is None:
            return self.add(model.with_card(personal=False))
        self.keep(twin.id)
        self.choose(twin.id)
        return self.entry(twin.id)

    def replace_imported(self, model_id: str, model: Model) -> Entry:
        """Put the same weights, with other assumptions, under an imported model's ID and name."""
        with locked(self.folder):
            self._write(model_id, model.with_card(name=self.entry(model_id).name))
        return self.entry(model_id)

    def keep(self, model_id: str) -> None:
        """From now on teaching must not replace or delete this model."""
        if self.entry(model_id).is_personal:
            with locked(self.folder):
                self._write(model_id, self.load(model_id).with_card(personal=False))

    def replace_personal(self, model_id: str, model: Model) -> Entry:
        """Put new weights under a personal model's ID and name, and make it the active one."""
        with locked(self.folder):
            entry = self.entry(model_id)
            if entry.is_personal:  # another window may just have renamed or deleted it
                self._write(model_id, model.with_card(name=entry.name))
        if not entry.is_personal:
            return self.add(model)
        update_settings(active_model=model_id)
        return self.entry(model_id)

    def rename(self, id_or_name: str, name: str) -> None:
        name = " ".join(name.split())
        if not 0 < len(name) <= MAX_NAME_LENGTH or not is_plain_text(name):
            raise DigitpadError(
                tr("a name must be 1 to {limit} printable characters", limit=MAX_NAME_LENGTH)
            )
        with locked(self.folder):
            entry = self._own(id_or_name, tr("the built-in model cannot be renamed"))
            if any(name in (other.name, other.id) for other in self.entries() if other != entry):
                raise DigitpadError(tr("another model is already called {name!r}", name=name))
            model = load_model(entry.path)
            card = replace(without_data_name(model.card), name=name, personal=False)
            self._write(entry.id, replace(model, card=card))

    def delete(self, id_or_name: str) -> None:
        """Delete a model. If it was the active one, the built-in model takes over."""
        with locked(self.folder):
            entry = self._own(id_or_name, tr("the built-in model cannot be deleted"))
            try:
                was_active = self.active_id() == entry.id
            except DamagedSettingsError:
                was_active = False
            if was_active:
                update_settings(active_model=BUILT_IN)
            patiently(entry.path.unlink)

    def _ids(self) -> list[str]:
        files = (Path(name) for name in names_in(self.folder) if not name.startswith("."))
        ids = {file.stem for file in files if file.suffix == MODEL.suffix} - {BUILT_IN}
        return sorted(ids, key=lambda i: (len(i), i))

    def _is_id(self, text: str) -> bool:
        return text == BUILT_IN or text in self._ids()

    def _new_id(self) -> str:
        return str(max((int(i) for i in self._ids() if i.isdecimal()), default=0) + 1)

    def _write(self, model_id: str, model: Model) -> None:
        write_atomically(self._path(model_id), encode_model(model))

    def _path(self, model_id: str) -> Path:
        if model_id == BUILT_IN:
            return BUILT_IN_MODEL
        return self.folder / f"{Path(model_id).name}{MODEL.suffix}"

    def _own(self, id_or_name: str, refusal: str) -> Entry:
        entry = self.find(id_or_name)
        if entry.is_built_in:
            raise DigitpadError(refusal)
        return entry
