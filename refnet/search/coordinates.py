"""A network's weights as a point in which every number matters about as much.

Inputs come in any units, and a logistic unit rests at 1/2. So the point holds the
weights that the network would have if each value were standardized first:

    z = point's bias + sum(point's weight * (value - center) / width)
"""

from __future__ import annotations

import math
from collections.abc import Container

from refnet.functions.basic import dot
from refnet.network import Link, Network, Unit
from refnet.search.scales import Scale
from refnet.search.strategy import Vector

SATURATING = ("logistic", "tanh")
LOGISTIC = Scale(center=0.5, width=0.5)


class Coordinates:
    """Converts between the strategy's points and the networks of one shape."""

    def __init__(self, shape: Network, inputs: list[Scale]) -> None:
        self.shape = shape
        scales = list(inputs)
        for unit in shape.units:
            scales.append(LOGISTIC if unit.activation == "logistic" else Scale())
        self.centers = [scale.center for scale in scales]
        self.widths = [scale.width for scale in scales]

    def to_point(self, network: Network) -> Vector:
        point = []
        for unit in network.units:
            gain = unit.gain or 1.0
            bias = unit.bias
            weights = []
            for link in unit.links:
                bias += unit.response * link.weight * self.centers[link.source]
                weights.append(gain * link.weight * self.widths[link.source])
            point += [gain * bias, *weights]
        return point

    def to_network(self, point: Vector) -> Network:
        numbers = iter(point)
        units = []
        for old in self.shape.units:
            gain = old.gain or 1.0
            bias = next(numbers) / gain
            links = []
            for link in old.links:
                weight = next(numbers) / (gain * self.widths[link.source])
                bias -= old.response * weight * self.centers[link.source]
                links.append(Link(link.source, weight))
            rest = old.activation, old.gain, old.response, old.aggregation
            units.append(Unit(old.id, bias, links, *rest))
        shape = self.shape
        outputs = list(shape.outputs)
        return Network(shape.inputs, units, outputs, shape.recurrent, shape.softmax)

    def shrink(self, point: Vector, limit: float, units: Container[Unit]) -> Vector:
        """Scale down these units' numbers, until their root mean square is `limit`."""
        result: Vector = []
        for unit in self.shape.units:
            numbers = point[len(result) : len(result) + 1 + len(unit.links)]
            size = math.sqrt(dot(numbers, numbers) / len(numbers))
            if size > limit and unit in units:
                numbers = [number * limit / size for number in numbers]
            result += numbers
        return result

    def find_rivals(self) -> list[Unit]:
        """List the outputs that can saturate, if there are at least two of them."""
        shape = self.shape
        outputs = [shape.units[position - shape.inputs] for position in shape.outputs]
        rivals = [unit for unit in outputs if unit.activation in SATURATING]
        return rivals if len(rivals) > 1 else []
