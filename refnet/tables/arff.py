"""Weka's ARFF, which declares the name and the kind of each column.

As in Weka, commas and white space both separate values, either quote may be used, and
% begins a comment.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from refnet.errors import RefnetError
from refnet.tables.rows import Row, within_limits

TOKEN = re.compile(r"""%.*|[{}]|(['"])((?:\\.|(?!\1).)*)\1?|[^\s,%{}'"]+""")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
KINDS = dict.fromkeys(["numeric", "real", "integer"], "numbers") | {"{": "categories"}
MISSING = ("", "?")


def is_arff(lines: Sequence[str]) -> bool:
    first = next(tokenize(lines), Row(0, [""]))
    return first.cells[0].lower() == "@relation"


def parse(lines: Sequence[str], source: str) -> tuple[list[Row], dict[int, str]]:
    """The names and then the rows, and by index the kinds, or ""."""
    rows = tokenize(lines)
    attributes = takewhile(lambda row: row.cells[0].lower() != "@data", rows)
    declared = [cells for _, cells in attributes if cells[0].lower() == "@attribute"]
    data = within_limits(rows, source)
    if not data or min(map(len, declared), default=0) < 3:
        raise RefnetError(
            f"{source}: an ARFF file needs @attribute lines, each with a name and a "
            "type, and then @data and rows"
        )
    for line, cells in data:
        if cells[-1] == "}":
            raise RefnetError(
                f"{source}, line {line}: is sparse ARFF, or has a weight; "
                "save the table as CSV"
            )
    kinds = {i: KINDS.get(cells[2].lower(), "") for i, cells in enumerate(declared)}
    return [Row(0, [cells[1] for cells in declared]), *data], kinds


def tokenize(lines: Sequence[str]) -> Iterator[Row]:
    """The lines that have anything but a comment, cut into their unquoted words."""
    for number, line in enumerate(lines, 1):
        tokens = [token for token in TOKEN.finditer(line) if token[0][0] != "%"]
        if tokens:
            yield Row(number, [unescape(t[2]) if t[1] else t[0] for t in tokens])


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), text).strip()
