import pytest

from digitpad_gui.base.text import fixed


@pytest.mark.parametrize(
    ("value", "text"),
    [(-1284.44, "−1,284.440"), (4.88e24, "+4.880×10²⁴"), (-1e6, "−1.000×10⁶")],
)
def test_an_exploding_models_numbers_stay_short(value, text):
    assert fixed(value, 3, plus=True) == text
