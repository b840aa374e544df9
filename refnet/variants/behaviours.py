"""Check the behaviours that a user or a file gives to novelty search."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Real
from typing import TypeVar

from refnet.errors import RefnetError

T = TypeVar("T")
Behaviour = Sequence[float]

LARGEST = 1e150  # in a behaviour. The square of a much larger number would overflow.


def read_behaviours(
    behaviours: Iterable[Behaviour], count: int, earlier: Behaviour | None
) -> list[Behaviour]:
    """Validate the number and the lengths of behaviours, and convert them to floats."""
    rows: list[Behaviour] = [
        as_behaviour(behaviour, f"the behaviour of network {index}")
        for index, behaviour in enumerate(as_list(behaviours, "behaviours"))
    ]
    if len(rows) != count:
        raise RefnetError(
            f"expected {count} behaviours, one for each network, not {len(rows)}"
        )
    length = len(rows[0] if earlier is None else earlier)
    for index, row in enumerate(rows):
        if len(row) != length:
            raise RefnetError(
                f"the behaviour of network {index} has length {len(row)}, "
                f"but earlier behaviours have length {length}"
            )
    return rows


def as_behaviour(numbers: Iterable[float], name: str) -> list[float]:
    """Validate one behaviour, and convert it to a list of floats."""
    behaviour: list[float] = []
    for number in as_list(numbers, name):
        if not isinstance(number, Real) or not abs(number) <= LARGEST:
            raise RefnetError(
                f"{name} must hold numbers within ±{LARGEST:g}, not {number!r:.40}"
            )
        behaviour.append(float(number))
    if not behaviour:
        raise RefnetError(f"{name} is empty")
    return behaviour


def as_list(items: Iterable[T], name: str) -> list[T]:
    if isinstance(items, (Mapping, Set)) or not isinstance(items, Iterable):
        raise RefnetError(f"{name} must be a list, not {items!r:.40}")
    return list(items)
