"""The main window: it places the panels around one session."""

from pkgutil import resolve_name

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QWidget

from digitpad_gui.session import Session
from digitpad_gui.widgets.pad import Pad
from digitpad_gui.widgets.tabs import LazyTabs

TABS = {
    "Explain": "explain:ExplainPanel",
    "Evaluate": "evaluate:EvaluatePanel",
    "Compare": "compare:ComparePanel",
    "My handwriting": "handwriting:HandwritingPanel",
}


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.session = Session()
        self.pad = Pad(self.session.drawing)
        self.tabs = LazyTabs(
            {
                title: lambda name=name: resolve_name(f"digitpad_gui.panels.{name}")(self.session)
                for title, name in TABS.items()
            }
        )
        self.setCentralWidget(QWidget())
        layout = QHBoxLayout(self.centralWidget())
        layout.addWidget(self.pad)
        layout.addSpacing(190)
        layout.addWidget(self.tabs)
        self.resize(1280, 690)
        self.session.explain_requested.connect(lambda: self.open_tab("Explain"))
        self.session.load()

    def open_tab(self, title: str) -> QWidget:
        return self.tabs.open(title)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.close()
