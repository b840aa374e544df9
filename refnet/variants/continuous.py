"""Continuous-time networks (Beer 1995), in the form that neat-python gives them.

A unit's value y does not jump to activation(z), but approaches it:

    time_constant * dy/dt = -y + activation(z)

Euler's method follows this in short steps, over each of which dy/dt is held still.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Union

from refnet.errors import RefnetError, require_number
from refnet.functions.basic import softmax
from refnet.network import Network

# One for all units, one for each in the order of `network.units`, or one by each id.
TimeConstants = Union[float, Iterable[float], Mapping[int, float]]

# A step multiplies a unit's distance from activation(z) by 1 - step / time_constant.
# From a step of this many time constants on, that distance no longer shrinks.
UNSTABLE = 2
MAX_STEPS = 100_000_000  # in one call: minutes, for even the smallest network
ROUNDING = 1e-12  # 0.07 / 0.01 is a little over 7 in floats, and is 7 steps.


class Continuous:
    """The units of a network, in continuous time. Every value starts at 0."""

    def __init__(self, network: Network, time_constant: TimeConstants) -> None:
        if not isinstance(network, Network):
            raise RefnetError(f"expected a Network, not a {type(network).__name__}")
        self.time_constants = read_time_constants(network, time_constant)
        # All units move at once, which is how a recurrent network steps.
        self.network = Network(
            network.inputs, network.units, network.outputs, True, network.softmax
        )
        self.reset()

    def reset(self) -> None:
        self.network.reset()

    def advance(
        self, inputs: Iterable[float], seconds: float = 1.0, step: float = 0.01
    ) -> list[float]:
        """Hold the inputs for some time, in equal steps of at most `step`."""
        self.require_stable(seconds, step)
        inputs = list(inputs)
        steps = math.ceil(seconds / step * (1 - ROUNDING))
        for _ in range(steps):
            self.euler_step(inputs, seconds / steps, self.network.values)
        return self.outputs(self.network.values)

    def euler_step(self, inputs: list[float], dt: float, old: list[float]) -> None:
        """Move each unit from its old value towards what the forward pass gives."""
        self.network.activate(inputs)
        values = self.network.values
        for position, tau in enumerate(self.time_constants, self.network.inputs):
            y = old[position]
            values[position] = y + dt / tau * (-y + values[position])

    def outputs(self, values: list[float]) -> list[float]:
        outputs = [values[position] for position in self.network.outputs]
        return softmax(outputs) if self.network.softmax else outputs

    def require_stable(self, seconds: float, step: float) -> None:
        require_number("seconds", seconds)
        require_positive("step", step)
        shortest = min(self.time_constants)
        if step >= UNSTABLE * shortest:
            raise RefnetError(
                f"step {step:g} is too long to be stable: it must be under {UNSTABLE} "
                f"times the shortest time constant, which is {shortest:g}"
            )
        if seconds / step > MAX_STEPS:
            raise RefnetError(
                f"{seconds:g} seconds in steps of {step:g} "
                f"is past the limit of {MAX_STEPS:,} steps"
            )


def read_time_constants(network: Network, given: TimeConstants) -> list[float]:
    """The time constants, in the order of the units."""
    ids = [unit.id for unit in network.units]
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [require_positive("time_constant", given)] * len(ids)
    taus = [given.get(id) for id in ids] if isinstance(given, Mapping) else list(given)
    if len(taus) != len(ids):
        raise RefnetError(
            f"expected {len(ids)} time constants, one a unit, not {len(taus)}"
        )
    return [
        require_positive(f"the time constant of unit {id}", tau)
        for id, tau in zip(ids, taus)
    ]


def require_positive(name: str, value: object) -> float:
    number = require_number(name, value, -math.inf)
    if number <= 0:
        raise RefnetError(f"{name} must be above 0, not {value!r}")
    return float(number)
