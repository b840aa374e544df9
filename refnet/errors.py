"""The one exception that refnet raises on bad input, and two checks that raise it."""

from __future__ import annotations

import math
import sys
from collections.abc import Collection
from numbers import Integral, Real


class RefnetError(ValueError):
    """The error that refnet raises for bad input. It is a `ValueError`.

    The message names the file, row or setting, and the cause.
    """


def require_number(
    name: str,
    value: object,
    low: float = 0,
    high: float = math.inf,
    whole: bool = False,
) -> float:
    """Return the value if it is a finite number from `low` to `high`, or else raise."""
    if isinstance(value, Integral if whole else Real) and not isinstance(value, bool):
        number: float = value  # type: ignore[assignment]
        overflows = type(number) is int and abs(number) > sys.float_info.max
        is_finite = whole or not (overflows or abs(number) == math.inf)
        if is_finite and low <= number <= high:
            return number
    wanted = "a whole number" if whole else "a finite number"
    if high < math.inf:
        wanted += f" from {low:,} to {high:,}"
    elif low > -math.inf:
        wanted += f" of at least {low:,}"
    raise RefnetError(f"{name} must be {wanted}, not {value!r}")


def require_choice(kind: str, name: object, choices: Collection[str]) -> None:
    """Refuse a name that is not among `choices`, and suggest what was meant."""
    if isinstance(name, str) and name in choices:
        return
    from difflib import get_close_matches  # Imported late, to start quickly.

    close = get_close_matches(str(name), list(choices), n=1)
    if close:
        raise RefnetError(f"unknown {kind} {name!r}; did you mean {close[0]!r}?")
    raise RefnetError(f"unknown {kind} {name!r}; choose from {', '.join(choices)}")
