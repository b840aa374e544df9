"""A table as it was written: its titles, its names, and its columns of text."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from refnet.errors import RefnetError
from refnet.tables import arff, sources
from refnet.tables.cells import Lookup, name_key, preview
from refnet.tables.header import (
    Judge,
    commonest,
    find_start,
    is_second_header,
    lacks_first_name,
    unique_names,
)
from refnet.tables.rows import (
    SAMPLE,
    Row,
    guess_separator,
    is_one_column,
    lines_of,
    parse,
    strip_comments,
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
    missing: tuple[str, ...] = ()  # the cells that stand for no value, in lower case


class Sheet:
    """A column is known by its index. `lines` has each row's line in the file."""

    def __init__(
        self,
        source: Source,
        header: bool | None,
        encoding: str,
        judge: Judge,
        given: Dialect,
        expected: Dialect,
    ) -> None:
        self.separator = given.separator
        self.declared: dict[int, str] = {}  # the kinds of columns, if the source says
        if isinstance(source, (str, os.PathLike)):
            self.source = os.fspath(source)
            lines = lines_of(sources.read_file(source, encoding), self.source)
            comments = strip_comments(lines)
            self.labelled = arff.is_arff(lines)  # whether the source names its columns
            if self.labelled:
                self.separator = "comma"
                rows, self.declared = arff.parse(lines, self.source)
            else:
                self.separator = choose_separator(lines, given, expected)
                rows = within_limits(
                    parse(lines, self.source, self.separator), self.source
                )
        else:
            self.source = "the table"
            comments = 0
            rows, self.labelled = sources.read_values(source)
        rows = self.take_header(rows, comments, header, judge)
        self.names = unique_names(self.header)
        self.lines = [row.line for row in rows]
        self.written: list[Sequence[str]] = list(zip(*map(self.fit_width, rows)))
        self.require_only_data(rows)

    def take_header(
        self, rows: list[Row], comments: int, header: bool | None, judge: Judge
    ) -> list[Row]:
        """Set the titles and the header aside, and give the rows of data."""
        if not any(cells for _, cells in rows):
            raise RefnetError(f"{self.source}: is empty")
        start, verdict = (
            (0, True) if self.labelled else find_start(rows, comments, judge)
        )
        if verdict is None and header is None:
            line, cells = rows[start]
            raise RefnetError(
                f"{self.source}, line {line}: cannot tell whether {preview(cells)} "
                "names the columns or is data; say --header or --no-header"
            )
        self.named = self.labelled or bool(verdict if header is None else header)
        self.titles = rows[:start]
        data = rows[start + self.named :]
        if not data:
            raise RefnetError(f"{self.source}: has a header but no rows")
        width = commonest(len(cells) for _, cells in data)
        self.header = rows[start].cells if self.named else [""] * width
        if self.separator and not self.labelled and lacks_first_name(self.header, data):
            self.header.insert(0, "")
        return data

    def fit_width(self, row: Row) -> list[str]:
        """A row may have more empty cells at its end, or leave them off.

        Where spaces separate, a short row does not show which of its cells is empty.
        """
        line, cells = row
        width = len(self.header)
        may_be_short = not self.labelled and "space" not in (self.separator or "space")
        if any(cells[width:]) or (len(cells) < width and not may_be_short):
            others = "the header has" if self.named else "most rows have"
            raise RefnetError(
                f"{self.source}, line {line}: {others} {width} cells, but this row has "
                f"{len(cells)} ({preview(cells)}); mend it, or give --separator"
            )
        return cells[:width] + [""] * (width - len(cells))

    def require_only_data(self, rows: Sequence[Row]) -> None:
        """Refuse rows that would pass for data: another header, or totals."""
        headers = [line for line, cells in rows if cells == self.header]
        if is_second_header(rows[0].cells, [cells for _, cells in rows[1:SAMPLE]]):
            headers = [rows[0].line]
        if headers and self.named and not self.labelled:
            raise RefnetError(
                f"{self.source}, line {headers[0]}: is a second header; remove it"
            )
        filled = [(index, cell) for index, cell in enumerate(rows[-1].cells) if cell]
        if filled and len(rows) > 2:  # A total adds up at least two rows.
            index, label = filled[0]
            if TOTAL.fullmatch(label) and self.written[index].count(label) == 1:
                self.refuse(index, -1, "seems to begin a row of totals; remove it")

    def refuse(self, index: int, row: int, cause: str) -> NoReturn:
        name = preview([self.names[index]]) if self.header[index] else index + 1
        cell = preview([self.written[index][row]])
        raise RefnetError(
            f"{self.source}, line {self.lines[row]}, column {name}: {cell} {cause}"
        )

    def width(self) -> int:
        """How many columns there are, but for empty ones at the right."""
        for index in reversed(range(len(self.written))):
            if self.header[index] or any(self.written[index]):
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


def choose_separator(lines: Sequence[str], given: Dialect, expected: Dialect) -> str:
    if given.separator:
        return given.separator
    if (given.decimal or expected.decimal) == "comma" and is_one_column(lines):
        return "semicolon"  # Any but the comma would do.
    return guess_separator(
        lines, expected.separator if expected.separator_given else None
    )
