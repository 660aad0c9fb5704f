"""Tabs whose pages are imported and built when they are first shown."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget


class LazyTabs(QTabWidget):
    def __init__(self, builders: dict[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self._builders = builders
        self.pages: dict[str, QWidget] = {}
        for title in builders:
            holder = QWidget()
            QVBoxLayout(holder).setContentsMargins(0, 0, 0, 0)
            self.addTab(holder, title)

    def open(self, title: str) -> QWidget:
        self.setCurrentIndex(list(self._builders).index(title))
        if title not in self.pages:
            self.pages[title] = self._builders[title]()
            self.currentWidget().layout().addWidget(self.pages[title])
            self.pages[title].show()
        return self.pages[title]
