"""Read a table as it was written: its titles, its header and its columns of text."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from refnet.errors import RefnetError
from refnet.tables import arff, sources
from refnet.tables.cells import Lookup, normalise_name, quote_cells
from refnet.tables.header import (
    HeaderTest,
    find_commonest_length,
    find_start,
    is_second_header,
    lacks_first_name,
    make_names_unique,
)
from refnet.tables.rows import (
    SAMPLE_ROWS,
    Row,
    collect_rows,
    guess_separator,
    is_one_column,
    parse_rows,
    split_lines,
    strip_comments,
)
from refnet.tables.sources import Source

TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)
NAMES_SHOWN = 20  # A message lists at most this many column names.


class Dialect(NamedTuple):
    """The format of a table, by the names in SEPARATORS and MARKS. None is unknown."""

    separator: str | None = None
    decimal: str | None = None
    # Whether the user gave the separator. If so, a guess would probably be wrong.
    separator_given: bool = False
    missing: tuple[str, ...] = ()  # The texts that mean a missing value, in lower case.


class Sheet:
    """A table whose cells are still text. A column is identified by its index.

    `written` has the cells of each column, and `lines` has each row's line number in
    the file. `given` is the format that the user gave. `expected` is the format of a
    model's training table, if this table is read for a model.
    """

    def __init__(
        self,
        source: Source,
        header: bool | None,
        encoding: str,
        header_test: HeaderTest,
        given: Dialect,
        expected: Dialect,
    ) -> None:
        self.separator = given.separator
        # The kinds of columns that an ARFF file declares.
        self.declared: dict[int, str] = {}
        if isinstance(source, (str, os.PathLike)):
            self.source = os.fspath(source)
            lines = split_lines(sources.read_file(source, encoding), self.source)
            comments = strip_comments(lines)
            # `labelled` is true if the source is certain to name its columns.
            self.labelled = arff.is_arff(lines)
            if self.labelled:
                self.separator = "comma"
                rows, self.declared = arff.parse_table(lines, self.source)
            else:
                self.separator = choose_separator(lines, given, expected)
                rows = collect_rows(
                    parse_rows(lines, self.source, self.separator), self.source
                )
        else:
            self.source = "the table"
            comments = 0
            rows, self.labelled = sources.read_values(source)
        rows = self.take_header(rows, comments, header, header_test)
        self.names = make_names_unique(self.header)
        self.lines = [row.line for row in rows]
        self.written: list[Sequence[str]] = list(zip(*map(self.fit_width, rows)))
        self.require_only_data(rows)

    def take_header(
        self,
        rows: list[Row],
        comments: int,
        header: bool | None,
        header_test: HeaderTest,
    ) -> list[Row]:
        """Store the titles and the header, and return the rows of data."""
        if not any(cells for _, cells in rows):
            raise RefnetError(f"{self.source}: there is no data")
        start, verdict = (
            (0, True) if self.labelled else find_start(rows, comments, header_test)
        )
        if verdict is None and header is None:
            line, cells = rows[start]
            raise RefnetError(
                f"{self.source}, line {line}: cannot tell whether {quote_cells(cells)} "
                "is a header or a row of data; pass --header or --no-header"
            )
        self.named = self.labelled or bool(verdict if header is None else header)
        self.titles = rows[:start]
        data = rows[start + self.named :]
        if not data:
            raise RefnetError(f"{self.source}: there is a header but no rows")
        width = find_commonest_length(len(cells) for _, cells in data)
        self.header = rows[start].cells if self.named else [""] * width
        if self.separator and not self.labelled and lacks_first_name(self.header, data):
            self.header.insert(0, "")
        return data

    def fit_width(self, row: Row) -> list[str]:
        """Return a row's cells, with empty cells added or removed at the end to fit.

        A short row is an error if spaces separate the cells, because then nothing shows
        which cell is empty. It is also an error in ARFF and in rows from Python.
        """
        line, cells = row
        width = len(self.header)
        may_be_short = not self.labelled and "space" not in (self.separator or "space")
        if any(cells[width:]) or (len(cells) < width and not may_be_short):
            others = "the header has" if self.named else "most rows have"
            raise RefnetError(
                f"{self.source}, line {line}: {others} {width} cells, but this row has "
                f"{len(cells)} ({quote_cells(cells)}); correct it, or pass --separator"
            )
        return cells[:width] + [""] * (width - len(cells))

    def require_only_data(self, rows: Sequence[Row]) -> None:
        """Raise an error if the data has a second header or a row of totals."""
        headers = [line for line, cells in rows if cells == self.header]
        if is_second_header(rows[0].cells, [cells for _, cells in rows[1:SAMPLE_ROWS]]):
            headers = [rows[0].line]
        if headers and self.named and not self.labelled:
            raise RefnetError(
                f"{self.source}, line {headers[0]}: this row is a second header; "
                "remove it"
            )
        filled = [(index, cell) for index, cell in enumerate(rows[-1].cells) if cell]
        if filled and len(rows) > 2:  # A total adds up at least two rows.
            index, label = filled[0]
            if TOTAL.fullmatch(label) and self.written[index].count(label) == 1:
                self.refuse(index, -1, "seems to begin a row of totals; remove it")

    def refuse(self, index: int, row: int, cause: str) -> NoReturn:
        """Raise an error that names a cell's file, line and column, and the cause."""
        name = quote_cells([self.names[index]]) if self.header[index] else index + 1
        cell = quote_cells([self.written[index][row]])
        raise RefnetError(
            f"{self.source}, line {self.lines[row]}, column {name}: {cell} {cause}"
        )

    def count_columns(self) -> int:
        """Count the columns, without the empty columns at the right."""
        for index in reversed(range(len(self.written))):
            if self.header[index] or any(self.written[index]):
                return index + 1
        return 1

    def find_column(self, column: str | int) -> int:
        """Return a column's index, given its name or its number, counted from 1."""
        text = str(column).strip()
        index = None
        if isinstance(column, str) or self.labelled:
            index = Lookup(self.names, normalise_name).find(text)
        if index is None:
            index = {str(i + 1): i for i in range(self.count_columns())}.get(text)
        if index is None:
            names = f"one of {quote_cells(self.names, NAMES_SHOWN)}, or " * self.named
            raise RefnetError(
                f"{self.source}: there is no column {column!r}; "
                f"give {names}a number from 1 to {self.count_columns()}"
            )
        return index


def choose_separator(lines: Sequence[str], given: Dialect, expected: Dialect) -> str:
    if given.separator:
        return given.separator
    if (given.decimal or expected.decimal) == "comma" and is_one_column(lines):
        return "semicolon"  # Any separator except the comma would work.
    return guess_separator(
        lines, expected.separator if expected.separator_given else None
    )
