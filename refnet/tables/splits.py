"""Split rows into training rows and test rows. The given rows are never changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate
from typing import TypeVar

from refnet.errors import RefnetError, require_number
from refnet.rng import Rng

T = TypeVar("T")
# The training rows and the test rows, in their given order.
Split = tuple[list[T], list[T]]


def random_split(rows: Sequence[T], size: int, seed: int | None = None) -> Split[T]:
    """Choose the training rows at random.

    Args:
        rows: The rows to split. They may be of any type.
        size: The number of training rows, from 0 to the number of rows.
        seed: The same seed gives the same split. The default is a random seed.

    Returns:
        A list of the training rows and a list of the test rows, each in the given
        order.
    """
    require_size(rows, size)
    return split_by_indices(rows, Rng(seed).shuffled(range(len(rows)))[:size])


def ends_split(rows: Sequence[T], size: int) -> Split[T]:
    """Take half of the training rows from the start, and half from the end.

    Args:
        rows: The rows to split. They may be of any type.
        size: The number of training rows, from 0 to the number of rows. If it is odd,
            the extra row comes from the start.

    Returns:
        A list of the training rows and a list of the test rows, each in the given
        order.
    """
    require_size(rows, size)
    from_end = size // 2
    start = range(size - from_end)
    end = range(len(rows) - from_end, len(rows))
    return split_by_indices(rows, [*start, *end])


def stratified_split(
    rows: Sequence[T], labels: Sequence[Hashable], size: int, seed: int | None = None
) -> Split[T]:
    """Choose the training rows at random, so that each class keeps its share.

    The number of training rows of each class is within one row of its exact share.

    Args:
        rows: The rows to split. They may be of any type.
        labels: The class of each row.
        size: The number of training rows, from 0 to the number of rows.
        seed: The same seed gives the same split. The default is a random seed.

    Returns:
        A list of the training rows and a list of the test rows, each in the given
        order.
    """
    require_size(rows, size)
    require_one_each(rows, labels, "labels")
    classes: dict[Hashable, list[int]] = {}
    for index in Rng(seed).shuffled(range(len(rows))):
        classes.setdefault(labels[index], []).append(index)
    # Put the rows in one list, class after class, and take rows from it at equal steps.
    line = [index for members in classes.values() for index in members]
    middles = [(2 * step + 1) * len(line) // (2 * size) for step in range(size)]
    return split_by_indices(rows, [line[place] for place in middles])


def group_split(
    rows: Sequence[T], groups: Sequence[Hashable], size: int, seed: int | None = None
) -> Split[T]:
    """Choose whole groups at random for training, so that no group is divided.

    Args:
        rows: The rows to split. They may be of any type.
        groups: The group of each row, such as the patient that the row describes.
        size: The number of training groups, from 0 to the number of groups.
        seed: The same seed gives the same split. The default is a random seed.

    Returns:
        A list of the training rows and a list of the test rows, each in the given
        order.
    """
    require_one_each(rows, groups, "groups")
    distinct = list(dict.fromkeys(groups))
    require_size(distinct, size, "groups")
    training, _ = random_split(distinct, size, seed)
    return split_by_groups(rows, groups, training)


def ordered_split(rows: Sequence[T], times: Sequence[float], size: int) -> Split[T]:
    """Take the earliest rows for training, and keep rows with equal times together.

    Args:
        rows: The rows to split. They need not be sorted by time.
        times: The time of each row, as a number.
        size: The wanted number of training rows, from 0 to the number of rows. If that
            number would divide rows with equal times, the nearest possible number is
            used. The smaller number wins a tie.

    Returns:
        A list of the training rows and a list of the test rows, each in the given
        order.
    """
    require_size(rows, size)
    require_one_each(rows, times, "times")
    counts = Counter(sorted(times))
    sizes = [0, *accumulate(counts.values())]
    nearest = min(sizes, key=lambda allowed: abs(allowed - size))
    return split_by_indices(
        rows, sorted(range(len(rows)), key=times.__getitem__)[:nearest]
    )


def k_fold(rows: Sequence[T], k: int, seed: int | None = None) -> list[Split[T]]:
    """Make k random splits for cross-validation.

    Each row is a test row in exactly one split. The numbers of test rows differ by at
    most 1.

    Args:
        rows: The rows to split. They may be of any type.
        k: The number of splits, from 2 to the number of rows.
        seed: The same seed gives the same splits. The default is a random seed.

    Returns:
        A list of k splits. Each split is a list of the training rows and a list of the
        test rows, each in the given order.
    """
    require_number(f"k, for {len(rows)} rows,", k, 2, len(rows), whole=True)
    order = Rng(seed).shuffled(range(len(rows)))
    return [
        split_by_indices(rows, set(order) - set(order[fold::k])) for fold in range(k)
    ]


def split_by_indices(rows: Sequence[T], training: Iterable[int]) -> Split[T]:
    """Split the rows, given the indices of the training rows."""
    chosen = set(training)
    return (
        [row for index, row in enumerate(rows) if index in chosen],
        [row for index, row in enumerate(rows) if index not in chosen],
    )


def split_by_groups(
    rows: Sequence[T], groups: Sequence[Hashable], training: Iterable[Hashable]
) -> Split[T]:
    """Split the rows, given each row's group and the training groups."""
    chosen = set(training)
    return split_by_indices(
        rows, (index for index, group in enumerate(groups) if group in chosen)
    )


def require_size(items: Sequence[T], size: int, kind: str = "rows") -> None:
    name = f"the training size, for {len(items)} {kind},"
    require_number(name, size, 0, len(items), whole=True)


def require_one_each(rows: Sequence[T], values: Sequence[object], kind: str) -> None:
    if len(values) != len(rows):
        raise RefnetError(f"there are {len(rows)} rows but {len(values)} {kind}")
