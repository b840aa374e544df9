"""Saving a run while it lasts, without ever replacing another run's file."""

from __future__ import annotations

import os
import time
import warnings
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Protocol

from refnet.disk import PathLike, require_writable
from refnet.errors import RefnetError
from refnet.evolution.signals import treat_signals_as_interrupts
from refnet.files import load, save

SECONDS = 10.0  # between saves


class Run(Protocol):
    @property
    def seed(self) -> int: ...

    @property
    def rounds(self) -> int: ...

    @property
    def history(self) -> Sequence[object]: ...

    @property
    def finished(self) -> int:
        """How many entries of the history are complete."""


class Checkpoint:
    """Saves the run regularly inside a `with` block, and when the block ends."""

    def __init__(self, path: PathLike | None, run: Run) -> None:
        self.path = path
        self.run = run
        self.saved_at = time.monotonic()
        self.saved = run.rounds
        self.on_exit = ExitStack()
        if path is not None:
            require_writable(path)
            require_own(path, run)

    def __enter__(self) -> Checkpoint:
        if self.path is not None:
            self.on_exit.enter_context(treat_signals_as_interrupts())
            self.on_exit.callback(self.save)
        return self

    def __exit__(self, *exception: object) -> None:
        self.on_exit.close()

    def save_if_due(self) -> None:
        if time.monotonic() - self.saved_at >= SECONDS:
            self.save()

    def save(self) -> None:
        if self.path is None or self.run.rounds == self.saved:
            return
        try:
            save(self.run, self.path)
            self.saved = self.run.rounds
        except RefnetError as error:  # A failed save must not end the run.
            warnings.warn(f"no checkpoint: {error}", RuntimeWarning, stacklevel=1)
        self.saved_at = time.monotonic()


def require_own(path: PathLike, run: Run) -> None:
    """Refuse to replace any file but this run's own checkpoint, from now or before."""
    if not os.path.exists(path) or not os.path.getsize(path):
        return
    try:
        saved = load(path)
    except RefnetError:
        saved = None
    if type(saved) is type(run) and saved.seed == run.seed:
        pasts = saved.history[: saved.finished], run.history[: saved.finished]
        # Compare them as text, because a mean may be NaN, and NaN != NaN.
        if saved.rounds <= run.rounds and repr(pasts[0]) == repr(pasts[1]):
            return
    if not run.history:
        advice = "resume it, or delete it"
        raise RefnetError(f"{path}: a new run would replace it; {advice}")
    advice = "choose another name, or delete it"
    raise RefnetError(f"{path}: not an earlier checkpoint of this run; {advice}")
