"""The My handwriting tab."""
