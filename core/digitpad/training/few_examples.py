"""The last steps for a model of own classes that had only a few examples."""

from collections.abc import Generator, Sequence
from dataclasses import replace

import numpy as np
import torch

from digitpad.base.language import tr
from digitpad.base.progress import Note, run_through
from digitpad.data.datasets import Dataset, Examples, join
from digitpad.model.modelfile import Model
from digitpad.model.set_names import BEFORE_LEARNED
from digitpad.store.samples import Sample
from digitpad.training.loop import train

FEW = 25  # examples of each class; with more, the fifth that is held out is not missed
VARIATIONS, SCRIBBLES, BATCH_SIZE, RATE = 6000, 2000, 250, 0.003
# With nothing to spare for calibration. It undoes the label smoothing, and leaves under 1 in 100
# "sure" answers wrong on other people's letters.
TEMPERATURE = 0.7


def make_the_most_of(
    model: Model, dataset: Dataset, samples: Sequence[Sample], device: torch.device
) -> Generator[Note, None, Model]:
    """Let it learn the examples that it was tested on too, once they have given their figure."""
    card, recipe = model.card, model.card.recipe
    if card.reads_digits or recipe.is_classic or not card.mix or card.mix.held_back:
        return model
    if recipe.learns_probabilities:
        model = model.with_card(temperature=TEMPERATURE)
    everything = join([dataset.train, dataset.test])
    is_experiment = recipe.train_size or not recipe.synthetic
    if dataset.has_test_part or is_experiment or len(everything) > FEW * card.classes:
        return model
    yield Note(
        tr("It now learns the held-out examples too. The test accuracy is from before that.")
    )
    gentle = replace(
        recipe,
        optimizer="lars",
        epochs=1,
        batch_size=BATCH_SIZE,
        lr=RATE,
        momentum=0.8,
        weight_decay=0.0,
        synthetic=VARIATIONS,
        non_digits=min(recipe.non_digits, SCRIBBLES),
    )
    blank = Examples(np.zeros_like(everything.frames[:1]), everything.labels[:1])
    run = train(gentle, Dataset(everything, blank), device, samples=samples, parent=model)
    final = run_through(run, lambda _: None)
    return replace(final, card=model.card).with_card(
        test_set=BEFORE_LEARNED.format(data=card.test_set),
        samples=final.card.samples,
        learned=final.card.learned,
    )
