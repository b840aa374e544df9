"""The decimal mark. 1,234 does not show which it is, but 12,5 does."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from refnet.tables.cells import Numeral, number
from refnet.tables.rows import SAMPLE

MARKS = {"point": ".", "comma": ","}


def shown_mark(cells: Iterable[str]) -> str | None:
    """The commoner mark among the cells that only one of the two can read."""
    marks = Counter(islice(filter(None, map(only_mark, cells)), SAMPLE))
    return max(marks, key=marks.__getitem__, default=None)


def only_mark(cell: str) -> str | None:
    unmarked = "." not in cell and "," not in cell and cell.isascii()
    if unmarked or isinstance(cell, Numeral):
        return None
    marks = [mark for mark in MARKS.values() if number(cell, mark) is not None]
    return marks[0] if len(marks) == 1 else None


def likely_mark(shown: set[str], separator: str | None) -> tuple[str, set[str]]:
    """For a column that shows none: its mark, and the marks that are in doubt there.

    A mark is taken to stand between thousands only if both the other columns and the
    separator speak for the other mark.
    """
    usual = "," if separator == "semicolon" else "."
    likely = shown or {".", usual}
    if len(likely) > 1:
        return ".", likely
    return min(likely), set() if shown == {usual} else {".", ","} - likely


def is_doubtful(cell: str, doubted: set[str]) -> bool:
    """Whether a cell has one of these marks, and reads in two ways."""
    return not doubted.isdisjoint(cell) and number(cell, ".") != number(cell, ",")
