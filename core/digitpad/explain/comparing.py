"""How a run went, as curves to compare and as a spreadsheet."""

from io import BytesIO
from pathlib import Path
from typing import Any, Literal

from digitpad.base.destinations import CSV, PNG, write_file
from digitpad.base.errors import DigitpadError
from digitpad.model.card import Card
from digitpad.paper.spreadsheet import BYTE_ORDER_MARK, csv_line

Measure = Literal["loss", "accuracy", "error"]
Clock = Literal["epochs", "seconds"]

MEASURES: dict[Measure, str] = {
    "loss": "Training loss",
    "accuracy": "Test accuracy (%)",
    "error": "Test error (%)",
}
CLOCKS: dict[Clock, str] = {"epochs": "Epochs", "seconds": "Seconds"}
COLUMNS = ("model", "kind", "epoch", "batch", "epochs_done", "seconds", "loss", "test_accuracy")


def curve(card: Card, measure: Measure, clock: Clock) -> tuple[list[float], list[float]]:
    """The x and y of a run's curve. Accuracy and error are percentages of the test set."""
    if measure == "loss" and clock == "epochs" and len(card.reports) > len(card.epochs):
        return [r.epochs_done for r in card.reports], [r.loss for r in card.reports]
    points = [
        {
            "epochs": report.epoch,
            "seconds": report.seconds,
            "loss": report.loss,
            "accuracy": 100 * report.accuracy,
            "error": 100 * (1 - report.accuracy),
        }
        for report in card.epochs
    ]
    return [point[clock] for point in points], [point[measure] for point in points]


def history_rows(name: str, card: Card) -> list[tuple[Any, ...]]:
    """A row of `COLUMNS` for each loss report and each epoch, in the order in which they came."""
    rows: list[tuple[Any, ...]] = [
        (name, "report", r.epoch, r.batch, r.epochs_done, None, r.loss, None) for r in card.reports
    ]
    rows += [
        (name, "epoch", e.epoch, None, e.epoch, e.seconds, e.loss, e.accuracy) for e in card.epochs
    ]
    return sorted(rows, key=lambda row: row[COLUMNS.index("epochs_done")])


def export_history(runs: list[tuple[str, Card]], path: Path) -> None:
    """Write the named runs to one CSV file."""
    rows = [COLUMNS, *(row for name, card in runs for row in history_rows(name, card))]
    write_file(path, (BYTE_ORDER_MARK + "".join(map(csv_line, rows))).encode(), CSV)


def export_plot(runs: list[tuple[str, Card]], measure: Measure, clock: Clock, path: Path) -> None:
    """Draw the named runs' curves in one PNG file, with no need of a window."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise DigitpadError("drawing needs matplotlib; run `pip install matplotlib`") from error
    figure, png = Figure(dpi=200, layout="constrained"), BytesIO()
    axes = figure.add_subplot(xlabel=CLOCKS[clock], ylabel=MEASURES[measure])
    lines = [axes.plot(*curve(card, measure, clock), marker=".")[0] for _, card in runs]
    for label in axes.legend(lines, [name for name, _ in runs]).get_texts():
        label.set_parse_math(False)  # a name with dollar signs stays text
    figure.savefig(png, format="png")
    write_file(path, png.getvalue(), PNG)
