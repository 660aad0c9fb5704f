"""A trained model: its card, its file, its forward pass and its verdicts."""
