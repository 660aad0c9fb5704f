"""The choice of language, in the View menu."""

import sys
from functools import partial

from PySide6.QtCore import QLocale, QObject, QProcess, Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from digitpad.base import language
from digitpad.base.errors import DigitpadError
from digitpad.base.language import ENGLISH, tr, tr_later
from digitpad.base.system_language import available_languages
from digitpad.store.settings import update_settings
from digitpad_gui.base.locale import SYSTEM, can_show, chosen_language, language_of, speak
from digitpad_gui.shell.actions import add_action
from digitpad_gui.state.notices import Notices
from digitpad_gui.widgets.choosers import DELETE_ON_CLOSE

QUESTION = tr_later(
    "The language changes when Digitpad next opens. "
    "Reopening it now clears the pad and stops any training."
)
REOPEN, LATER = tr_later("Reopen now"), tr_later("Later")
# In English, since it is shown when the language that was asked for cannot be.
NO_FONT = (
    "Digitpad stays in English, because no font here has the letters of {name}. "
    "Install one, such as fonts-noto-cjk on Debian and Ubuntu, and open Digitpad again."
)


def speak_chosen_language() -> str:
    """Gives what the user should be told, if the window has to stay in English."""
    name = language_of(chosen_language())
    speak(name if can_show(name) else ENGLISH)
    return "" if language.current() == name else _no_font(name)


def _no_font(name: str) -> str:
    return NO_FONT.format(name=QLocale.languageToString(QLocale(name).language()))


class LanguageMenu(QObject):
    def __init__(self, window: QWidget, view_menu: QMenu, notices: Notices) -> None:
        super().__init__(window)
        self._window, self._notices = window, notices
        menu, group = view_menu.addMenu(tr("&Language")), QActionGroup(self)
        titles = {name: QLocale(name).nativeLanguageName() for name in available_languages()}
        titles = {SYSTEM: tr("As the &system"), **titles, ENGLISH: "English"}
        self.choices = {
            name: add_action(menu, title, partial(self._choose, name))
            for name, title in titles.items()
        }
        for action in self.choices.values():
            action.setCheckable(True)
            group.addAction(action)
        self.choices[chosen_language()].setChecked(True)

    def _choose(self, choice: str) -> None:
        name = language_of(choice)
        try:
            update_settings(language=choice)
        except DigitpadError as error:
            self.choices[chosen_language()].setChecked(True)
            self._notices.complain(str(error))
            return
        if not can_show(name):
            self._notices.complain(_no_font(name))
        elif name != language.current():
            self._offer_to_reopen(name)

    def _offer_to_reopen(self, name: str) -> None:
        """It asks in the new language, since the user may not read the present one."""
        words = language.translator(name)
        box = QMessageBox(self._window, textFormat=Qt.TextFormat.PlainText)
        box.setAttribute(DELETE_ON_CLOSE)
        box.setWindowTitle("Digitpad")
        box.setText(words(QUESTION))
        reopen = box.addButton(words(REOPEN), QMessageBox.ButtonRole.AcceptRole)
        box.addButton(words(LATER), QMessageBox.ButtonRole.RejectRole)
        reopen.clicked.connect(self._reopen, Qt.ConnectionType.QueuedConnection)
        box.open()

    def _reopen(self) -> None:
        if self._window.close():  # by now everything is stored, and every task has ended
            QProcess.startDetached(sys.executable, ["-P", "-m", "digitpad_gui"])
