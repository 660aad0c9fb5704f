"""Generated pages, with everything on them labelled, for the page finder to learn from."""
