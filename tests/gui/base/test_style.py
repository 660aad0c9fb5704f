from digitpad.store.settings import update_settings
from driver import idle, open_tab, wait_until


def looks(window):
    """Of parts that are out of sight when the theme changes."""
    window.training.form.more.setChecked(True)
    open_tab(window, "Training")
    idle(window)
    pictures = [window.training.form.grab(), window.view_menu.menu.grab()]
    panel = open_tab(window, "My handwriting")
    idle(window)
    return [picture.toImage() for picture in (*pictures, panel.grab())]


def test_a_changed_theme_reaches_what_was_out_of_sight(open_window):
    def opened_in(theme):
        update_settings(window={"theme": theme})
        return open_window()

    window = opened_in("dark")
    dark = looks(window)
    window.close()
    window = opened_in("light")
    assert looks(window) != dark
    window.set_theme("dark")
    wait_until(lambda: looks(window) == dark)
