"""Background work: training, teaching, reading pictures and saving files."""
