"""The `watch` argument of `evolve`, `tune` and `train`."""

from __future__ import annotations

import sys
from contextlib import suppress
from typing import Callable, TypeVar

Step = TypeVar("Step")


def progress(step: object) -> None:
    """Print one line of progress to standard error. Use it as `watch=refnet.progress`.

    Args:
        step: The `Generation`, `Round` or `Epoch` that has just ended.
    """
    with suppress(OSError):  # A closed terminal must not keep the run from being saved.
        print(step, file=sys.stderr, flush=True)


def call_watch(watch: Callable[[Step], object] | None, step: Step) -> bool:
    """Call the watch function, and say whether it asks to stop the run.

    Only True stops a run, be it Python's or NumPy's. Another true value does not,
    because a watch function such as `file.write` returns a count.
    """
    answer = watch and watch(step)
    return type(answer).__name__ in ("bool", "bool_") and bool(answer)
