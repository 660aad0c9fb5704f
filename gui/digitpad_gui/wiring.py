"""Builds each part of the window once, and hands it to those that need it."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtWidgets import QWidget

from digitpad.base.language import tr
from digitpad.recognizer import Recognizer
from digitpad.store.library import Library
from digitpad.store.samples import SampleStore
from digitpad_gui.base.input_method import PlainDigits
from digitpad_gui.base.tasks import SerialQueue, Tasks
from digitpad_gui.jobs.forgetting import Forgetter
from digitpad_gui.jobs.importing import Importer
from digitpad_gui.jobs.pictures import PictureReader
from digitpad_gui.jobs.piles import PileReader
from digitpad_gui.jobs.saving import Saver
from digitpad_gui.jobs.teaching import Teacher
from digitpad_gui.jobs.training import Trainer
from digitpad_gui.panels.evaluate.panel import EvaluatePanel
from digitpad_gui.panels.explain.panel import ExplainPanel
from digitpad_gui.panels.explain.surveyor import Surveyor
from digitpad_gui.panels.handwriting.forget import ask_to_forget
from digitpad_gui.panels.handwriting.guide import Guide
from digitpad_gui.panels.handwriting.panel import HandwritingPanel
from digitpad_gui.panels.handwriting.samples import SamplesView
from digitpad_gui.panels.models.bar import ModelActions, ModelBar
from digitpad_gui.panels.pad.actions import PadActions
from digitpad_gui.panels.pad.correction import CorrectionBar
from digitpad_gui.panels.pad.panel import PadPanel
from digitpad_gui.panels.sheets.actions import SheetActions
from digitpad_gui.panels.sheets.panel import SheetsPanel
from digitpad_gui.panels.sheets.teaching import teach_value
from digitpad_gui.panels.training.panel import TrainingPanel
from digitpad_gui.panels.training.run_bar import RunBar
from digitpad_gui.shell.figure_menu import FigureMenu
from digitpad_gui.shell.language_menu import LanguageMenu, speak_chosen_language
from digitpad_gui.shell.lessons import LessonMenu
from digitpad_gui.shell.menus import EditMenu, FileMenu, HelpMenu, ModelMenu, ViewMenu
from digitpad_gui.shell.opener import Opener
from digitpad_gui.shell.process import (
    make_application,
    run_until_closed,
    show_stray_errors,
    sweep_on_gui_thread,
)
from digitpad_gui.shell.run_menu import RunMenu
from digitpad_gui.shell.sheet_menu import SheetMenu
from digitpad_gui.shell.take_home import TakeHome
from digitpad_gui.shell.window import Tab, Window
from digitpad_gui.state.choices import Choices
from digitpad_gui.state.form_draft import FormDraft
from digitpad_gui.state.ink import InkState
from digitpad_gui.state.library import LibraryState
from digitpad_gui.state.model import ModelInUse, SettledModel, ShownModel
from digitpad_gui.state.notices import Notices
from digitpad_gui.state.reading import ReadingState, Switches
from digitpad_gui.state.samples import SamplesState
from digitpad_gui.state.sheets import OpenSheets
from digitpad_gui.state.storage import Storage
from digitpad_gui.state.timeline import Timeline
from digitpad_gui.state.training_data import TrainingData
from digitpad_gui.widgets.lazy import LazyWidget


@dataclass(frozen=True)
class Parts:
    """What `build` made. No part is ever handed this: it is for whoever drives the window."""

    window: Window
    tasks: Tasks
    notices: Notices
    ink: InkState
    model: ModelInUse
    shown: ShownModel
    library: LibraryState
    data: TrainingData
    reading: ReadingState
    sheets: OpenSheets
    draft: FormDraft
    piles: PileReader
    trainer: Trainer
    teacher: Teacher
    opener: Opener
    file_menu: FileMenu
    edit_menu: EditMenu
    view_menu: ViewMenu
    language_menu: LanguageMenu
    sheet_menu: SheetMenu
    model_menu: ModelMenu
    run_menu: RunMenu
    help_menu: HelpMenu
    take_home: TakeHome
    lessons: LessonMenu
    pad_panel: PadPanel
    model_bar: ModelBar
    run_bar: RunBar
    training: TrainingPanel
    sheets_screen: LazyWidget


def run(files: list[Path]) -> int:
    """Show the window until it is closed, and give the exit status."""
    app = make_application()
    parts = build()
    show_stray_errors(parts.notices)
    sweep_on_gui_thread(parts.ink)
    parts.window.show()
    parts.opener.open_paths(files)
    parts.sheets.show(parts.window.was_on_sheets and not files)
    status = run_until_closed(app)
    parts.tasks.close()
    return status


def build() -> Parts:
    language_trouble = speak_chosen_language()
    window, tasks, notices = Window(), Tasks(), Notices()
    sheets, draft = OpenSheets(), FormDraft()
    window.closing.connect(sheets.leaving)
    window.closing.connect(tasks.close)
    tasks.failed.connect(notices.complain)
    notices.posted.connect(window.notice_stack.add)
    notices.say(language_trouble)
    PlainDigits(window)

    # State. The active model opens in milliseconds, so there is never a window without one.
    storage = Storage(Library(), SampleStore(notices.complain))
    active = storage.library.load_active()
    model, ink = ModelInUse(active.id, Recognizer(active.model)), InkState()
    shown, choices = ShownModel(model), Choices(tasks)
    settled, timeline = SettledModel(shown), Timeline(shown)
    reading = ReadingState(ink, shown)
    library = LibraryState(storage.library, model, tasks)
    samples = SamplesState(storage, model, tasks)
    data = TrainingData(samples, tasks)
    samples.chosen.connect(data.follow_set)
    library.said.connect(notices.say)
    library.troubled.connect(notices.complain)
    library.look()
    if model.card.personal:  # it may hold a sample that was deleted before the last exit
        samples.read().finished.connect(
            lambda saved: notices.say(saved.status.message if saved.status else "")
        )
    for pad in ink.pads.values():
        pad.filled.connect(lambda: notices.say(tr("The pad is full. Clear it to draw on.")))

    # Jobs
    trainer, teacher = Trainer(storage, model, timeline, tasks), Teacher(storage, model, tasks)
    pictures, saver = PictureReader(ink, model, tasks), Saver(tasks)
    importer, forgetter = Importer(samples, tasks), Forgetter(samples, trainer, teacher)
    trainer.trained.connect(library.adopt)
    trainer.busy_changed.connect(teacher.hold)
    trainer.ended.connect(library.look)
    trainer.pace_changed.connect(lambda: settled.set_rushing(trainer.is_rushing))
    teacher.taught.connect(library.adopt)
    samples.erased.connect(library.look)
    pictures.opened.connect(partial(saver.protect, pictures))
    library.changed.connect(lambda: saver.protect(library, [e.path for e in library.entries]))
    piles = PileReader(sheets, model, pictures.last_page, tasks)
    window.closing.connect(piles.close)
    pictures.pile_found.connect(piles.open_files)
    pictures.pasted_pile_found.connect(piles.open_picture)
    pictures.pile_wanted.connect(sheets.show)
    pictures.shown.connect(sheets.hide)
    window.tab_requested.connect(sheets.hide)
    sheets.shown_changed.connect(window.show_sheets)
    settings = SerialQueue(tasks)  # at once, so that even a window that is killed reopens there
    sheets.shown_changed.connect(lambda: settings.put(window.remembering()))
    importer.ended.connect(notices.posted)
    for news in teacher.said, pictures.said, saver.said, forgetter.forgot, piles.said, sheets.said:
        news.connect(notices.say)
    for trouble in teacher.troubled, pictures.troubled, piles.troubled, sheets.troubled:
        trouble.connect(notices.complain)

    # Menus
    opener = Opener(window, pictures, piles, library, notices)
    window.send_drops_to(opener)
    file_menu = FileMenu(window, opener, model, saver)
    edit_menu = EditMenu(window, ink, reading, sheets, draft, opener)
    view_menu = ViewMenu(window, ink, sheets, draft)
    language_menu = LanguageMenu(window, view_menu.menu, notices)
    sheet_menu = SheetMenu(window, sheets, draft, piles, opener)
    model_menu = ModelMenu(window, library, file_menu)
    run_menu = RunMenu(model_menu.menu, model_menu.train, trainer)
    help_menu = HelpMenu(window, piles)
    take_home = TakeHome(window, model_menu.menu, model, saver, notices)
    FigureMenu(window, edit_menu.menu, saver).said.connect(notices.say)
    edit_menu.said.connect(notices.say)
    sheet_menu.said.connect(notices.say)
    sheet_menu.teach.triggered.connect(lambda: teach_value(sheets, samples, teacher))
    sheet_menu.explain.triggered.connect(lambda: pictures.open_sheet(sheets))
    sheet_menu.explain.triggered.connect(lambda: window.show_tab(Tab.EXPLAIN))
    view_menu.picture_requested.connect(partial(pictures.open_sheet, sheets))
    model_menu.forget_requested.connect(
        partial(ask_to_forget, window, library.rows, forgetter, piles)
    )
    trainer.busy_changed.connect(model_menu.show_training)

    # The panels that are in view from the start
    explain = partial(window.show_tab, Tab.EXPLAIN)
    correction = CorrectionBar(reading, samples, teacher)
    correction.said.connect(notices.say)
    pad_panel = PadPanel(
        ink, reading, shown, _pad_actions(file_menu, edit_menu, view_menu), correction
    )
    pad_panel.views.explain_requested.connect(explain)
    pad_panel.views.picture.browse_requested.connect(opener.ask_for_pictures)
    pad_panel.transcript.check_requested.connect(pictures.check)
    pictures.busy_changed.connect(pad_panel.views.picture.set_busy)
    pictures.busy_changed.connect(window.show_busy)
    model_actions = ModelActions(
        model_menu.train, run_menu.pause, model_menu.built_in, model_menu.menu
    )
    model_bar = ModelBar(library, model, trainer, model_actions)
    run_bar = RunBar(trainer, run_menu.actions, run_menu.pause)
    window.presented.connect(run_bar.set_alone)
    training = TrainingPanel(trainer, data, tasks, notices, choices)
    window.presented.connect(training.set_presenting)
    training.comparison_requested.connect(partial(window.show_tab, Tab.COMPARE))
    run_menu.load_recipe.triggered.connect(lambda: training.load_recipe(model.card))
    training.form.opened.connect(partial(saver.protect, training))
    training.view_requested.connect(partial(window.show_tab, Tab.TRAINING))
    model_menu.train_requested.connect(training.train_or_stop)
    teacher.train_requested.connect(training.train_on_set)

    # The other tabs, each built when it is first shown
    def make_explain() -> QWidget:
        panel = ExplainPanel(reading, shown, Surveyor(reading, data, storage.samples, tasks))
        panel.picked.connect(ink.show_frame)
        lessons.began.connect(panel.worksheet.start_over)
        return panel

    def make_evaluate() -> QWidget:
        panel = EvaluatePanel(settled, samples, data, saver, tasks)
        panel.opened.connect(partial(saver.protect, panel))
        panel.picked.connect(ink.show_frame)
        panel.picked.connect(lambda: explain())
        return panel

    def make_compare() -> QWidget:
        from digitpad_gui.panels.compare.panel import ComparePanel  # imports pyqtgraph

        panel = ComparePanel(library, trainer, saver, choices)
        panel.recipe_requested.connect(training.load_recipe)
        return panel

    def make_handwriting() -> QWidget:
        guide = Guide(ink, reading, samples, teacher)
        guide.said.connect(notices.say)
        gallery = SamplesView(samples, teacher, importer, saver)
        gallery.picked.connect(ink.show_frame)
        return HandwritingPanel(guide, gallery, samples, model_menu.forget)

    def make_sheets() -> QWidget:
        actions = _sheet_actions(file_menu, edit_menu, view_menu, sheet_menu, help_menu)
        return SheetsPanel(sheets, draft, piles, saver, actions)

    tabs: dict[Tab, QWidget] = {
        Tab.TRAINING: training,
        Tab.EXPLAIN: (explain_tab := LazyWidget(make_explain)),
        Tab.EVALUATE: LazyWidget(make_evaluate),
        Tab.COMPARE: LazyWidget(make_compare, plots_by=tasks),
        Tab.HANDWRITING: LazyWidget(make_handwriting),
    }
    sheets_screen = LazyWidget(make_sheets)
    window.place(pad_panel, model_bar, run_bar, tabs, sheets_screen)
    window.offer_while_presenting(model_menu.train)
    lessons = LessonMenu(window, help_menu.menu, ink, shown, training)
    lessons.bar.opened.connect(trainer.begin_lesson)
    lessons.began.connect(lambda: reading.set_switches(Switches()))
    lessons.page_wanted.connect(lambda title: cast(ExplainPanel, explain_tab.contents).open(title))
    return Parts(
        window,
        tasks,
        notices,
        ink,
        model,
        shown,
        library,
        data,
        reading,
        sheets,
        draft,
        piles,
        trainer,
        teacher,
        opener,
        file_menu,
        edit_menu,
        view_menu,
        language_menu,
        sheet_menu,
        model_menu,
        run_menu,
        help_menu,
        take_home,
        lessons,
        pad_panel,
        model_bar,
        run_bar,
        training,
        sheets_screen,
    )


def _pad_actions(file: FileMenu, edit: EditMenu, view: ViewMenu) -> PadActions:
    return PadActions(
        modes=view.screens,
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


def _sheet_actions(
    file: FileMenu, edit: EditMenu, view: ViewMenu, sheets: SheetMenu, help: HelpMenu
) -> SheetActions:
    return SheetActions(
        modes=view.screens,
        open=file.open,
        open_folder=file.open_folder,
        example=help.example,
        undo=edit.undo,
        redo=edit.redo,
        add_pages=sheets.add_pages,
        put_away=sheets.put_away,
        read_again=sheets.read_again,
        add_number=sheets.add_number,
        read_area=sheets.read_area,
        zoom_in=sheets.zoom_in,
        zoom_out=sheets.zoom_out,
        turn_right=sheets.turn_right,
        explain=sheets.explain,
        teach=sheets.teach,
        split=sheets.split,
        form=sheets.form,
        rows=sheets.rows,
        cell_menu=sheets.cell_menu,
        export_menu=sheets.export_menu,
    )
