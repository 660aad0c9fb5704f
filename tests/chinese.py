"""Finds English that reaches a user of Chinese without passing through the catalogue."""

import re
from dataclasses import replace

from digitpad.base import catalogue
from digitpad.data.named_sets import NAMED_SETS

# Names that are the same in every language: of products, formats, keys, options and formulas.
NAMES = """Digitpad MNIST ONNX SAFETENSORS ToTensor Normalize all CPU GPU cpu cuda mps auto English
relu sigmoid tanh leaky gelu elu silu sgd adam muon classic quick standard best
Ctrl Shift Alt Enter Return Esc Del Delete PgUp PgDown Left Right exp max log softmax """
NAMES += " ".join(f"{key} {named.title}" for key, named in NAMED_SETS.items())
_KEPT = re.compile(r"({[^}]*}|%\(\w+\)[sr]|%[sr]|&\w)|[A-Za-z]")


def without_its_own_latin(monkeypatch):
    """Then every Latin word that is shown is a value, or has bypassed the catalogue."""
    real = catalogue.load_catalogue("zh_CN")
    forms = {
        key: texts if "fonts" in key[0] else [_KEPT.sub(lambda m: m[1] or "*", t) for t in texts]
        for key, texts in real.forms.items()
    }
    monkeypatch.setattr(catalogue, "load_catalogue", lambda name: replace(real, forms=forms))
    monkeypatch.setenv("LANGUAGE", "zh_CN")


def english_in(text, allowed=""):
    return set(re.findall(r"[A-Za-z]{3,}", text)) - set(
        re.findall(r"[A-Za-z]+", NAMES + " " + allowed)
    )
