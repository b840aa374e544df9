"""Every random number that refnet draws.

Python promises the same sequence in every version only for `Random.random()`, so all
the other draws are made from that method.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

from refnet.errors import require_number

T = TypeVar("T")


def choose_seed(seed: int | None) -> int:
    """Return the caller's seed, or else a random seed that is short enough to type."""
    if seed is None:
        return random.SystemRandom().randrange(10**9)
    require_number("seed", seed, whole=True)
    return int(seed)


class Rng:
    """A random generator that shares no state with Python's `random` module.

    Args:
        seed: A whole number from 0. The default is a random seed.
        stream: Picks one of the seed's independent sequences. For example, each
            generation has its own stream.
    """

    def __init__(self, seed: int | None = None, stream: int = 0) -> None:
        self.random = random.Random(choose_seed(seed) * 2**32 + stream).random

    def chance(self, probability: float) -> bool:
        """Return True with this probability."""
        return self.random() < probability

    def within(self, size: float) -> float:
        """Draw a number uniformly between -size and size."""
        return size * (2.0 * self.random() - 1.0)

    def normals(self, count: int) -> list[float]:
        """Standard normal numbers, two at a time by the Box-Muller transform."""
        numbers = []
        for _ in range((count + 1) // 2):
            radius = math.sqrt(-2.0 * math.log(1.0 - self.random()))
            angle = math.tau * self.random()
            numbers.append(radius * math.cos(angle))
            numbers.append(radius * math.sin(angle))
        return numbers[:count]

    def choice(self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def sample(self, items: Iterable[T], probability: float) -> list[T]:
        """Keep each item with this probability."""
        return [item for item in items if self.random() < probability]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """A new list, in an order drawn by the Fisher-Yates shuffle."""
        result = list(items)
        for i in range(len(result) - 1, 0, -1):
            j = int(self.random() * (i + 1))
            result[i], result[j] = result[j], result[i]
        return result
