"""An editor for each of a recipe's options, in two rows."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QSizePolicy, QWidget

from digitpad.base.language import tr, trc
from digitpad.model.recipe import OPTIONS
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.layout import column

# Each editor's share of its row: the network and how it steps, then what it sees and what tames it.
ROWS = (
    {"hidden": 14, "activation": 10, "loss": 14, "optimizer": 9, "lr": 11, "momentum": 9},
    {
        "train_size": 10,
        "epochs": 8,
        "batch_size": 9,
        "weight_decay": 11,
        "dropout": 9,
        "augmentation": 11,
        "seed": 7,
    },
)


def choice_name(choice: str) -> str:
    """In English, a choice goes by the word that the commands take."""
    return {
        "classic": trc("a preset", "classic"),
        "quick": trc("a preset", "quick"),
        "standard": trc("a preset", "standard"),
        "best": trc("a preset", "best"),
        "cross-entropy": trc("a loss", "cross-entropy"),
        "hinge": trc("a loss", "hinge"),
        "one-vs-rest": trc("a loss", "one-vs-rest"),
    }.get(choice, choice)


class Editors(QWidget):
    finished = Signal(str)  # the field whose editing has ended
    typed = Signal()

    def __init__(self) -> None:
        super().__init__()
        # Plain text, since a spin box would quietly turn a mistyped number into another one.
        self.fields: dict[str, QLineEdit] = {}
        self.menus: dict[str, QComboBox] = {}
        layout = column(self)
        layout.setSpacing(2)
        for shares in ROWS:
            line = QHBoxLayout()
            line.setSpacing(6)
            for key, share in shares.items():
                label, editor = controls.caption(tr(OPTIONS[key].label), wrap=False), self._add(key)
                label.setBuddy(editor)
                cell = column(None, label, editor)
                cell.setSpacing(0)
                line.addLayout(cell, share)
            layout.addLayout(line)

    def text(self, key: str) -> str:
        return self.menus[key].currentData() if key in self.menus else self.fields[key].text()

    def set_text(self, key: str, text: str) -> None:
        if key in self.fields:
            self.fields[key].setText(text)
            self.fields[key].setCursorPosition(0)
            return
        menu = self.menus[key]
        if menu.findData(text) < 0:  # a sweep of some of the choices
            menu.addItem(text, text)
        menu.setCurrentIndex(menu.findData(text))

    def mark(self, wrong: str | None) -> None:
        for key, field in self.fields.items():
            field.setProperty("invalid", key == wrong)
            field.style().polish(field)

    def _add(self, key: str) -> QWidget:
        option = OPTIONS[key]
        editor: QWidget
        if option.choices:
            editor = menu = self.menus[key] = QComboBox()
            for choice in option.choices:
                menu.addItem(choice_name(choice), choice)
            menu.addItem(tr("each in turn"), ",".join(option.choices))
            menu.activated.connect(lambda: self.finished.emit(key))
            sweep = ""
        else:
            editor = field = self.fields[key] = QLineEdit()
            field.setInputMethodHints(Qt.InputMethodHint.ImhFormattedNumbersOnly)
            field.editingFinished.connect(lambda: self.finished.emit(key))
            field.textEdited.connect(self.typed)
            mark = option.values.separators[0]
            sweep = "\n" + tr(
                "For a sweep, give several values with {mark} between them", mark=mark
            )
        editor.setAccessibleName(tr(option.label))
        editor.setToolTip(tr(option.help) + sweep)
        editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return editor
