"""The command that repeats a run, and what a script of it has to leave out."""

from digitpad.base.errors import DigitpadError
from digitpad.base.language import tr, tr_later
from digitpad.model.card import MNIST_TEST_SET, Card
from digitpad.training.presets import PRESETS
from digitpad.training.setups import Setup


def check_run(card: Card) -> None:
    """Raise unless the card holds the recipe of a run from the start."""
    if card.parent:
        raise DigitpadError(
            tr("this model was adapted from another one, not trained; choose that other model")
        )
    if card.imported or card.recipe.preset not in PRESETS:
        raise DigitpadError(tr("this model was trained elsewhere, so its recipe is not known"))


def train_command(card: Card) -> str:
    """No word of it needs quoting in any shell. A card names no files, so PATH stands for data."""
    check_run(card)
    arguments = Setup.of(card.recipe, samples=bool(card.samples)).arguments()
    return " ".join(["digitpad", "train", *arguments, *["--data", "PATH"] * has_own_data(card)])


def has_own_data(card: Card) -> bool:
    return card.test_set != MNIST_TEST_SET


def left_out(card: Card) -> list[str]:
    """In English, for the script's own heading. Each can be translated."""
    recipe, is_plain = card.recipe, card.recipe.is_classic
    omissions = {
        tr_later("your data: it trains on MNIST's ten digits instead"): has_own_data(card),
        tr_later("stopping early: it trains to the end"): card.ending == "stopped",
        tr_later("the Muon optimizer: it uses Adam"): not is_plain and recipe.optimizer == "muon",
        tr_later("the random warping of the examples"): not is_plain and recipe.augmentation,
        tr_later("the synthetic handwriting"): recipe.synthetic,
        tr_later("the letters and doodles that teach doubt"): recipe.learns_non_digits,
        tr_later("your own samples"): card.samples,
        tr_later("the first weights, which were fitted to the data"): not is_plain,
        tr_later("calibrating the softmax"): not is_plain and recipe.learns_probabilities,
    }
    return [what for what, is_left_out in omissions.items() if is_left_out]
