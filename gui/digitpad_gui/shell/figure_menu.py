"""Copying and saving figures: from a right click, from the Edit menu and by a key."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from digitpad.base.destinations import CSV, PNG, FileKind, head
from digitpad.base.files import write_atomically
from digitpad.base.language import tr, tr_later
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.shell.actions import add_action
from digitpad_gui.shell.window import Window
from digitpad_gui.widgets import slides
from digitpad_gui.widgets.choosers import choose_destination

if TYPE_CHECKING:
    from digitpad_gui.widgets.slides import ChartWidget

SVG = FileKind(tr_later("an SVG picture"), ".svg", lambda path: b"<svg" in head(path))


class FigureMenu(QObject):
    said = Signal(str)  # news for the user

    def __init__(self, window: Window, parent_menu: QMenu, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._saver = window, saver
        parent_menu.addSeparator()
        self.copy = add_action(parent_menu, tr("Copy the &figure"), self._copy_main, "F4")
        self.menu = parent_menu.addMenu(tr("Fi&gures in view"))
        self.menu.aboutToShow.connect(self._list_figures)
        window.figure_button.setMenu(self.menu)
        window.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        window.customContextMenuRequested.connect(self._pop_up)

    def _in_view(self) -> list[ChartWidget]:
        """The one with the focus, then the tab's, then the pad's."""
        tabs = self._window.tabs
        charts = slides.charts_in(self._window)
        return sorted(
            charts, key=lambda chart: (not chart.hasFocus(), not tabs.isAncestorOf(chart))
        )

    def _list_figures(self) -> None:
        for action in self.menu.actions():
            if submenu := action.menu():
                submenu.deleteLater()
        self.menu.clear()
        for chart in self._in_view():
            self._fill(self.menu.addMenu(chart.accessibleName().replace("&", "&&")), chart)
        if self.menu.isEmpty():
            self.menu.addAction(tr("There is no figure in view.")).setEnabled(False)

    def _pop_up(self, place: QPoint) -> None:
        under = self._window.childAt(place) or QWidget()
        for chart in self._in_view():
            if chart is under or chart.isAncestorOf(under):
                menu = QMenu(self._window)
                menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                self._fill(menu, chart)
                menu.popup(self._window.mapToGlobal(place))

    def _fill(self, menu: QMenu, chart: ChartWidget) -> None:
        add_action(menu, tr("&Copy as a picture"), partial(self._copy_picture, chart))
        add_action(menu, tr("Copy the &numbers"), partial(self._copy_numbers, chart))
        menu.addSeparator()
        for text, kind, encode in (
            (tr("Save as &PNG…"), PNG, slides.as_png),
            (tr("Save as &SVG…"), SVG, slides.as_svg),
            (tr("Save as CS&V…"), CSV, slides.as_csv),
        ):
            add_action(menu, text, partial(self._save, chart, kind, encode))

    def _copy_main(self) -> None:
        if charts := self._in_view():
            self._copy_picture(charts[0])
        else:
            self.said.emit(tr("There is no figure in view."))

    def _copy_picture(self, chart: ChartWidget) -> None:
        QApplication.clipboard().setImage(slides.as_image(chart))
        self.said.emit(tr("Copied the figure “{name}”.", name=chart.accessibleName()))

    def _copy_numbers(self, chart: ChartWidget) -> None:
        QApplication.clipboard().setText(slides.as_text(chart))
        self.said.emit(tr("Copied the numbers of “{name}”.", name=chart.accessibleName()))

    def _save(
        self, chart: ChartWidget, kind: FileKind, encode: Callable[[ChartWidget], bytes]
    ) -> None:
        content = encode(chart)  # as it is now, even if training moves on behind the dialog
        name = "-".join(re.findall(r"\w+", chart.accessibleName().lower())) + kind.suffix
        write = partial(write_atomically, content=content)
        save = partial(self._saver.save, kind=kind, write=write)
        choose_destination(self._window, tr("Save the figure"), name, save)
