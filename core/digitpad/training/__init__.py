"""The network as it learns: recipes, the one training loop, and teaching."""
