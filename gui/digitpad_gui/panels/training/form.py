"""A preset, and the settings that change it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QPushButton, QWidget

from digitpad.base.errors import SettingError
from digitpad.model.card import ACTIVATION_NAMES, LOSS_NAMES, Recipe
from digitpad.training.presets import (
    DEFAULT_PRESET,
    NO_SYNTHETIC,
    PRESET_SUMMARIES,
    PRESETS,
    describe,
    format_hidden,
    make_recipe,
    parse_hidden,
)
from digitpad_gui import theme
from digitpad_gui.trainer import Plan
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.choice import Choice
from digitpad_gui.widgets.choosers import choose_folder, choose_ink_file
from digitpad_gui.widgets.pages import STRETCH, column, menu_button, row

# For each field of a recipe: its label, and what it does.
WORDS = {
    "epochs": ("Epochs", "Passes over the data"),
    "lr": ("Rate", "The learning rate: how far each step moves the weights"),
    "hidden": ("Hidden sizes", "Neurons in each hidden layer, or none for a linear classifier"),
    "batch_size": ("Batch size", "Examples in each step"),
    "momentum": ("Momentum", "How much of the last step carries on: at least 0 and below 1"),
    "activation": ("Activation", "What bends each hidden neuron's sum"),
    "seed": ("Seed", "The same seed gives the same model"),
    "loss": ("Loss", "What training pushes down"),
}
PLACES = ("epochs", "lr", "hidden", "batch_size", "momentum", "activation", "seed", "", "loss")
# Plain text, since a spin box would quietly turn a mistyped number into another one.
PARSERS: dict[str, Callable[[str], object]] = {
    "epochs": int,
    "batch_size": int,
    "seed": int,
    "lr": float,
    "momentum": float,
    "hidden": parse_hidden,
}
OPTIONS = {"activation": ACTIVATION_NAMES, "loss": LOSS_NAMES}
# These are the same in every preset, so a change to one outlasts the choice of another preset.
KEPT = ("seed", "hidden", "activation", "loss")
LONGEST_NAME = 18  # characters of a data set's name on its button


class RecipeForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.data: Path | None = None
        self.preset = Choice("Preset", PRESETS)
        for chip, summary in zip(self.preset.chips, PRESET_SUMMARIES.values(), strict=True):
            chip.setToolTip(summary)
        self.preset.show_index(list(PRESETS).index(DEFAULT_PRESET))
        self.summary = theme.caption()
        self.summary.setMinimumWidth(1)
        self.more = QPushButton("Settings")
        self.more.setCheckable(True)
        self.more.setToolTip("Change the recipe or the data")
        self.fields = {key: QLineEdit() for key in PARSERS}
        self.menus = {key: QComboBox() for key in OPTIONS}
        title = "Train on labelled digits"
        self.data_button = menu_button(
            "MNIST",
            "The digits to learn from",
            {
                "&MNIST": lambda: self.use_data(None),
                "An &ink file…": lambda: choose_ink_file(self, title, self.use_data),
                "A &folder per label, or of IDX files…": lambda: choose_folder(
                    self, title, self.use_data
                ),
            },
        )
        self.data_button.setAccessibleName("Data to train on")
        self.use_samples = QCheckBox("Include my samples")
        self.use_samples.setChecked(True)
        self.use_samples.setToolTip("Keeps what you have taught it. The classic preset never does.")
        self.use_synthetic = QCheckBox("Synthetic handwriting")
        self.use_synthetic.setChecked(True)
        self.use_synthetic.setToolTip("Teaches it styles that MNIST lacks, and what is not a digit")
        self.reset = theme.button(
            "Reset", "Go back to the preset and MNIST", self._reset, flat=True
        )
        self.problem = Banner("error")
        self.settings = QWidget()
        self.settings.setVisible(False)
        last_row = row(
            "Data", self.data_button, self.use_synthetic, self.use_samples, STRETCH, self.reset
        )
        column(self.settings, self._grid(), last_row)
        first_row = row("Preset", self.preset, STRETCH, self.more)
        column(self, first_row, self.summary, self.settings, self.problem)

        self.more.toggled.connect(self.settings.setVisible)
        self.use_synthetic.toggled.connect(self._check)
        self.preset.chosen.connect(lambda: self._fill(keep=KEPT))
        for field in self.fields.values():
            field.editingFinished.connect(self._check)
            field.textEdited.connect(self._check_if_wrong)
        for key, menu in self.menus.items():
            menu.addItems(OPTIONS[key])
            menu.activated.connect(self._check)
        self._fill()

    def plan(self) -> Plan | None:
        """What to train. If a setting is wrong, the form shows it and says why."""
        if recipe := self._check():
            return Plan(recipe, self.data, self.use_samples.isChecked())
        self.more.setChecked(True)
        next(field for field in self.fields.values() if field.property("invalid")).setFocus()
        return None

    def use_data(self, path: Path | None) -> None:
        self.data = path
        name = path.name if path else "MNIST"
        short = name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"
        self.data_button.setText(short.replace("&", "&&"))  # one would mark a shortcut key
        self._check()

    @property
    def _preset(self) -> str:
        return list(PRESETS)[self.preset.index]

    def _editor(self, key: str) -> QWidget:
        return self.fields.get(key) or self.menus[key]

    def _grid(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setHorizontalSpacing(theme.GAP)
        grid.setVerticalSpacing(4)
        for place, key in enumerate(PLACES):
            if key:
                (name, tip), editor = WORDS[key], self._editor(key)
                editor.setAccessibleName(name)
                editor.setToolTip(tip)
                line, pair = divmod(place, 3)
                grid.addWidget(theme.label(name), line, 2 * pair)
                grid.addWidget(editor, line, 2 * pair + 1)
                grid.setColumnStretch(2 * pair + 1, 2 if pair == 2 else 1)
        return grid

    def _fill(self, keep: tuple[str, ...] = ()) -> None:
        recipe = PRESETS[self._preset]
        for key in WORDS.keys() - keep:
            value = getattr(recipe, key)
            if key in self.menus:
                self.menus[key].setCurrentText(value)
            else:
                self.fields[key].setText(format_hidden(value) if key == "hidden" else str(value))
        for switch in self.use_samples, self.use_synthetic:
            switch.setEnabled(not recipe.is_classic)
        self._check()

    def _reset(self) -> None:
        for switch in self.use_samples, self.use_synthetic:
            switch.setChecked(True)
        self._fill()
        self.use_data(None)

    def _check_if_wrong(self) -> None:
        """A message goes as soon as it is mended, but none comes for a half-typed number."""
        if self.problem.label.text():
            self._check()

    def _check(self) -> Recipe | None:
        changes: dict[str, object] = {key: menu.currentText() for key, menu in self.menus.items()}
        if not self.use_synthetic.isChecked():
            changes.update(NO_SYNTHETIC)
        problems = []
        for key, field in self.fields.items():
            try:
                changes[key] = self._value(key, field.text())
            except SettingError as error:
                problems.append(theme.sentence(str(error)))
            field.setProperty("invalid", key not in changes)
            field.style().polish(field)
        self.problem.say(problems[0] if problems else "")
        recipe = make_recipe(self._preset, **changes)
        altered = describe(recipe).split(", ")[1:] + ([f"on {self.data.name}"] if self.data else [])
        self.summary.setText(
            f"Changed: {', '.join(altered)}." if altered else PRESET_SUMMARIES[self._preset]
        )
        return None if problems else recipe

    def _value(self, key: str, text: str) -> object:
        try:
            value = PARSERS[key](text)
        except ValueError as error:
            kind = "a whole number" if PARSERS[key] is int else "a number"
            raise SettingError(f"{WORDS[key][0]} must be {kind}, not {text!r}") from error
        make_recipe(self._preset, **{key: value})
        return value
