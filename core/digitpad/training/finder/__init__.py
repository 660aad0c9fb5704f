"""Trains the page finder on generated pages. `python -m digitpad.training.finder` remakes it."""
