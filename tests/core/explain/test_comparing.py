import csv
from dataclasses import replace

import pytest

from digitpad.explain.comparing import curve, export_history
from digitpad.model.reports import EpochReport, LossReport


@pytest.fixture
def card(recognizer):
    reports = (
        LossReport(1, 300, 0.4, 2.0),
        LossReport(1, 600, 0.8, 1.0),
        LossReport(2, 300, 1.4, 0.5),
    )
    epochs = EpochReport(1, 1.3, 0.90, 2.5), EpochReport(2, 0.4, 0.96, 5.0)
    return replace(recognizer.model.card, reports=reports, epochs=epochs)


def test_a_loss_curve_uses_whichever_reports_are_finer(card):
    assert curve(card, "loss", "epochs", "train") == ([0.4, 0.8, 1.4], [2.0, 1.0, 0.5])
    assert curve(replace(card, reports=card.reports[:1]), "loss", "epochs", "train") == (
        [1, 2],
        [1.3, 0.4],
    )


def test_accuracy_and_error_can_be_set_against_time(card):
    assert curve(card, "accuracy", "seconds", "test") == ([2.5, 5.0], [90, 96])
    assert curve(card, "error", "epochs", "test")[1] == pytest.approx([10, 4])


def test_an_exported_history_is_in_order_and_keeps_names_as_text(card, tmp_path):
    export_history([("=1+1", card), ('七, "b"', card)], tmp_path / "runs.csv")
    with (tmp_path / "runs.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["model"] for row in rows] == ["'=1+1"] * 5 + ['七, "b"'] * 5
    assert [row["epochs_done"] for row in rows[:5]] == ["0.4", "0.8", "1", "1.4", "2"]
    assert [row["test_accuracy"] for row in rows[:5]] == ["", "", "0.9", "", "0.96"]


def test_an_older_card_counts_its_batches_from_its_first_report(recognizer):
    card = recognizer.model.card
    assert curve(card, "accuracy", "batches", "test")[0][-1] == card.recipe.epochs * 79
    assert curve(card, "loss", "epochs", "test") == ([], [])


def test_both_sets_curves_start_at_batch_zero_and_are_in_the_history(tiny_model, tmp_path):
    card = tiny_model.card
    x, y = curve(card, "error", "batches", "train")
    assert (x[0], x[-1], y[-1]) == (0, 18, pytest.approx(100 - 100 * card.train_accuracy))
    assert curve(card, "loss", "epochs", "penalty") == ([], [])  # Muon's decay is no penalty
    export_history([("tiny", card)], tmp_path / "runs.csv")
    with (tmp_path / "runs.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["kind"] == "point"]
    for column in "batches_done", "train_loss", "test_loss", "train_accuracy", "test_accuracy":
        assert [float(row[column]) for row in rows] == [getattr(p, column) for p in card.points]
