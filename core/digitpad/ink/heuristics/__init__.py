"""Hand-written rules that cut a page into glyphs."""
