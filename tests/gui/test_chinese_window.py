import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QGraphicsTextItem,
    QGraphicsView,
    QLabel,
    QMenu,
    QTabBar,
    QWidget,
)

from chinese import english_in, without_its_own_latin
from digitpad_gui.base.locale import can_show
from digitpad_gui.panels.lessons.bar import LessonBar
from digitpad_gui.widgets.slides import charts_in
from tour import tour

PROPERTIES = (
    "text", "title", "plainText", "placeholderText", "toolTip", "windowTitle",
    "accessibleName", "accessibleDescription",
)  # fmt: skip
ROLES = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole
FIXED_LINES = re.compile(r"^(Accuracy on \w+ set|\[\d+, +\d+\] loss):", re.MULTILINE)
# The user's own: the words on the example sheet, and its file's name.
ON_THE_SHEET = """Mathematics mark sheet Use one for each student and write inside the boxes Student
number Question Topic Marks Counting Fractions Angles Graphs Equations Puzzle out Total Add
marks return this with script jpg"""


def texts_in(widget):
    if isinstance(widget, QFileDialog):  # the rest is Qt's, and the user's files
        yield from (widget.windowTitle(), *(f.partition("(")[0] for f in widget.nameFilters()))
        return
    if isinstance(widget, LessonBar):  # a lesson is a file of its own, with formulas in it
        yield from (button.text() for button in widget.findChildren(QAbstractButton))
        return
    for owner in widget, *widget.actions():
        yield from (owner.property(name) for name in PROPERTIES)
    if isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    if isinstance(widget, QGraphicsView):
        yield from (i.toPlainText() for i in widget.items() if isinstance(i, QGraphicsTextItem))
    if isinstance(widget, QAbstractItemView | QComboBox) and (model := widget.model()):
        columns = 1 if isinstance(widget, QComboBox) or widget.inherits("QListView") else None
        for column in range(columns or model.columnCount()):
            yield model.headerData(column, Qt.Orientation.Horizontal)
            for row in range(min(model.rowCount(), 20)):
                yield from (model.index(row, column).data(role) for role in ROLES)
    for child in widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if child.isVisible() or isinstance(child, QMenu):
            yield from texts_in(child)


def plain(text):
    if text.startswith("<p"):
        text = QTextDocumentFragment.fromHtml(text).toPlainText()
    return re.sub(r"\S*[/\\]\S*\.jpg", "", FIXED_LINES.sub("", text))


def clipped(window):
    for widget in window.findChildren(QWidget):
        if isinstance(widget, QLabel | QAbstractButton) and widget.isVisible():
            if isinstance(widget, QLabel) and widget.wordWrap():
                fits = widget.heightForWidth(widget.width()) <= widget.height()
            else:
                has_icon = isinstance(widget, QAbstractButton) and not widget.icon().isNull()
                text = QTextDocumentFragment.fromMarkdown(widget.text()).toPlainText()
                needed = widget.fontMetrics().size(Qt.TextFlag.TextShowMnemonic, text).width()
                fits = has_icon or needed <= widget.width()
            if not fits:
                yield widget.text()


@pytest.fixture
def painted(monkeypatch):
    """The words that are drawn by hand, which no widget holds."""
    words, draw_text = [], QPainter.drawText

    def spy(painter, *arguments):
        words.extend(each for each in arguments if isinstance(each, str))
        return draw_text(painter, *arguments)

    monkeypatch.setattr(QPainter, "drawText", spy)
    return words


@pytest.mark.long
def test_no_screen_has_english_or_clipped_text(open_window, monkeypatch, painted):
    without_its_own_latin(monkeypatch)
    monkeypatch.setattr("digitpad_gui.shell.language_menu.can_show", lambda name: True)
    window = open_window()
    window.resize(1272, 688)
    found, seen, has_sheets = {}, set(), False
    for stop in tour(window):
        has_sheets |= stop == "pile"
        (QApplication.activeModalWidget() or window).repaint()
        texts = {text for text in (*texts_in(window), *painted) if isinstance(text, str)}
        for text in texts - seen:
            if english_in(plain(text), ON_THE_SHEET * has_sheets):
                found[text] = stop
        seen |= texts
        for chart in charts_in(window):  # the headers of their CSV files stay English
            if not (header := str(chart.table()[:1])).isascii():
                found[header] = f"a CSV header at {stop}"
        if can_show("zh_CN"):  # widths mean nothing without the font
            found |= dict.fromkeys(clipped(window), f"clipped at {stop}")
            assert (window.width(), window.height()) == (1272, 688), stop
    assert not found, "\n".join(f"{stop}: {text}" for text, stop in found.items())
    assert {"在这里写一个数字", "交叉熵", "学习率", "过拟合", "把页面拖放到这里"} <= seen

    for menu in window.menuBar().findChildren(QMenu):
        keys = [key for a in menu.actions() for key in re.findall(r"\(&(\w)\)", a.text())]
        assert len(keys) == len(set(keys)), [action.text() for action in menu.actions()]
