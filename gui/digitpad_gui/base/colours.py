"""The two palettes. Ask for a colour when painting, so that it follows the theme."""

from dataclasses import dataclass

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from digitpad.model.verdicts import Verdict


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


def current_colours() -> Colours:
    return DARK if is_dark() else LIGHT


def verdict_colour(verdict: Verdict | None, colours: Colours | None = None) -> QColor:
    """None is a digit that is still being written."""
    now = colours or current_colours()
    by_verdict = {Verdict.SURE: now.accent, Verdict.UNSURE: now.warning, None: now.text}
    return by_verdict.get(verdict, now.muted)


def faded(colour: QColor, opacity: float) -> QColor:
    colour = QColor(colour)
    colour.setAlphaF(opacity)
    return colour
