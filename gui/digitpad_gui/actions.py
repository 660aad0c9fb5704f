"""The menus. Each command is one action, which its menu item, its key and its button share."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu, QPlainTextEdit, QToolButton

from digitpad.store.library import BUILT_IN
from digitpad_gui import about, look, model_files
from digitpad_gui.desk import Mode
from digitpad_gui.panels.library import LibraryDialog

if TYPE_CHECKING:
    from digitpad_gui.window import Window

Key = QKeySequence.StandardKey
THEMES = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


def tool_button(action: QAction) -> QToolButton:
    """It takes the focus only from the Tab key, so that the pad keeps its own keys."""
    button = QToolButton()
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setDefaultAction(action)
    button.setAccessibleName(action.iconText())
    return button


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
        action.setIcon(look.icon(icon))
        action.setIconVisibleInMenu(False)
    return action


class Actions:
    def __init__(self, window: Window, tab_titles: list[str]) -> None:
        self._window, self._session, self._desk = window, window.session, window.session.desk
        bar = window.menuBar()
        self._add_file_menu(bar.addMenu("&File"))
        self._add_edit_menu(bar.addMenu("&Edit"))
        self._add_view_menu(bar.addMenu("&View"), tab_titles)
        self.model_menu = bar.addMenu("&Model")
        self._add_model_menu(self.model_menu)
        menu = bar.addMenu("&Help")
        self.guide = _add(menu, "&Using Digitpad", partial(about.show_guide, window), "F1")
        self.about = _add(menu, "&About Digitpad", partial(about.show_about, window))

        for signal in self._session.digit_changed, self._desk.arranged:
            signal.connect(self._enable_for_ink)
        for signal in self._session.library_changed, self._session.training_changed:
            signal.connect(self._enable_for_model)
        self._enable_for_ink()
        self._enable_for_model()

    def _add_file_menu(self, menu: QMenu) -> None:
        window, session, opener = self._window, self._session, self._window.opener
        self.open = _add(menu, "&Open pictures…", opener.ask_for_pictures, Key.Open, short="Open…")
        self.open_folder = _add(menu, "Open a &folder of pictures…", opener.ask_for_folder)
        menu.addSeparator()
        self.open_model = _add(menu, "Open a &model…", opener.ask_for_models, "Ctrl+Shift+O")
        save, export = model_files.ask_to_save, model_files.ask_to_export
        self.save = _add(menu, "&Save the model as…", partial(save, window, session), Key.Save)
        self.export = _add(menu, "&Export the model as ONNX…", partial(export, window, session))
        menu.addSeparator()
        self.quit = _add(menu, "&Quit", window.close, "Ctrl+Q", Key.Close)

    def _add_edit_menu(self, menu: QMenu) -> None:
        desk = self._desk
        self.undo = _add(menu, "&Undo", desk.undo, Key.Undo, icon="undo")
        self.redo = _add(menu, "&Redo", desk.redo, "Ctrl+Shift+Z", Key.Redo, icon="redo")
        self.erase = _add(menu, "&Erase strokes", lambda: None, "Ctrl+E", icon="eraser")
        self.erase.setCheckable(True)
        self.clear = _add(menu, "C&lear", desk.clear, "Delete", "Ctrl+L")
        menu.addSeparator()
        self.copy = _add(menu, "&Copy the text", self._copy, Key.Copy, short="Copy")
        self.paste = _add(menu, "&Paste a picture", self._window.opener.paste, Key.Paste)

    def _add_view_menu(self, menu: QMenu, tab_titles: list[str]) -> None:
        window, desk = self._window, self._desk
        self.modes = {
            mode: _add(menu, f"&{mode.value}", partial(desk.set_mode, mode), f"Ctrl+{number}")
            for number, mode in enumerate(Mode, 1)
        }
        menu.addSeparator()
        back, on = partial(desk.turn_page, -1), partial(desk.turn_page, 1)
        self.previous_page = _add(menu, "Previous picture", back, "PgUp", icon="left")
        self.next_page = _add(menu, "Next picture", on, "PgDown", icon="right")
        menu.addSeparator()
        self.tabs = {
            title: _add(menu, title, partial(window.show_tab, title), f"Ctrl+{number}")
            for number, title in enumerate(tab_titles, len(Mode) + 1)
        }
        menu.addSeparator()
        self.widen = _add(menu, "&Widen the pad over the tabs", window.arrange, "F9", icon="wide")
        self.widen.setCheckable(True)
        self.full_screen = _add(
            menu, "&Full screen", window.toggle_full_screen, "F11", Key.FullScreen
        )
        themes = menu.addMenu("&Theme")
        self.themes = {
            name: _add(themes, text, partial(window.set_theme, name))
            for name, text in THEMES.items()
        }
        for choices in self.modes, self.themes:
            group = QActionGroup(window)
            for action in choices.values():
                action.setCheckable(True)
                group.addAction(action)

    def _add_model_menu(self, menu: QMenu) -> None:
        window, session = self._window, self._session
        self.train = _add(menu, "&Train", window.train_or_stop, "Ctrl+T")
        self.train.setAutoRepeat(False)
        menu.addSeparator()
        choose = partial(session.shelf.choose, BUILT_IN)
        self.built_in = _add(
            menu, "Use the &built-in model", choose, "Ctrl+B", short="Use built-in"
        )
        self.rename = _add(menu, "&Rename…", self._rename, "F2")
        self.delete = _add(menu, "&Delete…", self._delete)
        self.library = _add(menu, "&All models…", self._show_library, "Ctrl+Shift+M")
        menu.addSeparator()
        menu.addActions([self.open_model, self.save, self.export])

    def _copy(self) -> None:
        focus = QApplication.focusWidget()
        if isinstance(focus, QPlainTextEdit) and focus.textCursor().hasSelection():
            focus.copy()
        elif text := self._session.reading.text:
            QApplication.clipboard().setText(text)
            self._session.notify("Copied the text.")

    def _rename(self) -> None:
        if entry := self._session.entry:
            model_files.ask_to_rename(self._window, self._session, entry)

    def _delete(self) -> None:
        if entry := self._session.entry:
            model_files.ask_to_delete(self._window, self._session, [entry])

    def _show_library(self) -> None:
        LibraryDialog(self._window, self._session).open()

    def _enable_for_ink(self) -> None:
        desk, drawing = self._desk, self._desk.drawing
        self.undo.setEnabled(bool(drawing and drawing.can_undo))
        self.redo.setEnabled(bool(drawing and drawing.can_redo))
        self.erase.setEnabled(bool(drawing and drawing.strokes))
        if not self.erase.isEnabled():  # an eraser left on would make the empty pad seem dead
            self.erase.setChecked(False)
        self.copy.setEnabled(bool(self._session.digit))
        self.previous_page.setEnabled(bool(desk.page and desk.page_number > 0))
        self.next_page.setEnabled(bool(desk.page and desk.page_number + 1 < len(desk.pages)))
        self.modes[desk.mode].setChecked(True)

    def _enable_for_model(self) -> None:
        session = self._session
        self.train.setText("S&top training" if session.is_training else "&Train")
        for action in self.rename, self.delete:
            action.setEnabled(model_files.is_own(session.entry))
        for action in self.save, self.export, self.library:
            action.setEnabled(session.recognizer is not None)
