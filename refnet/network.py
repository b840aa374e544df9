"""The network that NEAT and backprop both use, and its forward pass.

input     a number that the caller supplies. Inputs have the ids -1, -2, ...
unit      gives activation(z), where z = gain * (bias + response * sum(weight * value))
link      carries one value into a unit, times a weight
position  an index into a network's values: the inputs first, then the units in order
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

from refnet.errors import RefnetError
from refnet.functions import ACTIVATIONS, AGGREGATIONS
from refnet.functions.basic import softmax


class Link:
    """A connection that carries one value into a unit. The arguments become attributes.

    Args:
        source: The position of the value. The network's inputs have the positions 0, 1,
            ..., and its units follow in order.
        weight: The number that the value is multiplied by.
    """

    __slots__ = ("source", "weight")

    def __init__(self, source: int, weight: float) -> None:
        self.source = source
        self.weight = weight

    def __repr__(self) -> str:
        return f"Link(source={self.source}, weight={self.weight})"


class Unit:
    """A neuron. The arguments become attributes.

    Its value is `activation(z)`, where `z = gain * (bias + response * total)` and
    `total` is the sum of `weight * value` over its links.

    Args:
        id: The unit's name in a genome and in pictures. Outputs have the ids 0, 1, ...
        bias: The number that is added to the total.
        links: The links that lead into this unit.
        activation: The name of the activation function, such as "tanh".
        gain: The steepness of the activation function.
        response: A factor on the total. It is 1 except in networks from neat-python.
        aggregation: The name of the function that makes the total, such as "sum" or
            "product".
    """

    __slots__ = (
        "id",
        "bias",
        "links",
        "activation",
        "gain",
        "response",
        "aggregation",
        "z",
    )

    def __init__(
        self,
        id: int,
        bias: float,
        links: list[Link],
        activation: str = "logistic",
        gain: float = 1.0,
        response: float = 1.0,
        aggregation: str = "sum",
    ) -> None:
        self.id = id
        self.bias = bias
        self.links = links
        self.activation = activation
        self.gain = gain
        self.response = response
        self.aggregation = aggregation
        self.z = 0.0  # The backward pass needs the z of the last forward pass.

    def __repr__(self) -> str:
        return f"Unit(id={self.id}, bias={self.bias}, links={self.links})"


class Network:
    """A neural network of any shape. The arguments become attributes.

    `layered` and `decode` make networks, so you seldom call this constructor. Run a
    network with `activate`, and clear a recurrent network's memory with `reset`.

    Args:
        inputs: The number of inputs.
        units: The units. In a feed-forward network, each unit comes after the units
            that it reads.
        outputs: The positions of the output units. The first unit has the position
            `inputs`.
        recurrent: Whether all units step together. Each unit then reads the new inputs,
            and the values that the units had before the step.
        softmax: Whether the outputs are turned into probabilities that add up to 1.
    """

    def __init__(
        self,
        inputs: int,
        units: list[Unit],
        outputs: list[int],
        recurrent: bool = False,
        softmax: bool = False,
    ) -> None:
        self.inputs = inputs
        self.units = units
        self.outputs = outputs
        self.recurrent = recurrent
        self.softmax = softmax
        self.reset()

    def reset(self) -> None:
        """Set every unit's value to 0, so that a recurrent network forgets the past."""
        self.values = [0.0] * (self.inputs + len(self.units))

    def activate(self, inputs: Iterable[float]) -> list[float]:
        """Run the forward pass. In a recurrent network, this is one time step.

        Args:
            inputs: One number for each input, as a list, a tuple or an array.

        Returns:
            One number for each output.
        """
        if type(inputs) is not list and type(inputs) is not tuple:
            inputs = as_list(inputs)
        values = [*inputs]
        if len(values) != self.inputs:
            require_flat(values)
            raise RefnetError(
                f"the network takes {self.inputs} inputs, not {len(values)}"
            )
        sources = values
        if self.recurrent:  # All units step together, so each reads old values.
            sources = values + self.values[self.inputs :]
        try:
            for unit in self.units:
                if unit.aggregation == "sum":
                    total = 0.0
                    for link in unit.links:
                        total += link.weight * sources[link.source]
                else:
                    total = aggregate(unit, sources)
                unit.z = z = unit.gain * (unit.bias + unit.response * total)
                values.append(ACTIVATIONS[unit.activation](z))
        except (TypeError, ValueError):  # Checking first would slow every valid call.
            require_flat(values[: self.inputs])
            raise
        self.values = values
        outputs = []
        for position in self.outputs:
            outputs.append(values[position])
        return softmax(outputs) if self.softmax else outputs

    def ids(self) -> list[int]:
        """List the id of the input or the unit at each position."""
        return input_ids(self.inputs) + [unit.id for unit in self.units]

    def size(self) -> tuple[int, int]:
        """Count the network's parts.

        Returns:
            The number of hidden units, and the number of links.
        """
        hidden = len(self.units) - len(self.outputs)
        links = sum(len(unit.links) for unit in self.units)
        return hidden, links

    def __repr__(self) -> str:
        hidden, links = self.size()
        shape = f"{self.inputs}-{hidden}-{len(self.outputs)}"
        return f"<Network {shape} with {links} links>"

    def _repr_svg_(self) -> str:
        """Draw the network in Jupyter. The import is late, as few programs need it."""
        from refnet.pictures.drawing import svg

        return svg(self)


def aggregate(unit: Unit, values: Sequence[float]) -> float:
    """Combine a unit's weighted values by its aggregation, such as their product."""
    terms = [link.weight * values[link.source] for link in unit.links]
    return AGGREGATIONS[unit.aggregation](terms)


def as_list(inputs: Any) -> list[float]:
    """Convert an array to Python's floats, which are faster here than NumPy's."""
    if hasattr(inputs, "tolist"):
        inputs = inputs.tolist()
    if isinstance(inputs, Mapping):
        raise RefnetError(
            "inputs must be a list, not a dict; give its values, in order"
        )
    if not isinstance(inputs, Iterable):
        raise RefnetError(f"inputs must be a list, not {inputs!r:.40}")
    return list(inputs)


def require_flat(inputs: Sequence[object]) -> None:
    """Refuse inputs that are not plain numbers, and say what was likely meant."""
    others = [item for item in inputs if not isinstance(item, Real)]
    if not others:
        return
    if len(inputs) == 2 and isinstance(inputs[1], Mapping):
        fault = "an (observation, info) pair; write observation, info = env.reset()"
    elif isinstance(others[0], Iterable) and not isinstance(others[0], str):
        fault = "rows; flatten them, as observation.ravel() does"
    else:
        fault = f"one with {others[0]!r:.40} in it"
    raise RefnetError(f"inputs must be a flat list of numbers, not {fault}") from None


def input_ids(inputs: int) -> list[int]:
    return list(range(-1, -inputs - 1, -1))
