"""Which pieces of ink make which digit, number and row. Strokes and pictures share all of it."""
