"""Encode the cells of a column as inputs for a network.

There are two kinds of column, `Numbers` and `Categories`, with the same methods. `fit`
learns the encoding from the training rows. `read` returns the column's value in each
row of any table. `encode` turns one value into inputs.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Union

from refnet.functions.basic import mean
from refnet.tables.cells import Lookup, normalise_cell, parse_any_number
from refnet.tables.table import Table

# The default `tail`, in standard deviations. Nearly all values of a normal distribution
# are closer to the mean.
TAIL = 3.0
# Short codes such as AA, Aa and aa may differ only in letter case. A spelling of a code
# is a separate category if it is within the next three limits.
MAX_CODE_LETTERS = 2
MIN_CODE_COUNT = 3  # How often the spelling must occur.
MIN_CODE_SHARE = 0.2  # Its count, divided by the count of the commonest spelling.


@dataclass
class Numbers:
    """A column of numbers, which is encoded as one standardised input.

    With `marks_missing`, a second input is 1 if the value is missing. Beyond `tail`
    standard deviations the input grows only logarithmically, so that one outlier cannot
    outweigh all the other inputs.
    """

    name: str
    mean: float
    standard_deviation: float
    marks_missing: bool = False
    tail: float = TAIL
    unit: str = ""  # The unit that the cells may have, such as "kg" or "$".

    @classmethod
    def fit(
        cls,
        name: str,
        values: Sequence[float | None],
        trim: float = 0.0,
        unit: str = "",
    ) -> Numbers:
        """Measure the mean and standard deviation, after winsorising by `trim`."""
        known = sorted(value for value in values if value is not None) or [0.0]
        known = winsorise(known, math.ceil(trim * len(known)))
        middle = mean(known) if known[0] < known[-1] else known[0]
        variance = mean([(value - middle) * (value - middle) for value in known])
        return cls(name, middle, math.sqrt(variance) or 1.0, None in values, unit=unit)

    def read(self, table: Table, index: int) -> list[float | None]:
        table.require_numbers(index)
        if table.units[index] not in ("", self.unit):
            row = next(row for row, cell in enumerate(table.columns[index]) if cell)
            wanted = f"in {self.unit!r}" if self.unit else "a plain number"
            table.refuse(index, row, f"must be {wanted}, as in the training table")
        return table.read_numbers(index)

    def standardise(self, value: float) -> float:
        return (value - self.mean) / self.standard_deviation

    def measure_skewness(self, values: Sequence[float | None]) -> float:
        """Return the mean cube of the encoded values, which is 0 for symmetric data."""
        inputs = [self.encode(value)[0] for value in values]
        return mean([x * x * x for x in inputs])

    def encode(self, value: float | None) -> list[float]:
        x = 0.0 if value is None else self.standardise(value)
        if abs(x) > self.tail:
            x = math.copysign(self.tail + math.log1p(abs(x) - self.tail), x)
        return [x, float(value is None)] if self.marks_missing else [x]

    def list_input_names(self) -> list[str]:
        return [self.name, f"{self.name}=?"] if self.marks_missing else [self.name]


def winsorise(ordered: list[float], count: int) -> list[float]:
    """Replace the `count` numbers at each end by the nearest remaining number.

    Nothing changes unless more than half of the numbers remain, and those vary.
    """
    inner = ordered[count : len(ordered) - count]
    if 2 * len(inner) <= len(ordered) or inner[0] == inner[-1]:
        return ordered
    return [inner[0]] * count + inner + [inner[-1]] * count


@dataclass
class Categories:
    """A column of categories, which is one-hot encoded. "" is the missing value."""

    name: str
    categories: list[str]

    @classmethod
    def fit(
        cls,
        name: str,
        cells: Sequence[str],
        limit: int | None = None,
        exact: bool = False,
    ) -> Categories:
        """Keep the `limit` commonest values as the categories.

        Unless `exact` is true, the spellings of a value are merged into the commonest
        spelling.
        """
        spellings = Counter(map(str, cells))
        counts: Counter[str] = Counter()
        commonest: dict[str, str] = {}
        for cell in sorted(spellings, key=lambda cell: (-spellings[cell], cell)):
            usual = commonest.setdefault(normalise_cell(cell), cell)
            stays = exact or is_distinct(cell, spellings[cell], spellings[usual])
            counts[cell if stays else usual] += spellings[cell]
        kept = [category for category, _ in counts.most_common(limit)]
        return cls(
            name,
            sorted(kept, key=lambda category: (normalise_cell(category), category)),
        )

    def read(self, table: Table, index: int) -> list[float | None]:
        """Return each cell's position among the categories, or None if it has none."""
        lookup = Lookup(self.categories)
        positions = {cell: lookup.find(cell) for cell in set(table.columns[index])}
        return [positions[cell] for cell in table.columns[index]]

    def encode(self, value: float | None) -> list[float]:
        inputs = [0.0] * len(self.categories)
        if value is not None:
            inputs[int(value)] = 1.0
        return inputs

    def list_input_names(self) -> list[str]:
        return [f"{self.name}={category or '?'}" for category in self.categories]


def is_distinct(cell: str, count: int, usual_count: int) -> bool:
    """Whether a cell is a separate value, although it resembles a commoner cell."""
    value = parse_any_number(cell)
    if value is not None:
        return not value.is_integer()  # Versions 3.1 and 3.10 differ; 1 and 1.0 do not.
    is_code = (
        len(normalise_cell(cell)) <= MAX_CODE_LETTERS
        and normalise_cell(cell).isalpha()
        and normalise_cell(cell) != "no"
    )
    return is_code and count >= max(MIN_CODE_COUNT, MIN_CODE_SHARE * usual_count)


Column = Union[Numbers, Categories]
