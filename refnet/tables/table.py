"""A table: named columns of text, and the numbers in them."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, NoReturn

from refnet.errors import RefnetError, require_choice
from refnet.tables import arff, sources
from refnet.tables.cells import (
    MISSING_NUMBER,
    Lookup,
    key,
    name_key,
    numbers_in,
    preview,
)
from refnet.tables.header import (
    Judge,
    find_start,
    mend_numpy_header,
    mend_r_header,
    unique_names,
    unlike_the_rest,
)
from refnet.tables.marks import MARKS, first_doubtful, likely_mark, shown_mark
from refnet.tables.rows import (
    SEPARATORS,
    Row,
    blank_comments,
    even_out,
    guess_separator,
    is_one_column,
    lines_of,
    parse,
    within_limits,
)
from refnet.tables.sources import Source

TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)
NAMES_SHOWN = 20  # in a message


class Dialect(NamedTuple):
    """How a table was written, by the names in SEPARATORS and MARKS, where known."""

    separator: str | None = None
    decimal: str | None = None
    separator_given: bool = False  # by the user, so a guess may well miss it


UNKNOWN = Dialect()


class Table:
    """Cells as text. A column is known by its index; `lines` has each row's line.

    `judge` and `expected` are what a model knows from the table that it was fitted to.
    """

    def __init__(
        self,
        source: Source,
        header: bool | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        judge: Judge = unlike_the_rest,
        expected: Dialect = UNKNOWN,
    ) -> None:
        if separator is not None:
            require_choice("separator", separator, SEPARATORS)
        if decimal is not None:
            require_choice("decimal mark", decimal, MARKS)
        self.separator = separator
        self.separator_given = separator is not None
        self.decimal = decimal
        self.expected = expected
        self.labelled = False  # whether the source itself says what the names are
        self.declared: dict[int, str] = {}  # the kinds of columns, if it says those too
        if isinstance(source, (str, os.PathLike)):
            self.source = os.fspath(source)
            rows = self.rows_of_file()
        else:
            self.source = "the table"
            rows = self.rows_of_values(source)
        width = len(rows[0].cells) if self.labelled else even_out(rows)
        if not width:
            raise RefnetError(f"{self.source}: is empty")

        start = 0
        self.named = True
        if not self.labelled:
            if header is not False and self.separator:
                mend_numpy_header(rows, width, judge)
                mend_r_header(rows, width, judge)
            start, self.named = find_start(rows, width, self.source, header, judge)
        self.titles = rows[:start]
        rows = rows[start:]
        self.require_even(rows, width)
        self.header = rows.pop(0).cells if self.named else [""] * width
        self.names = unique_names(self.header)
        if not rows:
            raise RefnetError(f"{self.source}: has a header but no rows")
        self.lines = [row.line for row in rows]
        self.columns: list[Sequence[str]] = list(zip(*(row.cells for row in rows)))
        self.require_only_data(rows)
        self.parsed: dict[int, list[float | None]] = {}

    def rows_of_file(self) -> list[Row]:
        lines = lines_of(sources.file_text(self.source), self.source)
        if arff.is_arff(lines):
            self.labelled = True
            self.separator = "comma"
            self.decimal = "point"
            names, self.declared = arff.declarations(lines, self.source)
            rows = arff.data_rows(lines, self.source, names)
            return [names, *within_limits(rows, self.source)]
        blank_comments(lines)
        if self.separator is None:
            self.separator = self.likely_separator(lines)
        return within_limits(parse(lines, self.source, self.separator), self.source)

    def likely_separator(self, lines: Sequence[str]) -> str:
        separator, decimal, is_given = self.expected
        if (self.decimal or decimal) == "comma" and is_one_column(lines):
            return "semicolon"  # Any but the comma would do.
        return guess_separator(lines, separator if is_given else None)

    def rows_of_values(self, source: Source) -> list[Row]:
        labels, rows = sources.labelled_rows(source)
        if labels is None:
            return list(sources.rows_of_text(rows, 1))
        self.labelled = True
        return list(sources.rows_of_text([labels, *rows], 0))

    def require_even(self, rows: Sequence[Row], width: int) -> None:
        between = f", separated by {self.separator}s" if self.separator else ""
        for line, cells in rows:
            if len(cells) != width:
                raise RefnetError(
                    f"{self.source}, line {line}: most rows have {width} cells"
                    f"{between}, but this has {len(cells)} ({preview(cells)}); "
                    "mend or remove it, or give --separator"
                )

    def require_only_data(self, rows: Sequence[Row]) -> None:
        """Refuse rows that would pass for data: the header again, or totals."""
        for line, cells in rows:
            if self.named and not self.labelled and cells == self.header:
                raise RefnetError(
                    f"{self.source}, line {line}: repeats the header; remove it"
                )
        filled = [(index, cell) for index, cell in enumerate(rows[-1].cells) if cell]
        if filled and len(rows) > 2:  # A total adds up at least two rows.
            index, label = filled[0]
            if TOTAL.fullmatch(label) and self.columns[index].count(label) == 1:
                self.refuse(index, -1, "seems to begin a row of totals; remove it")

    def refuse(self, index: int, row: int, cause: str) -> NoReturn:
        name = preview([self.names[index]]) if self.header[index] else index + 1
        cell = preview([self.columns[index][row]])
        raise RefnetError(
            f"{self.source}, line {self.lines[row]}, column {name}: {cell} {cause}"
        )

    def width(self) -> int:
        """How many columns there are, but for empty ones at the right."""
        for index in reversed(range(len(self.columns))):
            if self.header[index] or any(self.columns[index]):
                return index + 1
        return 1

    def find(self, column: str | int) -> int:
        """The index of the column with this name, or else this number from 1."""
        text = str(column).strip()
        index = None
        if isinstance(column, str) or self.labelled:
            index = Lookup(self.names, name_key).find(text)
        if index is None:
            index = {str(i + 1): i for i in range(self.width())}.get(text)
        if index is None:
            names = f"one of {preview(self.names, NAMES_SHOWN)}, or " * self.named
            raise RefnetError(
                f"{self.source}: has no column {column!r}; "
                f"give {names}a number from 1 to {self.width()}"
            )
        return index

    def numbers(self, index: int) -> list[float | None]:
        """A column's numbers, with None for every other cell."""
        if index not in self.parsed:
            self.parsed[index] = numbers_in(self.columns[index], self.mark(index))
        return self.parsed[index]

    def keys(self, index: int) -> list[str]:
        """A column's cells, with one text for all the spellings of a value."""
        keys = {cell: key(cell) for cell in set(self.columns[index])}
        return [keys[cell] for cell in self.columns[index]]

    def words(self, index: int) -> list[int]:
        """The rows in which a column has neither a number nor a missing value."""
        cells = self.columns[index]
        others = (row for row, value in enumerate(self.numbers(index)) if value is None)
        return [row for row in others if cells[row].lower() not in MISSING_NUMBER]

    def dialect(self) -> Dialect:
        shown = set(self.shown_marks.values())
        decimal = next((name for name in MARKS if {MARKS[name]} == shown), None)
        return Dialect(self.separator, self.decimal or decimal, self.separator_given)

    def mark(self, index: int) -> str:
        """A column's decimal mark: as given, as shown, as expected, or as usual."""
        if self.decimal:
            return MARKS[self.decimal]
        if index in self.shown_marks:
            return self.shown_marks[index]
        shown = set(self.shown_marks.values())
        separator, decimal, _ = self.expected
        alike = self.separator in (separator, None) or len(self.columns) == 1
        if decimal and alike and shown <= {MARKS[decimal]}:
            return MARKS[decimal]
        mark, doubted = likely_mark(shown, self.separator)
        row = first_doubtful(self.columns[index], doubted)
        if row is not None:
            advice = "say --decimal point (1,500.25) or comma (1.500,25)"
            self.refuse(index, row, f"can be read in two ways; {advice}")
        return mark

    @cached_property
    def shown_marks(self) -> dict[int, str]:
        """The mark of each column that shows one, by index."""
        marks = enumerate(map(shown_mark, self.columns))
        return {index: mark for index, mark in marks if mark}
