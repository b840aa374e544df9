"""Which columns a model uses, and how each is encoded, from the training rows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar, Union

from refnet.errors import RefnetError, require_choice, require_number
from refnet.functions.basic import add_up
from refnet.tables.cells import Lookup, preview
from refnet.tables.columns import Categories, Column, Numbers
from refnet.tables.kinds import FEW, SELDOM_RECURS, input_kind, target_kind
from refnet.tables.table import Table

T = TypeVar("T")
Names = Union[str, int, Iterable[Union[str, int]]]  # of columns, or numbers from 1
ClassWeights = Union[str, Mapping[Any, float], None]  # "balanced", or by label
IGNORED = "as asked"
MAX_CLASSES = 1000  # Each is an output.
MAX_CATEGORIES = 250  # Each is an input. Countries fit; any rarer values have none.
MAX_WEIGHT = 1_000_000  # of a class: enough to balance one row against all others
TRIM = 0.01  # of the numbers at each end, so that outliers do not set the scale
SKEWED = 0.5  # the usual bound of a "fairly symmetric" skewness
SKEWED_TAIL = 0.5  # standard deviations, so that the logarithm evens out a long tail
STRAIGHT_TAIL = 10.0  # standard deviations, past which a value is likely a slip


def given_kinds(table: Table, options: Mapping[str, Names]) -> dict[int, str]:
    """What the user said of each column, by index. `options` has the names by kind."""
    kinds: dict[int, str] = {}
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


def choose_kinds(
    table: Table, target: int, task: str | None, given: dict[int, str]
) -> dict[int, str]:
    """For each column, "numbers", "categories", or why it is left out.

    One message lists every column that needs the user's decision.
    """
    kinds = {}
    faults = []
    for index in range(table.width()):
        try:
            if index == target:
                kinds[index] = target_kind(table, index, task, given.get(index))
            else:
                kinds[index] = given.get(index) or input_kind(table, index)
            if kinds[index] == "numbers":
                table.require_numbers(index)
        except RefnetError as fault:
            faults.append(str(fault))
    if faults:
        raise RefnetError("\n".join(faults))
    return kinds


def fit_target(
    table: Table, index: int, rows: Sequence[int], task: str, exact: bool
) -> Column:
    """With `exact`, every spelling is a class of its own."""
    name = table.names[index]
    subject = f"{table.source}: the target, {name!r},"
    target: Column
    if task == "regression":
        numbers = picked(table.numbers(index), rows)
        target = Numbers.fit(name, numbers, unit=table.units[index])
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
            f"{subject} has fewer than two values in the training rows; "
            "choose another with --target, or use all rows with --holdout 0"
        )
    return target


def fit_input(
    table: Table, index: int, rows: Sequence[int], kind: str, task: str, exact: bool
) -> Column:
    """With `exact`, every spelling is a category of its own."""
    name = table.names[index]
    if kind == "categories":
        cells = picked(table.columns[index], rows)
        return Categories.fit(name, cells, MAX_CATEGORIES, exact)
    values = picked(table.numbers(index), rows)
    column = Numbers.fit(name, values, TRIM, table.units[index])
    # Evening out a skew helps to tell classes apart, but would bend a straight line.
    if task == "regression":
        column.tail = STRAIGHT_TAIL
    elif abs(column.skewness(values)) > SKEWED:
        column.tail = SKEWED_TAIL
    return column


def weigh_classes(
    target: Column, truths: Sequence[float | None], given: ClassWeights
) -> list[float]:
    """A weight for each class, so that the mean weight of these rows is 1."""
    if given is None:
        return []
    if isinstance(target, Numbers):
        raise RefnetError("class weights need classes, and the target is a number")
    counts = [truths.count(position) for position in range(len(target.categories))]
    if isinstance(given, Mapping):
        weights = weights_in_order(target.categories, given)
    else:
        require_choice("class weights", given, ["balanced"])
        weights = [1 / count for count in counts]
    total = add_up(count * weight for count, weight in zip(counts, weights))
    return [weight * len(truths) / total for weight in weights]


def weights_in_order(classes: list[str], given: Mapping[Any, float]) -> list[float]:
    """A class that is not named has the weight 1."""
    lookup = Lookup(classes)
    weights = [1.0] * len(classes)
    for label, weight in given.items():
        position = lookup.find(str(label))
        if position is None:
            raise RefnetError(
                f"the training rows have no class {label!r} to weigh; "
                f"they have {preview(classes)}"
            )
        require_number(f"the weight of {label!r}", weight, 1 / MAX_WEIGHT, MAX_WEIGHT)
        weights[position] = float(weight)
    return weights


def picked(column: Sequence[T], rows: Iterable[int]) -> list[T]:
    return [column[row] for row in rows]
