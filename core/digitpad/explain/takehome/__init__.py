"""A run to take home: as a command, and as plain PyTorch in a script or a notebook."""
