"""The mean and the spread of each input, learnt from what the networks are given.

row    the inputs of one call of `activate`
probe  a network that records some of its rows
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from refnet.functions.basic import mean
from refnet.network import Network
from refnet.rng import Rng

Row = list[float]

# Several rounds are watched, because a call may see a single row, or a minibatch.
PROBED_ROUNDS = (0, 1, 2, 4, 8, 16, 32)
# Under noise the calls differ, as episodes do, and better networks meet other inputs.
NOISY_PROBING = 16  # So under noise, one round in this many has probes.
PROBES = 3  # the number of probes in a round that has any
ROWS = 32  # the number of rows that a probe keeps
MOST_ROWS = len(PROBED_ROUNDS) * PROBES * ROWS  # Older rows are forgotten.
OUTLIER = 10.0  # A value is ignored beyond this many typical distances from the median.
# An input is constant if it varies by less than this share of its size.
ROUNDING = 1e-12


class Scale(NamedTuple):
    """An input's mean and standard deviation."""

    center: float = 0.0
    width: float = 1.0


class Probe(Network):
    """A network that keeps a random sample of its rows, by reservoir sampling."""

    def __init__(self, like: Network, rng: Rng) -> None:
        parts = like.inputs, like.units, like.outputs, like.recurrent, like.softmax
        super().__init__(*parts)
        self.rng = Rng(rng.choice(range(2**31)))  # Threads must not share a generator.
        self.calls = 0
        self.rows: list[Row] = []

    def activate(self, inputs: Iterable[float]) -> list[float]:
        outputs = super().activate(inputs)
        self.calls += 1
        place = len(self.rows)
        if place == ROWS:
            place = self.rng.choice(range(self.calls))
        if place < ROWS:
            self.rows[place : place + 1] = [
                list(map(float, self.values[: self.inputs]))
            ]
        return outputs


def measure_scales(rows: Sequence[Row], inputs: int) -> list[Scale]:
    """With no rows, each input is taken to be standardized already."""
    return [measure_scale([row[i] for row in rows]) for i in range(inputs)]


def measure_scale(values: Sequence[float]) -> Scale:
    """Measure the scale of one input. A few outliers, such as -99, do not change it."""
    values = [value for value in values if abs(value) < 1e150]  # Squares stay finite.
    if not values:
        return Scale()
    middle = median(values)
    distances = [abs(value - middle) for value in values]
    moves = [distance for distance in distances if distance > ROUNDING * abs(middle)]
    if not moves:
        return Scale(middle, max(abs(middle), 1.0))
    furthest = OUTLIER * median(moves)
    usual = [value for value in values if abs(value - middle) <= furthest]
    center = mean(usual)
    variance = mean([(value - center) * (value - center) for value in usual])
    return Scale(center, math.sqrt(variance) or 1.0)
