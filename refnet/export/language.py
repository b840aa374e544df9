"""Writing values in a language, which is one of the modules c, javascript and python.

template  a piece of source text, in which each $name is to be filled in

The three modules define the same names, and c.py says what each of them is for.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from string import Template
from types import ModuleType as Language

from refnet.pictures.text import LINE_LETTERS, pack_lines

__all__ = ["Language", "add_prefix", "fill", "listing", "number", "string"]

# Every name that a template defines outside a function.
GLOBAL = (
    r"\w+_of|INPUTS|OUTPUTS|UNITS|COLUMNS|CLASSES|LABELS|MISSING|ORDERS|Cell|labels"
    r"|activate|step|reset|own_state|softmax|is_missing|scaled|equals|matches"
    r"|outputs_for|probabilities|predict"
)


def fill(template: str, **values: object) -> str:
    return Template(template).substitute(values)


def number(value: float, language: Language) -> str:
    """With every digit, so that it reads back to the same bits."""
    digits = repr(float(value))
    return digits.replace("nan", language.NAN).replace("inf", language.INFINITY)


def string(words: str, language: Language) -> str:
    """A literal on one line. It is safe in a comment too, which it cannot end."""
    return '"' + "".join(map(language.escape, words)) + '"'


def listing(items: Sequence[str], language: Language, depth: int = 0) -> str:
    """A list, for a line that is indented `depth` times."""
    one_line = ", ".join(items)
    if len(one_line) <= LINE_LETTERS // 2:  # The other half is for what leads to it.
        return fill(language.LIST, items=one_line)
    margin = "\n" + language.INDENT * depth
    inner = margin + language.INDENT
    rows = pack_lines([f"{item}," for item in items], LINE_LETTERS + 1 - len(inner))
    return fill(language.LIST, items=inner + inner.join(rows) + margin)


def add_prefix(code: str, name: str, language: Language) -> str:
    """Make `predict` into `name_predict`, and `INPUTS` into `NAME_INPUTS`."""

    def rename(found: re.Match[str]) -> str:
        prefix = name.upper() if found[0].isupper() else name
        return f"{prefix}_{found[0]}" if found[1] else found[0]

    strings_and_comments = rf'"(?:\\.|[^"\\])*"|{language.COMMENT}.*'
    return re.sub(rf"{strings_and_comments}|\b({GLOBAL})\b", rename, code)
