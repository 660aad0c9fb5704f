"""Dresses the whole application in the light or the dark theme."""

from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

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


def apply(choice: str) -> None:
    """`choice` is one of `SCHEMES`."""
    app, hints = _application(), QApplication.styleHints()
    hints.setColorScheme(SCHEMES[choice])  # for the title bar and the system's own dialogs
    scheme = hints.colorScheme() if choice == "system" else SCHEMES[choice]
    if scheme == Qt.ColorScheme.Unknown:  # some desktops name no scheme, and only set a palette
        app.setPalette(QPalette())
    wants_dark = is_dark() if scheme == Qt.ColorScheme.Unknown else scheme == Qt.ColorScheme.Dark
    colours = DARK if wants_dark else LIGHT
    if not app.styleSheet():
        app.setStyle("Fusion")
        font = app.font()
        least = MIN_FONT_PIXELS * 72 / app.primaryScreen().logicalDotsPerInch()
        font.setPointSizeF(max(font.pointSizeF(), round(least)))
        app.setFont(font)
    sheet = _style_sheet(colours)
    if sheet != app.styleSheet() or app.palette().window().color() != colours.window:
        app.setStyleSheet("")  # Qt replaces one sheet with another far more slowly
        app.setPalette(_palette(colours))
        app.setStyleSheet(sheet)


def _application() -> QApplication:
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    return app


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(colours.paper, colours.window)
    for colour, roles in (
        (colours.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (colours.paper, (role.Base, role.ToolTipBase, role.HighlightedText)),
        (colours.accent, (role.Highlight, role.Accent, role.Link, role.LinkVisited)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.track, (role.AlternateBase,)),
        (colours.line, (role.Mid,)),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, colours.neutral)
    return palette


def _style_sheet(colours: Colours) -> str:
    def tint(colour: QColor) -> QColor:
        pairs = zip(colour.getRgbF(), colours.paper.getRgbF(), strict=True)  # type: ignore[call-overload]
        return QColor.fromRgbF(*(TINT * own + (1 - TINT) * paper for own, paper in pairs))

    named = vars(colours) | {
        "tint": tint(colours.accent),
        "warning_tint": tint(colours.warning),
        "error_tint": tint(colours.error),
    }
    return Template(STYLE_SHEET.read_text(encoding="utf-8")).substitute(
        {name: colour.name() for name, colour in named.items() if isinstance(colour, QColor)},
        icons=ICONS.as_posix(),
        radius=RADIUS,
    )
