"""The Mistakes page: the confusion matrix, and the digits behind it."""

import numpy as np
from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QWidget

from digitpad.explain.evaluation import Evaluation
from digitpad_gui.base.spacing import MARGIN
from digitpad_gui.panels.evaluate.matrix import ConfusionMatrix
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
        self.gallery = Gallery("Test digits", lines=2)
        self.gallery.setToolTip("Click a digit, or press Enter, to put it through Explain.")
        self.gallery.setMinimumWidth(150)
        self.title = controls.label(bold=True, wrap=True)
        self.all_mistakes = controls.button(
            "All mistakes", "Leave this cell", lambda: self.matrix.choose(None), flat=True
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
        words = "Every count off the diagonal is a mistake: click one to see the digits behind it."
        column(self, controls.caption(words), body).setStretchFactor(body, 1)

        self.matrix.chosen.connect(self._show_digits)
        self.gallery.clicked.connect(self._explain)
        self.gallery.activated.connect(self._explain)

    def show_evaluation(self, evaluation: Evaluation) -> None:
        self.matrix.evaluation = evaluation
        self.matrix.choose(self.matrix.cell)

    def _show_digits(self) -> None:
        evaluation, cell = self.matrix.evaluation, self.matrix.cell
        if evaluation is None:
            return
        found = evaluation.cell(*cell) if cell else evaluation.mistakes()
        # Among right answers, the doubtful ones are those to look at.
        is_diagonal = cell is not None and cell[0] == cell[1]
        self._indices = shown = (found[::-1] if is_diagonal else found)[:MOST_SHOWN]
        title = f"{cell[0]} read as {cell[1]}" if cell else "Most confident mistakes"
        count = f"{len(shown):,}" + f" of {len(found):,}" * (len(shown) < len(found))
        self.title.setText(f"{title} ({count})")
        self.all_mistakes.setVisible(cell is not None)
        words = [
            f"{label} as {answer}\n{confidence:.0%}"
            for label, answer, confidence in zip(
                evaluation.examples.labels[shown].tolist(),
                evaluation.answers[shown].tolist(),
                evaluation.confidences[shown].tolist(),
                strict=True,
            )
        ]
        hint = "No digit is in this cell." if cell else "Not a single mistake."
        self.gallery.show_frames(evaluation.examples.frames[shown], words, hint)

    def _explain(self, index: QModelIndex) -> None:
        assert self.matrix.evaluation
        examples, number = self.matrix.evaluation.examples, self._indices[index.row()]
        self.picked.emit(examples.frames[number], int(examples.labels[number]))
