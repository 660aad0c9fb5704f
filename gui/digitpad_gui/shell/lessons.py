"""The Help menu's lessons, and setting the window up for each of their steps."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from digitpad.base.language import tr
from digitpad.explain.lessons import DRAWINGS, Scene, Step, load_lessons
from digitpad_gui.jobs.training import Start
from digitpad_gui.panels.lessons.bar import LessonBar
from digitpad_gui.panels.training.panel import TrainingPanel
from digitpad_gui.shell.actions import add_action
from digitpad_gui.shell.window import Tab, Window
from digitpad_gui.state.ink import InkState, Mode
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.pad_strokes import PAD_HEIGHT

if TYPE_CHECKING:
    from digitpad.ink.strokes import Stroke


class LessonMenu(QObject):
    """Turning to a step never starts a run, changes the model or draws over a student's ink."""

    began = Signal()  # whatever the last lesson switched off or typed over should be put back
    page_wanted = Signal(str)  # of the Explain tab, which is then in view

    def __init__(
        self,
        window: Window,
        help_menu: QMenu,
        ink: InkState,
        model: ModelInUse,
        training: TrainingPanel,
    ) -> None:
        super().__init__(window)
        self._window, self._ink, self._model, self._training = window, ink, model, training
        self._drawn: tuple[Stroke, ...] = ()
        self.menu = menu = QMenu(tr("&Lessons"), help_menu)
        help_menu.insertMenu(help_menu.actions()[1], menu)
        self._end_of_list = menu.addSeparator()
        self.back = add_action(menu, tr("&Previous step"), None, "Alt+Left", icon="left")
        self.on = add_action(menu, tr("&Next step"), None, "Alt+Right", icon="right")
        self.close = add_action(menu, tr("&Close the lesson"), None, icon="close")
        self.bar = LessonBar(self.back, self.on, self.close)
        window.place_at_foot(self.bar)
        self.bar.opened.connect(self._begin)
        self.bar.reached.connect(self._set_up)
        self.bar.run_requested.connect(self._run)
        menu.aboutToShow.connect(self._list_lessons)

    def _list_lessons(self) -> None:
        self.menu.aboutToShow.disconnect(self._list_lessons)
        for number, lesson in enumerate(load_lessons(), 1):
            action = add_action(
                self.menu, f"&{number}  {lesson.title}", partial(self.bar.open, lesson)
            )
            self.menu.insertAction(self._end_of_list, action)

    def _begin(self, is_open: bool) -> None:
        if is_open:
            self.began.emit()

    def _set_up(self, step: Step) -> None:
        scene, form = step.scene, self._training.form
        if scene.run:
            self._training.set_up(scene.run, data=form.data.source)
        if scene.ink:
            self._draw(scene.ink)
        self._show(scene)

    def _run(self, step: Step) -> None:
        """With whatever the student has changed in the settings since."""
        form, start = self._training.form, Start.PAUSED if step.scene.paused else Start.NOW
        if form.plan():
            self._training.set_up(form.setup, data=form.data.source, start=start)
            form.more.setChecked(False)
            self._show(step.scene)
        else:
            self._window.show_tab(Tab.TRAINING)

    def _show(self, scene: Scene) -> None:
        if scene.tab:
            self._window.show_tab(Tab(scene.tab))
        if scene.page:
            self.page_wanted.emit(scene.page)

    def _draw(self, name: str) -> None:
        ink = self._ink
        ink.set_mode(Mode.DIGIT)
        pad = ink.pads[Mode.DIGIT]
        is_free = not (pad.strokes or ink.stored_digit) or pad.strokes is self._drawn
        if name == "none":
            ink.clear()  # Undo brings it back
        elif is_free and self._model.card.reads_digits:
            self._drawn = tuple(np.array(each) * PAD_HEIGHT / 100 for each in DRAWINGS[name])
            pad.replace(self._drawn)
