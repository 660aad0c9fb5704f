"""The left side of the window: the ink, and what the network makes of it."""
