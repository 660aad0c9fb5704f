"""The Help menu's two boxes."""

from importlib.metadata import metadata

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QMessageBox, QWidget

from digitpad_assets import CREDITS, ICON
from digitpad_gui.widgets.choosers import DELETE_ON_CLOSE

HELP = """### Using Digitpad

**Draw** a digit on the pad, at any size. The bars give the probability of each digit, and when
the pen rests the answer is *sure*, *unsure* or *not a digit*.

**Number** and **Picture** read several digits. Click one to see its bars.

**Sheets** turns a pile of pages into a spreadsheet: Enter accepts a doubtful number and goes to the
next, and typing replaces it. The Help menu has an example.

**Train** makes a new model, and **Explain** follows your digit through the network.

| Key | On the pad |
|---|---|
| 0 to 9 | Correct the answer, and teach the model |
| Ctrl+U | Take that correction back |
| Delete | Clear the pad |
| Right button | Erase a stroke |
| Left, Right | Pick another digit of a number |
| Enter | Explain the picked digit |
| Esc | Dismiss a notice |

The menus show the other keys.
"""


def show_help(parent: QWidget) -> None:
    _show(parent, "Using Digitpad", HELP)


def show_about(parent: QWidget) -> None:
    package = metadata("digitpad")
    heading = f"### Digitpad {package['Version']}\n\n{package['Summary']}\n\n"
    _show(parent, "About Digitpad", heading + CREDITS.read_text(encoding="utf-8"))


def _show(parent: QWidget, title: str, markdown: str) -> None:
    box = QMessageBox(parent, textFormat=Qt.TextFormat.MarkdownText)
    box.setWindowTitle(title)
    box.setAttribute(DELETE_ON_CLOSE)
    box.setIconPixmap(QIcon(str(ICON)).pixmap(64))
    box.setText(markdown)
    box.open()
