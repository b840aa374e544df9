"""The columns that a model was fitted to, and how to find them in another table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Optional

from refnet.errors import RefnetError
from refnet.tables.cells import (
    MISSING,
    Lookup,
    is_figure,
    key,
    most,
    name_key,
    preview,
)
from refnet.tables.columns import Categories, Column, Numbers
from refnet.tables.header import Cells, is_numbering
from refnet.tables.sheet import NAMES_SHOWN, Dialect
from refnet.tables.sources import Source
from refnet.tables.table import UNKNOWN, Table

Values = Sequence[Optional[float]]  # of one row: what each column's `read` gave for it


@dataclass
class Layout:
    names: list[str]  # of every column of the training table, in order
    named: bool  # whether they came from a header
    columns: list[Column]  # those that feed the network
    target: Column
    dialect: Dialect = UNKNOWN

    def input_names(self) -> list[str]:
        return [name for column in self.columns for name in column.input_names()]

    def output_names(self) -> list[str]:
        names = self.target.input_names()
        return names[1:] if len(names) == 2 else names  # Two classes share one output.

    def encode(self, values: Values) -> list[float]:
        pairs = zip(self.columns, values)
        return [x for column, value in pairs for x in column.encode(value)]

    def encode_target(self, value: float) -> list[float]:
        if isinstance(self.target, Numbers):
            return [self.target.scaled(value)]
        if len(self.target.categories) == 2:
            return [float(value)]
        return self.target.encode(value)

    def table(
        self,
        source: Source,
        header: bool | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        encoding: str = "utf-8",
    ) -> Table:
        """A new table. What it leaves in doubt is settled by the training table."""
        return Table(
            source,
            header,
            separator,
            decimal,
            encoding,
            (),
            self.is_header,
            self.dialect,
        )

    def read(self, table: Table, by_name: bool = False) -> list[Values]:
        places = self.places(table, by_name)
        columns = [column.read(table, places[column.name]) for column in self.columns]
        return list(zip(*columns))

    def places(self, table: Table, by_name: bool = False) -> dict[str, int]:
        """The index in the table of each input column, and of any other it has."""
        lookup = Lookup(self.names, name_key)
        for line, cells in table.titles:  # such as "x" above 1,5 and 2,5
            if not table.named and lookup.find(cells[0]) is not None:
                raise RefnetError(
                    f"{table.source}, line {line}: the header has {len(cells)} cells "
                    f"but the rows have {len(table.columns)}; mend it, "
                    "or give --separator"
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
        missing = [column.name for column in self.columns if column.name not in places]
        if not missing:
            return places
        if table.named and (self.named or by_name):
            raise RefnetError(
                f"{table.source}: has no column named {preview(missing, NAMES_SHOWN)}, "
                "which the model needs; its header has "
                f"{preview(table.names, NAMES_SHOWN)}"
            )
        return self.places_in_order(table)

    def places_in_order(self, table: Table) -> dict[str, int]:
        """Without names, the number of columns must tell which ones these are."""
        used = [column.name for column in self.columns]
        without_target = [name for name in self.names if name != self.target.name]
        fitting = [
            {name: index for index, name in enumerate(order)}
            for order in (self.names, without_target, used)
            if table.width() <= len(order) <= len(table.columns)
        ]
        readings = {tuple(places[name] for name in used) for places in fitting}
        if len(readings) != 1:
            raise RefnetError(
                f"{table.source}: has {table.width()} columns with values, and no "
                f"names to match them by; the model needs {len(self.names)}, "
                f"or {len(without_target)} without the target "
                "(write NA for a missing value at the end)"
            )
        return fitting[0]

    def is_header(self, first: Cells, below: Sequence[Cells]) -> bool | None:
        """A judge that needs only one row, as it knows what the columns should hold."""
        lookup = Lookup([column.name for column in self.columns], name_key)
        found = set(map(lookup.find, first))
        if most([position in found for position in range(len(self.columns))]):
            return True
        worded = [column for column in self.columns if isinstance(column, Categories)]
        numeric = len(worded) < len(self.columns)
        known = {key(c) for column in worded for c in column.categories if c}

        def has_data(cells: Cells) -> bool:
            return any(key(c) in known or (numeric and is_figure(c)) for c in cells)

        if has_data(first):
            like_pandas = below and first[0] == "0" and is_numbering(first)
            return None if like_pandas else False
        filled = [cell.lower() not in MISSING for cell in first]
        if numeric and all(filled[1:] or filled):
            return True  # There is a word where a number should be.
        # It may be a header, or a row of missing values and new categories.
        return None if any(filled) and any(map(has_data, below)) else False
