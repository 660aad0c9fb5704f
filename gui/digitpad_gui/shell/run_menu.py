"""The Model menu's commands for watching a run."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from digitpad.base.language import tr
from digitpad_gui.base.keys import key_name
from digitpad_gui.jobs.training import Pace, Trainer
from digitpad_gui.panels.training.run_bar import RunActions
from digitpad_gui.shell.actions import add_action


class RunMenu(QObject):
    def __init__(self, menu: QMenu, train: QAction, trainer: Trainer) -> None:
        """They go into `menu`, after `train`."""
        super().__init__(menu)
        self._trainer = trainer
        add, following = partial(add_action, menu), menu.actions()[menu.actions().index(train) + 1]
        self.pause = add(tr("Pa&use"), partial(self._toggle, Pace.PAUSED, Pace.FULL), "Ctrl+P")
        self.actions = RunActions(
            batch=add(tr("One bat&ch"), trainer.step, "F6"),
            epoch=add(tr("One e&poch"), trainer.step_epoch, "Shift+F6"),
            slowly=add(tr("S&lowly"), partial(self._toggle, Pace.SLOW, Pace.PAUSED), "F7"),
            replay=add(
                tr("Repla&y the run"),
                trainer.timeline.toggle_replay,
                "Shift+F7",
                short=tr("Replay"),
            ),
            keep=add(tr("&Keep this model"), trainer.keep),
        )
        self.load_recipe = add(tr("Load its recipe into Settin&gs"), None)
        menu.insertActions(following, [self.pause, *self.actions, self.load_recipe])
        for action in self.actions.slowly, self.actions.replay:
            action.setCheckable(True)
        for action in self.pause, self.actions.slowly, self.actions.replay:
            action.setAutoRepeat(False)
        for signal in trainer.pace_changed, trainer.busy_changed, trainer.timeline.changed:
            signal.connect(self._enable)
        self._enable()

    def _toggle(self, pace: Pace, otherwise: Pace) -> None:
        self._trainer.set_pace(otherwise if self._trainer.pace is pace else pace)

    def _enable(self) -> None:
        trainer, actions, key = self._trainer, self.actions, key_name("Ctrl+P")
        for action in self.pause, actions.batch, actions.epoch, actions.slowly:
            action.setEnabled(trainer.is_training and not trainer.is_keeping)
        if trainer.pace is Pace.PAUSED:
            self.pause.setText(tr("Res&ume"))
            self.pause.setToolTip(tr("Go on at full speed ({key})", key=key))
        else:
            self.pause.setText(tr("Pa&use"))
            self.pause.setToolTip(tr("Hold the run, to go on step by step ({key})", key=key))
        actions.slowly.setChecked(trainer.pace is Pace.SLOW)
        actions.replay.setEnabled(not trainer.is_training and len(trainer.timeline.moments) > 1)
        actions.replay.setChecked(trainer.timeline.is_replaying)
        actions.keep.setEnabled(bool(trainer.offer) and not trainer.is_training)
        has_diverged = trainer.offer == "diverged"
        actions.keep.setText(tr("&Keep its curves") if has_diverged else tr("&Keep this model"))
