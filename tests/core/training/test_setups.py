import pytest
from hypothesis import given
from hypothesis import strategies as st

from digitpad.base.errors import SettingError
from digitpad.model.recipe import OPTIONS
from digitpad.training.presets import PRESETS, describe, make_recipe, what_differs
from digitpad.training.setups import OVERFIT, Setup

recipes = st.builds(
    make_recipe,
    st.sampled_from(list(PRESETS)),
    optimizer=st.sampled_from([None, "sgd", "adam", "muon"]),
    hidden=st.sampled_from([None, (), (8, 4)]),
    lr=st.none() | st.floats(1e-9, 1e6) | st.sampled_from([0.01, 0.001, 0.04]),
    weight_decay=st.sampled_from([None, 0.0, 0.03, 1e-5]),
    augmentation=st.sampled_from([None, 0.0, 0.5]),
    train_size=st.none() | st.integers(1, 60_000),
)


@given(recipes)
def test_a_recipe_comes_back_from_its_setup_and_from_what_is_stored_of_that(recipe):
    setup = Setup.of(recipe)
    assert setup.recipes() == [recipe]
    assert Setup.from_stored(setup.stored()) == setup


@given(st.dictionaries(st.sampled_from([*OPTIONS, "preset", "samples", "x"]), st.text("01,.;e- a")))
def test_whatever_is_stored_gives_a_sound_setup(stored):
    assert Setup.from_stored(stored).recipes()


def test_several_values_make_a_run_for_each_combination():
    sweep = Setup("classic", {"lr": "0.01, 0.1\uff0c1,1", "hidden": "none;32,16"}).recipes()
    assert [(recipe.lr, recipe.hidden) for recipe in sweep] == [
        (lr, hidden) for lr in (0.01, 0.1, 1) for hidden in ((), (32, 16))
    ]
    assert [what_differs(r, sweep[::2]) for r in sweep[::2]] == ["rate 0.01", "rate 0.1", "rate 1"]


@pytest.mark.parametrize(
    ("field", "text", "cause"),
    [
        ("weight_decay", "0,01", "'0,01'"),
        ("train_size", "1,000", "'1,000'"),
        ("lr", "0.1,", "learning rate"),
        ("optimizer", "lars", "one of sgd, adam, muon"),
        ("seed", ",".join(map(str, range(13))), "up to 12 runs"),
    ],
)
def test_a_number_with_a_comma_in_it_is_no_sweep_and_a_huge_one_is_refused(field, text, cause):
    with pytest.raises(SettingError, match=cause) as raised:
        Setup("classic", {field: text}).recipes()
    assert raised.value.field == field


def test_an_optimizer_brings_its_own_rate_unless_one_is_given():
    adam, slow = make_recipe("classic", optimizer="adam"), make_recipe("quick", optimizer="sgd")
    assert (adam.lr, describe(adam), slow.weight_decay) == (0.001, "classic, adam", 0)
    assert describe(make_recipe("classic", optimizer="adam", lr=0.01)) == "classic, adam, rate 0.01"


def test_taking_the_cures_away_takes_a_presets_own_too():
    (recipe,) = Setup("quick", {"dropout": "0.2"}).without_cures().recipes()
    assert (recipe.dropout, recipe.weight_decay, recipe.augmentation) == (0, 0, 0)
    assert OVERFIT.changed(dropout="0.5").without_cures() == OVERFIT
