"""Dresses the whole application in the light or the dark theme.

Qt takes a tenth of a second to replace a style sheet. So there is one sheet, which names the
palette's roles and no colours, and a theme is only a palette.
"""

import re
from functools import partial
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from digitpad_gui.base.colours import DARK, LIGHT, Colours, is_dark
from digitpad_gui.base.icons import ICONS
from digitpad_gui.base.spacing import RADIUS

STYLE_SHEET = Path(__file__).with_name("style.qss")
SCHEMES = {
    "system": Qt.ColorScheme.Unknown,
    "light": Qt.ColorScheme.Light,
    "dark": Qt.ColorScheme.Dark,
}
MIN_FONT_PIXELS = 13.3  # desktops default to about 12, too small for the back of a classroom
TINT = 0.13  # how much of a colour goes into a background that text must stay legible on
AT_ONCE = 40  # widgets: a few milliseconds of polishing

Role = QPalette.ColorRole
ROLES = {  # of each colour; the style sheet reads the first
    "window": [Role.Window],
    "paper": [Role.Base, Role.Button, Role.ToolTipBase, Role.HighlightedText],
    "text": [Role.Text, Role.WindowText, Role.ButtonText, Role.ToolTipText],
    "accent": [Role.Accent, Role.Highlight, Role.Link],
    "muted": [Role.PlaceholderText],
    "track": [Role.AlternateBase],
    "line": [Role.Mid],
    # The rest borrow roles that only bevels and visited links use, and the window has neither.
    "neutral": [Role.Dark],
    "tint": [Role.Midlight],
    "warning": [Role.LinkVisited],
    "warning_tint": [Role.Light],
    "error": [Role.BrightText],
    "error_tint": [Role.Shadow],
}


def apply(choice: str) -> None:
    """`choice` is one of `SCHEMES`."""
    app, hints = _application(), QApplication.styleHints()
    hints.setColorScheme(SCHEMES[choice])  # for the title bar and the system's own dialogs
    scheme = hints.colorScheme() if choice == "system" else SCHEMES[choice]
    if scheme == Qt.ColorScheme.Unknown:  # some desktops name no scheme, and only set a palette
        app.setPalette(QPalette())
    wants_dark = is_dark() if scheme == Qt.ColorScheme.Unknown else scheme == Qt.ColorScheme.Dark
    palette = _palette(DARK if wants_dark else LIGHT)
    if not app.styleSheet():
        app.setStyle("Fusion")
        font = app.font()
        least = MIN_FONT_PIXELS * 72 / app.primaryScreen().logicalDotsPerInch()
        font.setPointSizeF(max(font.pointSizeF(), round(least)))
        app.setFont(font)
        app.setPalette(palette)
        app.setStyleSheet(_style_sheet())
    elif palette != app.palette():
        _repaint_in(palette)


def _application() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def _repaint_in(palette: QPalette) -> None:
    """A widget looks the sheet's colours up when it is polished, and then keeps them."""
    QApplication.setPalette(palette)
    windows = QApplication.topLevelWidgets()
    widgets = [each for window in windows for each in (window, *window.findChildren(QWidget))]
    in_view = [widget for widget in widgets if widget.isVisible()]
    _polish(in_view, then=[widget for widget in widgets if not widget.isVisible()])


def _polish(widgets: list[QWidget], then: list[QWidget]) -> None:
    """Those that are out of sight follow a few at a time, between the user's events."""
    style = QApplication.style()
    for widget in filter(isValid, widgets):
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            style.unpolish(widget)
            style.polish(widget)
    if then:
        QTimer.singleShot(1, partial(_polish, then[:AT_ONCE], then[AT_ONCE:]))


def _palette(colours: Colours) -> QPalette:
    def tint(colour: QColor) -> QColor:
        pairs = zip(colour.getRgbF(), colours.paper.getRgbF(), strict=True)  # type: ignore[call-overload]
        return QColor.fromRgbF(*(TINT * own + (1 - TINT) * paper for own, paper in pairs))

    named = vars(colours) | {
        "tint": tint(colours.accent),
        "warning_tint": tint(colours.warning),
        "error_tint": tint(colours.error),
    }
    palette = QPalette(colours.paper, colours.window)
    for name, roles in ROLES.items():
        for role in roles:
            palette.setColor(role, named[name])
    for role in Role.WindowText, Role.Text, Role.ButtonText:
        palette.setColor(QPalette.ColorGroup.Disabled, role, colours.neutral)
    return palette


def _style_sheet() -> str:
    def in_sheet(role: QPalette.ColorRole) -> str:
        return f"palette({re.sub(r'\B([A-Z])', r'-\1', role.name).lower()})"

    return Template(STYLE_SHEET.read_text(encoding="utf-8")).substitute(
        {name: in_sheet(roles[0]) for name, roles in ROLES.items()},
        icons=ICONS.as_posix(),
        radius=RADIUS,
    )
