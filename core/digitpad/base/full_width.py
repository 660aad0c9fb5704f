"""Numbers as a Chinese or Japanese input method types them."""

import re

_FULL_WIDTH = {0xFF01 + offset: 0x21 + offset for offset in range(94)}
_NARROW = _FULL_WIDTH | str.maketrans("。\u3000", ". ")  # the point's key gives a full stop
_NUMERIC = re.compile(r"[-+0-9.,:/%eE ]+")


def plain_number(text: str) -> str:
    """A number in full-width characters becomes ASCII. Any other text stays as it is."""
    narrow = text.translate(_NARROW)
    return narrow if _NUMERIC.fullmatch(narrow) else text
