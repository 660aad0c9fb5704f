"""The files that Digitpad ships: the models, MNIST, an example pile, the icon and the credits."""

from importlib.resources import files
from pathlib import Path

FOLDER = Path(str(files(__name__)))
BUILT_IN_MODEL = FOLDER / "built-in.safetensors"
FINDER = FOLDER / "finder.onnx"
MNIST = FOLDER / "mnist"
EXAMPLE_PILE = FOLDER / "example-pile"
EXAMPLE_FORM = FOLDER / "example.digitpad-form"
LESSONS = FOLDER / "lessons"
ICON = FOLDER / "icon.svg"
WINDOWS_ICON = FOLDER / "icon.ico"  # drawn from the other by scripts/make_icon.py
CREDITS = FOLDER / "CREDITS.md"
LANGUAGES = FOLDER / "languages"


def credit_paragraphs() -> list[str]:
    """Each is a message of the language catalogues."""
    return [" ".join(part.split()) for part in CREDITS.read_text(encoding="utf-8").split("\n\n")]
