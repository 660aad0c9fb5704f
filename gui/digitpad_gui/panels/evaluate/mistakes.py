"""The Mistakes page: the confusion matrix, and the examples behind it."""

from functools import cache

import numpy as np
from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QWidget

from digitpad.base.language import tr
from digitpad.explain.evaluation import Evaluation
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.panels.evaluate.matrix import MOST_CLASSES, ConfusionMatrix
from digitpad_gui.widgets import controls
from digitpad_gui.widgets.gallery import Gallery
from digitpad_gui.widgets.layout import column, row

MOST_SHOWN = 2000  # more than anyone scrolls through, and quick to lay out


class MistakesView(QWidget):
    picked = Signal(object, int)  # a frame and its label

    def __init__(self) -> None:
        super().__init__()
        self._indices = np.zeros(0, np.intp)
        self.matrix = ConfusionMatrix()
        self.gallery = Gallery(tr("Test examples"), lines=2)
        self.gallery.setToolTip(tr("Click one, or press Enter, to put it through Explain."))
        self.gallery.setMinimumWidth(150)
        self.title = controls.label(bold=True, wrap=True)
        self.title.setMinimumWidth(1)
        self.all_mistakes = controls.button(
            tr("All mistakes"), tr("Leave this cell"), lambda: self.matrix.choose(None), flat=True
        )
        header = row(self.title, self.all_mistakes)
        header.setStretch(0, 1)
        self.title.setMinimumHeight(self.all_mistakes.sizeHint().height())
        digits = column(None, header, self.gallery)
        digits.setStretchFactor(self.gallery, 1)
        body = row(self.matrix, digits)
        body.setSpacing(MARGIN)
        body.setStretch(0, 7)
        body.setStretch(1, 5)
        self.caption = controls.caption()
        column(self, self.caption, body).setStretchFactor(body, 1)

        self.matrix.chosen.connect(self._show_digits)
        self.gallery.clicked.connect(self._explain)
        self.gallery.activated.connect(self._explain)

    def show_evaluation(self, evaluation: Evaluation) -> None:
        words = tr("Every count off the diagonal is a mistake: click one to see what is behind it.")
        if (count := evaluation.card.classes) > MOST_CLASSES:
            words = tr(
                "The {shown} classes of {count} that are most often confused. Click a count to see "
                "what is behind it.",
                shown=MOST_CLASSES,
                count=count,
            )
        self.caption.setText(words)
        place = self.gallery.verticalScrollBar().value()  # which a model in training must not lose
        self.matrix.show_evaluation(evaluation)
        if place:
            self.gallery.doItemsLayout()
            self.gallery.verticalScrollBar().setValue(place)

    def _show_digits(self) -> None:
        evaluation, cell = self.matrix.evaluation, self.matrix.cell
        if evaluation is None:
            return
        found = evaluation.cell(*cell) if cell else evaluation.mistakes()
        # Among right answers, the doubtful ones are those to look at.
        is_diagonal = cell is not None and cell[0] == cell[1]
        self._indices = shown = (found[::-1] if is_diagonal else found)[:MOST_SHOWN]
        names, title = evaluation.card.labels, tr("Most confident mistakes")
        if cell:
            title = tr("{label} read as {answer}", label=names[cell[0]], answer=names[cell[1]])
        count = f"{len(shown):,}"
        if len(shown) < len(found):
            count = tr("{count:,} of {total:,}", count=len(shown), total=len(found))
        self.title.setText(f"{title} ({count})")
        self.all_mistakes.setVisible(cell is not None)

        @cache
        def pair(label: int, answer: int) -> str:
            """On one line if that fits, which leaves the other for the confidence."""
            line = tr("{label} as {answer}", label=names[label], answer=names[answer])
            lines = (
                [line]
                if self.gallery.fitted(line) == line
                else [names[label], f"→ {names[answer]}"]
            )
            return "\n".join(map(self.gallery.fitted, lines))

        words = [
            text if "\n" in (text := pair(label, answer)) else f"{text}\n{confidence:.0%}"
            for label, answer, confidence in zip(
                evaluation.examples.labels[shown].tolist(),
                evaluation.answers[shown].tolist(),
                evaluation.confidences[shown].tolist(),
                strict=True,
            )
        ]
        hint = tr("Nothing is in this cell.") if cell else tr("Not a single mistake.")
        self.gallery.show_frames(evaluation.examples.frames[shown], words, hint)

    def _explain(self, index: QModelIndex) -> None:
        assert self.matrix.evaluation
        examples, number = self.matrix.evaluation.examples, self._indices[index.row()]
        self.picked.emit(examples.frames[number], int(examples.labels[number]))
