"""Read Weka's ARFF format, in which a file declares each column's name and kind.

As in Weka, commas and white space both separate values, a value may have single or
double quotes, and % begins a comment.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from refnet.errors import RefnetError
from refnet.tables.rows import Row, collect_rows

TOKEN = re.compile(r"""%.*|[{}]|(['"])((?:\\.|(?!\1).)*)\1?|[^\s,%{}'"]+""")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
KINDS = dict.fromkeys(["numeric", "real", "integer"], "numbers") | {"{": "categories"}
MISSING = ("", "?")


def is_arff(lines: Sequence[str]) -> bool:
    first = next(tokenize_lines(lines), Row(0, [""]))
    return first.cells[0].lower() == "@relation"


def parse_table(lines: Sequence[str], source: str) -> tuple[list[Row], dict[int, str]]:
    """Return the rows, with the header first, and the declared kind of each column.

    A kind is "numbers" or "categories", or "" for any other type, such as a date.
    """
    rows = tokenize_lines(lines)
    attributes = takewhile(lambda row: row.cells[0].lower() != "@data", rows)
    declared = [cells for _, cells in attributes if cells[0].lower() == "@attribute"]
    data = collect_rows(rows, source)
    if not data or min(map(len, declared), default=0) < 3:
        raise RefnetError(
            f"{source}: an ARFF file needs @attribute lines, each with a name and a "
            "type, and then @data and rows"
        )
    for line, cells in data:
        if cells[-1] == "}":
            raise RefnetError(
                f"{source}, line {line}: refnet cannot read a sparse ARFF row or a row "
                "that has a weight; save the table as CSV"
            )
    kinds = {i: KINDS.get(cells[2].lower(), "") for i, cells in enumerate(declared)}
    return [Row(0, [cells[1] for cells in declared]), *data], kinds


def tokenize_lines(lines: Sequence[str]) -> Iterator[Row]:
    """Split each line into unquoted words. Skip comments and empty lines."""
    for number, line in enumerate(lines, 1):
        tokens = [token for token in TOKEN.finditer(line) if token[0][0] != "%"]
        if tokens:
            yield Row(number, [unescape_text(t[2]) if t[1] else t[0] for t in tokens])


def unescape_text(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), text).strip()
