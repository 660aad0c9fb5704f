"""Adapting a model to the user's handwriting."""

from collections.abc import Generator
from dataclasses import dataclass, replace

from digitpad.evaluation import evaluate
from digitpad.library import Library
from digitpad.network.device import choose_device
from digitpad.network.modelfile import Model
from digitpad.recognizer import Recognizer
from digitpad.samples import Sample, SampleStore, as_examples
from digitpad.training.datasets import Dataset, load_mnist
from digitpad.training.events import Event, Finished
from digitpad.training.loop import train


@dataclass(frozen=True)
class Trial:
    """How many drawings, each kept out of the adaptation that read it, were read right."""

    count: int
    right_before: int
    right_after: int


def adapt(
    parent: Model, samples: list[Sample], device: str = "auto"
) -> Generator[Event, None, Model]:
    """A new model that has also learned `samples`. Nothing is saved."""
    mnist = load_mnist()
    recipe = replace(
        parent.card.recipe,
        epochs=1,
        batch_size=250,
        lr=0.002,
        optimizer="muon",
        synthetic=2000,
        non_digits=1000,
    )
    for event in train(
        recipe,
        Dataset(mnist.train.take(slice(6000)), mnist.test),
        choose_device(device),
        samples=as_examples(samples),
        parent=parent,
    ):
        if not isinstance(event, Finished):
            yield event
    return replace(event.model, card=replace(event.model.card, name="My handwriting"))


def teach(model_id: str, device: str = "auto") -> Generator[Event, None, None]:
    """Bring the personal model up to date with the saved samples, and make it the active one.

    `model_id` is a library model. If it is itself a personal model, it is made again from its
    parent and replaced; otherwise its personal model is. With no samples left, the personal model
    is deleted and its parent becomes active. The last event is `Finished`, with the active model.
    """
    library = Library()
    entries, entry = library.entries(), library.find(model_id)
    parent = next((e for e in entries if e.fingerprint == entry.card.parent), entry)
    personal = next((e for e in entries if e.card and e.card.parent == parent.fingerprint), None)
    samples = SampleStore().all()
    if not samples:
        if personal:
            library.delete(personal.id)
        yield Finished(library.choose(parent.id), parent.id)
        return
    model = yield from adapt(library.load(parent.id), samples, device)
    yield Finished(
        model, (library.overwrite(personal.id, model) if personal else library.add(model)).id
    )


def try_out(
    model: Model, samples: list[Sample], device: str = "auto"
) -> Generator[Event, None, Trial]:
    """Measure what adapting gains, on drawings that the adaptation never saw. Nothing is saved."""
    held = as_examples(samples[::3])
    after = yield from adapt(model, [s for i, s in enumerate(samples) if i % 3], device)
    return Trial(
        len(held), *(int(evaluate(Recognizer(m, device), held).right.sum()) for m in (model, after))
    )
