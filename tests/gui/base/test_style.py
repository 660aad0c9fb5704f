from PySide6.QtWidgets import QApplication

from driver import idle, open_tab, pause


def looks(window):
    pictures = []
    for title in "Training", "My handwriting":
        open_tab(window, title)
        window.notices.complain("A notice")
        idle(window)
        QApplication.focusWidget().clearFocus()
        pictures.append(window.grab().toImage())
        window.notice_stack.dismiss()
        window.pad.setFocus()
    return [*pictures, window.view_menu.menu.grab().toImage()]


def test_a_changed_theme_reaches_what_was_out_of_sight(open_window):
    first = open_window()
    first.set_theme("light")
    light = looks(first)
    first.set_theme("dark")
    pause(0.3)
    changed = looks(first)
    first.close()
    assert looks(open_window()) == changed != light
