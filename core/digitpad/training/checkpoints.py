"""A student's own checkpoint as a model, with its activation and normalization found by trial."""

from collections.abc import Generator
from dataclasses import replace
from datetime import datetime
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from digitpad.base.errors import DigitpadError
from digitpad.base.language import joined_sentences, tr
from digitpad.base.progress import PREPARING, Note, Report
from digitpad.data.datasets import Dataset, Examples, load_mnist
from digitpad.data.own_data import anonymous, load_dataset
from digitpad.data.sources import DataSource
from digitpad.ink.failures import input_errors
from digitpad.model import forward
from digitpad.model.assumptions import NORMALIZATIONS, Assumptions, Normalization
from digitpad.model.card import Card
from digitpad.model.modelfile import Model
from digitpad.model.recipe import CLASSES, Activation, Recipe
from digitpad.model.set_names import shown_set
from digitpad.store.library import Entry, Library
from digitpad.training.checkpoint_file import read_state_dict
from digitpad.training.checkpoint_layers import Layer, arrangements

FIRST_ROUND, FINALISTS, LAST_ROUND = 500, 6, 10_000  # examples, settings, examples
READS_THEM = 0.5  # the accuracy from which a model is taken to be made for these examples
# How much lower a rarer activation's loss must be. Those that resemble ReLU come within a little
# of it by chance, and ReLU is what nearly every course uses.
RARITY: dict[Activation, float] = {
    "relu": 1.0,
    "sigmoid": 1.0,
    "tanh": 1.0,
    "leaky-relu": 1.03,
    "gelu": 1.03,
    "elu": 1.03,
    "silu": 1.03,
}
_TEMPERATURES = 2.0 ** np.arange(-3, 3.1, 0.25)  # times the spread of the logits


class _Try(NamedTuple):
    model: Model
    accuracy: float
    cost: float


def open_checkpoint(
    path: Path, given: Assumptions | None = None, data: DataSource | None = None
) -> Generator[Report, None, Model]:
    """It is tried on MNIST's training digits, or on the training part of `data`."""
    with input_errors(path):
        models = [_as_model(layers) for layers in arrangements(read_state_dict(path))]
    model = yield from _settled(models, given or Assumptions(), data)
    return replace(model, path=path)


def add_checkpoint(
    path: Path, library: Library, given: Assumptions | None = None, data: DataSource | None = None
) -> Generator[Report, None, Entry]:
    """Keep a checkpoint's model in the library, and make it the active one."""
    model = yield from open_checkpoint(path, given, data)
    twin = library.with_fingerprint(model.fingerprint)
    if twin and twin.card and twin.card.imported:
        library.replace_imported(twin.id, model)
    return library.import_model(model)


def reconsider(
    wanted: str, library: Library, given: Assumptions, data: DataSource | None = None
) -> Generator[Report, None, Entry]:
    """Change what is assumed of an imported model. With `data`, the rest is tried out anew."""
    entry = library.find(wanted)
    model = library.load(entry.path)
    if not model.card.imported:
        raise DigitpadError(
            tr("“{name}” was trained here, so there is nothing to guess", name=entry.name)
        )
    settled = yield from _settled([model], given if data else given.over(model.card), data)
    return library.replace_imported(entry.id, settled)


def _as_model(layers: list[Layer]) -> Model:
    *hidden, classes = (len(layer.weight) for layer in layers)
    # A recipe must have these, and `imported` says that they mean nothing.
    recipe = Recipe(
        preset="imported",
        hidden=tuple(hidden),
        classes=classes,
        optimizer="sgd",
        epochs=1,
        batch_size=1,
        lr=1.0,
        momentum=0.0,
    )
    card = Card(
        name=tr("Imported {sizes}", sizes="-".join(map(str, recipe.sizes))),
        created=datetime.now().astimezone().isoformat(timespec="seconds"),
        recipe=recipe,
        accuracy=0.0,
        test_set="",
        temperature=1.0,
        seconds=0.0,
        device="",
        class_names=tuple(map(str, range(classes))),
        imported=True,
    )
    return Model(card, [layer.weight for layer in layers], [layer.bias for layer in layers])


def _settled(
    models: list[Model], given: Assumptions, data: DataSource | None
) -> Generator[Report, None, Model]:
    """The best of these arrangements, with its assumptions and its score on the card."""
    dataset: Dataset | None = None
    if data:
        dataset = anonymous((yield from load_dataset(replace(data, classes=given.class_names))))
    elif not given.class_names and models[0].card.classes == CLASSES:
        dataset = load_mnist()
    if dataset:
        known = replace(given, class_names=dataset.train.class_names)
        best = yield from _best(models, known, dataset.train)
        if data or best.accuracy >= READS_THEM or given.class_names == ():
            model, test = best.model, dataset.test
            accuracy = _tried(model, test).accuracy
            said = tr("It scores {share:.2%} on {data}.", share=accuracy, data=shown_set(test.name))
            yield Note(joined_sentences(_assumed(model.card, given, was_tried=True), said))
            return model.with_card(accuracy=accuracy, test_set=test.name)

    # These are the official tutorial's, which learns Fashion-MNIST.
    usual = Assumptions("relu", NORMALIZATIONS["0-1"]).applied(models[0].card)
    card = replace(given.applied(usual), accuracy=0.0, test_set="")
    unknown = tr(
        "It does not read MNIST's digits, so its {count} classes are just numbered.",
        count=card.classes,
    )
    assumed = _assumed(card, given, was_tried=False)
    yield Note(joined_sentences("" if given.class_names else unknown, assumed), is_warning=True)
    return replace(models[0], card=card)


def _assumed(card: Card, given: Assumptions, was_tried: bool) -> str:
    code, activation = Normalization(card.mean, card.std).code, card.recipe.activation
    settings = code
    if card.recipe.hidden:
        settings = tr("{activation} and {code}", activation=activation, code=code)
    if given.normalization and (given.activation or not card.recipe.hidden):
        return tr("It now runs with {settings}.", settings=settings)
    if was_tried:
        return tr(
            "The file does not say how the model was run; of the usual ways, {settings} did best "
            "on training examples.",
            settings=settings,
        )
    return tr(
        "The file does not say how the model was run, and {settings} is only a guess.",
        settings=settings,
    )


def _best(
    models: list[Model], given: Assumptions, examples: Examples
) -> Generator[Report, None, _Try]:
    """Every setting on a few examples, and then the best few settings on many."""
    activations = [given.activation] if given.activation else list(RARITY)
    normalizations = [given.normalization] if given.normalization else NORMALIZATIONS.values()
    if not models[0].card.recipe.hidden:
        activations = activations[:1]
    candidates = [
        replace(model, card=Assumptions(*settings, given.class_names).applied(model.card))
        for model in models
        for settings in product(activations, normalizations)
    ]
    order = np.random.default_rng(0).permutation(len(examples))
    for count in (FIRST_ROUND, LAST_ROUND):
        some, tries = examples.take(order[:count]), []
        for candidate in candidates:
            tries.append(_tried(candidate, some))
            yield PREPARING
        tries.sort(key=lambda each: each.cost)
        candidates = [each.model for each in tries[:FINALISTS]]
    return tries[0]


def _tried(model: Model, examples: Examples) -> _Try:
    """The cost is the loss at the best temperature, or merely louder inputs would win or lose."""
    with np.errstate(all="ignore"):
        logits = np.nan_to_num(forward.logits(model, examples.frames)).astype(np.float64)
    margins = logits - logits.max(axis=1, keepdims=True)
    margins /= (margins.std() or 1) / 3
    true = margins[np.arange(len(examples)), examples.labels]
    loss = min((np.log(np.exp(margins / t).sum(axis=1)) - true / t).mean() for t in _TEMPERATURES)
    accuracy = float((logits.argmax(axis=1) == examples.labels).mean())
    return _Try(model, accuracy, loss * RARITY[model.card.recipe.activation])
