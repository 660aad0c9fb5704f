"""What a run learns from, in words."""

from digitpad.base.language import joined_names, joined_sentences, tr, trn
from digitpad.model.card import Card


def learned_from(card: Card) -> str:
    """Such as "Learns from 450 digits, 50,000 synthetic digits, …". Empty if it is not known."""
    if not (mix := card.mix):
        return ""
    data = (
        trn("{count} real digit", "{count:,} real digits", mix.examples)
        if card.reads_digits
        else trn("{count} example", "{count:,} examples", mix.examples)
    )
    if mix.repeats > 1:
        data = tr("{data} ({repeats:,} times each epoch)", data=data, repeats=mix.repeats)
    others = {
        tr("{count:,} of your samples", count=mix.samples): mix.samples,
    }
    if card.reads_digits:
        others[tr("{count:,} synthetic digits", count=mix.synthetic)] = mix.synthetic
        others[tr("{count:,} non-digits", count=mix.non_digits)] = mix.non_digits
    else:
        others[tr("{count:,} variations", count=mix.synthetic)] = mix.synthetic
        others[tr("{count:,} scribbles", count=mix.non_digits)] = mix.non_digits
    kinds = joined_names([data, *(words for words, count in others.items() if count)])
    return joined_sentences(
        tr("Learns from {kinds}, all warped.", kinds=kinds)
        if card.recipe.augmentation
        else tr("Learns from {kinds}, with no warping.", kinds=kinds),
        tr("{count:,} more calibrate it.", count=mix.held_back) if mix.held_back else "",
    )
