"""A folder for each screen. A panel is handed the objects that it shows."""
