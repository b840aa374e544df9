"""Progress for the long runs, with the time that is left."""

from __future__ import annotations

import platform
import time

from refnet.cli.options import format_duration, progress
from refnet.search.history import Generation

SECONDS = 1.0  # between lines. A maze has many generations in a second.


class Pace:
    """Times a run that starts with `done` of its `generations` already complete."""

    def __init__(self, done: int, generations: int) -> None:
        self.done = done
        self.generations = generations
        self.began = self.shown = time.monotonic()

    def show(self, generation: Generation, news: str) -> None:
        now = time.monotonic()
        timed = generation.number - self.done
        if timed > 1 and now - self.shown < SECONDS:
            return
        if timed == 1 and platform.python_implementation() != "PyPy":
            progress("PyPy is several times faster: run the same command with pypy3")
        self.shown = now
        each = (now - self.began) / timed
        left = format_duration(each * (self.generations - generation.number))
        progress(f"generation {generation.number:3}  {news}  up to {left} left")
