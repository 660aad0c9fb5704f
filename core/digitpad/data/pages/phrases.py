"""What a hand writes in one go: a number, a measurement, a sum of money, a calculation."""

from digitpad.data.pages import texts
from digitpad.data.pages.hand import Hand
from digitpad.data.pages.items import Item, in_a_row
from digitpad.data.pages.texts import pick, weighted


def any_number(hand: Hand) -> Item:
    return hand.number(texts.number_form(hand.rng)())


def pair(hand: Hand) -> Item:
    return hand.number(
        pick(hand.rng, "1123456789") + texts.digits(hand.rng, 1) * (hand.rng.random() < 0.85)
    )


def words(hand: Hand) -> Item:
    return hand.words(int(hand.rng.integers(1, 3)))


def mark(hand: Hand) -> Item:
    return weighted(hand.rng, {hand.mark: 3, hand.tally: 2, lambda: hand.dash(1): 1})()


def measurement(hand: Hand) -> Item:
    rng = hand.rng
    items = [
        hand.number(texts.digits(rng, 1)) if rng.random() < 0.3 else any_number(hand),
        hand.unit(),
    ]
    if rng.random() < 0.35:
        items = [hand.text(pick(rng, "LRCTUVmxtdFpn")), hand.mark(["equals"], 0.7), *items]
    return in_a_row(items, hand.height * rng.uniform(0.08, 0.6, len(items)))


def amount(hand: Hand) -> Item:
    """With the stop, the dash or the stroke that closes a sum of money."""
    rng = hand.rng
    text = (
        texts.digits(rng, 1, 3)
        + pick(rng, (".", ".", ",", "", ""))
        + pick(rng, ("000", "500", *[texts.digits(rng, 3)] * 3))
    )
    endings = [
        [],
        [],
        [hand.dash(0.04, 0.05)],
        [hand.dash(1)],
        [hand.dash(0.04, 0.05), hand.dash(0.6, rng.uniform(0, 0.5))],
        [hand.mark(["equals"], 0.6)],
        [hand.spelled("/-", hand.letters)],
    ]
    items = [hand.number(text if rng.random() < 0.7 else text[:1]), *pick(rng, endings)]
    return in_a_row(items, hand.height * rng.uniform(0.1, 0.35, len(items)))


def arithmetic(hand: Hand) -> Item:
    rng, items = hand.rng, []
    for _ in range(rng.integers(2, 4)):
        number = hand.number(texts.digits(rng, 1, pick(rng, (1, 2, 4))))
        number = in_a_row([number, hand.exponent()], [2]) if rng.random() < 0.12 else number
        if rng.random() < 0.3:
            sides = pick(
                rng,
                (
                    [hand.bracket(True), number],
                    [number, hand.bracket(False)],
                    [hand.bracket(True), number, hand.bracket(False)],
                ),
            )
            number = in_a_row(sides, hand.height * rng.uniform(0.1, 0.5, 3))
        items += [number, hand.operator()]
    gaps = rng.normal(rng.uniform(0.2, 0.7), 0.08, len(items)).clip(0.12)
    return in_a_row(items[:-1], hand.height * gaps)


def loose_digits(hand: Hand) -> Item:
    gap, count = hand.height * hand.rng.uniform(1.15, 2.2), int(hand.rng.integers(3, 8))
    lone = [hand.number(texts.digits(hand.rng, 1)) for _ in range(count)]
    return in_a_row(lone, gap * hand.rng.uniform(0.85, 1.2, count))
