import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from digitpad.store.library import Library
from digitpad.store.samples import SampleStore
from driver import click, idle, open_tab, press, set_recipe
from handwriting import DIGITS
from small import write_ink


@pytest.fixture
def taught(window, use_model, tiny_model, draw, idle):
    """A parent and its personal model, which has learned one 7. Gives the parent's ID."""
    parent = use_model(tiny_model)
    draw(DIGITS[7])
    click(window.pad_panel.correction.digits[7])
    idle()
    return parent


def ask(window):
    click(open_tab(window, "My handwriting").forget)
    idle(window)
    return QApplication.activeModalWidget()


def listed(dialog):
    rows = dialog.table.model()
    return [rows.index(row, 0).data() for row in range(rows.rowCount())]


def names():
    return [entry.name for entry in Library().entries()[1:]]


def train_with_samples(window, tmp_path):
    form = window.training.form
    form.use_data(write_ink(tmp_path / "digits.jsonl"))
    form.use_synthetic.setChecked(False)
    set_recipe(window, "quick", epochs=20, hidden=16, batch_size=10)
    press(window, "Ctrl+T")


def test_forgetting_leaves_no_ink_in_any_file_and_none_to_undo(window, taught, home):
    [sample] = SampleStore().all()
    dialog = ask(window)
    assert listed(dialog) == ["My handwriting"]
    click(dialog.forget)
    idle(window)
    files = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    assert files and not any(sample.strokes_json[:40] in content for content in files)
    assert window.model.id == taught and len(names()) == 1
    assert not window.pad_panel.correction.undo.isEnabled()
    assert "1 sample erased" in window.notice_stack.texts[-1]


def test_enter_and_escape_forget_nothing(window, taught):
    for key in Qt.Key.Key_Return, Qt.Key.Key_Escape:
        dialog = ask(window)
        QTest.keyClick(dialog, key)
        idle(window)
        assert not QApplication.activeModalWidget()
    assert len(SampleStore().all()) == 1 and len(names()) == 2


def test_a_model_trained_with_samples_is_listed_and_deleted_only_if_ticked(
    window, taught, tmp_path
):
    train_with_samples(window, tmp_path)
    idle(window)
    run = window.model.card.name
    dialog = ask(window)
    assert listed(dialog) == [run, "My handwriting"]
    click(dialog.forget)
    idle(window)
    assert run in names() and f"still in “{run}”" in window.notice_stack.texts[-1]
    dialog = ask(window)
    dialog.table.setCurrentIndex(dialog.table.model().index(0, 0))
    QTest.keyClick(dialog.table, Qt.Key.Key_Space)
    click(dialog.forget)
    idle(window)
    assert run not in names() and window.model.id == "built-in"


def test_a_personal_model_is_forgotten_after_its_parent_is_deleted(window, taught):
    window.library.delete([taught])
    click(ask(window).forget)
    idle(window)
    assert names() == [] and window.model.id == "built-in"


def test_learning_that_is_under_way_puts_the_writing_into_no_model(window, taught):
    dialog = ask(window)
    window.teacher.teach()
    click(dialog.forget)
    idle(window)
    assert not any(entry.card.samples for entry in Library().entries())
    assert window.model.id == taught


def test_a_model_that_cannot_be_checked_is_listed_and_goes_only_if_it_is_ticked(window):
    Library().folder.mkdir(parents=True, exist_ok=True)
    (Library().folder / "7.safetensors").write_bytes(b"damaged")
    window.library.look()
    dialog = ask(window)
    assert len(listed(dialog)) == 1 and not dialog.ticked
    assert any("could not be checked" in label.text() for label in dialog.findChildren(QLabel))
    rows = dialog.table.model()
    rows.setData(rows.index(0, 0), Qt.CheckState.Checked, Qt.ItemDataRole.CheckStateRole)
    click(dialog.forget)
    idle(window)
    assert not names()
