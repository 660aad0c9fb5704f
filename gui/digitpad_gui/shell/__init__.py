"""The window, its menus and the process around them."""
