"""A figure as a picture for a slide, and its numbers for a spreadsheet."""

from typing import TYPE_CHECKING, Protocol, runtime_checkable

from PySide6.QtCore import QBuffer, QMargins, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtWidgets import QWidget

from digitpad.paper.spreadsheet import BYTE_ORDER_MARK, csv_line
from digitpad_gui.base.colours import current_colours
from digitpad_gui.base.spacing import MARGIN

SLIDE = QSize(1920, 1080)  # a picture fills this one way or the other, whatever the window's size

type Table = list[list[object]]  # the first row holds the headings


@runtime_checkable
class Chart(Protocol):
    """A widget that has these two methods gets the commands to copy and save it."""

    def paint_slide(self, painter: QPainter) -> None:
        """Paint as on the screen, in the widget's own pixels, without the marks of focus."""

    def table(self) -> Table: ...


if TYPE_CHECKING:

    class ChartWidget(QWidget, Chart): ...


def charts_in(parent: QWidget) -> list[ChartWidget]:
    """Those that are in view, in reading order."""
    shown = (child for child in parent.findChildren(QWidget) if child.isVisible())
    charts: list[ChartWidget] = [child for child in shown if isinstance(child, Chart)]  # type: ignore[misc]
    return sorted(charts, key=lambda chart: chart.mapTo(parent, QPoint()).toTuple()[::-1])


def as_image(chart: ChartWidget) -> QImage:
    size = _with_margin(chart)
    image = QImage(
        size.scaled(SLIDE, Qt.AspectRatioMode.KeepAspectRatio), QImage.Format.Format_RGB32
    )
    # Unlike a painter's scale, this also thickens the lines that are measured in pixels.
    image.setDevicePixelRatio(image.width() / size.width())
    image.fill(current_colours().paper)
    with QPainter(image) as painter:
        painter.translate(MARGIN, MARGIN)
        chart.paint_slide(painter)
    image.setDevicePixelRatio(1)
    return image


def as_png(chart: ChartWidget) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(as_image(chart))
    return bytes(buffer.data().data())


def as_svg(chart: ChartWidget) -> bytes:
    """Lines stay lines and words stay words, so that they can be edited."""
    from PySide6.QtSvg import QSvgGenerator

    buffer, svg, box = QBuffer(), QSvgGenerator(), QRect(QPoint(), _with_margin(chart))
    svg.setOutputDevice(buffer)
    svg.setSize(box.size())
    svg.setViewBox(box)
    svg.setResolution(chart.logicalDpiX())  # or type that is measured in points changes its size
    svg.setTitle(chart.accessibleName())
    svg.setDescription("")
    with QPainter(svg) as painter:
        painter.fillRect(box, current_colours().paper)
        painter.translate(MARGIN, MARGIN)
        chart.paint_slide(painter)
    return bytes(buffer.data().data())


def as_text(chart: ChartWidget) -> str:
    """With tabs, as a spreadsheet takes it from the clipboard."""
    return "".join(csv_line(row, "excel-tab") for row in chart.table())


def as_csv(chart: ChartWidget) -> bytes:
    return (BYTE_ORDER_MARK + "".join(map(csv_line, chart.table()))).encode()


def _with_margin(chart: ChartWidget) -> QSize:
    return chart.size().grownBy(QMargins(MARGIN, MARGIN, MARGIN, MARGIN))
