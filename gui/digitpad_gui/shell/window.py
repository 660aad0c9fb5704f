"""The main window: it places the panels, and remembers its size and theme."""

from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum

from PySide6.QtCore import QByteArray, QEvent, QRect, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QShortcut
from PySide6.QtWidgets import (
    QApplication,
    QMainWindow,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QToolButton,
    QWidget,
)

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr, tr_later
from digitpad.store.settings import load_settings, update_settings
from digitpad_gui.base import style
from digitpad_gui.base.icons import load_icon
from digitpad_gui.base.large_type import magnify
from digitpad_gui.base.spacing import GAP, MARGIN
from digitpad_gui.panels.models.bar import ModelBar
from digitpad_gui.panels.pad.panel import PadPanel
from digitpad_gui.shell.opener import Opener
from digitpad_gui.state.ink import Mode
from digitpad_gui.widgets.banner import NoticeStack
from digitpad_gui.widgets.layout import column, row

FIRST_SIZE = QSize(1272, 688)  # with its frame and title bar, this fits 1280x720
SHARES = [530, 710]  # of the width, for the pad's side and the tabs'
NOTICE_WIDTH = 640
NOTICE_FOOT = 52  # pixels from the window's foot: clear of a row of buttons
# Presented type is this many times as large, in a window as high as a 720-line projector's. In a
# larger one it keeps the same share of the window.
LARGE_TYPE = 1.5


class Tab(StrEnum):
    TRAINING = tr_later("Training")
    EXPLAIN = tr_later("Explain")
    EVALUATE = tr_later("Evaluate")
    COMPARE = tr_later("Compare")
    HANDWRITING = tr_later("My handwriting")


class Window(QMainWindow):
    """It starts empty, so that menus and dialogs can belong to it, and is then given its panels."""

    closing = Signal()
    widened = Signal(bool)
    presented = Signal(bool)
    tab_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Digitpad")
        self._remembered: dict[str, str] = {}
        with suppress(DigitpadError):  # the library says so, when it looks for the active model
            self._remembered = load_settings().window
        self.set_theme(self._remembered.get("theme", "system"))
        self.notice_stack = NoticeStack(self)
        self._screens = QStackedWidget()
        self.tabs = QTabWidget()
        self.tabs.setObjectName("tabs")
        self.tabs.setAccessibleName(tr("Tabs"))
        self.is_presenting, self._type_scale = False, 1.0
        self.figure_button = _corner_button(tr("Figure"), tr("Copy or save a figure"))
        self.figure_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.present_button = _corner_button(
            tr("Present"), tr("Give this tab the whole window, in large type (F5)")
        )
        self.present_button.setIcon(load_icon("present"))
        self.present_button.clicked.connect(self.toggle_presenting)
        corner = QWidget()
        self._corner_row = row(self.figure_button, self.present_button)
        column(corner, self._corner_row)
        self.tabs.setCornerWidget(corner)
        QShortcut(Qt.Key.Key_Escape, self, self._escape)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)

    @property
    def was_on_sheets(self) -> bool:
        """Whether the sheets had the window when it was last open."""
        return self._remembered.get("screen") == "sheets"

    def place(
        self,
        pad_panel: PadPanel,
        model_bar: ModelBar,
        run_bar: QWidget,
        tabs: dict[Tab, QWidget],
        sheets: QWidget,
    ) -> None:
        self._pad_panel, self._model_bar, self._run_bar = pad_panel, model_bar, run_bar
        for tab in Tab:
            self.tabs.addTab(tabs[tab], tr(tab.value))
        self._right = QWidget()
        self._right_column = column(self._right, model_bar, run_bar, self.tabs)
        self._right_column.setSpacing(2)
        splitter = QSplitter(childrenCollapsible=False, handleWidth=MARGIN)
        splitter.addWidget(pad_panel)
        splitter.addWidget(self._right)
        splitter.setSizes(SHARES)
        self._screens.addWidget(splitter)
        self._screens.addWidget(sheets)
        self.setCentralWidget(QWidget())
        self._column = column(self.centralWidget(), self._screens)
        self._column.setContentsMargins(MARGIN, 4, MARGIN, 10)
        self._column.setStretch(0, 1)
        geometry = self._remembered.get("geometry", "").encode()
        if not self.restoreGeometry(QByteArray.fromBase64(geometry)):
            self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize()))
        pad_panel.views.pads[Mode.DIGIT].setFocus()

    def place_at_foot(self, widget: QWidget) -> None:
        self._column.addWidget(widget)

    def offer_while_presenting(self, action: QAction) -> None:
        """For a command whose usual button is out of sight then."""
        button = _corner_button(action.iconText(), action.toolTip())
        button.setDefaultAction(action)
        button.hide()
        self._corner_row.insertWidget(0, button)
        self.presented.connect(button.setVisible)

    def send_drops_to(self, opener: Opener) -> None:
        self._opener = opener
        self.setAcceptDrops(True)

    def show_sheets(self, is_shown: bool) -> None:
        if is_shown:
            self.set_presenting(False)
        self._screens.setCurrentIndex(is_shown)
        if not is_shown:
            self._pad_panel.views.take_keys()
        self._place_notices()

    def show_busy(self, is_busy: bool) -> None:
        if is_busy:
            self.setCursor(Qt.CursorShape.BusyCursor)
        else:
            self.unsetCursor()

    def show_tab(self, tab: Tab) -> None:
        self.tab_requested.emit()
        if self._right.isHidden():
            self.toggle_wide()
        self.tabs.setCurrentIndex(list(Tab).index(tab))

    def set_theme(self, name: str) -> None:
        self.theme = name if name in style.SCHEMES else "system"
        style.apply(self.theme)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def toggle_wide(self) -> None:
        """Without the tabs, the pad's side has the whole window, as a projector wants it."""
        self.set_presenting(False)
        is_wide = not self._right.isHidden()
        if is_wide:
            self._pad_panel.top_row.addWidget(self._model_bar)
            self._pad_panel.rows.insertWidget(1, self._run_bar)
        else:
            self._right_column.insertWidget(0, self._model_bar)
            self._right_column.insertWidget(1, self._run_bar)
        self._right.setVisible(not is_wide)
        self.widened.emit(is_wide)

    def toggle_presenting(self) -> None:
        self.set_presenting(not self.is_presenting)

    def set_presenting(self, is_presenting: bool) -> None:
        """Without the pad, the tab in view has the whole window, and its type is large."""
        if is_presenting == self.is_presenting:
            return
        if is_presenting:
            self.show_tab(list(Tab)[self.tabs.currentIndex()])
        self.is_presenting = is_presenting
        # Larger type must never make the window larger, whose edges would leave the screen.
        self.setMinimumSize(self.minimumSizeHint() if is_presenting else QSize(0, 0))
        for widget in self._pad_panel, self._model_bar:
            widget.setVisible(not is_presenting)
        self._fit_type()
        if not is_presenting:
            self._pad_panel.views.take_keys()
        self.presented.emit(is_presenting)

    def resizeEvent(self, event: QEvent) -> None:
        self._fit_type()
        self._place_notices()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self._opener.can_open(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the user's file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if self._opener.open_data(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        remember = self.remembering()
        self.hide()  # at once, though a task may take a moment to end
        self.set_presenting(False)
        self.closing.emit()
        remember()

    def _place_notices(self) -> None:
        """Beside the menus, or else over the foot of the tabs or of the sheets' grid."""
        on_sheets = bool(self._screens.currentIndex())
        width = min(NOTICE_WIDTH, round(self.width() * (0.38 if on_sheets else 0.5)))
        area = QRect(self.width() - width - 2 * MARGIN, 0, width, self.height() - NOTICE_FOOT)
        bar, strip = self.menuBar(), QRect()
        if bar.actions() and not bar.isNativeMenuBar():
            left = bar.actionGeometry(bar.actions()[-1]).right() + GAP
            strip = QRect(left, 1, self.width() - MARGIN - left, bar.sizeHint().height() + 1)
        self.notice_stack.place(strip, area)

    def _fit_type(self) -> None:
        share = min(self.width() / FIRST_SIZE.width(), self.height() / FIRST_SIZE.height())
        # In steps, since changing every font takes a moment.
        scale = max(round(20 * LARGE_TYPE * share) / 20, 1) if self.is_presenting else 1.0
        if scale != self._type_scale:
            factor, self._type_scale = scale / self._type_scale, scale
            magnify(self._right, factor)  # menus and lessons are for whoever sits at the screen
            self._place_notices()

    def _escape(self) -> None:
        if self.notice_stack.texts:
            self.notice_stack.dismiss()
        else:
            self.set_presenting(False)

    def remembering(self) -> Callable[[], None]:
        """Gives a function, for any thread, that stores the window's present state."""
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        screen = "sheets" if self._screens.currentIndex() else "pad"
        state = {"geometry": geometry, "theme": self.theme, "screen": screen}

        def remember() -> None:
            with suppress(DigitpadError):  # a size that cannot be saved must not block leaving
                update_settings(window=state)

        return remember

    def _follow_system_theme(self) -> None:
        if self.theme == "system":
            style.apply(self.theme)


def _corner_button(name: str, tip: str) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setText(name)
    button.setToolTip(tip)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the menus hold the same commands, with keys
    button.setStyleSheet("padding: 2px 5px")  # or the row of tabs would grow
    return button
