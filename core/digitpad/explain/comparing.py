"""How a run went, as curves to compare and as a spreadsheet."""

import math
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

from digitpad.base.destinations import CSV, PNG, write_file
from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr, tr_later
from digitpad.model.card import Card
from digitpad.paper.spreadsheet import BYTE_ORDER_MARK, csv_line

Measure = Literal["loss", "accuracy", "error"]
Clock = Literal["epochs", "batches", "seconds"]
Part = Literal["train", "test", "penalty"]

MEASURES: dict[Measure, str] = {
    "loss": tr_later("Loss"),
    "accuracy": tr_later("Accuracy (%)"),
    "error": tr_later("Error (%)"),
}
CLOCKS: dict[Clock, str] = {
    "epochs": tr_later("Epochs"),
    "batches": tr_later("Batches"),
    "seconds": tr_later("Seconds"),
}
PARTS: dict[Part, str] = {
    "train": tr_later("Training set"),
    "test": tr_later("Test set"),
    "penalty": tr_later("Penalty"),
}
COLUMNS = (
    *("model", "kind", "epoch", "batch", "epochs_done", "seconds", "loss", "test_accuracy"),
    *("batches_done", "train_loss", "test_loss", "train_accuracy", "penalty"),
)
HEADROOM = (
    4  # times the loss at the start; a plot that reached an exploded loss would show no other
)


def curve(
    card: Card, measure: Measure, clock: Clock, part: Part
) -> tuple[list[float], list[float]]:
    """The x and y of a run's curve, if it has that one. Accuracy and error are percentages."""
    if part == "penalty" and not (measure == "loss" and card.recipe.has_penalty):
        return [], []
    figure = "loss" if measure == "loss" else "accuracy"
    column = "penalty" if part == "penalty" else f"{part}_{figure}"
    along = {"epochs": "epochs_done", "batches": "batches_done", "seconds": "seconds"}[clock]
    if card.points:
        rows = _point_rows(card)
    elif column == "train_loss":  # such a card has only the loss of its batches
        is_finer = clock != "seconds" and len(card.reports) > len(card.epochs)
        rows, column = _report_rows(card) if is_finer else _epoch_rows(card), "loss"
    else:
        rows = _epoch_rows(card)
    rows = [row for row in rows if row.get(column) is not None and row.get(along) is not None]
    start, scale = {"loss": (0, 1), "accuracy": (0, 100), "error": (100, -100)}[measure]
    return [row[along] for row in rows], [start + scale * row[column] for row in rows]


def loss_ceiling(cards: Iterable[Card]) -> float:
    """How high a plot of these runs' losses need go, at most."""
    starts = (loss for card in cards for loss in curve(card, "loss", "epochs", "train")[1][:1])
    return HEADROOM * max(starts, default=math.inf)


def history_rows(name: str, card: Card) -> list[tuple[Any, ...]]:
    """A row of `COLUMNS` for each loss report, epoch and point, in the order in which they came."""
    rows = [*_report_rows(card), *_point_rows(card), *_epoch_rows(card)]
    rows.sort(key=lambda row: row["epochs_done"])
    return [tuple((row | {"model": name}).get(column) for column in COLUMNS) for row in rows]


def _report_rows(card: Card) -> list[dict[str, Any]]:
    return [
        vars(report) | {"kind": "report", "batches_done": _batches(card, report.epochs_done)}
        for report in card.reports
    ]


def _epoch_rows(card: Card) -> list[dict[str, Any]]:
    return [
        vars(report)
        | {"kind": "epoch", "test_accuracy": report.accuracy, "epochs_done": report.epoch}
        | {"batches_done": _batches(card, report.epoch)}
        for report in card.epochs
    ]


def _point_rows(card: Card) -> list[dict[str, Any]]:
    per_epoch = max(card.batches_per_epoch, 1)
    return [
        vars(point) | {"kind": "point", "epochs_done": point.batches_done / per_epoch}
        for point in card.points
    ]


def _batches(card: Card, epochs: float) -> int | None:
    return round(epochs * card.batches_per_epoch) if card.batches_per_epoch else None


def export_history(runs: list[tuple[str, Card]], path: Path) -> None:
    """Write the named runs to one CSV file."""
    rows = [COLUMNS, *(row for name, card in runs for row in history_rows(name, card))]
    write_file(path, (BYTE_ORDER_MARK + "".join(map(csv_line, rows))).encode(), CSV)


def export_plot(runs: list[tuple[str, Card]], measure: Measure, clock: Clock, path: Path) -> bool:
    """Draw the named runs' curves in one PNG file, with no need of a window.

    False means that no font has the letters of some words, so English ones stand in for them.
    """
    try:
        from matplotlib.figure import Figure

        from digitpad.explain.plot_fonts import families_for
    except ImportError as error:
        raise DigitpadError(tr("drawing needs matplotlib; run `pip install matplotlib`")) from error
    labels = CLOCKS[clock], MEASURES[measure], PARTS["test"], PARTS["train"]
    words = [(tr(label), label) for label in labels]
    words += [(name, f"Run {number}") for number, (name, _) in enumerate(runs, 1)]
    families, missing = families_for("".join(wanted for wanted, _ in words))
    x_label, y_label, test, train, *names = (
        english if missing.intersection(wanted) else wanted for wanted, english in words
    )
    figure, png = Figure(dpi=200, layout="constrained"), BytesIO()
    axes = figure.add_subplot()
    axes.set_xlabel(x_label, family=families)
    axes.set_ylabel(y_label, family=families)
    keys = []
    for place, (_, card) in enumerate(runs):
        axes.plot(*curve(card, measure, clock, "train"), f"C{place}--")
        keys += axes.plot(*curve(card, measure, clock, "test"), f"C{place}.-")
    keys += axes.plot([], [], "k-", [], [], "k--")
    if measure == "loss":
        axes.set_ylim(0, min(axes.get_ylim()[1], loss_ceiling(card for _, card in runs)))
    for label in axes.legend(keys, [*names, test, train], prop={"family": families}).get_texts():
        label.set_parse_math(False)  # a name with dollar signs stays text
    figure.savefig(png, format="png")
    write_file(path, png.getvalue(), PNG)
    return not missing
