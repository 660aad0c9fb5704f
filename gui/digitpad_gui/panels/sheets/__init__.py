"""Checking a pile of pages: the list, the page, the grid and the form."""
