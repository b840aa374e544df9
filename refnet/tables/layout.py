"""Record the columns that a model was fitted to, and find them in another table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Optional

from refnet.errors import RefnetError
from refnet.tables.cells import (
    MISSING,
    Lookup,
    are_most_true,
    is_figure,
    normalise_cell,
    normalise_name,
    quote_cells,
)
from refnet.tables.columns import Categories, Column, Numbers
from refnet.tables.header import Cells, is_numbering
from refnet.tables.sheet import NAMES_SHOWN, Dialect
from refnet.tables.sources import Source
from refnet.tables.table import UNKNOWN, Table

# The values of one row, as each column's `read` returned them.
Values = Sequence[Optional[float]]


@dataclass
class Layout:
    """The columns of a training table, and the encoding of each column in use."""

    names: list[str]  # The names of all the columns of the training table, in order.
    named: bool  # Whether the names came from a header.
    columns: list[Column]  # The columns that give the network its inputs.
    target: Column
    dialect: Dialect = UNKNOWN
    # The input columns that a new table with a header may leave out.
    optional: Sequence[str] = ()

    def list_needed_names(self) -> list[str]:
        return [c.name for c in self.columns if c.name not in self.optional]

    def list_input_names(self) -> list[str]:
        return [name for column in self.columns for name in column.list_input_names()]

    def list_output_names(self) -> list[str]:
        names = self.target.list_input_names()
        return names[1:] if len(names) == 2 else names  # Two classes share one output.

    def encode(self, values: Values) -> list[float]:
        pairs = zip(self.columns, values)
        return [x for column, value in pairs for x in column.encode(value)]

    def encode_target(self, value: float) -> list[float]:
        if isinstance(self.target, Numbers):
            return [self.target.standardise(value)]
        if len(self.target.categories) == 2:
            return [float(value)]
        return self.target.encode(value)

    def read_table(
        self,
        source: Source,
        header: bool | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        encoding: str = "utf-8",
    ) -> Table:
        """Read a new table. If its format is unclear, assume the training table's."""
        return Table(
            source,
            header,
            separator,
            decimal,
            encoding,
            header_test=self.is_header,
            expected=self.dialect,
        )

    def read(self, table: Table, by_name: bool = False) -> list[Values]:
        """Return the values of the input columns, for each row of a table."""
        places = self.locate_columns(table, by_name)
        absent = [None] * len(table.lines)
        columns = [
            column.read(table, places[column.name]) if column.name in places else absent
            for column in self.columns
        ]
        return list(zip(*columns))

    def locate_columns(self, table: Table, by_name: bool = False) -> dict[str, int]:
        """Map the names of the training table's columns to their indices in `table`.

        Every needed column must be found. With `by_name`, the columns of a table that
        has a header are never matched by their order.
        """
        lookup = Lookup(self.names, normalise_name)
        # A header can be mistaken for a title, as when "x" is above 1,5 and 2,5.
        for line, cells in table.titles:
            if not table.named and lookup.find(cells[0]) is not None:
                raise RefnetError(
                    f"{table.source}, line {line}: the header has {len(cells)} cells "
                    f"but the rows have {len(table.columns)}; correct it, "
                    "or pass --separator"
                )
        places: dict[str, int] = {}
        for index, name in enumerate(table.names if table.named else []):
            position = lookup.find(name)
            if position is None:
                continue
            if self.names[position] in places:
                raise RefnetError(
                    f"{table.source}: two columns are named {name!r}; remove one"
                )
            places[self.names[position]] = index
        missing = [name for name in self.list_needed_names() if name not in places]
        if table.named and not missing:
            return places
        if table.named and (self.named or by_name):
            raise RefnetError(
                f"{table.source}: there is no column named "
                f"{quote_cells(missing, NAMES_SHOWN)}, which the model needs; the "
                f"header has {quote_cells(table.names, NAMES_SHOWN)}"
            )
        return self.locate_columns_by_order(table)

    def locate_columns_by_order(self, table: Table) -> dict[str, int]:
        """Match the columns by order. Their count shows which columns are present."""
        used = [column.name for column in self.columns]
        without_target = [name for name in self.names if name != self.target.name]
        fitting = [
            {name: index for index, name in enumerate(order)}
            for order in (self.names, without_target, used)
            if table.count_columns() <= len(order) <= len(table.columns)
        ]
        readings = {tuple(places[name] for name in used) for places in fitting}
        if len(readings) != 1:
            raise RefnetError(
                f"{table.source}: the table has {table.count_columns()} columns with "
                "values, and no names to match them by; the model needs "
                f"{len(self.names)} columns, or {len(without_target)} without the "
                "target (write NA for a missing value at the end of a row)"
            )
        return fitting[0]

    def is_header(self, first: Cells, below: Sequence[Cells]) -> bool | None:
        """Whether `first` is a header, or None if that is unclear.

        One row can be enough, because the layout knows what the columns should hold.
        """
        needed = self.list_needed_names()
        found = set(map(Lookup(needed, normalise_name).find, first))
        if are_most_true([position in found for position in range(len(needed))]):
            return True
        worded = [column for column in self.columns if isinstance(column, Categories)]
        numeric = len(worded) < len(self.columns)
        known = {normalise_cell(c) for column in worded for c in column.categories if c}

        def has_data(cells: Cells) -> bool:
            return any(
                normalise_cell(c) in known or (numeric and is_figure(c)) for c in cells
            )

        if has_data(first):
            like_pandas = below and first[0] == "0" and is_numbering(first)
            return None if like_pandas else False
        filled = [cell.lower() not in MISSING for cell in first]
        if numeric and all(filled[1:] or filled):
            return True  # There is a word where a number should be.
        # The row may be a header, or data with only missing values and new categories.
        return None if any(filled) and any(map(has_data, below)) else False
