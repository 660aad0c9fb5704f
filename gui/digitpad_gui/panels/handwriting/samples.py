"""The saved samples, to relabel, delete, export and import."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QListView, QSizePolicy, QWidget

from digitpad.base.language import joined_sentences, tr, trn
from digitpad.model.class_names import DIGIT_NAMES, Names
from digitpad.store.personal import SampleStatus
from digitpad.store.samples import INK, Sample
from digitpad_gui.base.keys import key_name
from digitpad_gui.base.tasks import Task
from digitpad_gui.base.text import capitalized
from digitpad_gui.jobs.importing import Importer
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.jobs.teaching import Teacher
from digitpad_gui.panels.handwriting.gallery import SampleGallery
from digitpad_gui.state.samples import Edit, SamplesState, Saved
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.choice import Choice
from digitpad_gui.widgets.choosers import choose_destination, choose_folder
from digitpad_gui.widgets.controls import menu_button, sentence
from digitpad_gui.widgets.data_choosers import choose_data_files, literal
from digitpad_gui.widgets.layout import STRETCH, column, row


class SamplesView(QWidget):
    picked = Signal(object, object)  # a frame to read, and its label if the model has that class

    def __init__(
        self, samples: SamplesState, teacher: Teacher, importer: Importer, saver: Saver
    ) -> None:
        super().__init__()
        self._samples, self._teacher = samples, teacher
        self._importer, self._saver = importer, saver
        self._status: SampleStatus | None = None  # if the model in use has these classes
        self._history: list[Edit] = []
        self._all: list[Sample] = []
        self.shown: list[Sample] = []
        self._loading: Task | None = None

        self.filter = Choice(tr("Show"), [tr("All"), *DIGIT_NAMES], padding=6)
        self.class_filter = QComboBox(maxVisibleItems=16)
        self.class_filter.setAccessibleName(tr("Show"))
        self.class_filter.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.gallery = SampleGallery(tr("Your samples"))
        self.gallery.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.notice, self.status = Banner("warning"), sentence()
        self.filter.setToolTip(tr("Show only the samples with one label"))
        self.gallery.setToolTip(
            tr(
                "{control} or {shift} selects several. Double-click to read one.",
                control=key_name("Ctrl"),
                shift=key_name("Shift"),
            )
        )
        self.relabel = menu_button(
            tr("Relabel"),
            tr("Give the selected samples another label (or press its key)"),
            {},
        )
        self.delete = controls.button(
            tr("Delete"), tr("Delete the selected samples (Delete)"), self._delete
        )
        self.undo = controls.button(
            tr("Undo"), tr("Take back the last relabelling, deletion or import"), self._undo
        )
        title = tr("Import samples")
        self.import_ = menu_button(
            tr("Import"),
            tr("Add labelled drawings, such as those that others have exported"),
            {
                tr("An &ink file, CSV or .npz, or several…"): lambda: choose_data_files(
                    self, title, self._import
                ),
                tr("A &folder…"): lambda: choose_folder(
                    self, title, lambda path: self._import([path])
                ),
            },
        )
        self.export = controls.button(
            tr("Export…"), tr("Write all your samples to an ink file"), self._ask_where_to_export
        )
        self.teach = controls.button(
            tr("Teach the model"),
            tr("Adapt the active model to all the saved samples"),
            self._teacher.teach,
        )
        self.teach.setProperty("primary", True)
        words = tr("The model believes every label: select a wrong one, and relabel it.")
        self.train = controls.button(
            tr("Train"),
            tr("Train a new model on all your drawings of these classes"),
            lambda: teacher.train_requested.emit(samples.class_names),
        )
        self.train.setProperty("primary", True)
        footer = row(self.import_, self.export, STRETCH, self.teach, self.train)
        tools = row(self.filter, self.class_filter, STRETCH, self.relabel, self.delete, self.undo)
        tools.setStretch(1, 2)
        tools.setStretch(2, 1)
        layout = column(
            self, self.status, controls.caption(words), tools, self.notice, self.gallery, footer
        )
        layout.setStretchFactor(self.gallery, 1)

        self.filter.chosen.connect(self._show_samples)
        self.class_filter.activated.connect(self._show_samples)
        samples.shown_changed.connect(self._show_classes)
        self.gallery.selectionModel().selectionChanged.connect(self._show_state)
        self.gallery.activated.connect(self._read)
        self.gallery.relabelled.connect(self._relabel)
        self.gallery.deleted.connect(self.delete.click)
        self.gallery.undone.connect(self.undo.click)
        samples.outdated.connect(self._load)
        samples.erased.connect(self._history.clear)
        teacher.changed.connect(self._show_state)
        importer.changed.connect(self._show_state)
        self._show_classes()

    @property
    def _labels(self) -> Names:
        return self._samples.shown.labels

    def _show_classes(self) -> None:
        is_own, menu = bool(self._samples.class_names), self.relabel.menu()
        self._all, self._status = [], None
        self.gallery.clearSelection()
        self.filter.setVisible(not is_own)
        self.class_filter.setVisible(is_own)
        self.class_filter.clear()
        self.class_filter.addItems([tr("All classes"), *self._labels])
        self.train.setVisible(is_own)
        self.teach.setVisible(not is_own)
        self.gallery.keys = self._labels
        menu.clear()
        for name in self._labels:
            menu.addAction(literal(name), partial(self._relabel, name))
        self._show_samples()

    def showEvent(self, event: QShowEvent) -> None:
        self._samples.list_sets()
        self._load()  # another window or a command may have changed them

    def _load(self) -> None:
        if self.isVisible():
            if self._loading:
                self._loading.abandon()
            self._loading = self._samples.read()
            self._loading.finished.connect(self._on_loaded)
            self._loading.failed.connect(self._on_unreadable)

    def _on_loaded(self, saved: Saved) -> None:
        self._all, self._status = saved.samples, saved.status
        damage = trn(
            "{count} sample is damaged and left out.",
            "{count:,} samples are damaged and left out.",
            saved.damaged,
        )
        held = saved.status.message if saved.status else ""
        self.notice.say(joined_sentences(damage * bool(saved.damaged), held))
        self._show_samples()

    def _on_unreadable(self, message: str) -> None:
        self._all, self._status = [], None
        self.notice.say(capitalized(message))
        self._show_samples()

    def _show_samples(self) -> None:
        """Newest first. The view keeps its place, so that one after another can be mended."""
        gallery, names = self.gallery, self._labels
        is_own = self._samples.class_names
        only = (self.class_filter.currentIndex() if is_own else self.filter.index) - 1
        selected = {sample.id for sample in self._selected()}
        place, cursor = gallery.verticalScrollBar().value(), gallery.currentIndex().row()
        self.shown = [s for s in reversed(self._all) if only in (-1, s.label)]
        hint = tr("No samples yet.\nTake the guided minute, correct an answer, or import a file.")
        if self._all:
            hint = tr("None is labelled {label}.", label=names[only])
        words = [gallery.fitted(name) for name in names]
        gallery.show_frames(
            [s.frame for s in self.shown], [words[s.label] for s in self.shown], hint
        )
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
        is_behind = bool(self._status and self._status.is_behind)
        self.teach.setEnabled(bool(self._status and (self._all or is_behind)) and not is_busy)
        self.train.setEnabled(bool(self._all) and not teacher.is_held)
        if self._importer.is_busy:
            news = tr("Importing…")
        elif is_busy:
            news = tr("Learning…") if teacher.is_learning else tr("Waiting for training to end.")
        else:
            news = tr("The model has not seen the changes.") if is_behind and self._all else ""
        count = trn("{count} sample.", "{count:,} samples.", len(self._all))
        self.status.setText(joined_sentences(count, news))

    def _selected(self) -> list[Sample]:
        return [self.shown[number] for number in self.gallery.selected_rows()]

    def _read(self, index: QModelIndex) -> None:
        sample = self.shown[index.row()]
        self.picked.emit(sample.frame, sample.label if self._status else None)

    def _relabel(self, name: str) -> None:
        label = self._labels.index(name)
        if changed := [replace(s, label=label) for s in self._selected() if s.label != label]:
            self._edit(Edit(keep=changed))

    def _delete(self) -> None:
        self._edit(Edit(drop=self._selected()))

    def _edit(self, edit: Edit) -> None:
        self._samples.edit(replace(edit, class_names=self._samples.class_names), self._history)

    def _undo(self) -> None:
        self._samples.undo(self._history)

    def _ask_where_to_export(self) -> None:
        choose_destination(self, tr("Export samples"), "my-handwriting.jsonl", self._export)

    def _export(self, path: Path) -> None:
        self._saver.save(path, INK, self._samples.shown.export)

    def _import(self, paths: list[Path]) -> None:
        self._importer.start(paths, self._history)
