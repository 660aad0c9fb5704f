import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from digitpad.store.library import Library
from digitpad.training.setups import Setup
from digitpad_gui.jobs.training import Start
from digitpad_gui.panels.compare.runs import MOST_RUNS
from digitpad_gui.shell.window import FIRST_SIZE
from driver import click, open_tab
from views import answer_dialog

MARKUP = "<b>=deep</b>"


@pytest.fixture
def panel(window, use_model, tiny_model, linear_model):
    use_model(tiny_model, name=MARKUP)
    use_model(linear_model, name="linear")
    window.resize(FIRST_SIZE)
    return open_tab(window, "Compare")


def plotted(panel):
    """Each run's curve on the test set if it has one, by the run's name without its number."""
    return {name.split("  ")[-1]: line for (name, _), line in panel.curves.lines.items()}


def table(panel):
    runs = panel.runs
    headings = [runs.headerItem().text(column) for column in range(runs.columnCount())]
    rows = map(runs.topLevelItem, range(runs.topLevelItemCount()))
    return [{name: row.text(column) for column, name in enumerate(headings)} for row in rows]


def test_runs_are_listed_newest_first_and_their_curves_overlaid(panel, linear_model):
    row = table(panel)[0]
    assert (row["Model"], row["Loss"]) == ("#2  linear", "hinge")
    assert row["Test"] == f"{linear_model.card.accuracy:.2%}"
    assert set(plotted(panel)) == {"linear", MARKUP}
    legend = [label.item.toPlainText() for _, label in panel.curves.legend.items]
    assert legend == [f"#1 {MARKUP}", "#2 linear", "Test set", "Training set"]
    assert "different losses" in panel.advice.text()
    click(panel.measure.chips[1])
    assert plotted(panel)["linear"].yData[-1] == pytest.approx(100 * linear_model.card.accuracy)
    assert panel.verticalScrollBar().maximum() == 0


def test_a_run_is_unticked_by_keyboard_and_a_deleted_one_goes(window, panel, idle):
    panel.runs.setFocus()
    for key in Qt.Key.Key_Home, Qt.Key.Key_Space:
        QTest.keyClick(panel.runs, key)
    assert "linear" not in plotted(panel)
    window.library.delete(["1"])
    idle()
    assert not plotted(panel)
    assert not panel.export.isEnabled()


def test_the_built_in_run_stands_in_until_there_is_another(window, use_model, tiny_model):
    panel = open_tab(window, "Compare")
    assert set(plotted(panel)) == {"Built-in"}
    use_model(tiny_model, name="mine")
    assert set(plotted(panel)) == {"mine"}


def test_the_newest_runs_take_over_when_the_colours_run_out(panel, use_model, tiny_model):
    ids = [use_model(tiny_model) for _ in range(MOST_RUNS)]
    assert {entry.id for _, entry in panel.runs.ticked} == set(ids)
    assert [slot for slot, _ in panel.runs.ticked] == list(range(MOST_RUNS))


def test_the_history_can_be_exported(window, panel, idle, tmp_path):
    click(panel.export)
    answer_dialog(window, tmp_path / "runs")
    idle()
    with (tmp_path / "runs.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["model"]: row for row in csv.DictReader(file)}
    assert float(rows["linear"]["test_accuracy"]) == Library().find("linear").card.accuracy
    assert MARKUP in rows


def test_an_export_that_fails_says_where(window, panel, idle, tmp_path):
    click(panel.export)
    answer_dialog(window, tmp_path / "gone" / "runs.csv")
    idle()
    assert "gone" in window.notice_stack.texts[-1]
    assert not window.notice_stack.texts[-1].startswith("Saved")


SWEEP = Setup("classic", {"hidden": "16", "train_size": "640", "epochs": "2", "lr": "0.01,0.1,1e6"})


def test_a_sweep_ends_in_compare_with_a_column_only_for_what_differs(window, panel, idle):
    window.training.set_up(SWEEP, start=Start.NOW)
    idle()
    assert panel.isVisible() and [entry.id for _, entry in panel.runs.ticked] == ["3", "4", "5"]
    rows = table(panel)[:3]
    assert list(rows[0]) == ["Model", "Rate", "Test", "Training", "Time"]
    assert [(row["Model"], row["Rate"]) for row in rows] == [
        ("#5  classic, diverged", "1e+06"),
        ("#4  classic", "0.1"),
        ("#3  classic", "0.01"),
    ]
    assert "hidden 16, first 640, 2 epochs" in panel.advice.text()
    assert panel.runs.horizontalScrollBar().maximum() == 0
    click(panel.clock.chips[1])
    lines, card = panel.curves.lines, Library().load("4").card
    assert list(lines["#4  rate 0.1", "train"].yData) == [p.train_loss for p in card.points]
    assert list(lines["#4  rate 0.1", "test"].xData[[0, -1]]) == [0, 20]
    assert panel.curves.viewRange()[1][1] < 15 < lines["#5  rate 1e+06, diverged", "test"].yData[-1]
    panel.both.click()
    assert {part for _, part in panel.curves.lines} == {"test"}


def test_a_runs_recipe_is_loaded_into_settings(window, panel, linear_model):
    click(panel.load)
    form = window.training.form
    assert form.settings.isVisible() and form.setup.recipes() == [linear_model.card.recipe]


def test_the_axes_and_the_ticks_survive_a_restart(window, panel, open_window):
    for widget in panel.measure.chips[2], panel.clock.chips[1]:
        click(widget)
    panel.log_scale.click()
    panel.runs.topLevelItem(0).setCheckState(0, Qt.CheckState.Unchecked)
    window.close()
    again = open_tab(open_window(), "Compare")
    assert (again.measure.index, again.clock.index, again.log_scale.isChecked()) == (2, 1, True)
    assert set(plotted(again)) == {MARKUP}
