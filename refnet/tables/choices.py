"""Which columns a model uses, and how each is encoded, from the training rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeVar, Union

from refnet.errors import RefnetError
from refnet.tables.cells import preview
from refnet.tables.columns import Categories, Column, Numbers
from refnet.tables.kinds import (
    FEW,
    MAYBE_NUMBERING,
    NUMBERING,
    SELDOM_RECURS,
    input_kind,
)
from refnet.tables.table import Table

T = TypeVar("T")
Names = Union[str, int, Iterable[Union[str, int]]]  # of columns, or numbers from 1
IGNORED = "as asked"
MAX_CLASSES = 1000  # Each is an output.
MAX_CATEGORIES = 250  # Each is an input. Countries fit; any rarer values have none.
TRIM = 0.01  # of the numbers at each end, so that outliers do not set the scale
SKEWED = 0.5  # the usual bound of a "fairly symmetric" skewness
SKEWED_TAIL = 0.5  # standard deviations, so that the logarithm evens out a long tail
STRAIGHT_TAIL = 10.0  # standard deviations, past which a value is likely a slip


def given_kinds(
    table: Table, numbers: Names, categories: Names, ignore: Names
) -> dict[int, str]:
    """What the user said of each column, by index."""
    kinds: dict[int, str] = {}
    options = {"numbers": numbers, "categories": categories, IGNORED: ignore}
    for kind, names in options.items():
        for name in each_name(table, names):
            if kinds.setdefault(table.find(name), kind) != kind:
                raise RefnetError(f"column {name!r} is in two options; keep it in one")
    return kinds


def each_name(table: Table, names: Names) -> list[str | int]:
    """Names may come alone, in a list, or with commas between them."""
    if isinstance(names, str):
        return [names] if names in table.names else list(names.split(","))
    if isinstance(names, Iterable):
        return [name for part in names for name in each_name(table, part)]
    return [names]


def fit_target(
    table: Table, index: int, rows: Sequence[int], task: str, exact: bool
) -> Column:
    name = table.names[index]
    subject = f"{table.source}: the target, {name!r},"
    target: Column
    if task == "regression":
        numbers = picked(table.numbers(index), rows)
        target = Numbers.fit(name, numbers)
        count = len(set(numbers))
    else:
        target = Categories.fit(name, picked(table.columns[index], rows), exact=exact)
        count = len(target.categories)
        if count > min(MAX_CLASSES, max(FEW, SELDOM_RECURS * len(rows))):
            raise RefnetError(
                f"{subject} has too many classes to learn: {count} in {len(rows)} rows "
                f"({preview(target.categories)}); choose another with --target"
            )
    if count < 2:
        raise RefnetError(
            f"{subject} is the same in every training row; "
            "choose another with --target, or use all rows with --holdout 0"
        )
    return target


def input_kinds(table: Table, target: int, given: dict[int, str]) -> dict[int, str]:
    """For each other column, "numbers", "categories", or why it is left out."""
    indices = [index for index in range(table.width()) if index != target]
    kinds = {index: given.get(index) or input_kind(table, index) for index in indices}
    has_inputs = {"numbers", "categories"} & set(kinds.values())
    for index in indices:
        if kinds[index] in (NUMBERING, MAYBE_NUMBERING) and not has_inputs:
            kinds[index] = "numbers"  # Then 1, 2, 3 is the x of a curve.
        elif kinds[index] == MAYBE_NUMBERING:
            table.refuse(
                index,
                0,
                "starts a column that may only number the rows; "
                f"say --ignore {index + 1} if it does, or else --numbers {index + 1}",
            )
    return kinds


def fit_inputs(
    table: Table,
    kinds: dict[int, str],
    rows: Sequence[int],
    task: str,
    given: dict[int, str],
) -> tuple[list[Column], dict[str, str]]:
    """The columns that feed the network, and by name why the others do not."""
    columns: list[Column] = []
    left_out = {}
    for index, kind in kinds.items():
        name = table.names[index]
        column: Column
        if kind == "numbers":
            column = fit_numbers(name, picked(table.numbers(index), rows), task)
        elif kind == "categories":
            cells = picked(table.columns[index], rows)
            exact = index in given or index in table.declared
            column = Categories.fit(name, cells, MAX_CATEGORIES, exact)
        else:
            left_out[name] = kind
            continue
        if len(set(picked(column.read(table, index), rows))) > 1:
            columns.append(column)
        else:
            left_out[name] = "it is the same in every training row"
    if not columns:
        name, reason = next(iter(left_out.items()))
        raise RefnetError(
            f"{table.source}: no column is left to learn from ({name!r}: {reason}); "
            "see --numbers, --categories and --separator"
        )
    return columns, left_out


def fit_numbers(name: str, values: Sequence[float | None], task: str) -> Numbers:
    column = Numbers.fit(name, values, TRIM)
    # Evening out a skew helps to tell classes apart, but would bend a straight line.
    if task == "regression":
        column.tail = STRAIGHT_TAIL
    elif abs(column.skewness(values)) > SKEWED:
        column.tail = SKEWED_TAIL
    return column


def picked(column: Sequence[T], rows: Iterable[int]) -> list[T]:
    return [column[row] for row in rows]
