"""The data to train on: a button that chooses it, and a preview of what is in it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from digitpad.base.language import joined_sentences, tr
from digitpad.data.named_sets import NAMED_SETS
from digitpad.data.preview import Preview
from digitpad.data.sources import DataSource
from digitpad.ink.framing import SIZE
from digitpad.model.class_names import Names, listing, parse_classes
from digitpad_gui.base import fonts
from digitpad_gui.base.colours import current_colours
from digitpad_gui.base.text import as_sentence, plain_tooltip
from digitpad_gui.state.training_data import TrainingData
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.banner import Banner
from digitpad_gui.widgets.choosers import choose_folder
from digitpad_gui.widgets.data_choosers import NamesDialog, add_data_actions, literal
from digitpad_gui.widgets.images import to_qimage
from digitpad_gui.widgets.layout import column, row

NAME_WIDTH = 9  # of the text on the button, in lines' heights
NAMES_IN_MENU = 6
SHOWN_NOTES = 10  # in a tooltip


class DataButton(QPushButton):
    def __init__(self, data: TrainingData) -> None:
        super().__init__()
        self.setAccessibleName(tr("Data to train on"))
        self._data = data
        self.setMenu(QMenu(self))
        data.samples.sets_changed.connect(self._fill_menu)
        data.chosen.connect(self._show_source)
        self._fill_menu()
        self._show_source()

    def _fill_menu(self) -> None:
        menu, use = self.menu(), self._data.use
        menu.clear()
        menu.addAction("&MNIST", partial(use, None))
        add_data_actions(menu, self, tr("Train on your own data"), use)
        if self._data.samples.sets:
            menu.addSeparator()
        for names in self._data.samples.sets:
            text = tr("My drawings of {names}", names=literal(listing(names, NAMES_IN_MENU)))
            menu.addAction(text, partial(use, DataSource(drawn=names)))

    def _show_source(self) -> None:
        source, metrics = self._data.source, self.fontMetrics()
        name = (listing(source.drawn) or source.title) if source else "MNIST"
        room = NAME_WIDTH * metrics.height()
        self.setText(literal(metrics.elidedText(name, Qt.TextElideMode.ElideRight, room)))
        self.setToolTip(plain_tooltip(str(source) if source else tr("The data to learn from")))


class ClassStrip(QWidget):
    """An example of each class, beside its name and its count, for as many as there is room."""

    def __init__(self) -> None:
        super().__init__(accessibleName=tr("The classes in the data"))
        self.preview: Preview | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(SIZE, max(SIZE, 2 * self.fontMetrics().height() - 4))

    def show_preview(self, preview: Preview | None) -> None:
        self.preview = preview
        pairs = zip(preview.names, preview.counts, strict=True) if preview else ()
        text = ", ".join(f"{name}: {count:,}" for name, count in pairs)
        self.setToolTip(plain_tooltip(text))
        self.setAccessibleDescription(text)
        self.setVisible(preview is not None)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (preview := self.preview):
            return
        colours, half, total = current_colours(), self.height() // 2, len(preview.names)
        align = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            painter.setFont(fonts.font(0.82))
            metrics, left = painter.fontMetrics(), 0
            advance = metrics.horizontalAdvance
            for place, (name, count) in enumerate(zip(preview.names, preview.counts, strict=True)):
                name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, 5 * metrics.height())
                width = SIZE + 3 + max(advance(name), advance(f"{count:,}")) + 7
                spare = advance("+100") * (place + 1 < total)
                if left + width + spare > self.width():
                    painter.setPen(colours.muted)
                    painter.drawText(QRect(left, 0, width, 2 * half), align, f"+{total - place}")
                    return
                painter.drawImage(left, half - SIZE // 2, to_qimage(preview.frames[place]))
                painter.setPen(colours.text)
                painter.drawText(QRect(left + SIZE + 3, 0, width, half), align, name)
                painter.setPen(colours.muted)
                painter.drawText(QRect(left + SIZE + 3, half, width, half), align, f"{count:,}")
                left += width


class DataPreview(QWidget):
    """Hidden for MNIST. Whatever would stop a run shows here first."""

    def __init__(self, data: TrainingData) -> None:
        super().__init__()
        self._data = data
        self.strip, self.summary = ClassStrip(), controls.caption()
        self.summary.setMinimumWidth(1)
        self.classes = controls.button(
            tr("Classes…"),
            tr("Keep only some classes, or name them"),
            self._ask_for_names,
            flat=True,
        )
        self.locate = controls.button(
            tr("Choose its folder…"), tr("Say where you have this set"), self._ask_for_folder
        )
        self.download = controls.button("", tr("Fetch it from its makers' site"), self._download)
        self._remedies = QWidget()
        column(self._remedies, row(self.locate, self.download))
        self.problem = Banner("error")
        self.missing = Banner("info", self._remedies)
        line = row(self.summary, self.classes)
        line.setStretch(0, 1)
        column(self, self.strip, self.problem, self.missing, line).setSpacing(2)
        data.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        data, source = self._data, self._data.source
        self.setVisible(source is not None)
        if source is None:
            return
        self.strip.show_preview(data.preview)
        is_missing = data.can_download and not data.notes.remarks  # or else a download has failed
        self.problem.say(as_sentence(data.problem) if data.problem and not is_missing else "")
        words = tr("{name} is not on this computer yet.", name=source.title)
        if source.path:
            words = tr("{name} is not in that folder.", name=source.title)
        self.missing.say(words if data.can_download else "")
        if source.named:
            self.download.setText(tr("Download {size} MB", size=NAMED_SETS[source.named].megabytes))
        found = data.preview.summary if data.preview else tr("Reading…") * data.is_loading
        self.summary.setText(joined_sentences(found, data.notes.summary * (not data.problem)))
        notes = (data.notes.failures + data.notes.remarks)[:SHOWN_NOTES]
        self.summary.setToolTip(plain_tooltip("\n".join(notes)) if notes else "")
        self.summary.setVisible(bool(self.summary.text()))
        self.classes.setVisible(not (source.drawn or data.is_loading or data.can_download))

    def _change(self, source: DataSource | None, **changes: object) -> None:
        if source and source is self._data.source:
            self._data.use(replace(source, **changes))  # type: ignore[arg-type]

    def _download(self) -> None:
        self._change(self._data.source, path=None, download=True)

    def _ask_for_folder(self) -> None:
        def take(path: Path) -> None:
            self._change(self._data.source, path=path)

        choose_folder(self, tr("Where is the set?"), take)

    def _ask_for_names(self) -> None:
        source, preview = self._data.source, self._data.preview

        def take(names: Names) -> None:
            self._change(source, classes=names)

        advice = tr(
            "List the classes to keep, or give all of them new names in this order, with commas "
            "between. If they are the digits, write “digits”."
        )
        names = preview.names if preview else ()
        NamesDialog(self, tr("Classes"), advice, names, take, parse_classes).open()
