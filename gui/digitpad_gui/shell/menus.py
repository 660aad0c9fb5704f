"""The menus, but for that of the sheets."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QPlainTextEdit

from digitpad.base.language import tr, tr_later
from digitpad.store.library import BUILT_IN
from digitpad_assets import EXAMPLE_FORM, EXAMPLE_PILE
from digitpad_gui.jobs.piles import PileReader
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.panels.models.checkpoint import CheckpointDialog
from digitpad_gui.panels.models.dialogs import (
    ask_to_delete,
    ask_to_export,
    ask_to_rename,
    ask_to_save,
    is_own,
)
from digitpad_gui.panels.models.table import LibraryDialog
from digitpad_gui.shell.about import show_about, show_help
from digitpad_gui.shell.actions import NATIVE, Key, add_action
from digitpad_gui.shell.opener import Opener
from digitpad_gui.shell.window import Tab, Window
from digitpad_gui.state.form_draft import FormDraft
from digitpad_gui.state.ink import InkState, Mode
from digitpad_gui.state.library import LibraryState
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.state.sheets import OpenSheets

THEMES = {
    "system": tr_later("As the &system"),
    "light": tr_later("&Light"),
    "dark": tr_later("&Dark"),
}
MODES = {
    Mode.DIGIT: tr_later("&One digit"),
    Mode.NUMBER: tr_later("&Number"),
    Mode.PICTURE: tr_later("&Picture"),
}
SCREEN_TIPS = (
    tr_later("All the ink is read as one digit"),
    tr_later("Write several digits, and copy them as text"),
    tr_later("Pick and explain the digits of a picture"),
    tr_later("Check a pile of pages, and export it as a spreadsheet"),
)


def _exclusive(menu: QMenu, actions: Iterable[QAction]) -> None:
    group = QActionGroup(menu)
    for action in actions:
        action.setCheckable(True)
        group.addAction(action)


class FileMenu:
    def __init__(self, window: Window, opener: Opener, model: ModelInUse, saver: Saver) -> None:
        menu = window.menuBar().addMenu(tr("&File"))
        self.open = add_action(
            menu,
            tr("&Open pages or pictures…"),
            opener.ask_for_pictures,
            Key.Open,
            short=tr("Open…"),
        )
        self.open_folder = add_action(menu, tr("Open a &folder…"), opener.ask_for_folder)
        menu.addSeparator()
        self.open_model = add_action(
            menu, tr("Open a &model…"), opener.ask_for_models, "Ctrl+Shift+O"
        )
        save, export = (partial(ask, window, model, saver) for ask in (ask_to_save, ask_to_export))
        self.save = add_action(menu, tr("&Save the model as…"), save, Key.Save)
        self.export = add_action(menu, tr("&Export the model as ONNX…"), export)
        menu.addSeparator()
        self.quit = add_action(menu, tr("&Quit"), window.close, "Ctrl+Q", Key.Close)


class EditMenu(QObject):
    """Its commands act on whichever has the window: the pad, the sheets or a form's fields."""

    said = Signal(str)  # news for the user

    def __init__(
        self,
        window: Window,
        ink: InkState,
        reading: ReadingState,
        sheets: OpenSheets,
        draft: FormDraft,
        opener: Opener,
    ) -> None:
        super().__init__(window)
        self._ink, self._reading, self._sheets, self._draft = ink, reading, sheets, draft
        self.menu = menu = window.menuBar().addMenu(tr("&Edit"))
        self.undo = add_action(
            menu, tr("&Undo"), lambda: self._target.undo(), Key.Undo, icon="undo"
        )
        self.redo = add_action(
            menu, tr("&Redo"), lambda: self._target.redo(), "Ctrl+Shift+Z", Key.Redo, icon="redo"
        )
        self.erase = add_action(menu, tr("&Erase strokes"), None, "Ctrl+E", icon="eraser")
        self.erase.setCheckable(True)
        self.clear = add_action(
            menu, tr("C&lear"), lambda: self._target.clear(), "Delete", "Ctrl+L"
        )
        menu.addSeparator()
        self.copy = add_action(menu, tr("&Copy the text"), self._copy, Key.Copy, short=tr("Copy"))
        self.paste = add_action(menu, tr("&Paste a picture"), opener.paste, Key.Paste)
        of_sheets = sheets.shown_changed, sheets.pile_changed, sheets.busy_changed
        for signal in reading.changed, *of_sheets, draft.changed, draft.open_changed:
            signal.connect(self._enable)
        self._enable()

    @property
    def _target(self) -> InkState | OpenSheets | FormDraft:
        if not self._sheets.is_shown:
            return self._ink
        return self._draft if self._draft.is_open else self._sheets

    def _copy(self) -> None:
        focus = QApplication.focusWidget()
        if isinstance(focus, QPlainTextEdit) and focus.textCursor().hasSelection():
            focus.copy()
        elif self._sheets.is_shown:
            QApplication.clipboard().setText(self._sheets.selected_text())
            self.said.emit(tr("Copied the selected cells."))
        elif text := self._reading.current.text:
            QApplication.clipboard().setText(text)
            self.said.emit(tr("Copied the text."))

    def _enable(self) -> None:
        pad, sheets = self._ink.pad, self._sheets
        history = self._draft if self._draft.is_open else sheets
        steps = history if sheets.is_shown else pad
        self.undo.setEnabled(bool(steps and steps.can_undo))
        self.redo.setEnabled(bool(steps and steps.can_redo))
        self.erase.setEnabled(bool(pad and pad.strokes) and not sheets.is_shown)
        if not self.erase.isEnabled():  # an eraser left on would make the empty pad seem dead
            self.erase.setChecked(False)
        self.clear.setEnabled(sheets.can_edit or not sheets.is_shown)
        self.copy.setEnabled(bool(sheets.sheet if sheets.is_shown else self._reading.digit))


class ViewMenu(QObject):
    picture_requested = Signal()  # of the page that is being checked

    def __init__(self, window: Window, ink: InkState, sheets: OpenSheets, draft: FormDraft) -> None:
        super().__init__(window)
        self._ink, self._sheets, self._draft = ink, sheets, draft
        self.menu = menu = window.menuBar().addMenu(tr("&View"))
        self.modes = {
            mode: add_action(
                menu, tr(MODES[mode]), partial(self._show_mode, mode), f"Ctrl+{number}"
            )
            for number, mode in enumerate(Mode, 1)
        }
        self.sheets = add_action(menu, tr("&Sheets"), sheets.show, "Ctrl+9")
        self.screens = [*self.modes.values(), self.sheets]
        for action, tip in zip(self.screens, SCREEN_TIPS, strict=True):
            action.setToolTip(f"{tr(tip)} ({action.shortcut().toString(NATIVE)})")
        _exclusive(menu, self.screens)
        menu.addSeparator()
        back, on = partial(self._turn_page, -1), partial(self._turn_page, 1)
        self.previous_picture = add_action(menu, tr("Previous page"), back, "PgUp", icon="left")
        self.next_picture = add_action(menu, tr("Next page"), on, "PgDown", icon="right")
        menu.addSeparator()
        for number, tab in enumerate(Tab, len(Mode) + 1):
            add_action(menu, tr(tab.value), partial(window.show_tab, tab), f"Ctrl+{number}")
        menu.addSeparator()
        self.widen = add_action(
            menu, tr("&Widen the pad over the tabs"), window.toggle_wide, "F9", icon="wide"
        )
        self.widen.setCheckable(True)
        window.widened.connect(self.widen.setChecked)
        self.present = add_action(
            menu, tr("P&resent the tab in large type"), window.toggle_presenting, "F5"
        )
        self.present.setCheckable(True)
        window.presented.connect(self.present.setChecked)
        add_action(menu, tr("&Full screen"), window.toggle_full_screen, "F11", Key.FullScreen)
        themes = menu.addMenu(tr("&Theme"))
        self.themes = {
            name: add_action(themes, tr(text), partial(window.set_theme, name))
            for name, text in THEMES.items()
        }
        _exclusive(menu, self.themes.values())
        self.themes[window.theme].setChecked(True)
        of_sheets = sheets.shown_changed, sheets.pile_changed, sheets.moved, draft.open_changed
        for signal in ink.arranged, *of_sheets:
            signal.connect(self._enable)
        self._enable()

    def _show_mode(self, mode: Mode) -> None:
        if mode is Mode.PICTURE and self._sheets.is_shown and self._sheets.sheet:
            self.picture_requested.emit()
        self._ink.set_mode(mode)
        self._sheets.hide()

    def _turn_page(self, step: int) -> None:
        (self._sheets.turn_page if self._sheets.is_shown else self._ink.turn_picture)(step)

    def _enable(self) -> None:
        ink, sheets = self._ink, self._sheets
        if not sheets.is_shown:
            page, pages = (ink.picture_number, len(ink.pictures)) if ink.picture else (0, 0)
        elif sheets.pile and not self._draft.is_open:
            page, pages = sheets.spot.page, len(sheets.pile)
        else:
            page = pages = 0
        self.previous_picture.setEnabled(page > 0)
        self.next_picture.setEnabled(page + 1 < pages)
        self.widen.setEnabled(not sheets.is_shown)
        (self.sheets if sheets.is_shown else self.modes[ink.mode]).setChecked(True)


class ModelMenu(QObject):
    train_requested = Signal()  # or, during a run, Stop
    forget_requested = Signal()

    def __init__(self, window: Window, library: LibraryState, files: FileMenu) -> None:
        super().__init__(window)
        self._window, self._library = window, library
        self.menu = menu = window.menuBar().addMenu(tr("&Model"))
        self.train = add_action(menu, tr("&Train"), self.train_requested.emit, "Ctrl+T")
        self.train.setAutoRepeat(False)
        menu.addSeparator()
        choose = partial(library.choose, BUILT_IN)
        self.built_in = add_action(
            menu, tr("Use the &built-in model"), choose, "Ctrl+B", short=tr("Use built-in")
        )
        self.rename = add_action(menu, tr("&Rename…"), self._rename, "F2")
        self.delete = add_action(menu, tr("&Delete…"), self._delete)
        self.checkpoint = add_action(menu, tr("C&heckpoint settings…"), self._ask_about_checkpoint)
        self.all_models = add_action(menu, tr("&All models…"), self._show_library, "Ctrl+Shift+M")
        self.forget = add_action(menu, tr("&Forget my writing…"), self.forget_requested.emit)
        menu.addSeparator()
        menu.addActions([files.open_model, files.save, files.export])
        library.changed.connect(self._enable)
        self._enable()

    def show_training(self, is_training: bool) -> None:
        self.train.setText(tr("S&top training") if is_training else tr("&Train"))

    def _rename(self) -> None:
        if entry := self._library.entry_in_use:
            ask_to_rename(self._window, self._library, entry)

    def _delete(self) -> None:
        if entry := self._library.entry_in_use:
            ask_to_delete(self._window, self._library, [entry])

    def _ask_about_checkpoint(self) -> None:
        if entry := self._library.entry_in_use:
            CheckpointDialog(self._window, self._library, entry).open()

    def _show_library(self) -> None:
        LibraryDialog(self._window, self._library).open()

    def _enable(self) -> None:
        for action in self.rename, self.delete:
            action.setEnabled(is_own(self._library.entry_in_use))
        entry = self._library.entry_in_use
        self.checkpoint.setEnabled(bool(entry and entry.card and entry.card.imported))


class HelpMenu:
    def __init__(self, window: Window, piles: PileReader) -> None:
        self.menu = menu = window.menuBar().addMenu(tr("&Help"))
        self.using = add_action(menu, tr("&Using Digitpad"), partial(show_help, window), "F1")
        example = partial(piles.open_files, [EXAMPLE_PILE], EXAMPLE_FORM)
        self.example = add_action(menu, tr("Open the &example pile"), example)
        self.about = add_action(menu, tr("&About Digitpad"), partial(show_about, window))
