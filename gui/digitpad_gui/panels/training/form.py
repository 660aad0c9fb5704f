"""A preset, and the settings that change it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from digitpad.base.errors import SettingError
from digitpad.base.language import joined_names, tr, tr_later
from digitpad.data.sources import DataSource
from digitpad.model.recipe import OPTIONS
from digitpad.training.presets import (
    PRESET_SUMMARIES,
    PRESETS,
    SAMPLES,
    SHARED_OPTIONS,
    SYNTHETIC,
    Ingredient,
    changes,
    differing_options,
)
from digitpad.training.setups import CURES, OVERFIT, Setup
from digitpad_gui.base.text import capitalized
from digitpad_gui.jobs.training import Plan
from digitpad_gui.panels.training.data_chooser import DataButton, DataPreview
from digitpad_gui.panels.training.editors import Editors, choice_name
from digitpad_gui.state.training_data import TrainingData
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.choice import Choice
from digitpad_gui.widgets.controls import menu_button
from digitpad_gui.widgets.layout import STRETCH, column, row

CURE_TITLES = {
    "weight_decay": tr_later("Train with &weight decay"),
    "dropout": tr_later("Train with &dropout"),
    "augmentation": tr_later("Train with &augmentation"),
}
OPTIMIZERS_OWN = ("lr", "momentum", "weight_decay")  # these change with the optimizer


class RecipeForm(QWidget):
    opened = Signal(list)  # the file or folder to train on, if any
    changed = Signal(object)  # the Setup, whenever it is sound
    cure_requested = Signal(object)  # a Plan

    def __init__(self, data: TrainingData) -> None:
        super().__init__()
        self.data = data
        self.preset = Choice(tr("Preset"), map(choice_name, PRESETS))
        for chip, summary in zip(self.preset.chips, PRESET_SUMMARIES.values(), strict=True):
            chip.setToolTip(tr(summary))
        self.summary = controls.caption()
        self.summary.setMinimumWidth(1)
        self.start_paused = QCheckBox(tr("Start paused"))
        self.start_paused.setToolTip(tr("Train waits before the first batch, for you to step"))
        tip = tr("Set up a run that learns 300 examples by heart")
        self.overfit = controls.button(tr("Overfit"), tip, self._set_up_overfitting)
        cures: dict[str, Callable[[], object]] = {
            tr(title): partial(self._cure, key) for key, title in CURE_TITLES.items()
        }
        cures[tr("&Compare all three with no cure")] = self._compare_cures
        self.cure = menu_button(tr("Cure"), tr("Try something against overfitting"), cures)
        self.more = QPushButton(tr("Settings"))
        self.more.setCheckable(True)
        self.more.setToolTip(tr("Change the recipe or the data"))
        self.editors, self.data_button, self.preview = (
            Editors(),
            DataButton(data),
            DataPreview(data),
        )
        self.fields, self.menus = self.editors.fields, self.editors.menus
        self.use_synthetic, self.use_samples = _Switch(SYNTHETIC), _Switch(SAMPLES)
        tip = tr("Go back to the preset and MNIST")
        self.reset = controls.button(tr("Reset"), tip, self._reset, flat=True)
        self.problem = Banner("error")
        self.settings = QWidget()
        self.settings.setVisible(False)
        last_row = row(
            tr("Data"), self.data_button, self.use_synthetic, self.use_samples, STRETCH, self.reset
        )
        column(self.settings, self.editors, last_row).setSpacing(4)
        first_row = row(tr("Preset"), self.preset, STRETCH, self.overfit, self.cure, self.more)
        second_row = row(self.summary, self.start_paused)
        second_row.setStretch(0, 1)
        column(self, first_row, second_row, self.settings, self.preview, self.problem).setSpacing(4)

        self.more.toggled.connect(self.settings.setVisible)
        for switch in self.use_synthetic, self.use_samples:
            switch.clicked.connect(self._check)
        self.preset.chosen.connect(self._on_preset)
        self.editors.finished.connect(self._on_edited)
        self.editors.typed.connect(self._check_if_wrong)
        data.chosen.connect(self._on_data)
        self.load(Setup())

    @property
    def setup(self) -> Setup:
        """What the form says, which may be wrong."""
        usual = self._usual_texts()
        options = {key: text for key in OPTIONS if (text := self.editors.text(key)) != usual[key]}
        return Setup(self._preset, options, self.use_synthetic.wish, self.use_samples.wish)

    def load(self, setup: Setup) -> None:
        self.preset.show_index(list(PRESETS).index(setup.preset))
        self.use_synthetic.wish, self.use_samples.wish = setup.synthetic, setup.samples
        for key, text in (setup.usual_texts() | dict(setup.options)).items():
            self.editors.set_text(key, text)
        self._check()

    def plan(self) -> Plan | None:
        """What to train. If a setting is wrong, the form shows it and says why."""
        if self._check():
            return Plan(self.setup, self.data.source)
        self.more.setChecked(True)
        for field in self.fields.values():
            if field.property("invalid"):
                field.setFocus()
        return None

    def use_data(self, source: DataSource | Path | None) -> None:
        wanted = DataSource.of(source) if source else None
        if wanted != self.data.source or self.data.problem:
            self.data.use(wanted)

    @property
    def _preset(self) -> str:
        return list(PRESETS)[self.preset.index]

    def _usual_texts(self) -> dict[str, str]:
        return Setup(self._preset, {"optimizer": self.editors.text("optimizer")}).usual_texts()

    def _on_preset(self) -> None:
        setup = self.setup
        lasting = {key: text for key, text in setup.options.items() if key in SHARED_OPTIONS}
        self.load(Setup(setup.preset, lasting, setup.synthetic, setup.samples))

    def _on_edited(self, key: str) -> None:
        if key == "optimizer":
            usual = self._usual_texts()
            for own in OPTIMIZERS_OWN:
                self.editors.set_text(own, usual[own])
        self._check()

    def _on_data(self) -> None:
        source = self.data.source
        self.opened.emit([source.path] if source and source.path else [])
        self._check()

    def _reset(self) -> None:
        self.load(Setup(self._preset))
        self.use_data(None)

    def _set_up_overfitting(self) -> None:
        self.load(OVERFIT)
        self.more.setChecked(True)

    def _uncured(self) -> Setup:
        """The run in the form, if it is on few examples, or else the usual one that overfits."""
        setup = self.setup
        return (setup if "train_size" in setup.options else OVERFIT).without_cures()

    def _cure(self, key: str) -> None:
        self.load(self._uncured().changed(**{key: CURES[key]}))
        if plan := self.plan():
            self.cure_requested.emit(plan)

    def _compare_cures(self) -> None:
        self.load(self._uncured())
        if plan := self.plan():
            rivals = tuple(plan.setup.changed(**{key: text}) for key, text in CURES.items())
            self.cure_requested.emit(Plan(plan.setup, plan.data, rivals))

    def _check_if_wrong(self) -> None:
        """A message goes as soon as it is mended, but none comes for a half-typed number."""
        if self.problem.label.text():
            self._check()

    def _check(self) -> bool:
        setup = self.setup
        for switch in self.use_synthetic, self.use_samples:
            switch.set_used(not PRESETS[setup.preset].is_classic)
        try:
            recipes = setup.recipes()
        except SettingError as error:
            self.editors.mark(error.field)
            self.problem.say(capitalized(str(error)))
            return False
        self.editors.mark(None)
        self.problem.say("")
        each = [changes(recipe) for recipe in recipes]
        altered = list(dict.fromkeys(phrase for phrases in each for phrase in phrases))
        if source := self.data.source:
            altered.append(tr("on {data}", data=source.title))
        if len(recipes) > 1:
            swept = joined_names(tr(OPTIONS[key].label) for key in differing_options(recipes))
            words = tr(
                "A sweep of {runs} runs, which differ in: {swept}.", runs=len(recipes), swept=swept
            )
        elif altered:
            words = tr("Changed: {changes}.", changes=joined_names(altered))
        else:
            words = tr(PRESET_SUMMARIES[setup.preset])
        self.summary.setText(words)
        self.changed.emit(setup)
        return True


class _Switch(QCheckBox):
    """It shows no tick under a preset that would not use it, but remembers the user's `wish`."""

    def __init__(self, ingredient: Ingredient) -> None:
        super().__init__(tr(ingredient.label))
        self.wish = True
        self.setToolTip(tr("{help}. The classic preset never uses this.", help=tr(ingredient.help)))
        self.toggled.connect(self._on_toggled)

    def set_used(self, is_used: bool) -> None:
        self.setEnabled(is_used)
        self.setChecked(is_used and self.wish)

    def _on_toggled(self, is_checked: bool) -> None:
        if self.isEnabled():
            self.wish = is_checked
