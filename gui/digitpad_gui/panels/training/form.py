"""A preset, and the settings that change it."""

from itertools import zip_longest
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QPushButton, QWidget

from digitpad.base.errors import SettingError
from digitpad.model.recipe import OPTIONS, Recipe
from digitpad.training.presets import (
    DEFAULT_PRESET,
    NO_SYNTHETIC,
    PRESET_SUMMARIES,
    PRESETS,
    SAMPLES,
    SHARED_OPTIONS,
    SYNTHETIC,
    Ingredient,
    changes,
    make_recipe,
)
from digitpad_gui.base.spacing import GAP
from digitpad_gui.base.text import capitalized
from digitpad_gui.jobs.training import Plan
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.choice import Choice
from digitpad_gui.widgets.choosers import choose_folder, choose_ink_file
from digitpad_gui.widgets.controls import menu_button
from digitpad_gui.widgets.layout import STRETCH, column, row

LONGEST_NAME = 18  # characters of a data set's name on its button


class RecipeForm(QWidget):
    opened = Signal(list)  # the file or folder to train on, if any

    def __init__(self) -> None:
        super().__init__()
        self.data: Path | None = None
        self.preset = Choice("Preset", PRESETS)
        for chip, summary in zip(self.preset.chips, PRESET_SUMMARIES.values(), strict=True):
            chip.setToolTip(summary)
        self.preset.show_index(list(PRESETS).index(DEFAULT_PRESET))
        self.summary = controls.caption()
        self.summary.setMinimumWidth(1)
        self.more = QPushButton("Settings")
        self.more.setCheckable(True)
        self.more.setToolTip("Change the recipe or the data")
        # Plain text, since a spin box would quietly turn a mistyped number into another one.
        self.fields = {key: QLineEdit() for key, option in OPTIONS.items() if not option.choices}
        self.menus = {key: QComboBox() for key, option in OPTIONS.items() if option.choices}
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
        self.use_samples, self.use_synthetic = _switch(SAMPLES), _switch(SYNTHETIC)
        self.reset = controls.button(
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
        self.preset.chosen.connect(lambda: self._fill(keep=SHARED_OPTIONS))
        for field in self.fields.values():
            field.editingFinished.connect(self._check)
            field.textEdited.connect(self._check_if_wrong)
        for key, menu in self.menus.items():
            menu.addItems(OPTIONS[key].choices)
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
        self.opened.emit([path] if path else [])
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
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(4)
        # Numbers fill two narrow columns, and the other options a wide one.
        defaults = PRESETS[DEFAULT_PRESET]
        numbers = [key for key in OPTIONS if isinstance(getattr(defaults, key), int | float)]
        others = [key for key in OPTIONS if key not in numbers]
        for line, keys in enumerate(zip_longest(numbers[::2], numbers[1::2], others)):
            for pair, key in enumerate(keys):
                if key:
                    option, editor = OPTIONS[key], self._editor(key)
                    editor.setAccessibleName(option.label)
                    editor.setToolTip(capitalized(option.help))
                    grid.addWidget(controls.label(option.label), line, 2 * pair)
                    grid.addWidget(editor, line, 2 * pair + 1)
                    grid.setColumnStretch(2 * pair + 1, 2 if pair == 2 else 1)
        return grid

    def _fill(self, keep: tuple[str, ...] = ()) -> None:
        recipe = PRESETS[self._preset]
        for key in OPTIONS.keys() - keep:
            value = getattr(recipe, key)
            if key in self.menus:
                self.menus[key].setCurrentText(value)
            else:
                self.fields[key].setText(OPTIONS[key].format(value))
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
        values: dict[str, object] = {key: menu.currentText() for key, menu in self.menus.items()}
        if not self.use_synthetic.isChecked():
            values.update(NO_SYNTHETIC)
        problems = []
        for key, field in self.fields.items():
            try:
                values[key] = OPTIONS[key].parse(field.text())
            except SettingError as error:
                problems.append(capitalized(str(error)))
            field.setProperty("invalid", key not in values)
            field.style().polish(field)
        self.problem.say(problems[0] if problems else "")
        recipe = make_recipe(self._preset, **values)
        altered = changes(recipe) + ([f"on {self.data.name}"] if self.data else [])
        self.summary.setText(
            f"Changed: {', '.join(altered)}." if altered else PRESET_SUMMARIES[self._preset]
        )
        return None if problems else recipe


def _switch(ingredient: Ingredient) -> QCheckBox:
    switch = QCheckBox(ingredient.label)
    switch.setChecked(True)
    switch.setToolTip(f"{ingredient.help}. The classic preset never uses this.")
    return switch
