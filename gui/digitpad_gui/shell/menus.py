"""The menus. Each command is one action, which its menu item, its key and its button share."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QPlainTextEdit

from digitpad.store.library import BUILT_IN
from digitpad_gui.base.icons import load_icon
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.panels.models.dialogs import (
    ask_to_delete,
    ask_to_export,
    ask_to_rename,
    ask_to_save,
    is_own,
)
from digitpad_gui.panels.models.table import LibraryDialog
from digitpad_gui.shell.about import show_about, show_help
from digitpad_gui.shell.opener import Opener
from digitpad_gui.shell.window import Tab, Window
from digitpad_gui.state.ink import InkState, Mode
from digitpad_gui.state.library import LibraryState
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.reading import ReadingState

Key = QKeySequence.StandardKey
THEMES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


def _add(
    menu: QMenu,
    text: str,
    command: Callable[[], object],
    *keys: str | Key,
    icon: str = "",
    short: str = "",
) -> QAction:
    """`short` is what its button says, where that is not the `icon`."""
    action = menu.addAction(text)
    action.triggered.connect(lambda: command())
    bindings = (
        [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        for key in keys
    )
    # Two equal keys would make each other ambiguous, and then neither works.
    action.setShortcuts(list({key.toString(): key for each in bindings for key in each}.values()))
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setToolTip(action.iconText().rstrip("…") + (f" ({key})" if key else ""))
    action.setIconText(short)
    if icon:
        action.setIcon(load_icon(icon))
        action.setIconVisibleInMenu(False)
    return action


def _exclusive(menu: QMenu, actions: Iterable[QAction]) -> None:
    group = QActionGroup(menu)
    for action in actions:
        action.setCheckable(True)
        group.addAction(action)


class FileMenu:
    def __init__(self, window: Window, opener: Opener, model: ModelInUse, saver: Saver) -> None:
        menu = window.menuBar().addMenu("&File")
        self.open = _add(menu, "&Open pictures…", opener.ask_for_pictures, Key.Open, short="Open…")
        self.open_folder = _add(menu, "Open a &folder of pictures…", opener.ask_for_folder)
        menu.addSeparator()
        self.open_model = _add(menu, "Open a &model…", opener.ask_for_models, "Ctrl+Shift+O")
        save, export = (partial(ask, window, model, saver) for ask in (ask_to_save, ask_to_export))
        self.save = _add(menu, "&Save the model as…", save, Key.Save)
        self.export = _add(menu, "&Export the model as ONNX…", export)
        menu.addSeparator()
        self.quit = _add(menu, "&Quit", window.close, "Ctrl+Q", Key.Close)


class EditMenu(QObject):
    said = Signal(str)  # news for the user

    def __init__(
        self, window: Window, ink: InkState, reading: ReadingState, opener: Opener
    ) -> None:
        super().__init__(window)
        self._ink, self._reading = ink, reading
        menu = window.menuBar().addMenu("&Edit")
        self.undo = _add(menu, "&Undo", ink.undo, Key.Undo, icon="undo")
        self.redo = _add(menu, "&Redo", ink.redo, "Ctrl+Shift+Z", Key.Redo, icon="redo")
        self.erase = _add(menu, "&Erase strokes", lambda: None, "Ctrl+E", icon="eraser")
        self.erase.setCheckable(True)
        self.clear = _add(menu, "C&lear", ink.clear, "Delete", "Ctrl+L")
        menu.addSeparator()
        self.copy = _add(menu, "&Copy the text", self._copy, Key.Copy, short="Copy")
        self.paste = _add(menu, "&Paste a picture", opener.paste, Key.Paste)
        reading.changed.connect(self._enable)
        self._enable()

    def _copy(self) -> None:
        focus = QApplication.focusWidget()
        if isinstance(focus, QPlainTextEdit) and focus.textCursor().hasSelection():
            focus.copy()
        elif text := self._reading.current.text:
            QApplication.clipboard().setText(text)
            self.said.emit("Copied the text.")

    def _enable(self) -> None:
        pad = self._ink.pad
        self.undo.setEnabled(bool(pad and pad.can_undo))
        self.redo.setEnabled(bool(pad and pad.can_redo))
        self.erase.setEnabled(bool(pad and pad.strokes))
        if not self.erase.isEnabled():  # an eraser left on would make the empty pad seem dead
            self.erase.setChecked(False)
        self.copy.setEnabled(bool(self._reading.digit))


class ViewMenu(QObject):
    def __init__(self, window: Window, ink: InkState) -> None:
        super().__init__(window)
        self._ink = ink
        menu = window.menuBar().addMenu("&View")
        self.modes = {
            mode: _add(menu, f"&{mode.value}", partial(ink.set_mode, mode), f"Ctrl+{number}")
            for number, mode in enumerate(Mode, 1)
        }
        _exclusive(menu, self.modes.values())
        menu.addSeparator()
        back, on = partial(ink.turn_picture, -1), partial(ink.turn_picture, 1)
        self.previous_picture = _add(menu, "Previous picture", back, "PgUp", icon="left")
        self.next_picture = _add(menu, "Next picture", on, "PgDown", icon="right")
        menu.addSeparator()
        for number, tab in enumerate(Tab, len(Mode) + 1):
            _add(menu, tab.value, partial(window.show_tab, tab), f"Ctrl+{number}")
        menu.addSeparator()
        self.widen = _add(
            menu, "&Widen the pad over the tabs", window.toggle_wide, "F9", icon="wide"
        )
        self.widen.setCheckable(True)
        window.widened.connect(self.widen.setChecked)
        _add(menu, "&Full screen", window.toggle_full_screen, "F11", Key.FullScreen)
        themes = menu.addMenu("&Theme")
        self.themes = {
            name: _add(themes, text, partial(window.set_theme, name))
            for name, text in THEMES.items()
        }
        _exclusive(menu, self.themes.values())
        self.themes[window.theme].setChecked(True)
        ink.arranged.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        ink = self._ink
        self.previous_picture.setEnabled(bool(ink.picture and ink.picture_number > 0))
        self.next_picture.setEnabled(bool(ink.picture and ink.picture is not ink.pictures[-1]))
        self.modes[ink.mode].setChecked(True)


class ModelMenu(QObject):
    train_requested = Signal()  # or, during a run, Stop
    forget_requested = Signal()

    def __init__(self, window: Window, library: LibraryState, files: FileMenu) -> None:
        super().__init__(window)
        self._window, self._library = window, library
        self.menu = menu = window.menuBar().addMenu("&Model")
        self.train = _add(menu, "&Train", self.train_requested.emit, "Ctrl+T")
        self.train.setAutoRepeat(False)
        menu.addSeparator()
        choose = partial(library.choose, BUILT_IN)
        self.built_in = _add(
            menu, "Use the &built-in model", choose, "Ctrl+B", short="Use built-in"
        )
        self.rename = _add(menu, "&Rename…", self._rename, "F2")
        self.delete = _add(menu, "&Delete…", self._delete)
        self.all_models = _add(menu, "&All models…", self._show_library, "Ctrl+Shift+M")
        self.forget = _add(menu, "&Forget my writing…", self.forget_requested.emit)
        menu.addSeparator()
        menu.addActions([files.open_model, files.save, files.export])
        library.changed.connect(self._enable)
        self._enable()

    def show_training(self, is_training: bool) -> None:
        self.train.setText("S&top training" if is_training else "&Train")

    def _rename(self) -> None:
        if entry := self._library.entry_in_use:
            ask_to_rename(self._window, self._library, entry)

    def _delete(self) -> None:
        if entry := self._library.entry_in_use:
            ask_to_delete(self._window, self._library, [entry])

    def _show_library(self) -> None:
        LibraryDialog(self._window, self._library).open()

    def _enable(self) -> None:
        for action in self.rename, self.delete:
            action.setEnabled(is_own(self._library.entry_in_use))


class HelpMenu:
    def __init__(self, window: Window) -> None:
        menu = window.menuBar().addMenu("&Help")
        self.using = _add(menu, "&Using Digitpad", partial(show_help, window), "F1")
        self.about = _add(menu, "&About Digitpad", partial(show_about, window))
