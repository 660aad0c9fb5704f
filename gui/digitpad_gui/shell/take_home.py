"""The commands that take the run of the model in use out of the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QApplication, QMenu, QWidget

from digitpad.base.destinations import FileKind
from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr
from digitpad.explain.takehome.command import train_command
from digitpad.explain.takehome.writing import NOTEBOOK, SCRIPT, export_notebook, export_script
from digitpad.model.card import Card
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.shell.actions import add_action
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.notices import Notices
from digitpad_gui.widgets.choosers import choose_destination


class TakeHome:
    def __init__(
        self, window: QWidget, menu: QMenu, model: ModelInUse, saver: Saver, notices: Notices
    ) -> None:
        self._window, self._model, self._saver, self._notices = window, model, saver, notices
        menu.addSeparator()
        # The dialog asks before it replaces a file.
        script = partial(self._export, SCRIPT, partial(export_script, is_confirmed=True))
        notebook = partial(self._export, NOTEBOOK, partial(export_notebook, is_confirmed=True))
        self.script = add_action(menu, tr("E&xport the run as a PyTorch script…"), script)
        self.notebook = add_action(menu, tr("Export the run as a &notebook…"), notebook)
        self.command = add_action(menu, tr("C&opy as command"), self._copy)

    def _command(self) -> str:
        """Empty, after saying why, if the model has no run to repeat."""
        try:
            return train_command(self._model.card)
        except DigitpadError as error:
            self._notices.complain(str(error))
            return ""

    def _copy(self) -> None:
        if command := self._command():
            QApplication.clipboard().setText(command)
            self._notices.say(tr("Copied: {command}", command=command))

    def _export(self, kind: FileKind, write: Callable[[Card, Path], object]) -> None:
        card = self._model.card  # the one in use now, even if a run ends behind the dialog
        if self._command():
            save = partial(self._saver.save, kind=kind, write=partial(write, card))
            name = f"train_{card.recipe.preset}{kind.suffix}"
            choose_destination(self._window, tr("Export the run as plain PyTorch"), name, save)
