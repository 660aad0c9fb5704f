"""The saved samples, to relabel, delete, export and import."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShowEvent
from PySide6.QtWidgets import QListView, QWidget

from digitpad.base.progress import Note
from digitpad.data.own_data import load_samples
from digitpad.store.samples import Sample
from digitpad.training.events import Event
from digitpad_gui import theme
from digitpad_gui.session import Session
from digitpad_gui.teacher import Edit, Teacher
from digitpad_gui.widgets.choice import DIGIT_NAMES, Choice, claims_digit_key
from digitpad_gui.widgets.choosers import choose_destination, choose_folder, choose_ink_file
from digitpad_gui.widgets.gallery import Gallery
from digitpad_gui.widgets.numbers import counted
from digitpad_gui.widgets.pages import STRETCH, column, menu_button, row, sentence
from digitpad_gui.workers import Task

DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)
NO_SAMPLES = "No samples yet.\nTake the guided minute, correct an answer, or import a file."


class SampleGallery(Gallery):
    """While it has the focus, the digit keys relabel and Delete deletes, rather than the pad's."""

    relabelled = Signal(int)
    deleted = Signal()
    undone = Signal()

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and (event.key() in DELETE_KEYS or event.matches(QKeySequence.StandardKey.Undo))
        ):
            event.accept()
            return True
        return claims_digit_key(event) or super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() in DIGIT_NAMES:
            self.relabelled.emit(int(event.text()))
        elif event.key() in DELETE_KEYS:
            self.deleted.emit()
        elif event.matches(QKeySequence.StandardKey.Undo):
            self.undone.emit()
        else:
            super().keyPressEvent(event)


class SamplesPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._teacher = session, Teacher.of(session)
        self._history: list[Edit] = []
        self._all: list[Sample] = []
        self.shown: list[Sample] = []
        self._loading: Task | None = None
        self._importing = 0

        self.filter = Choice("Show", ["All", *DIGIT_NAMES], padding=6)
        self.gallery = SampleGallery("Your samples")
        self.gallery.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.notice, self.status = sentence(), sentence()
        self.notice.hide()
        self.filter.setToolTip("Show only the samples with one label")
        self.gallery.setToolTip("Ctrl or Shift selects several. Double-click to read one.")
        self.relabel = menu_button(
            "Relabel",
            "Give the selected samples another label (or press its key)",
            {name: partial(self._relabel, int(name)) for name in DIGIT_NAMES},
        )
        self.delete = theme.button("Delete", "Delete the selected samples (Delete)", self._delete)
        self.undo = theme.button(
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
        self.export = theme.button(
            "Export…", "Write all your samples to an ink file", self._ask_where_to_export
        )
        self.teach = theme.button(
            "", "Adapt the active model to all the saved samples", self._teacher.teach
        )
        self.teach.setProperty("primary", True)
        words = "The model believes every label: select a wrong one, and press the right digit."
        header = row(self.status, self.import_, self.export, self.teach)
        header.setStretch(0, 1)
        tools = row(self.filter, STRETCH, self.relabel, self.delete, self.undo)
        layout = column(self, header, theme.caption(words), tools, self.notice, self.gallery)
        layout.setStretchFactor(self.gallery, 1)

        self.filter.chosen.connect(self._show_samples)
        self.gallery.selectionModel().selectionChanged.connect(self._show_state)
        self.gallery.activated.connect(self._read)
        self.gallery.relabelled.connect(self._relabel)
        self.gallery.deleted.connect(self.delete.click)
        self.gallery.undone.connect(self.undo.click)
        self._teacher.samples_changed.connect(self._load)
        self._teacher.state_changed.connect(self._show_state)
        session.model_changed.connect(self._show_state)
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        self._load()  # another window or a command may have changed them

    def _load(self) -> None:
        if self.isVisible():
            if self._loading:
                self._loading.abandon()
            store = self._teacher.store
            self._loading = self._teacher.in_turn(store.read)
            self._loading.finished.connect(self._on_loaded)
            self._loading.failed.connect(self._on_unreadable)

    def _on_loaded(self, result: tuple[list[Sample], int]) -> None:
        self._all, damaged = result
        are = "is" if damaged == 1 else "are"
        self._warn(f"{counted(damaged, 'sample')} {are} damaged and left out." if damaged else "")
        self._show_samples()

    def _on_unreadable(self, message: str) -> None:
        self._all = []
        self._warn(message)
        self._show_samples()

    def _warn(self, text: str) -> None:
        self.notice.setText(f"⚠ {text}")
        self.notice.setVisible(bool(text))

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
        teacher, recognizer = self._teacher, self._session.recognizer
        has_selection = self.gallery.selectionModel().hasSelection()
        can_forget = not self._all and bool(recognizer and recognizer.model.card.parent)
        is_busy = teacher.is_learning or teacher.is_waiting
        self.relabel.setEnabled(has_selection)
        self.delete.setEnabled(has_selection)
        self.undo.setEnabled(bool(self._history))
        self.export.setEnabled(bool(self._all))
        self.teach.setEnabled((bool(self._all) or can_forget) and not is_busy)
        self.teach.setText("Forget my writing" if can_forget else "Teach the model")
        if self._importing:
            news = "Importing…"
        elif is_busy:
            news = "Learning…" if teacher.is_learning else "Waiting for training to end."
        else:
            news = "The model has not seen the changes." if teacher.is_behind and self._all else ""
        self.status.setText(f"{counted(len(self._all), 'sample')}. {news}".strip())

    def _selected(self) -> list[Sample]:
        return [self.shown[number] for number in self.gallery.selected_rows()]

    def _read(self, index: QModelIndex) -> None:
        sample = self.shown[index.row()]
        self._session.show_frame(sample.frame, sample.label)

    def _relabel(self, label: int) -> None:
        if changed := [replace(s, label=label) for s in self._selected() if s.label != label]:
            self._teacher.edit(Edit(keep=changed), self._history)

    def _delete(self) -> None:
        self._teacher.edit(Edit(drop=self._selected()), self._history)

    def _undo(self) -> None:
        self._teacher.undo(self._history)

    def _ask_where_to_export(self) -> None:
        choose_destination(self, "Export samples", "my-handwriting.jsonl", self._export)

    def _export(self, path: Path) -> None:
        self._teacher.in_turn(partial(self._teacher.store.export, path)).finished.connect(
            lambda count: self._session.notify(f"Exported {counted(count, 'sample')} to {path}")
        )

    def _import(self, path: Path) -> None:
        left_out: list[str] = []

        def note(event: Event) -> None:
            if isinstance(event, Note) and event.is_warning:
                left_out.append(event.text)

        def keep(samples: list[Sample]) -> None:
            news = f"Imported {counted(len(samples), 'sample')}."
            if left_out:
                news += f" {counted(len(left_out), 'input')} could not be used. {left_out[0]}"
            saving = self._teacher.edit(Edit(keep=samples), self._history)
            saving.finished.connect(lambda: self._session.notify(news, bool(left_out)))

        task = Task(partial(load_samples, path))
        task.yielded.connect(note)
        task.finished.connect(keep)
        task.failed.connect(self._session.complain)
        task.ended.connect(partial(self._count_imports, -1))
        self._count_imports(1)
        self._session.start(task)

    def _count_imports(self, change: int) -> None:
        self._importing += change
        self._show_state()
