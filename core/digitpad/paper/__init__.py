"""From pages to readings, and from readings to spreadsheets."""
