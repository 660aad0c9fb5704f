"""A whole run as the user asks for it: check the destination, load the data, train and keep."""

from collections.abc import Generator
from pathlib import Path

import torch

from digitpad.base.destinations import check_destination
from digitpad.base.language import joined_sentences, tr, tr_later, trn
from digitpad.base.progress import PREPARING, Note
from digitpad.data.datasets import Dataset, Examples, load_mnist
from digitpad.data.own_data import anonymous, load_dataset
from digitpad.data.sources import DataSource
from digitpad.model.class_names import brief, listing
from digitpad.model.modelfile import MODEL, Model, save_model
from digitpad.model.recipe import Recipe
from digitpad.model.set_names import shown_set
from digitpad.store.library import Library
from digitpad.store.samples import Sample, SampleStore
from digitpad.training.device import describe_device, memory_errors, training_device
from digitpad.training.diagnosis import is_useless
from digitpad.training.events import Event, Finished
from digitpad.training.few_examples import make_the_most_of
from digitpad.training.finishing import finish_diverged, finish_early
from digitpad.training.loop import train
from digitpad.training.preparing import Run
from digitpad.training.presets import describe
from digitpad.training.symbols import for_classes


def train_and_keep(
    recipe: Recipe,
    *,
    library: Library,
    store: SampleStore,
    data: DataSource | Path | None = None,
    device: str = "auto",
    use_samples: bool = True,
    out: Path | None = None,
) -> Generator[Event]:
    """Train on MNIST or on `data`, and keep the model in the library or else only in `out`.

    Closing the generator stops the run. Nothing is saved until just before `Finished`.
    """
    chosen_device = yield from training_device(device)
    source = DataSource.of(data) if data else None
    if out:
        check_destination(out, MODEL, [source.path if source else None])
    else:
        library.check_writable()
    yield PREPARING
    dataset = (yield from load_dataset(source)) if source else load_mnist()
    recipe, class_names = for_classes(recipe, dataset.train), dataset.train.class_names
    wanted = use_samples and not recipe.is_classic
    samples = (yield from saved_samples(store.of(class_names))) if wanted else []
    yield Note(_plan(recipe, dataset, chosen_device))
    name = describe(recipe)
    if source and (source.named or source.drawn):
        name = tr("{recipe} on {data}", recipe=name, data=brief(source.drawn) or source.title)
    elif source:
        dataset = anonymous(dataset)
        alias = dataset.train.name
        name = tr("{recipe} on {data}", recipe=name, data=brief(class_names) or alias)
        yield Note(tr("So that its name stays private, the model calls it {name}.", name=alias))
    if class_names:
        yield Note(
            tr("Its {count} classes: {names}.", count=len(class_names), names=listing(class_names))
        )
    with memory_errors():
        model = yield from train(recipe, dataset, chosen_device, samples=samples, name=name)
        model = yield from make_the_most_of(model, dataset, samples, chosen_device)
    if out:
        save_model(model, out)
        yield Finished(model)
    else:
        yield _keep(model, library)


def keep_unfinished(run: Run, library: Library, *, has_diverged: bool) -> Finished:
    """Keep the model of a run that was stopped, or the curves of one that diverged."""
    with memory_errors():
        return _keep(finish_diverged(run) if has_diverged else finish_early(run), library)


def _keep(model: Model, library: Library) -> Finished:
    card = model.card
    is_active = card.ending != "diverged" and not is_useless(card.accuracy, card.classes)
    return Finished(model, library.add(model, activate=is_active).id, is_active)


def saved_samples(store: SampleStore) -> Generator[Event, None, list[Sample]]:
    samples, damaged = store.read()
    if damaged:
        message = tr_later("{count} of your saved samples are damaged and left out.")
        yield Note(tr(message, count=damaged), is_warning=True)
    return samples


def _plan(recipe: Recipe, dataset: Dataset, device: torch.device) -> str:
    data = _counted(dataset.train)
    if recipe.train_size and recipe.train_size < len(dataset.train):
        data = tr("the first {count:,} of {data}", count=recipe.train_size, data=data)
    return joined_sentences(
        tr("Training on {data}, on the {device}.", data=data, device=describe_device(device)),
        tr("Testing on {data}.", data=_counted(dataset.test)),
    )


def _counted(examples: Examples) -> str:
    count, name = len(examples), shown_set(examples.name)
    if examples.class_names:
        return trn("{name} ({count} example)", "{name} ({count:,} examples)", count, name=name)
    return trn("{name} ({count} digit)", "{name} ({count:,} digits)", count, name=name)
