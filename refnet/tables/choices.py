"""Choose which columns a model uses, and fit their encodings to the training rows."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar, Union

from refnet.errors import RefnetError, require_choice, require_number
from refnet.functions.basic import add_up
from refnet.tables.cells import Lookup, quote_cells
from refnet.tables.columns import Categories, Column, Numbers
from refnet.tables.kinds import (
    FEW_VALUES,
    MAX_DISTINCT_SHARE,
    choose_target_kind,
    guess_input_kind,
)
from refnet.tables.table import Table

T = TypeVar("T")
# Columns, given by their names or by their numbers, which start at 1.
Names = Union[str, int, Iterable[Union[str, int]]]
# "balanced", or the weight of each label.
ClassWeights = Union[str, Mapping[Any, float], None]
IGNORED = "it is ignored, as you asked"
MAX_CLASSES = 1000  # Each class needs an output.
# Each category needs an input. This limit has room for all countries. In a column with
# more values than this, the rarest values get no input.
MAX_CATEGORIES = 250
# The largest class weight. It is enough to balance one row against all other rows.
MAX_WEIGHT = 1_000_000
# The share of a column's numbers that is winsorised at each end, so that outliers do
# not decide the scale.
TRIM = 0.01
SKEWED = 0.5  # Up to this skewness, a distribution is usually called fairly symmetric.
# The `tail` of a skewed column, in standard deviations. It is small, so that the
# logarithm shortens the long tail.
SKEWED_TAIL = 0.5
# The `tail` of every input in a regression. A value beyond it is probably an error.
REGRESSION_TAIL = 10.0


def collect_given_kinds(table: Table, options: Mapping[str, Names]) -> dict[int, str]:
    """Return the kind that the user gave to each column, by the column's index.

    `options` maps each kind to the columns that the user named for it.
    """
    kinds: dict[int, str] = {}
    for kind, names in options.items():
        for name in list_names(table, names):
            if kinds.setdefault(table.find_column(name), kind) != kind:
                raise RefnetError(
                    f"column {name!r} is named in two of --ignore, --numbers and "
                    "--categories; name it in only one"
                )
    return kinds


def list_names(table: Table, names: Names) -> list[str | int]:
    """List the names, which may be given alone, in a list or separated by commas."""
    if isinstance(names, str):
        return [names] if names in table.names else list(names.split(","))
    if isinstance(names, Iterable):
        return [name for part in names for name in list_names(table, part)]
    return [names]


def choose_kinds(
    table: Table, target: int, task: str | None, given: dict[int, str]
) -> dict[int, str]:
    """Return "numbers", "categories" or a reason to leave it out, for each column.

    If some columns need a decision from the user, one error message lists them all.
    """
    kinds = {}
    faults = []
    for index in range(table.count_columns()):
        try:
            if index == target:
                kinds[index] = choose_target_kind(table, index, task, given.get(index))
            else:
                kinds[index] = given.get(index) or guess_input_kind(table, index)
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
    """Fit the target's encoding. With `exact`, each spelling is a separate class."""
    name = table.names[index]
    subject = f"{table.source}: the target, {name!r},"
    target: Column
    if task == "regression":
        numbers = pick_rows(table.read_numbers(index), rows)
        target = Numbers.fit(name, numbers, unit=table.units[index])
        count = len(set(numbers))
    else:
        target = Categories.fit(
            name, pick_rows(table.columns[index], rows), exact=exact
        )
        count = len(target.categories)
        if count > min(MAX_CLASSES, max(FEW_VALUES, MAX_DISTINCT_SHARE * len(rows))):
            raise RefnetError(
                f"{subject} has too many classes to learn: {count} in {len(rows)} rows "
                f"({quote_cells(target.categories)}); choose another column with "
                "--target"
            )
    if count < 2:
        raise RefnetError(
            f"{subject} has fewer than two different values in the training rows; "
            "choose another column with --target, or train on all rows with --holdout 0"
        )
    return target


def fit_input(
    table: Table, index: int, rows: Sequence[int], kind: str, task: str, exact: bool
) -> Column:
    """Fit an input's encoding. With `exact`, each spelling is a separate category."""
    name = table.names[index]
    if kind == "categories":
        cells = pick_rows(table.columns[index], rows)
        return Categories.fit(name, cells, MAX_CATEGORIES, exact)
    values = pick_rows(table.read_numbers(index), rows)
    column = Numbers.fit(name, values, TRIM, table.units[index])
    # Reducing the skew helps to separate classes. In a regression it would turn a
    # linear relation into a curve.
    if task == "regression":
        column.tail = REGRESSION_TAIL
    elif abs(column.measure_skewness(values)) > SKEWED:
        column.tail = SKEWED_TAIL
    return column


def weigh_classes(
    target: Column, truths: Sequence[float | None], given: ClassWeights
) -> list[float]:
    """Return each class's weight, scaled so that the rows have a mean weight of 1."""
    if given is None:
        return []
    if isinstance(target, Numbers):
        raise RefnetError(
            "class weights need a target with classes, but the target is a number"
        )
    counts = [truths.count(position) for position in range(len(target.categories))]
    if isinstance(given, Mapping):
        weights = order_weights(target.categories, given)
    else:
        require_choice("class weights", given, ["balanced"])
        weights = [1 / count for count in counts]
    total = add_up(count * weight for count, weight in zip(counts, weights))
    return [weight * len(truths) / total for weight in weights]


def order_weights(classes: list[str], given: Mapping[Any, float]) -> list[float]:
    """List the weights in the order of `classes`. The default weight is 1."""
    lookup = Lookup(classes)
    weights = [1.0] * len(classes)
    for label, weight in given.items():
        position = lookup.find(str(label))
        if position is None:
            raise RefnetError(
                f"a weight is given for {label!r}, but the training rows have no such "
                f"class; their classes are {quote_cells(classes)}"
            )
        require_number(f"the weight of {label!r}", weight, 1 / MAX_WEIGHT, MAX_WEIGHT)
        weights[position] = float(weight)
    return weights


def pick_rows(column: Sequence[T], rows: Iterable[int]) -> list[T]:
    return [column[row] for row in rows]
