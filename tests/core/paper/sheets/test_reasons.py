import re

import pytest

from digitpad.paper.sheets import reasons

TEMPLATES = [text for name, text in vars(reasons).items() if re.fullmatch("[A-Z][A-Z_]+", name)]


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_stored_reason_finds_its_sentence_and_its_values_again(monkeypatch, template):
    monkeypatch.setattr(reasons, "tr", lambda text, **values: (text, values))
    values = {name: f"1,5 {{{name}}}" for name in re.findall(r"{(\w+)}", template)}
    assert reasons.in_words(template.format(**values)) == (template, values)
