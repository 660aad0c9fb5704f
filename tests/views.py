"""Reading and working the teaching views as a user would."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from driver import LEFT, click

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
    click(next(chip for chip in panel.pages.choice.chips if chip.text() == title))
    return panel.pages.currentWidget()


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


def answer_dialog(window, path):
    [dialog] = [dialog for dialog in window.findChildren(QFileDialog) if dialog.isVisible()]
    dialog.findChild(QLineEdit).setText(str(path))
    dialog.accept()
