"""A table: what the cells of a sheet mean, as numbers, words and missing values."""

from __future__ import annotations

from collections.abc import Sequence

from refnet.errors import require_choice
from refnet.tables import arff
from refnet.tables.cells import (
    MISSING,
    MISSING_NUMBER,
    any_number,
    key,
    numbers_in,
    strip_unit,
)
from refnet.tables.header import Judge, unlike_the_rest
from refnet.tables.marks import MARKS, is_doubtful, likely_mark, shown_mark
from refnet.tables.rows import SEPARATORS
from refnet.tables.sheet import Dialect, Sheet
from refnet.tables.sources import Source

UNKNOWN = Dialect()


class Table(Sheet):
    """In `columns` a missing value is "". `amounts` are those less their `units`.

    `judge` and `expected` are what a model knows from the table that it was fitted to.
    """

    def __init__(
        self,
        source: Source,
        header: bool | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        encoding: str = "utf-8",
        missing: Sequence[object] = (),
        judge: Judge = unlike_the_rest,
        expected: Dialect = UNKNOWN,
    ) -> None:
        if separator is not None:
            require_choice("separator", separator, SEPARATORS)
        if decimal is not None:
            require_choice("decimal mark", decimal, MARKS)
        given = Dialect(separator, decimal)
        super().__init__(source, header, encoding, judge, given, expected)
        self.separator_given = separator is not None
        self.decimal = "point" if self.declared else decimal
        self.expected = expected
        usual = expected.missing or (arff.MISSING if self.declared else MISSING)
        self.missing = (*usual, *(str(code).strip().lower() for code in missing))
        self.columns = [blank_missing(cells, self.missing) for cells in self.written]
        self.amounts, self.units = zip(*map(strip_unit, self.columns))
        self.shown_marks = list(map(shown_mark, self.amounts))
        self.all_marks = set(filter(None, self.shown_marks))
        self.parsed: dict[int, list[float | None]] = {}

    def numbers(self, index: int) -> list[float | None]:
        """A column's numbers, with None for every other cell."""
        if index not in self.parsed:
            self.parsed[index] = numbers_in(self.amounts[index], self.mark(index))
        return self.parsed[index]

    def words(self, index: int) -> list[int]:
        """The rows in which a column has neither a number nor a missing value."""
        cells = self.columns[index]
        others = (row for row, value in enumerate(self.numbers(index)) if value is None)
        return [row for row in others if cells[row].lower() not in MISSING_NUMBER]

    def require_numbers(self, index: int) -> None:
        for row in self.words(index):
            self.refuse(index, row, "is not a number; correct it, or empty the cell")

    def values(self, index: int, as_numbers: bool) -> Sequence[float | str | None]:
        """A column's numbers, or else its cells' keys. A missing value is None."""
        if as_numbers:
            return self.numbers(index)
        keys = {cell: key(cell) for cell in set(self.columns[index]) if cell}
        return [keys.get(cell) for cell in self.columns[index]]

    def dialect(self) -> Dialect:
        shown = next((name for name in MARKS if {MARKS[name]} == self.all_marks), None)
        decimal = self.decimal or shown
        return Dialect(self.separator, decimal, self.separator_given, self.missing)

    def mark(self, index: int) -> str:
        """A column's decimal mark: as given, as shown, as expected, or as usual."""
        known = MARKS[self.decimal] if self.decimal else self.shown_marks[index]
        if known:
            return known
        separator, decimal, _, _ = self.expected
        alike = self.separator in (separator, None) or len(self.columns) == 1
        if decimal and alike and self.all_marks <= {MARKS[decimal]}:
            return MARKS[decimal]
        mark, doubted = likely_mark(self.all_marks, self.separator)
        for row, cell in enumerate(self.amounts[index]):
            if is_doubtful(cell, doubted):
                advice = "say --decimal point (1,500.25) or comma (1.500,25)"
                self.refuse(index, row, f"can be read in two ways; {advice}")
        return mark


def blank_missing(cells: Sequence[str], missing: Sequence[str]) -> list[str]:
    """The cells, with "" for each missing value. The code -999 is also -999.0."""
    words = set(missing)
    codes = set(map(any_number, words)) - {None}
    return [
        "" if cell.lower() in words or (codes and any_number(cell) in codes) else cell
        for cell in cells
    ]
