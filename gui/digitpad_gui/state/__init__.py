"""Small objects with signals. Panels show them and ask them for changes."""
