"""What `watch=` means to `evolve`, `tune` and `train`."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import Callable, TypeVar

Step = TypeVar("Step")


def progress(step: object) -> None:
    """Print a line to standard error: about a generation, a round or an epoch."""
    with suppress(OSError):  # A terminal that has closed must not end the run's saving.
        print(step, file=sys.stderr, flush=True)


def call_watch(watch: Callable[[Step], object] | None, step: Step) -> bool:
    """Whether the watch answers True, NumPy's too. A count, as from `write`, is not."""
    answer = watch and watch(step)
    return type(answer).__name__ in ("bool", "bool_") and bool(answer)
