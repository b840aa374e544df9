"""Write numbers, strings and lists in the language of an exported file.

A language is one of the modules c, javascript and python. The three modules define the
same names, and c.py explains them. Most are templates: pieces of source code in which
each $name is replaced by a value.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from string import Template
from types import ModuleType

from refnet.pictures.text import LINE_LETTERS, pack_lines

Language = ModuleType

# Every name that a template defines outside a function.
GLOBAL = (
    r"\w+_of|INPUTS|OUTPUTS|UNITS|COLUMNS|CLASSES|LABELS|MISSING|ORDERS|Cell|labels"
    r"|activate|step|reset|own_state|softmax|is_missing|scaled|equals|matches"
    r"|outputs_for|probabilities|predict"
)


def fill_template(template: str, **values: object) -> str:
    return Template(template).substitute(values)


def write_number(value: float, language: Language) -> str:
    """Write a number with all its digits, so that it is read back exactly."""
    digits = repr(float(value))
    return digits.replace("nan", language.NAN).replace("inf", language.INFINITY)


def write_string(words: str, language: Language) -> str:
    """Write a string literal on one line. The literal cannot end a line comment."""
    return '"' + "".join(map(language.escape_character, words)) + '"'


def write_list(items: Sequence[str], language: Language, depth: int = 0) -> str:
    """Write a list literal, for a line that is indented `depth` times."""
    one_line = ", ".join(items)
    # Leave half of the line for the code before the list.
    if len(one_line) <= LINE_LETTERS // 2:
        return fill_template(language.LIST, items=one_line)
    margin = "\n" + language.INDENT * depth
    inner = margin + language.INDENT
    rows = pack_lines([f"{item}," for item in items], LINE_LETTERS + 1 - len(inner))
    return fill_template(language.LIST, items=inner + inner.join(rows) + margin)


def add_prefix(code: str, name: str, language: Language) -> str:
    """Rename `predict` to `name_predict`, `INPUTS` to `NAME_INPUTS`, and so on."""

    def rename(found: re.Match[str]) -> str:
        prefix = name.upper() if found[0].isupper() else name
        return f"{prefix}_{found[0]}" if found[1] else found[0]

    strings_and_comments = rf'"(?:\\.|[^"\\])*"|{language.COMMENT}.*'
    return re.sub(rf"{strings_and_comments}|\b({GLOBAL})\b", rename, code)
