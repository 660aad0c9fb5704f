"""The main window: it places the panels around one session."""

from contextlib import suppress

from PySide6.QtCore import QByteArray, QEvent, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QTabWidget, QWidget

from digitpad.base.errors import DigitpadError
from digitpad.store.settings import load_settings, update_settings
from digitpad_gui import look, theme
from digitpad_gui.actions import Actions
from digitpad_gui.desk import Mode
from digitpad_gui.opener import Opener
from digitpad_gui.panels.model_bar import ModelBar
from digitpad_gui.panels.training import TrainingPanel
from digitpad_gui.panels.workbench import Workbench
from digitpad_gui.session import Session
from digitpad_gui.trainer import Trainer
from digitpad_gui.widgets.banner import Notices
from digitpad_gui.widgets.lazy import Lazy
from digitpad_gui.widgets.pages import column

LAZY_TABS = {
    "Explain": "explain:ExplainPanel",
    "Evaluate": "evaluate:EvaluatePanel",
    "Compare": "compare:ComparePanel",
    "My handwriting": "handwriting:HandwritingPanel",
}
TABS = ["Training", *LAZY_TABS]
FIRST_SIZE = QSize(1272, 688)  # with its frame and title bar, this fits 1280x720
NOTICE_LINE = 9  # lines of text from the top: over a tab's caption, and clear of its controls
SHARES = [530, 710]  # of the width, for the pad's side and the tabs'
NOTICE_WIDTH = 640


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Digitpad")
        self.setAcceptDrops(True)
        remembered: dict[str, str] = {}
        with suppress(DigitpadError):  # the session says so, when it looks for the active model
            remembered = load_settings().window
        self._theme = "system"
        self.set_theme(remembered.get("theme", "system"))
        self._is_painted = False

        self.session = session = Session()
        self.trainer = Trainer(session)
        self.opener = Opener(self, session)
        self.commands = Actions(self, TABS)
        self.commands.themes[self._theme].setChecked(True)
        self.workbench = Workbench(session, self.commands)
        self.pad = self.workbench.stage.pads[Mode.DIGIT]
        self.model_bar = ModelBar(self.trainer, self.commands)
        self.training = TrainingPanel(self.trainer)
        self.tabs = QTabWidget()
        self.tabs.setObjectName("tabs")
        self.tabs.setAccessibleName("Tabs")
        self.tabs.addTab(self.training, "Training")
        for title, name in LAZY_TABS.items():
            self.tabs.addTab(Lazy(session, f"digitpad_gui.panels.{name}", session), title)
        self.notices = Notices(self)
        self._place_panels()

        picture = self.workbench.stage.picture
        picture.browse_requested.connect(self.opener.ask_for_pictures)
        self.opener.pictures.busy_changed.connect(self.workbench.stage.show_busy)
        session.notified.connect(self.notices.add)
        session.explain_requested.connect(lambda: self.show_tab("Explain"))
        QShortcut(Qt.Key.Key_Escape, self, self.notices.dismiss)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        geometry = remembered.get("geometry", "").encode()
        if not self.restoreGeometry(QByteArray.fromBase64(geometry)):
            self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize()))
        self.pad.setFocus()

    def show_tab(self, title: str) -> None:
        self.commands.widen.setChecked(False)
        self.arrange()
        self.tabs.setCurrentIndex(TABS.index(title))

    def open_tab(self, title: str) -> QWidget:
        """Show a tab and give its panel, waiting for it to be imported if need be."""
        self.show_tab(title)
        page = self.tabs.currentWidget()
        return page.build() if isinstance(page, Lazy) else page

    def train_or_stop(self) -> None:
        if self.session.is_training:
            self.trainer.stop()
            return
        self.show_tab("Training")
        if plan := self.training.form.plan():
            self.trainer.start(plan)

    def set_theme(self, name: str) -> None:
        self._theme = name if name in look.SCHEMES else "system"
        look.apply(self._theme)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def arrange(self) -> None:
        """Without the tabs, the pad's side has the whole window, as a projector wants it."""
        is_wide = self.commands.widen.isChecked()
        if is_wide != self._right.isHidden():
            if is_wide:
                self.workbench.top_row.addWidget(self.model_bar)
            else:
                self._right_column.insertWidget(0, self.model_bar)
            self._right.setVisible(not is_wide)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._is_painted:  # importing torch would hold up the first picture
            self._is_painted = True
            QTimer.singleShot(0, self.session, self.session.load)

    def resizeEvent(self, event: QEvent) -> None:
        width = min(NOTICE_WIDTH, self.width() // 2)
        margin = 2 * theme.MARGIN
        top = NOTICE_LINE * self.fontMetrics().height()
        self.notices.place(QRect(self.width() - width - margin, top, width, self.height() - top))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.opener.can_open(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the user's file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if self.opener.open_data(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def closeEvent(self, event: QCloseEvent) -> None:
        geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.hide()  # at once, though a task may take a moment to end
        self.session.close()
        with suppress(DigitpadError):  # a size is not worth keeping anyone from leaving
            update_settings(window={"geometry": geometry, "theme": self._theme})

    def _place_panels(self) -> None:
        self._right = QWidget()
        self._right_column = column(self._right, self.model_bar, self.tabs)
        self._right_column.setSpacing(2)
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=theme.MARGIN)
        self.splitter.addWidget(self.workbench)
        self.splitter.addWidget(self._right)
        self.splitter.setSizes(SHARES)
        self.setCentralWidget(QWidget())
        layout = column(self.centralWidget(), self.splitter)
        layout.setContentsMargins(theme.MARGIN, 4, theme.MARGIN, 10)

    def _follow_system_theme(self) -> None:
        if self._theme == "system":
            look.apply(self._theme)
