import subprocess

import pytest
from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QApplication, QDialogButtonBox

from digitpad.store.settings import load_settings, update_settings
from driver import click, pause
from views import answer_box


@pytest.fixture
def has_font(monkeypatch):
    def has_font(answer):
        monkeypatch.setattr(
            "digitpad_gui.shell.language_menu.can_show", lambda name: answer or name == "en"
        )

    has_font(True)
    return has_font


def first_menu(window):
    return window.menuBar().actions()[0].text()


def cancel_button():
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    return box.buttons()[0].text()


def test_the_choice_is_kept_and_beats_the_system(has_font, open_window, monkeypatch):
    first = open_window()
    assert first.language_menu.choices["system"].isChecked()
    assert first.language_menu.choices["zh_CN"].text() == "简体中文"
    first.language_menu.choices["zh_CN"].trigger()
    assert "下次打开" in answer_box(first, "稍后")
    assert first.isVisible() and first_menu(first) == "&File"
    first.close()

    second = open_window()
    assert second.language_menu.choices["zh_CN"].isChecked()
    assert first_menu(second) == "文件(&F)" and "取消" in cancel_button()
    second.language_menu.choices["en"].trigger()
    assert "next opens" in answer_box(second, "Later")
    second.close()

    monkeypatch.setenv("LANGUAGE", "zh_CN")
    assert first_menu(open_window()) == "&File" and "Cancel" in cancel_button()


def test_reopening_closes_the_window_and_starts_another(has_font, window, monkeypatch):
    started = []
    monkeypatch.setattr(QProcess, "startDetached", lambda *command: started.append(command))
    window.language_menu.choices["zh_CN"].trigger()
    click(next(b for b in QApplication.activeModalWidget().buttons() if "立即" in b.text()))
    pause(0)
    [(program, arguments)] = started
    assert not window.isVisible() and load_settings().language == "zh_CN"
    assert b"digitpad-gui" in subprocess.check_output([program, *arguments, "--help"])


def test_without_a_font_the_window_stays_english_and_says_why(has_font, open_window, monkeypatch):
    has_font(False)
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    window = open_window()
    assert first_menu(window) == "&File"
    assert "no font here has the letters of Chinese" in window.notice_stack.texts[0]


def test_a_language_of_a_later_release_means_the_system(open_window):
    update_settings(language="xx")
    assert open_window().language_menu.choices["system"].isChecked()
