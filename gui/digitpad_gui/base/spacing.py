"""Distances that the whole window shares."""

GAP = 8  # pixels between things that belong together
MARGIN = 14  # pixels around a panel, and between groups
RADIUS = 8  # of a card's corners
