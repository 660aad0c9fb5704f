"""The Help menu's two boxes."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QKeySequence
from PySide6.QtWidgets import QMessageBox, QWidget

from digitpad.base.language import ENGLISH, current, tr
from digitpad_assets import ICON, credit_paragraphs
from digitpad_gui.shell.actions import NATIVE
from digitpad_gui.widgets.choosers import DELETE_ON_CLOSE


def show_help(parent: QWidget) -> None:
    keys = {
        tr("0 to 9"): tr("Correct the answer, and teach the model"),
        QKeySequence("Ctrl+U").toString(NATIVE): tr("Take that correction back"),
        "Delete": tr("Clear the pad"),
        tr("Right button"): tr("Erase a stroke"),
        tr("Left, Right"): tr("Pick another digit of a number"),
        "Enter": tr("Explain the picked digit"),
        "Esc": tr("Dismiss a notice"),
    }
    rows = [(tr("Key"), tr("On the pad")), ("---", "---"), *keys.items()]
    _show(
        parent,
        tr("Using Digitpad"),
        f"### {tr('Using Digitpad')}",
        tr(
            "**Draw** a digit on the pad, at any size. The bars give the probability of each "
            "digit, and when the pen rests the answer is *sure*, *unsure* or *not a digit*."
        ),
        tr("**Number** and **Picture** read several digits. Click one to see its bars."),
        tr(
            "**Sheets** turns a pile of pages into a spreadsheet: Enter accepts a doubtful number "
            "and goes to the next, and typing replaces it. The Help menu has an example."
        ),
        tr("**Train** makes a new model, and **Explain** follows your digit through the network."),
        "\n".join(f"| {key} | {meaning} |" for key, meaning in rows),
        tr("The menus show the other keys."),
    )


def show_about(parent: QWidget) -> None:
    _show(
        parent,
        tr("About Digitpad"),
        f"### Digitpad {version('digitpad')}",
        tr("Draw a digit and watch a neural network read it, doubt it and explain it."),
        tr("This translation was made by a language model.") if current() != ENGLISH else "",
        *map(tr, credit_paragraphs()),
    )


def _show(parent: QWidget, title: str, *paragraphs: str) -> None:
    box = QMessageBox(parent, textFormat=Qt.TextFormat.MarkdownText)
    box.setWindowTitle(title)
    box.setAttribute(DELETE_ON_CLOSE)
    box.setIconPixmap(QIcon(str(ICON)).pixmap(64))
    box.setText("\n\n".join(paragraphs))
    box.open()
