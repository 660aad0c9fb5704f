"""A whole run as the user asks for it: check the destination, load the data, train and keep."""

from collections.abc import Generator
from pathlib import Path

from digitpad.library import Library
from digitpad.network.card import Recipe
from digitpad.network.device import choose_device, memory_errors
from digitpad.network.modelfile import save_model
from digitpad.samples import SampleStore, as_examples
from digitpad.storage import check_writable
from digitpad.training.datasets import load_mnist
from digitpad.training.events import PREPARING, Event, Finished
from digitpad.training.loop import train
from digitpad.training.own_data import load_dataset


def train_and_keep(
    recipe: Recipe,
    *,
    data: Path | None = None,
    device: str = "auto",
    use_samples: bool = True,
    out: Path | None = None,
) -> Generator[Event, None, None]:
    """Train on MNIST or on `data`, and keep the model in the library or else only in `out`.

    Closing the generator stops the run. Nothing is saved until just before `Finished`.
    """
    library, chosen_device = Library(), choose_device(device)
    if out:
        check_writable(out)
    else:
        library.check_writable()
    yield PREPARING
    dataset = (yield from load_dataset(data)) if data else load_mnist()
    samples = as_examples(SampleStore().all() if use_samples and not recipe.is_classic else [])
    with memory_errors():
        for event in train(recipe, dataset, chosen_device, samples=samples):
            if not isinstance(event, Finished):
                yield event
            elif out:
                save_model(event.model, out)
                yield event
            else:
                yield Finished(event.model, library.add(event.model).id)
