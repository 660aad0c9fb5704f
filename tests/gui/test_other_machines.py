"""The window on machines that are pretended: one with an old graphics card, and a Mac."""

import sys

import pytest
from PySide6.QtGui import QKeySequence

from digitpad.store.library import Library
from digitpad_assets import LANGUAGES
from digitpad_gui.base import keys
from driver import click, set_recipe
from gpus import NO_KERNELS, fake_gpu


def test_with_an_old_card_train_uses_the_cpu_and_says_why(window, idle, monkeypatch):
    fake_gpu(monkeypatch, "cuda", NO_KERNELS)
    set_recipe(window, "classic", epochs=1, hidden=16, batch_size=500)
    click(window.model_bar.train)
    idle()
    assert "no code for the NVIDIA GeForce GTX 1060" in window.training.warning.label.text()
    assert Library().load("1").card.device == "CPU" and window.model_bar.device.isEnabled()


def test_choosing_an_old_card_by_name_is_refused_and_the_picker_goes_back(
    window, idle, monkeypatch
):
    picker = window.model_bar.device
    fake_gpu(monkeypatch, picker.itemData(2), NO_KERNELS)
    picker.setCurrentIndex(2)
    picker.activated.emit(2)
    idle()
    assert "GPU cannot be used" in window.notice_stack.texts[-1]
    assert picker.currentData() == "auto" and picker.isEnabled()


@pytest.mark.parametrize(
    ("given", "on_a_mac", "elsewhere"),
    [("Ctrl+T", "⌘T", "Ctrl+T"), ("Ctrl", "⌘", "Ctrl"), ("Shift", "⇧", "Shift")],
)
def test_keys_are_named_as_on_the_keyboard(qapp, monkeypatch, given, on_a_mac, elsewhere):
    class OnAMac(QKeySequence):
        def toString(self, style):
            assert style == QKeySequence.SequenceFormat.NativeText
            return super().toString().replace("Ctrl+", "⌘").replace("Shift+", "⇧")

    assert keys.key_name(given) == (on_a_mac if sys.platform == "darwin" else elsewhere)
    monkeypatch.setattr(keys, "QKeySequence", OnAMac)
    assert keys.key_name(given) == on_a_mac


def test_no_text_for_users_says_ctrl_which_a_mac_calls_command():
    """The catalogue holds every such text."""
    lines = (LANGUAGES / "zh_CN.po").read_text("utf-8").splitlines()
    assert lines and not [line for line in lines if "Ctrl" in line and not line.startswith("#")]
