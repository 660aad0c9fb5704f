import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from digitpad import DigitpadError, Recognizer
from digitpad.model.modelfile import save_model
from digitpad.store.library import Library
from digitpad.store.settings import load_settings, update_settings


def test_a_missing_home_reads_as_an_empty_library_and_is_not_created(home):
    assert [entry.name for entry in Library().entries()] == ["Built-in"]
    assert Library().load_active()[0::2] == ("built-in", "")
    assert not home.exists()


def test_a_kept_model_is_active_after_a_restart_until_it_is_deleted(tiny_model):
    first, second = Library().add(tiny_model), Library().add(tiny_model)
    assert first.name != second.name
    assert Recognizer().model.card.name == second.name
    Library().choose(first.name)
    Library().delete(second.id)
    assert Library().active_id() == first.id
    Library().delete(first.id)
    assert Library().active_id() == "built-in"


@settings(max_examples=25)
@given(
    st.sampled_from(["../../up", "<b>bold</b>", "a/b\\c", "手書き", "=1+1", "CON"])
    | st.text(max_size=90)
)
def test_any_name_stays_text_inside_the_library_or_is_refused(tmp_path, tiny_model, name):
    library = Library()
    entry = library.add(tiny_model)
    files = set(tmp_path.rglob("*"))
    try:
        library.rename(entry.id, name)
        expected = " ".join(name.split())
    except DigitpadError:
        expected = entry.name
    assert set(tmp_path.rglob("*")) == files
    assert library.load(entry.id).card.name == expected
    library.delete(entry.id)


@pytest.mark.parametrize("action", [("rename", "built-in", "mine"), ("delete", "Built-in")])
def test_the_built_in_model_cannot_be_changed(action):
    with pytest.raises(DigitpadError, match="built-in model cannot"):
        getattr(Library(), action[0])(*action[1:])


@pytest.mark.parametrize(
    "spoil", [lambda path: path.unlink(), lambda path: path.write_text("junk")]
)
def test_a_spoiled_active_model_gives_way_to_the_built_in_one_with_a_notice(tiny_model, spoil):
    spoil(Library().add(tiny_model).path)
    with pytest.warns(UserWarning, match=r"Using the built-in model.*1\.safetensors"):
        assert Recognizer().model.card.recipe.hidden == (512, 256, 128, 64)


@pytest.mark.parametrize("content", ["{", "[]", '{"format": 1, "active_model": 3}'])
def test_damaged_settings_are_reported_and_kept_aside_when_replaced(home, content):
    home.mkdir()
    (home / "settings.json").write_text(content)
    assert "settings are damaged" in Library().load_active()[2]
    update_settings(window={"size": "big"})
    assert load_settings().window == {"size": "big"}
    assert (home / "settings.damaged.json").read_text() == content


def test_newer_settings_are_never_overwritten(home):
    home.mkdir()
    (home / "settings.json").write_text('{"format": 2}')
    with pytest.raises(DigitpadError, match="newer Digitpad"):
        Library().check_writable()
    assert (home / "settings.json").read_text() == '{"format": 2}'


def test_a_file_is_copied_in_once_unless_its_twin_is_damaged(tiny_model, tmp_path):
    library, path = Library(), tmp_path / "shared.safetensors"
    save_model(tiny_model, path)
    first = library.import_file(path)
    library.choose("built-in")
    assert library.import_file(path) == first and library.active_id() == first.id
    first.path.write_bytes(first.path.read_bytes()[:-4] + bytes(4))
    assert library.import_file(path).id == library.load_active().id != first.id
