"""Ways to split rows into a training part and a test part. Each makes new lists."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate
from typing import TypeVar

from refnet.errors import RefnetError, require_number
from refnet.rng import Rng

T = TypeVar("T")
Split = tuple[list[T], list[T]]  # training rows and test rows, in the given order


def random_split(rows: Sequence[T], size: int, seed: int | None = None) -> Split[T]:
    """`size` training rows, drawn at random."""
    require_size(rows, size)
    return parts(rows, Rng(seed).shuffled(range(len(rows)))[:size])


def ends_split(rows: Sequence[T], size: int) -> Split[T]:
    """`size` training rows, half from each end. An odd one comes from the start."""
    require_size(rows, size)
    from_end = size // 2
    start = range(size - from_end)
    end = range(len(rows) - from_end, len(rows))
    return parts(rows, [*start, *end])


def stratified_split(
    rows: Sequence[T], labels: Sequence[Hashable], size: int, seed: int | None = None
) -> Split[T]:
    """`size` training rows at random, with each label's share kept to within a row."""
    require_size(rows, size)
    require_one_each(rows, labels, "labels")
    classes: dict[Hashable, list[int]] = {}
    for index in Rng(seed).shuffled(range(len(rows))):
        classes.setdefault(labels[index], []).append(index)
    # Line the classes up, and take rows at even steps along the line.
    line = [index for members in classes.values() for index in members]
    middles = [(2 * step + 1) * len(line) // (2 * size) for step in range(size)]
    return parts(rows, [line[place] for place in middles])


def group_split(
    rows: Sequence[T], groups: Sequence[Hashable], size: int, seed: int | None = None
) -> Split[T]:
    """The rows of `size` groups, drawn at random. `groups` has each row's group."""
    require_one_each(rows, groups, "groups")
    distinct = list(dict.fromkeys(groups))
    require_size(distinct, size, "groups")
    training, _ = random_split(distinct, size, seed)
    return parts_by_group(rows, groups, training)


def ordered_split(rows: Sequence[T], times: Sequence[float], size: int) -> Split[T]:
    """The earliest rows train, and rows of one time stay together.

    Of the training sizes that this allows, it takes the nearest to `size`, and of two
    equally near the smaller.
    """
    require_size(rows, size)
    require_one_each(rows, times, "times")
    counts = Counter(sorted(times))
    sizes = [0, *accumulate(counts.values())]
    nearest = min(sizes, key=lambda allowed: abs(allowed - size))
    return parts(rows, sorted(range(len(rows)), key=times.__getitem__)[:nearest])


def k_fold(rows: Sequence[T], k: int, seed: int | None = None) -> list[Split[T]]:
    """k splits, in which each row is a test row once. Their sizes differ by 0 or 1."""
    require_number(f"k, for {len(rows)} rows,", k, 2, len(rows), whole=True)
    order = Rng(seed).shuffled(range(len(rows)))
    return [parts(rows, set(order) - set(order[fold::k])) for fold in range(k)]


def parts(rows: Sequence[T], training: Iterable[int]) -> Split[T]:
    chosen = set(training)
    return (
        [row for index, row in enumerate(rows) if index in chosen],
        [row for index, row in enumerate(rows) if index not in chosen],
    )


def parts_by_group(
    rows: Sequence[T], groups: Sequence[Hashable], training: Iterable[Hashable]
) -> Split[T]:
    chosen = set(training)
    return parts(rows, (index for index, group in enumerate(groups) if group in chosen))


def require_size(items: Sequence[T], size: int, kind: str = "rows") -> None:
    name = f"the training size, for {len(items)} {kind},"
    require_number(name, size, 0, len(items), whole=True)


def require_one_each(rows: Sequence[T], values: Sequence[object], kind: str) -> None:
    if len(values) != len(rows):
        raise RefnetError(f"there are {len(rows)} rows but {len(values)} {kind}")
