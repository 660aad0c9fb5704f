from handwriting import DIGITS


def test_a_drawn_digit_is_read(window, draw):
    draw(DIGITS[4])
    assert window.session.digit.digit == 4
