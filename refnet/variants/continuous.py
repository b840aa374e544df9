"""Continuous-time networks (Beer 1995), in the form that neat-python uses.

A unit's value y does not jump to activation(z), but approaches it gradually:

    time_constant * dy/dt = -y + activation(z)

Euler's method solves this equation in short steps, with dy/dt constant in each step.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from typing import Union

from refnet.errors import RefnetError, require_number
from refnet.functions.basic import softmax
from refnet.network import Network

# One number for all units, a list in the order of `network.units`, or a dict by id.
TimeConstants = Union[float, Iterable[float], Mapping[int, float]]

# A step multiplies a unit's distance from activation(z) by 1 - step / time_constant.
# If a step is this many time constants or longer, the distance no longer shrinks.
UNSTABLE = 2
MAX_STEPS = 100_000_000  # in one call. Even a tiny network needs minutes for this.
ROUNDING = 1e-12  # In floats 0.07 / 0.01 is a little over 7, but must give 7 steps.


class Continuous:
    """A network that runs in continuous time, by Euler's method.

    The value y of each unit starts at 0, and follows the equation
    `time_constant * dy/dt = -y + activation(z)`. All units are updated at the same
    time, even those of a feed-forward network. `refnet.save` and `refnet.load` work on
    a `Continuous`, and a loaded one starts at 0 again, as after `reset`.

    Args:
        network: Any `Network`. Its own values are not changed.
        time_constant: One time constant for all units, a dict by unit id, or a list
            in the order of `network.units`. Time constants are in seconds, and must
            be above 0.

    Attributes:
        network: A recurrent `Network` with the same units. Its `values` are the
            current inputs, followed by the current value of each unit.
        time_constants: The time constant of each unit, in the order of
            `network.units`.
    """

    def __init__(self, network: Network, time_constant: TimeConstants) -> None:
        if not isinstance(network, Network):
            raise RefnetError(f"expected a Network, not a {type(network).__name__}")
        self.time_constants = read_time_constants(network, time_constant)
        # A recurrent network updates all units at the same time, as is needed here.
        self.network = Network(
            network.inputs, network.units, network.outputs, True, network.softmax
        )
        self.reset()

    def reset(self) -> None:
        """Set the value of every unit back to 0."""
        self.network.reset()

    def advance(
        self, inputs: Iterable[float], seconds: float = 1.0, step: float = 0.01
    ) -> list[float]:
        """Let time pass while the inputs stay constant.

        Args:
            inputs: A number for each input.
            seconds: How much time passes. It is divided into equal steps, of which
                there may be at most 100 million.
            step: The longest step, in seconds. It must be less than twice the shortest
                time constant, because Euler's method is unstable otherwise.

        Returns:
            The outputs at the end of that time.
        """
        self.require_stable(seconds, step)
        inputs = list(inputs)
        steps = math.ceil(seconds / step * (1 - ROUNDING))
        for _ in range(steps):
            self.euler_step(inputs, seconds / steps, self.network.values)
        return self.outputs(self.network.values)

    def euler_step(self, inputs: list[float], dt: float, old: list[float]) -> None:
        """Move each unit from its old value towards activation(z)."""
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
                f"would exceed the limit of {MAX_STEPS:,} steps"
            )


def read_time_constants(network: Network, given: TimeConstants) -> list[float]:
    """Validate the time constants, and list them in the order of the units."""
    ids = [unit.id for unit in network.units]
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [require_positive("time_constant", given)] * len(ids)
    taus = [given.get(id) for id in ids] if isinstance(given, Mapping) else list(given)
    if len(taus) != len(ids):
        raise RefnetError(
            f"expected {len(ids)} time constants, one for each unit, not {len(taus)}"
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
