"""How a column's cells become a network's inputs.

`fit` learns from the training rows alone, `read` gives a value for each row of any
table, and `encode` turns one value into inputs.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Union

from refnet.functions.basic import mean
from refnet.tables.cells import Lookup, any_number, key
from refnet.tables.table import Table

TAIL = 3.0  # standard deviations, within which nearly all of a normal column lies
CODE = 2  # letters. Case may be all that tells such codes apart, as in AA, Aa and aa,
CODE_RECURS = 3  # if a spelling comes this often,
CODE_SHARE = 0.2  # and at least this often for each time that the commonest does.


@dataclass
class Numbers:
    """One standardised input. With `marks_missing`, a second is 1 for a missing value.

    Past `tail` standard deviations the input grows only as a logarithm, so that one
    wild value cannot swamp all the other inputs.
    """

    name: str
    mean: float
    standard_deviation: float
    marks_missing: bool = False
    tail: float = TAIL
    unit: str = ""  # that the cells may carry, such as "kg" or "$"

    @classmethod
    def fit(
        cls,
        name: str,
        values: Sequence[float | None],
        trim: float = 0.0,
        unit: str = "",
    ) -> Numbers:
        """The mean and standard deviation, after winsorising by `trim` at each end."""
        known = sorted(value for value in values if value is not None) or [0.0]
        known = winsorised(known, math.ceil(trim * len(known)))
        middle = mean(known) if known[0] < known[-1] else known[0]
        variance = mean([(value - middle) * (value - middle) for value in known])
        return cls(name, middle, math.sqrt(variance) or 1.0, None in values, unit=unit)

    def read(self, table: Table, index: int) -> list[float | None]:
        table.require_numbers(index)
        if table.units[index] not in ("", self.unit):
            row = next(row for row, cell in enumerate(table.columns[index]) if cell)
            wanted = f"in {self.unit!r}" if self.unit else "a plain number"
            table.refuse(index, row, f"is not {wanted}, as in the training table")
        return table.numbers(index)

    def scaled(self, value: float) -> float:
        return (value - self.mean) / self.standard_deviation

    def skewness(self, values: Sequence[float | None]) -> float:
        """The mean cube of the inputs: 0 if they lie evenly about the mean."""
        inputs = [self.encode(value)[0] for value in values]
        return mean([x * x * x for x in inputs])

    def encode(self, value: float | None) -> list[float]:
        x = 0.0 if value is None else self.scaled(value)
        if abs(x) > self.tail:
            x = math.copysign(self.tail + math.log1p(abs(x) - self.tail), x)
        return [x, float(value is None)] if self.marks_missing else [x]

    def input_names(self) -> list[str]:
        return [self.name, f"{self.name}=?"] if self.marks_missing else [self.name]


def winsorised(ordered: list[float], count: int) -> list[float]:
    """The `count` numbers at each end are pulled in, if most are left, and vary."""
    inner = ordered[count : len(ordered) - count]
    if 2 * len(inner) <= len(ordered) or inner[0] == inner[-1]:
        return ordered
    return [inner[0]] * count + inner + [inner[-1]] * count


@dataclass
class Categories:
    """An input for each category: 1 for the row's own. "" is the missing value."""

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
        """The commonest values, each in its commonest spelling unless `exact`."""
        spellings = Counter(map(str, cells))
        counts: Counter[str] = Counter()
        commonest: dict[str, str] = {}
        for cell in sorted(spellings, key=lambda cell: (-spellings[cell], cell)):
            usual = commonest.setdefault(key(cell), cell)
            stays = exact or is_distinct(cell, spellings[cell], spellings[usual])
            counts[cell if stays else usual] += spellings[cell]
        kept = [category for category, _ in counts.most_common(limit)]
        return cls(name, sorted(kept, key=lambda category: (key(category), category)))

    def read(self, table: Table, index: int) -> list[float | None]:
        """Each cell's position among the categories, or None."""
        lookup = Lookup(self.categories)
        positions = {cell: lookup.find(cell) for cell in set(table.columns[index])}
        return [positions[cell] for cell in table.columns[index]]

    def encode(self, value: float | None) -> list[float]:
        inputs = [0.0] * len(self.categories)
        if value is not None:
            inputs[int(value)] = 1.0
        return inputs

    def input_names(self) -> list[str]:
        return [f"{self.name}={category or '?'}" for category in self.categories]


def is_distinct(cell: str, count: int, usual_count: int) -> bool:
    """Whether a cell is a value of its own, though it looks like a commoner one."""
    value = any_number(cell)
    if value is not None:
        return not value.is_integer()  # Versions 3.1 and 3.10 differ; 1 and 1.0 do not.
    is_code = len(key(cell)) <= CODE and key(cell).isalpha() and key(cell) != "no"
    return is_code and count >= max(CODE_RECURS, CODE_SHARE * usual_count)


Column = Union[Numbers, Categories]
