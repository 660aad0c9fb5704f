"""Choosing, renaming, deleting and saving models."""
