import sys

import pytest
from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAccessible, QAction
from PySide6.QtWidgets import QApplication, QWidget

from digitpad.store.settings import settings_path
from digitpad_gui.base.colours import DARK, LIGHT, is_dark
from digitpad_gui.shell.process import show_stray_errors
from digitpad_gui.shell.window import FIRST_SIZE, Tab
from digitpad_gui.state.ink import Mode
from driver import idle, make_window, open_tab, pause, pen_moves, press, wait_until
from handwriting import DIGITS


def test_the_pad_answers_and_train_stops_before_any_background_work_has_reported(open_window):
    window = make_window()
    window.show()
    for _ in pen_moves(window.pad, DIGITS[7]):
        pass
    assert window.reading.digit.digit == 7 and not window.library.entries
    window.model_menu.train.trigger()
    window.model_menu.train.trigger()
    idle(window)
    assert not window.trainer.is_training and len(window.library.entries) == 1
    window.close()


def test_a_tab_is_built_only_when_it_is_first_shown(window):
    assert not any(window.tabs.widget(index).contents for index in range(1, len(Tab)))
    press(window, "Ctrl+7")
    idle(window)
    assert [bool(window.tabs.widget(i).contents) for i in range(1, 5)] == [0, 0, 1, 0]


def test_every_mode_and_tab_fits_a_small_screen_and_names_its_controls(window):
    window.resize(FIRST_SIZE)
    window.training.form.more.click()
    for mode, title in zip([*Mode, *Mode], list(Tab), strict=False):
        window.ink.set_mode(mode)
        panel = open_tab(window, title)
        idle(window)
        assert window.size() == FIRST_SIZE
        assert not panel.horizontalScrollBar().isVisible()
        assert not panel.verticalScrollBar().isVisible()
        for widget in window.centralWidget().findChildren(QWidget):
            takes_keys = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
            if widget.isVisible() and takes_keys:
                spoken = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)
                assert spoken or widget.accessibleName(), widget


def test_the_window_shrinks_to_a_full_hd_screen_at_double_scale(window):
    window.model_bar.built_in.show()
    press(window, "Ctrl+2")
    pause(0)
    assert window.minimumSizeHint().width() <= 960 and window.minimumSizeHint().height() <= 480


def test_the_tab_key_goes_round_the_window_in_reading_order(window, draw):
    draw(DIGITS[1])
    window.training.form.more.click()
    stops = []
    while window.pad not in stops:
        press(window, "Tab")
        stops.append(QApplication.focusWidget())
        assert len(stops) < 60
    bar, form = window.model_bar, window.training.form
    wanted = [
        bar.picker,
        bar.train,
        window.tabs.tabBar(),
        form.more,
        form.fields["epochs"],
        form.reset,
    ]
    assert [stop for stop in stops if stop in wanted] == wanted


def test_no_two_commands_share_a_key(window):
    keys = [key.toString() for a in window.findChildren(QAction) for key in a.shortcuts()]
    assert len(keys) == len(set(keys)) > 20


def test_the_size_and_the_theme_are_remembered(open_window):
    first = open_window()
    size = QSize(first.minimumSizeHint().width() + 20, 610)
    first.resize(size)
    first.view_menu.themes["dark"].trigger()
    first.close()
    first.set_theme("light")
    assert open_window().height() == size.height() and is_dark()


@pytest.mark.parametrize(
    "content", ["{", '{"format": 99}', '{"format": 1, "window": {"geometry": "é!", "theme": "x"}}']
)
def test_odd_settings_do_not_keep_the_window_from_opening_or_closing(open_window, home, content):
    home.mkdir()
    settings_path().write_text(content, encoding="utf-8")
    window = open_window()
    assert len(window.notice_stack.texts) == ("window" not in content)
    assert window.close()
    assert ("99" in content) == (settings_path().read_text(encoding="utf-8") == content)


def test_stray_errors_on_any_thread_are_shown_and_the_window_lives_on(window, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    show_stray_errors(window.notices)
    QTimer.singleShot(0, lambda: 1 / 0)
    window.tasks.start(lambda: {}["key"])
    wait_until(lambda: len(window.notice_stack.texts) == 2)
    assert "ZeroDivisionError" in str(window.notice_stack.texts) and "KeyError" in str(
        window.notice_stack.texts
    )
    press(window, "Esc")
    assert not window.notice_stack.texts


def test_about_gives_the_credits(window):
    window.help_menu.about.trigger()
    pause(0)
    assert "LeCun" in QApplication.activeModalWidget().text()


@pytest.mark.parametrize("colours", [LIGHT, DARK])
def test_text_is_legible_in_both_themes(colours):
    def luminance(colour):
        channels = [((c + 0.055) / 1.055) ** 2.4 for c in colour.getRgbF()[:3]]
        return 0.05 + sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), channels, strict=True))

    for ink in colours.text, colours.muted, colours.accent, colours.warning, colours.error:
        low, high = sorted(map(luminance, (ink, colours.paper)))
        assert high / low >= 4.5  # WCAG's level AA
