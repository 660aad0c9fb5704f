"""Colours, type and spacing. Ask for a colour when painting, so that it follows the theme."""

import html
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from digitpad.model.verdicts import Verdict

GAP = 8  # pixels between things that belong together
MARGIN = 14  # pixels around a panel, and between groups
RADIUS = 8  # of a card's corners


@dataclass(frozen=True)
class Colours:
    """Blue against orange, not green against red, so that colour-blind readers can part them."""

    window: QColor
    paper: QColor  # cards, the pad and the tabs' pages
    text: QColor
    muted: QColor  # captions and axes
    line: QColor  # borders and grids
    track: QColor  # the empty part of a bar
    neutral: QColor  # a bar that is not the point
    accent: QColor  # the answer, right, evidence for
    warning: QColor  # doubt, evidence against
    error: QColor
    series: tuple[QColor, ...]  # for curves that share a plot, after Okabe and Ito


LIGHT = Colours(
    window=QColor("#f2f3f6"),
    paper=QColor("#ffffff"),
    text=QColor("#1b2230"),
    muted=QColor("#5d6778"),
    line=QColor("#d7dbe3"),
    track=QColor("#eceef3"),
    neutral=QColor("#a5aebe"),
    accent=QColor("#1766c9"),
    warning=QColor("#b45f00"),
    error=QColor("#b3261e"),
    series=tuple(map(QColor, ["#1766c9", "#d97a00", "#009e73", "#cc79a7", "#56b4e9", "#5d6778"])),
)
DARK = Colours(
    window=QColor("#15181e"),
    paper=QColor("#20242d"),
    text=QColor("#e9ecf2"),
    muted=QColor("#9ca6b6"),
    line=QColor("#383f4c"),
    track=QColor("#2c313c"),
    neutral=QColor("#667185"),
    accent=QColor("#6cb0ff"),
    warning=QColor("#f2ad45"),
    error=QColor("#ff8f85"),
    series=tuple(map(QColor, ["#6cb0ff", "#f2ad45", "#2fc79b", "#e69ac4", "#f0e442", "#9ca6b6"])),
)


def is_dark() -> bool:
    return QApplication.palette().window().color().lightnessF() < 0.5


def colours() -> Colours:
    return DARK if is_dark() else LIGHT


def verdict_colour(verdict: Verdict | None) -> QColor:
    """None is a digit that is still being written."""
    now = colours()
    by_verdict = {Verdict.SURE: now.accent, Verdict.UNSURE: now.warning, None: now.text}
    return by_verdict.get(verdict, now.muted)


def faded(colour: QColor, opacity: float) -> QColor:
    colour = QColor(colour)
    colour.setAlphaF(opacity)
    return colour


def font(scale: float = 1.0, *, bold: bool = False, mono: bool = False) -> QFont:
    """The window's font, `scale` times its usual size."""
    base = QApplication.font()
    chosen = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont) if mono else QFont(base)
    chosen.setPointSizeF(base.pointSizeF() * scale)
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


def pixel_font(pixels: float, *, bold: bool = False) -> QFont:
    """For painted text that grows with its widget."""
    chosen = font(bold=bold)
    chosen.setPixelSize(max(round(pixels), 1))
    return chosen


def label(text: str = "", *, scale: float = 1.0, bold: bool = False, wrap: bool = False) -> QLabel:
    """A label that never takes its text for markup, so it can show users' names and paths."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setFont(font(scale, bold=bold))
    return widget


def heading(text: str = "") -> QLabel:
    return label(text, scale=1.1, bold=True)


def caption(text: str = "", *, wrap: bool = True) -> QLabel:
    """A quiet sentence that says what a view shows."""
    widget = label(text, scale=0.92, wrap=wrap)
    widget.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return widget


def button(
    text: str, tip: str, on_click: Callable[[], object], *, flat: bool = False
) -> QPushButton:
    widget = QPushButton(text, flat=flat, autoDefault=False)
    widget.setToolTip(tip)
    widget.clicked.connect(lambda: on_click())
    return widget


def plain_tooltip(text: str) -> str:
    """Tooltips guess whether they hold markup; this one shows `text` as it is."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def sentence(message: str) -> str:
    """Core's messages begin in lower case, to follow "error: ". A file's name keeps its case."""
    first = message.partition(" ")[0]
    return message[:1].upper() + message[1:] if first.isalpha() else message
