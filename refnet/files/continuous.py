"""Convert continuous-time networks to and from JSON, including neat-python's."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from refnet.files.fields import Fields
from refnet.files.networks import network_from_json, network_to_json
from refnet.variants.continuous import Continuous


class Lagging(Continuous):
    """A continuous-time network that steps as neat-python did up to release 2.0.

    Those releases have two bugs. A unit's step starts from its value of two steps
    before, which in effect doubles its time constant. The outputs are also one step
    old. A network that evolved with these bugs depends on them, so this class repeats
    them.
    """

    def reset(self) -> None:
        super().reset()
        self.earlier = self.network.values
        # The clock of neat-python accumulates rounding errors, which cause tiny extra
        # steps. Those steps change the outputs, so this class keeps the same clock.
        self.clock = 0.0

    def advance(
        self, inputs: Iterable[float], seconds: float = 1.0, step: float = 0.01
    ) -> list[float]:
        self.require_stable(seconds, step)
        inputs = list(inputs)
        end = self.clock + seconds
        while self.clock < end:
            dt = min(step, end - self.clock)
            latest = self.network.values
            self.euler_step(inputs, dt, self.earlier)
            self.earlier = latest
            self.clock += dt
        return self.outputs(self.earlier)


def continuous_to_json(continuous: Continuous) -> dict[str, Any]:
    document = network_to_json(continuous.network)
    for unit, time_constant in zip(document["units"], continuous.time_constants):
        unit["time_constant"] = time_constant
    document["lagging"] = isinstance(continuous, Lagging)
    return document


def continuous_from_json(fields: Fields) -> Continuous:
    network = network_from_json(fields)
    time_constants = [unit.number("time_constant") for unit in fields.objects("units")]
    if fields.flag("lagging", False):
        return Lagging(network, time_constants)
    return Continuous(network, time_constants)
