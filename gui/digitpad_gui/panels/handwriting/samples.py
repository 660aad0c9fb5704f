"""The saved samples, to relabel, delete, export and import."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListView, QWidget

from digitpad.store.samples import INK, Sample
from digitpad_gui.base.tasks import Task
from digitpad_gui.base.text import capitalized, counted
from digitpad_gui.jobs.importing import Importer
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.jobs.teaching import Teacher
from digitpad_gui.panels.handwriting.gallery import SampleGallery
from digitpad_gui.state.samples import Edit, SamplesState, Saved
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.choice import DIGIT_NAMES, Choice
from digitpad_gui.widgets.choosers import choose_destination, choose_folder, choose_ink_file
from digitpad_gui.widgets.controls import menu_button, sentence
from digitpad_gui.widgets.layout import STRETCH, column, row

NO_SAMPLES = "No samples yet.\nTake the guided minute, correct an answer, or import a file."


class SamplesView(QWidget):
    picked = Signal(object, int)  # a frame to read, and its label

    def __init__(
        self, samples: SamplesState, teacher: Teacher, importer: Importer, saver: Saver
    ) -> None:
        super().__init__()
        self._samples, self._teacher = samples, teacher
        self._importer, self._saver = importer, saver
        self._is_behind = False  # teaching would change the model
        self._history: list[Edit] = []
        self._all: list[Sample] = []
        self.shown: list[Sample] = []
        self._loading: Task | None = None

        self.filter = Choice("Show", ["All", *DIGIT_NAMES], padding=6)
        self.gallery = SampleGallery("Your samples")
        self.gallery.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.notice, self.status = Banner("warning"), sentence()
        self.filter.setToolTip("Show only the samples with one label")
        self.gallery.setToolTip("Ctrl or Shift selects several. Double-click to read one.")
        self.relabel = menu_button(
            "Relabel",
            "Give the selected samples another label (or press its key)",
            {name: partial(self._relabel, int(name)) for name in DIGIT_NAMES},
        )
        self.delete = controls.button(
            "Delete", "Delete the selected samples (Delete)", self._delete
        )
        self.undo = controls.button(
            "Undo", "Take back the last relabelling, deletion or import", self._undo
        )
        title = "Import samples"
        self.import_ = menu_button(
            "Import",
            "Add labelled digits to your samples",
            {
                "An &ink file…": lambda: choose_ink_file(self, title, self._import),
                "A &folder per label…": lambda: choose_folder(self, title, self._import),
            },
        )
        self.export = controls.button(
            "Export…", "Write all your samples to an ink file", self._ask_where_to_export
        )
        self.teach = controls.button(
            "Teach the model",
            "Adapt the active model to all the saved samples",
            self._teacher.teach,
        )
        self.teach.setProperty("primary", True)
        words = "The model believes every label: select a wrong one, and press the right digit."
        footer = row(self.import_, self.export, STRETCH, self.teach)
        tools = row(self.filter, STRETCH, self.relabel, self.delete, self.undo)
        layout = column(
            self, self.status, controls.caption(words), tools, self.notice, self.gallery, footer
        )
        layout.setStretchFactor(self.gallery, 1)

        self.filter.chosen.connect(self._show_samples)
        self.gallery.selectionModel().selectionChanged.connect(self._show_state)
        self.gallery.activated.connect(self._read)
        self.gallery.relabelled.connect(self._relabel)
        self.gallery.deleted.connect(self.delete.click)
        self.gallery.undone.connect(self.undo.click)
        samples.outdated.connect(self._load)
        samples.erased.connect(self._history.clear)
        teacher.changed.connect(self._show_state)
        importer.changed.connect(self._show_state)
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        self._load()  # another window or a command may have changed them

    def _load(self) -> None:
        if self.isVisible():
            if self._loading:
                self._loading.abandon()
            self._loading = self._samples.read()
            self._loading.finished.connect(self._on_loaded)
            self._loading.failed.connect(self._on_unreadable)

    def _on_loaded(self, saved: Saved) -> None:
        self._all, self._is_behind = saved.samples, saved.status.is_behind
        are = "is" if saved.damaged == 1 else "are"
        damage = f"{counted(saved.damaged, 'sample')} {are} damaged and left out. "
        self.notice.say(damage * bool(saved.damaged) + saved.status.message)
        self._show_samples()

    def _on_unreadable(self, message: str) -> None:
        self._all, self._is_behind = [], False
        self.notice.say(capitalized(message))
        self._show_samples()

    def _show_samples(self) -> None:
        """Newest first. The view keeps its place, so that one after another can be mended."""
        gallery, digit = self.gallery, self.filter.index - 1
        selected = {sample.id for sample in self._selected()}
        place, cursor = gallery.verticalScrollBar().value(), gallery.currentIndex().row()
        self.shown = [s for s in reversed(self._all) if digit in (-1, s.label)]
        hint = f"None is labelled {digit}." if self._all else NO_SAMPLES
        gallery.show_frames([s.frame for s in self.shown], [str(s.label) for s in self.shown], hint)
        if cursor >= 0 and self.shown:
            index = gallery.model().index(min(cursor, len(self.shown) - 1), 0)
            gallery.setCurrentIndex(index)
        gallery.select_rows([n for n, sample in enumerate(self.shown) if sample.id in selected])
        gallery.doItemsLayout()
        gallery.verticalScrollBar().setValue(place)
        self._show_state()

    def _show_state(self) -> None:
        teacher = self._teacher
        has_selection = self.gallery.selectionModel().hasSelection()
        is_busy = teacher.is_learning or teacher.is_waiting
        self.relabel.setEnabled(has_selection)
        self.delete.setEnabled(has_selection)
        self.undo.setEnabled(bool(self._history))
        self.export.setEnabled(bool(self._all))
        self.teach.setEnabled((bool(self._all) or self._is_behind) and not is_busy)
        if self._importer.is_busy:
            news = "Importing…"
        elif is_busy:
            news = "Learning…" if teacher.is_learning else "Waiting for training to end."
        else:
            news = "The model has not seen the changes." if self._is_behind and self._all else ""
        self.status.setText(f"{counted(len(self._all), 'sample')}. {news}".strip())

    def _selected(self) -> list[Sample]:
        return [self.shown[number] for number in self.gallery.selected_rows()]

    def _read(self, index: QModelIndex) -> None:
        sample = self.shown[index.row()]
        self.picked.emit(sample.frame, sample.label)

    def _relabel(self, label: int) -> None:
        if changed := [replace(s, label=label) for s in self._selected() if s.label != label]:
            self._samples.edit(Edit(keep=changed), self._history)

    def _delete(self) -> None:
        self._samples.edit(Edit(drop=self._selected()), self._history)

    def _undo(self) -> None:
        self._samples.undo(self._history)

    def _ask_where_to_export(self) -> None:
        choose_destination(self, "Export samples", "my-handwriting.jsonl", self._export)

    def _export(self, path: Path) -> None:
        self._saver.save(path, INK, self._samples.store.export)

    def _import(self, path: Path) -> None:
        self._importer.start(path, self._history)
