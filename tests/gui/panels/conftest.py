from dataclasses import replace

import pytest

from digitpad.store.library import Library
from small import tiny_recipe, trained


@pytest.fixture(scope="session")
def linear_model():
    return trained(tiny_recipe(hidden=(), loss="hinge"))


@pytest.fixture
def use_model(window, idle):
    """Makes a model the active one, with any changes to its card, and gives its ID."""

    def use_model(model, **changes):
        entry = Library().add(replace(model, card=replace(model.card, **changes)))
        window.session.shelf.look()
        idle()
        return entry.id

    return use_model
