"""A walk through every screen and dialog of the window, in whatever language it speaks."""

import torch
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu

from digitpad.base.files import home
from digitpad_assets import EXAMPLE_PILE
from digitpad_gui.shell.window import Tab
from digitpad_gui.state.ink import Mode
from digitpad_gui.widgets.layout import Views
from driver import click, draw, idle, open_tab, pause, set_recipe, settle, wait_until
from handwriting import DIGITS, LETTER_W, placed

SMALL_RUN = {"train_size": 300, "epochs": 2, "hidden": "16,16"}


def tour(window):
    """Yields a name at each stop, once what it names is in view."""
    for part in _pad, _training, _tabs, _handwriting, _dialogs, _lessons, _sheets:
        for name in part(window):
            idle(window) if not window.trainer.is_training else pause(0)
            yield name
            while dialog := QApplication.activeModalWidget():
                dialog.close()
                pause(0)
            while window.notice_stack.texts:
                window.notice_stack.dismiss()


def _write(window, strokes):
    window.ink.clear()
    draw(window, strokes)
    settle(window)


def _pad(window):
    yield "empty pad"
    window.view_menu.modes[Mode.PICTURE].trigger()
    yield "no picture"
    window.view_menu.modes[Mode.NUMBER].trigger()
    yield "empty number"
    number = [s for i in range(3) for s in placed(DIGITS[i + 3], 54 * i + 8, 18, 0.62)]
    _write(window, number)
    yield "number"
    window.view_menu.modes[Mode.DIGIT].trigger()
    _write(window, number)
    yield "several digits"
    _write(window, placed(LETTER_W, 10, 5, 0.9))
    yield "not a digit"
    _write(window, DIGITS[7])
    yield "digit"


def _training(window):
    form = window.training.form
    form.more.setChecked(True)
    yield "settings"
    set_recipe(window, epochs="-1")
    yield "wrong setting"
    form.overfit.click()
    yield "overfit"
    form.reset.click()
    set_recipe(window, "classic", **SMALL_RUN)
    form.start_paused.setChecked(True)
    form.more.setChecked(False)
    window.model_menu.train.trigger()
    yield "preparing"
    wait_until(lambda: window.shown.moment)
    yield "paused"
    window.run_menu.pause.trigger()
    wait_until(lambda: not window.trainer.is_training)
    yield "trained"
    window.run_menu.actions.replay.trigger()
    yield "replay"
    window.trainer.timeline.clear()


def _tabs(window):
    for tab in list(Tab)[1:]:
        panel = open_tab(window, tab)
        if not (all_views := panel.findChildren(Views)):
            yield tab.name
        for views in all_views:
            for index, chip in enumerate(views.choice.chips):
                click(chip)
                yield f"{tab.name} {index}"
            click(views.choice.chips[0])


def _handwriting(window):
    panel = open_tab(window, Tab.HANDWRITING)
    click(panel.guide.start)
    yield "guide"
    _write(window, DIGITS[0])
    click(panel.guide.next)
    idle(window)
    click(panel.guide.stop)
    click(panel.views.choice.chips[1])
    yield "samples"
    click(panel.sets.new)
    yield "new classes"
    click(panel.sets.new)
    QApplication.activeModalWidget().text.setPlainText("一 二 三")
    click(QApplication.activeModalWidget().ok)
    yield "own classes"


def _asking(window):
    """By custom, a command that opens a dialog ends in an ellipsis."""
    actions = {each for menu in window.findChildren(QMenu) for each in menu.actions()}
    return sorted(
        (a for a in actions if a.text().endswith("…") and a.isEnabled()), key=QAction.text
    )


def _dialogs(window):
    checkpoint = home() / "0.pth"
    torch.save(torch.nn.Linear(784, 10).state_dict(), checkpoint)
    window.opener.open_paths([checkpoint])
    yield "checkpoint"
    for action in *_asking(window), window.help_menu.using, window.help_menu.about:
        action.trigger()
        yield f"dialog {action.iconText()}"
    window.model_menu.built_in.trigger()


def _lessons(window):
    lessons = window.lessons
    lessons.menu.aboutToShow.emit()
    lessons.menu.actions()[0].trigger()
    yield "lesson"
    window.view_menu.present.trigger()
    yield "presenting"
    window.view_menu.present.trigger()
    lessons.close.trigger()


def _sheets(window):
    window.view_menu.sheets.trigger()
    yield "no pile"
    window.piles.open_files([EXAMPLE_PILE / "sheet-1.jpg", EXAMPLE_PILE / "0.jpg"])
    yield "pile"
    window.sheets.go_to_doubt()
    yield "doubt"
    window.sheet_menu.form.trigger()
    yield "form editor"
    click(window.sheets_screen.contents.form.use)
    yield "form"
    window.sheet_menu.rows.trigger()
    yield "rows"
    window.view_menu.modes[Mode.PICTURE].trigger()
    yield "picture"
    window.view_menu.sheets.trigger()
    window.sheet_menu.put_away.trigger()
    yield "piles"
