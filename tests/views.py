"""Reading and working the teaching views as a user would."""

import sqlite3
from contextlib import closing

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from driver import LEFT, click, idle, pause

PAGES = "Input Weights Layers Neurons Map Softmax Losses Gradients Evidence".split()  # noqa: SIM905
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


def words(figure):
    """Everything that is written in a figure, as a screen reader gets it."""
    figure.repaint()
    return figure.accessibleDescription().split("; ")


def after(texts, heading, count=10):
    start = texts.index(heading) + 1
    return texts[start : start + count]


def number(text):
    return float(text.replace("×10", "e").translate(_PLAIN))


def pixel(figure, place):
    return (place * figure.zoom).toPoint()


def turn_to(panel, title):
    click(next(chip for chip in panel.views.choice.chips if chip.text() == title))
    return panel.views.currentWidget()


def click_tile(gallery, row, modifier=Qt.KeyboardModifier.NoModifier):
    place = gallery.visualRect(gallery.model().index(row, 0)).center()
    QTest.mouseClick(gallery.viewport(), LEFT, modifier, place)


def type_into(spin_box, text):
    spin_box.setFocus()
    spin_box.selectAll()
    QTest.keyClicks(spin_box, text)
    QTest.keyClick(spin_box, Qt.Key.Key_Return)


def pick(menu_button, word):
    next(a for a in menu_button.menu().actions() if word in a.text().replace("&", "")).trigger()


def right_click(window, figure, word):
    place = figure.mapTo(window, figure.rect().center())
    target, on_screen = window.childAt(place), window.mapToGlobal(place)
    reason = QContextMenuEvent.Reason.Mouse
    QApplication.sendEvent(
        target, QContextMenuEvent(reason, target.mapFrom(window, place), on_screen)
    )
    menu = QApplication.activePopupWidget()
    [action] = [each for each in menu.actions() if word in each.text().replace("&", "")]
    action.trigger()
    menu.close()


def answer_dialog(window, path):
    [dialog] = [dialog for dialog in window.findChildren(QFileDialog) if dialog.isVisible()]
    dialog.findChild(QLineEdit).setText(str(path))
    dialog.accept()
    pause(0)


def answer_box(window, text):
    """Press a button of the question that is open, and give the question."""
    box = QApplication.activeModalWidget()
    assert box.textFormat() == Qt.TextFormat.PlainText
    question = box.text()
    click(next(button for button in box.buttons() if text in button.text()))
    idle(window)
    return question


def write_foreign_database(path):
    """Another program's, so it is neither ours to recover nor to write to."""
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE notes (text)")
    return path.read_bytes()


def cells(grid):
    """The texts of a table view, without its spare row and column."""
    model = grid.model()
    rows = [
        [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]
    return [row[:-1] for row in rows[:-1]] if rows and not any(rows[-1]) else rows


def type_keys(window, text):
    """Wherever the focus is, even if the first key moves it."""
    for character in text:
        QTest.keyClick(window.windowHandle(), character)


def click_page(view, x, y):
    QTest.mouseClick(view, LEFT, pos=view.placement.map(QPointF(x, y)).toPoint())


def drag_box(view, box):
    area = view.placement.mapRect(QRectF(*box)).toRect()
    QTest.mousePress(view, LEFT, pos=area.topLeft())
    QTest.mouseMove(view, area.bottomRight())
    QTest.mouseRelease(view, LEFT, pos=area.bottomRight())
