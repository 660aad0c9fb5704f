"""Builds each part of the window once, and hands it to those that need it."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from digitpad.recognizer import Recognizer
from digitpad.store.library import Library
from digitpad.store.samples import SampleStore
from digitpad_gui.base.tasks import Tasks
from digitpad_gui.jobs.forgetting import Forgetter
from digitpad_gui.jobs.importing import Importer
from digitpad_gui.jobs.pictures import PictureReader
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.jobs.teaching import Teacher
from digitpad_gui.jobs.training import Trainer
from digitpad_gui.panels.evaluate.panel import EvaluatePanel
from digitpad_gui.panels.explain.panel import ExplainPanel
from digitpad_gui.panels.handwriting.forget import ask_to_forget
from digitpad_gui.panels.handwriting.guide import Guide
from digitpad_gui.panels.handwriting.panel import HandwritingPanel
from digitpad_gui.panels.handwriting.samples import SamplesView
from digitpad_gui.panels.models.bar import ModelActions, ModelBar
from digitpad_gui.panels.pad.actions import PadActions
from digitpad_gui.panels.pad.correction import CorrectionBar
from digitpad_gui.panels.pad.panel import PadPanel
from digitpad_gui.panels.training.panel import TrainingPanel
from digitpad_gui.shell.menus import EditMenu, FileMenu, HelpMenu, ModelMenu, ViewMenu
from digitpad_gui.shell.opener import Opener
from digitpad_gui.shell.process import (
    make_application,
    run_until_closed,
    show_stray_errors,
    sweep_on_gui_thread,
)
from digitpad_gui.shell.window import Tab, Window
from digitpad_gui.state.ink import InkState
from digitpad_gui.state.library import LibraryState
from digitpad_gui.state.model import ModelInUse
from digitpad_gui.state.notices import Notices
from digitpad_gui.state.reading import ReadingState
from digitpad_gui.state.samples import SamplesState
from digitpad_gui.state.storage import Storage
from digitpad_gui.widgets.lazy import LazyWidget


@dataclass(frozen=True)
class Parts:
    """What `build` made. No part is ever handed this: it is for whoever drives the window."""

    window: Window
    tasks: Tasks
    notices: Notices
    ink: InkState
    model: ModelInUse
    library: LibraryState
    reading: ReadingState
    trainer: Trainer
    teacher: Teacher
    opener: Opener
    file_menu: FileMenu
    edit_menu: EditMenu
    view_menu: ViewMenu
    model_menu: ModelMenu
    help_menu: HelpMenu
    pad_panel: PadPanel
    model_bar: ModelBar
    training: TrainingPanel


def run(files: list[Path]) -> int:
    """Show the window until it is closed, and give the exit status."""
    app = make_application()
    parts = build()
    show_stray_errors(parts.notices)
    sweep_on_gui_thread(parts.ink)
    parts.window.show()
    parts.opener.open_paths(files)
    status = run_until_closed(app)
    parts.tasks.close()
    return status


def build() -> Parts:
    window, tasks, notices = Window(), Tasks(), Notices()
    window.closing.connect(tasks.close)
    tasks.failed.connect(notices.complain)
    notices.posted.connect(window.notice_stack.add)

    # State. The active model opens in milliseconds, so there is never a window without one.
    storage = Storage(Library(), SampleStore(notices.complain))
    active = storage.library.load_active()
    model, ink = ModelInUse(active.id, Recognizer(active.model)), InkState()
    reading = ReadingState(ink, model)
    library = LibraryState(storage.library, model, tasks)
    samples = SamplesState(storage, model, tasks)
    library.troubled.connect(notices.complain)
    library.look()
    if model.card.personal:  # it may hold a sample that was deleted before the last exit
        samples.read().finished.connect(lambda saved: notices.say(saved.status.message))
    for pad in ink.pads.values():
        pad.filled.connect(lambda: notices.say("The pad is full. Clear it to draw on."))

    # Jobs
    trainer, teacher = Trainer(storage, model, tasks), Teacher(storage, model, tasks)
    pictures, saver = PictureReader(ink, model, tasks), Saver(tasks)
    importer, forgetter = Importer(samples, tasks), Forgetter(samples, trainer, teacher)
    trainer.trained.connect(library.adopt)
    trainer.busy_changed.connect(teacher.hold)
    trainer.ended.connect(library.look)
    teacher.taught.connect(library.adopt)
    samples.erased.connect(library.look)
    pictures.opened.connect(partial(saver.protect, pictures))
    library.changed.connect(lambda: saver.protect(library, [e.path for e in library.entries]))
    importer.ended.connect(notices.posted)
    for news in teacher.said, pictures.said, saver.said, forgetter.forgot:
        news.connect(notices.say)
    for trouble in teacher.troubled, pictures.troubled:
        trouble.connect(notices.complain)

    # Menus
    opener = Opener(window, pictures, library, notices)
    window.send_drops_to(opener)
    file_menu = FileMenu(window, opener, model, saver)
    edit_menu = EditMenu(window, ink, reading, opener)
    view_menu = ViewMenu(window, ink)
    model_menu = ModelMenu(window, library, file_menu)
    help_menu = HelpMenu(window)
    edit_menu.said.connect(notices.say)
    model_menu.forget_requested.connect(partial(ask_to_forget, window, library.rows, forgetter))
    trainer.busy_changed.connect(model_menu.show_training)

    # The panels that are in view from the start
    explain = partial(window.show_tab, Tab.EXPLAIN)
    correction = CorrectionBar(reading, samples, teacher)
    correction.said.connect(notices.say)
    pad_panel = PadPanel(
        ink, reading, model, _pad_actions(file_menu, edit_menu, view_menu), correction
    )
    pad_panel.views.explain_requested.connect(explain)
    pad_panel.views.picture.browse_requested.connect(opener.ask_for_pictures)
    pictures.busy_changed.connect(pad_panel.views.show_busy)
    model_actions = ModelActions(model_menu.train, model_menu.built_in, model_menu.menu)
    model_bar = ModelBar(library, model, trainer, model_actions)
    training = TrainingPanel(trainer, tasks, notices)
    training.form.opened.connect(partial(saver.protect, training))
    training.view_requested.connect(partial(window.show_tab, Tab.TRAINING))
    model_menu.train_requested.connect(training.train_or_stop)

    # The other tabs, each built when it is first shown
    def make_evaluate() -> QWidget:
        panel = EvaluatePanel(model, samples, tasks)
        panel.opened.connect(partial(saver.protect, panel))
        panel.picked.connect(ink.show_frame)
        panel.picked.connect(lambda: explain())
        return panel

    def make_compare() -> QWidget:
        from digitpad_gui.panels.compare.panel import ComparePanel  # imports pyqtgraph

        return ComparePanel(library, saver)

    def make_handwriting() -> QWidget:
        guide = Guide(ink, reading, samples, teacher)
        guide.said.connect(notices.say)
        gallery = SamplesView(samples, teacher, importer, saver)
        gallery.picked.connect(ink.show_frame)
        return HandwritingPanel(guide, gallery, model_menu.forget)

    tabs: dict[Tab, QWidget] = {
        Tab.TRAINING: training,
        Tab.EXPLAIN: LazyWidget(partial(ExplainPanel, reading, model)),
        Tab.EVALUATE: LazyWidget(make_evaluate),
        Tab.COMPARE: LazyWidget(make_compare, plots_by=tasks),
        Tab.HANDWRITING: LazyWidget(make_handwriting),
    }
    window.place(pad_panel, model_bar, tabs)
    return Parts(
        window,
        tasks,
        notices,
        ink,
        model,
        library,
        reading,
        trainer,
        teacher,
        opener,
        file_menu,
        edit_menu,
        view_menu,
        model_menu,
        help_menu,
        pad_panel,
        model_bar,
        training,
    )


def _pad_actions(file: FileMenu, edit: EditMenu, view: ViewMenu) -> PadActions:
    return PadActions(
        erase=edit.erase,
        undo=edit.undo,
        redo=edit.redo,
        clear=edit.clear,
        copy=edit.copy,
        open=file.open,
        previous_picture=view.previous_picture,
        next_picture=view.next_picture,
        widen=view.widen,
    )
