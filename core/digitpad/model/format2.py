"""Cards of format 2, and of format 1 once upgraded, which left two figures unsaid."""

from dataclasses import replace

from digitpad.model.card import Card

_MUON_DECAY = 0.03  # what every run with Muon had, whatever today's presets have


def upgrade(card: Card) -> Card:
    decay = _MUON_DECAY if card.recipe.optimizer == "muon" else 0.0
    # The first report counts its batches from the start of the run.
    first = next((report for report in card.reports[:1] if report.epochs_done > 0), None)
    return replace(
        card,
        recipe=replace(card.recipe, weight_decay=decay),
        batches_per_epoch=round(first.batch / first.epochs_done) if first else 0,
    )
