from itertools import islice

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from digitpad import Recognizer
from digitpad.model.reports import EXPLODED, EpochReport, Point
from digitpad.store.library import Library
from digitpad.training import watching
from digitpad.training.events import DivergedError, Finished
from digitpad.training.loop import train
from digitpad.training.presets import make_recipe
from digitpad.training.runs import keep_unfinished
from digitpad.training.watching import TIMELINE_BYTES, Moment, Paused, Watch, timeline_steps
from small import mnist_slice, tiny_recipe, trained

DATA = mnist_slice(400)
RECIPES = {
    "muon": tiny_recipe(epochs=3, batch_size=50, dropout=0.2),
    "adam": make_recipe(
        "classic", hidden=(16,), epochs=3, optimizer="adam", dropout=0.3, augmentation=0.5
    ),
}


def run(recipe):
    yield Finished((yield from train(recipe, DATA, torch.device("cpu"))))


def until_rest(sights):
    """What is seen up to the next pause, or else to the end."""
    seen = []
    for sight in sights:
        seen.append(sight)
        if isinstance(sight, Paused):
            break
    return seen


def of_kind(kind, sights):
    return [sight for sight in sights if isinstance(sight, kind)]


def untimed(card):
    return [{**vars(point), "seconds": 0} for point in card.points], card.temperature


@pytest.mark.parametrize("name", RECIPES)
def test_any_pausing_and_stepping_gives_the_weights_and_curves_of_a_straight_run(name, monkeypatch):
    monkeypatch.setattr(watching, "SLOW_SECONDS", 0.001)
    straight = trained(RECIPES[name], DATA)

    @settings(max_examples=5)
    @given(st.lists(st.sampled_from(["step", "step_epoch", "slowly", "rush"]), max_size=6))
    def check(orders):
        watch = Watch(paused=True)
        sights = watch.follow(run(RECIPES[name]))
        seen = until_rest(sights)
        for order in orders:
            if order in ("slowly", "rush"):
                watch.resume(slowly=order == "slowly")
                seen += islice(sights, 8)
                watch.pause()
            else:
                getattr(watch, order)()
            seen += until_rest(sights)
        watch.resume()
        (finished,) = of_kind(Finished, [*seen, *sights])
        assert finished.model.fingerprint == straight.fingerprint
        assert untimed(finished.model.card) == untimed(straight.card)

    check()


def test_a_paused_run_moves_by_exactly_what_is_ordered_and_shows_where_it_is():
    watch = Watch(paused=True)
    sights = watch.follow(run(RECIPES["adam"]))  # of 7 batches an epoch
    for orders, done in [((), 0), (["step"], 1), (["step", "step"], 3), (["step_epoch"], 7)]:
        for order in orders:
            getattr(watch, order)()
        seen = until_rest(sights)
        assert seen[-1].progress.batches_done == done
        assert of_kind(Moment, seen)[-1].batches_done == done
        assert of_kind(Point, seen)[-1].batches_done == done
    assert [report.epoch for report in of_kind(EpochReport, seen)] == [1]
    assert next(sights) == seen[-1].progress  # it still yields, and has not moved


def test_the_time_spent_paused_is_no_part_of_the_runs():
    watch = Watch(paused=True)
    sights = watch.follow(run(RECIPES["adam"]))
    until_rest(sights)
    list(islice(sights, 3))
    with_the_pause = watch.run.history.seconds
    sights.close()
    assert with_the_pause - watch.run.history.seconds > 2 * watching.BREATH_SECONDS


@pytest.mark.parametrize("preset", ["classic", "quick", "standard"])
def test_a_run_begins_with_equal_bars_and_curves_at_the_cost_of_guessing(preset):
    seen = until_rest(
        Watch(paused=True).follow(run(make_recipe(preset, synthetic=0, non_digits=0)))
    )
    (point,), (moment,) = of_kind(Point, seen), of_kind(Moment, seen)
    assert (point.train_loss, point.test_loss) == pytest.approx([2.303] * 2, abs=0.02)
    assert point.test_accuracy == pytest.approx(0.1, abs=0.07)
    assert np.allclose(Recognizer(moment.model).probabilities(DATA.test.frames), 0.1, atol=0.03)


def test_a_moment_is_a_copy_that_later_steps_leave_alone():
    watch = Watch()
    seen = list(watch.follow(run(RECIPES["adam"])))
    kept = [moment for moment in of_kind(Moment, seen) if moment.is_on_timeline]
    assert [moment.batches_done for moment in kept] == list(range(21))
    assert len({moment.model.fingerprint for moment in [*kept, watch.last]}) == 22
    assert watch.last.model.fingerprint == seen[-1].model.fingerprint


@given(st.integers(1, 10**8), st.sampled_from([(), (512, 256, 128, 64), (2048, 2048)]))
def test_a_timeline_starts_at_zero_and_fits_its_memory_however_long_the_run(batches, hidden):
    recipe = make_recipe("classic", hidden=hidden)
    steps = timeline_steps(recipe, batches)
    assert min(steps) == 0 and max(steps) < batches
    assert (len(steps) + 1) * 4 * recipe.weight_count <= TIMELINE_BYTES


def test_a_stopped_run_can_be_kept_with_the_accuracy_that_it_had():
    watch = Watch(paused=True)
    sights = watch.follow(run(RECIPES["muon"]))
    for _ in range(2):
        until_rest(sights)
        watch.step_epoch()
    watch.step()
    until_rest(sights)
    sights.close()
    kept = keep_unfinished(watch.run, Library(), has_diverged=False)
    model = Library().load(kept.model_id)
    assert model.fingerprint == watch.last.model.fingerprint
    assert (model.card.ending, model.card.points[-1].batches_done) == ("stopped", 17)
    answers = Recognizer(model).probabilities(DATA.test.frames).argmax(axis=1)
    assert model.card.accuracy == pytest.approx((answers == DATA.test.labels).mean(), abs=0.0015)


def test_a_diverged_run_shows_no_broken_model_and_its_curves_can_be_kept():
    watch, seen = Watch(), []
    with pytest.raises(DivergedError):
        for sight in watch.follow(run(make_recipe("classic", lr=1e9, batch_size=10))):
            seen.append(sight)
    for moment in of_kind(Moment, seen):
        assert np.isfinite(Recognizer(moment.model).probabilities(DATA.test.frames)).all()
    kept = keep_unfinished(watch.run, Library(), has_diverged=True)
    card = Library().load(kept.model_id).card
    assert (kept.is_active, Library().active_id(), card.ending) == (False, "built-in", "diverged")
    assert card.points[0].train_loss < 3 and card.points[-1].train_loss == EXPLODED
