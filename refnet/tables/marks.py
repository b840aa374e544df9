"""Find a column's decimal mark. 12,5 shows that it is a comma, but 1,234 does not."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import islice

from refnet.tables.cells import Numeral, parse_number
from refnet.tables.rows import SAMPLE_ROWS

MARKS = {"point": ".", "comma": ","}


def find_column_mark(cells: Iterable[str]) -> str | None:
    """Return the commoner mark among the cells that can be read in only one way."""
    marks = Counter(islice(filter(None, map(find_cell_mark, cells)), SAMPLE_ROWS))
    return max(marks, key=marks.__getitem__, default=None)


def find_cell_mark(cell: str) -> str | None:
    """Return the decimal mark of a cell that is a number with only one of the marks."""
    unmarked = "." not in cell and "," not in cell and cell.isascii()
    if unmarked or isinstance(cell, Numeral):
        return None
    marks = [mark for mark in MARKS.values() if parse_number(cell, mark) is not None]
    return marks[0] if len(marks) == 1 else None


def guess_mark(shown: set[str], separator: str | None) -> tuple[str, set[str]]:
    """Guess the decimal mark of a column whose own cells do not show it.

    `shown` has the marks that the other columns show. The result is the guess, and the
    set of marks that are ambiguous in this column. A mark counts as a thousands
    separator only if both the other columns and the cell separator suggest that the
    other mark is the decimal mark.
    """
    usual = "," if separator == "semicolon" else "."
    likely = shown or {".", usual}
    if len(likely) > 1:
        return ".", likely
    return min(likely), set() if shown == {usual} else {".", ","} - likely


def is_ambiguous(cell: str, ambiguous: set[str]) -> bool:
    """Whether a cell contains one of the marks, and can be read in two ways."""
    return not ambiguous.isdisjoint(cell) and parse_number(cell, ".") != parse_number(
        cell, ","
    )
