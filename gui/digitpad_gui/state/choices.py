"""What the user chose in a tab, kept for the next time that the window opens."""

from contextlib import suppress

from digitpad.base.errors import DigitpadError
from digitpad.store.settings import load_settings, update_settings
from digitpad_gui.base.tasks import SerialQueue, Tasks


class Choices:
    """Trouble with the settings' file is left for the library to report."""

    def __init__(self, tasks: Tasks) -> None:
        self._queue = SerialQueue(tasks)
        self._tabs: dict[str, dict[str, str]] = {}
        with suppress(DigitpadError):
            self._tabs = load_settings().tabs

    def of(self, tab: str) -> dict[str, str]:
        """As stored, so a value may be anything."""
        return self._tabs.get(tab, {})

    def keep(self, tab: str, choices: dict[str, str]) -> None:
        if choices == self.of(tab):
            return
        tabs = self._tabs = self._tabs | {tab: choices}

        def store() -> None:
            with suppress(DigitpadError):
                update_settings(tabs=tabs)

        self._queue.put(store)
