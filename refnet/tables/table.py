"""Interpret the cells of a sheet as numbers, words and missing values."""

from __future__ import annotations

from collections.abc import Sequence

from refnet.errors import require_choice
from refnet.tables import arff
from refnet.tables.cells import (
    MISSING,
    MISSING_NUMBER,
    normalise_cell,
    parse_any_number,
    parse_numbers,
    strip_unit,
)
from refnet.tables.header import HeaderTest, guess_header
from refnet.tables.marks import MARKS, find_column_mark, guess_mark, is_ambiguous
from refnet.tables.rows import SEPARATORS
from refnet.tables.sheet import Dialect, Sheet
from refnet.tables.sources import Source

UNKNOWN = Dialect()


class Table(Sheet):
    """A sheet whose cells can be read as numbers, words and missing values.

    `columns` has the cells, with "" for each missing value. `amounts` has the same
    cells without their units, and `units` has each column's unit.

    A model passes `header_test` and `expected` when it reads a new table. They carry
    what the model knows about the header and the format of its training table.
    """

    def __init__(
        self,
        source: Source,
        header: bool | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        encoding: str = "utf-8",
        missing: Sequence[object] = (),
        header_test: HeaderTest = guess_header,
        expected: Dialect = UNKNOWN,
    ) -> None:
        if separator is not None:
            require_choice("separator", separator, SEPARATORS)
        if decimal is not None:
            require_choice("decimal mark", decimal, MARKS)
        given = Dialect(separator, decimal)
        super().__init__(source, header, encoding, header_test, given, expected)
        self.separator_given = separator is not None
        self.decimal = "point" if self.declared else decimal
        self.expected = expected
        usual = expected.missing or (arff.MISSING if self.declared else MISSING)
        self.missing = (*usual, *(str(code).strip().lower() for code in missing))
        self.columns = [blank_missing(cells, self.missing) for cells in self.written]
        self.amounts, self.units = zip(*map(strip_unit, self.columns))
        self.shown_marks = list(map(find_column_mark, self.amounts))
        self.all_marks = set(filter(None, self.shown_marks))
        self.parsed: dict[int, list[float | None]] = {}

    def read_numbers(self, index: int) -> list[float | None]:
        """Return a column's numbers, with None for each cell that is not a number."""
        if index not in self.parsed:
            self.parsed[index] = parse_numbers(
                self.amounts[index], self.choose_mark(index)
            )
        return self.parsed[index]

    def find_words(self, index: int) -> list[int]:
        """List the rows in which a column has neither a number nor a missing value."""
        cells = self.columns[index]
        return [
            row
            for row, value in enumerate(self.read_numbers(index))
            if value is None and cells[row].lower() not in MISSING_NUMBER
        ]

    def require_numbers(self, index: int) -> None:
        for row in self.find_words(index):
            self.refuse(index, row, "is not a number; correct it, or empty the cell")

    def read_values(self, index: int, as_numbers: bool) -> Sequence[float | str | None]:
        """Return a column's numbers or normalised words, with None where missing."""
        if as_numbers:
            return self.read_numbers(index)
        keys = {cell: normalise_cell(cell) for cell in set(self.columns[index]) if cell}
        return [keys.get(cell) for cell in self.columns[index]]

    def describe_dialect(self) -> Dialect:
        shown = next((name for name in MARKS if {MARKS[name]} == self.all_marks), None)
        decimal = self.decimal or shown
        return Dialect(self.separator, decimal, self.separator_given, self.missing)

    def choose_mark(self, index: int) -> str:
        """Decide a column's decimal mark, or raise an error if a cell is ambiguous.

        The user's option comes first, then the column's own cells, then the training
        table, and last the other columns and the separator.
        """
        known = MARKS[self.decimal] if self.decimal else self.shown_marks[index]
        if known:
            return known
        separator, decimal, _, _ = self.expected
        alike = self.separator in (separator, None) or len(self.columns) == 1
        if decimal and alike and self.all_marks <= {MARKS[decimal]}:
            return MARKS[decimal]
        mark, ambiguous = guess_mark(self.all_marks, self.separator)
        for row, cell in enumerate(self.amounts[index]):
            if is_ambiguous(cell, ambiguous):
                self.refuse(
                    index,
                    row,
                    "can be read in two ways; pass --decimal point (1,500.25) or "
                    "--decimal comma (1.500,25)",
                )
        return mark


def blank_missing(cells: Sequence[str], missing: Sequence[str]) -> list[str]:
    """Replace each missing value by "". The code -999 also matches -999.0."""
    words = set(missing)
    codes = set(map(parse_any_number, words)) - {None}
    return [
        ""
        if cell.lower() in words or (codes and parse_any_number(cell) in codes)
        else cell
        for cell in cells
    ]
