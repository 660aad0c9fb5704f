"""A whole run as the user asks for it: check the destination, load the data, train and keep."""

from collections.abc import Generator
from pathlib import Path

import torch

from digitpad.base.destinations import check_destination
from digitpad.base.progress import PREPARING, Note
from digitpad.data.datasets import Dataset, load_mnist
from digitpad.data.own_data import anonymous, load_dataset
from digitpad.model.modelfile import MODEL, save_model
from digitpad.model.recipe import Recipe
from digitpad.store.library import Library
from digitpad.store.samples import Sample, SampleStore
from digitpad.training.device import choose_device, describe_device, memory_errors
from digitpad.training.diagnosis import is_useless
from digitpad.training.events import Event, Finished
from digitpad.training.loop import train


def train_and_keep(
    recipe: Recipe,
    *,
    library: Library,
    store: SampleStore,
    data: Path | None = None,
    device: str = "auto",
    use_samples: bool = True,
    out: Path | None = None,
) -> Generator[Event]:
    """Train on MNIST or on `data`, and keep the model in the library or else only in `out`.

    Closing the generator stops the run. Nothing is saved until just before `Finished`.
    """
    chosen_device = choose_device(device)
    if out:
        check_destination(out, MODEL, [data])
    else:
        library.check_writable()
    yield PREPARING
    dataset = (yield from load_dataset(data)) if data else load_mnist()
    wanted = use_samples and not recipe.is_classic
    samples = (yield from saved_samples(store)) if wanted else []
    yield Note(_plan(dataset, samples, chosen_device))
    if data:
        dataset = anonymous(dataset)
        yield Note(f"So that its name stays private, the model calls it {dataset.train.name}.")
    with memory_errors():
        model = yield from train(recipe, dataset, chosen_device, samples=samples)
    if data:
        model = model.with_card(name=f"{model.card.name} on {dataset.train.name}")
    if out:
        save_model(model, out)
        yield Finished(model)
    else:
        is_active = not is_useless(model.card.accuracy)
        yield Finished(model, library.add(model, activate=is_active).id, is_active)


def saved_samples(store: SampleStore) -> Generator[Event, None, list[Sample]]:
    samples, damaged = store.read()
    if damaged:
        yield Note(f"{damaged} of your saved samples are damaged and left out.", is_warning=True)
    return samples


def _plan(dataset: Dataset, samples: list[Sample], device: torch.device) -> str:
    own = f" and {len(samples):,} of your samples" if samples else ""
    return (
        f"Training on {dataset.train.name} ({len(dataset.train):,} digits){own}, on the "
        f"{describe_device(device)}. Testing on {dataset.test.name} ({len(dataset.test):,} digits)."
    )
