"""How long a run may last, in calls of the fitness function and in seconds."""

from __future__ import annotations

import math
import time

from refnet.errors import require_number
from refnet.evolution.scoring import Scorer


class Budget:
    """Compares the scorer's count of calls, and the clock, with the limits."""

    def __init__(
        self, scorer: Scorer, evaluations: int | None, seconds: float | None
    ) -> None:
        self.scorer = scorer
        self.evaluations = math.inf
        if evaluations is not None:
            self.evaluations = require_number("evaluations", evaluations, 1, whole=True)
        self.seconds = math.inf
        if seconds is not None:
            self.seconds = require_number("seconds", seconds)
        self.began = time.monotonic()
        self.earlier_calls = scorer.calls  # of a run that is being resumed

    def lower_to(self, evaluations: int) -> None:
        self.evaluations = min(self.evaluations, evaluations)

    def cap_first_round(self, count: int) -> int:
        """A tiny budget shortens the first round, so that there is still a result."""
        return count if self.scorer.calls else int(min(count, self.evaluations))

    def count_calls_left(self) -> float:
        """The time that is left counts too, converted at the speed of past calls."""
        calls_left = self.evaluations - self.scorer.calls
        timed_calls = self.scorer.calls - self.earlier_calls
        elapsed = time.monotonic() - self.began
        if timed_calls and elapsed:
            calls_left = min(calls_left, timed_calls * (self.seconds / elapsed - 1))
        return max(calls_left, 0)
