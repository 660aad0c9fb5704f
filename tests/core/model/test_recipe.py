import pytest

from digitpad.base.errors import SettingError
from digitpad.model.recipe import OPTIONS
from digitpad.training.presets import PRESETS, SHARED_OPTIONS, changes, make_recipe


@pytest.mark.parametrize("field", OPTIONS)
def test_an_option_reads_what_it_shows_and_its_error_names_its_field(digitpad, field):
    option = OPTIONS[field]
    for recipe in PRESETS.values():
        assert option.parse(option.format(getattr(recipe, field))) == getattr(recipe, field)
    for text in ("", "many", "-1"):
        with pytest.raises(SettingError, match=option.noun) as raised:
            option.parse(text)
        assert raised.value.field == field
    assert f"--{field.replace('_', '-')} " in digitpad("train", "--help")[1]


def test_a_recipes_changes_are_listed_one_by_one():
    recipe = make_recipe("quick", hidden=(8, 4), seed=3, epochs=1, synthetic=0)
    assert changes(recipe) == ["hidden 8,4", "1 epoch", "seed 3", "no synthetic"]
    assert set(SHARED_OPTIONS) == {"hidden", "activation", "loss", "train_size", "dropout", "seed"}


def test_sgd_alone_does_not_make_a_recipe_classic():
    assert not make_recipe("quick", optimizer="sgd").is_classic
