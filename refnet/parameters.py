"""A network's parameters, its biases and weights, as one flat list."""

from __future__ import annotations

from collections.abc import Sequence

from refnet.errors import RefnetError
from refnet.network import Link, Network, Unit


def count_parameters(network: Network) -> int:
    return sum(1 + len(unit.links) for unit in network.units)


def parameters(network: Network) -> list[float]:
    """List a network's biases and weights.

    Args:
        network: Any network.

    Returns:
        For each unit in turn, its bias and then the weights of its links.
    """
    numbers = []
    for unit in network.units:
        numbers += [unit.bias] + [link.weight for link in unit.links]
    return numbers


def set_parameters(network: Network, numbers: Sequence[float]) -> None:
    """Replace a network's biases and weights, in place.

    Args:
        network: Any network.
        numbers: The new values, in the order of `parameters`.
    """
    count = count_parameters(network)
    if len(numbers) != count:
        raise RefnetError(f"the network has {count} parameters, not {len(numbers)}")
    supply = map(float, numbers)  # NumPy's floats would be slow, and hard to save.
    for unit in network.units:
        unit.bias = next(supply)
        for link in unit.links:
            link.weight = next(supply)


def copy_with_parameters(network: Network, numbers: Sequence[float]) -> Network:
    """A network of the same shape, with these parameters."""
    supply = iter(numbers)
    units = []
    for old in network.units:
        bias = next(supply)
        links = []
        for link in old.links:
            links.append(Link(link.source, next(supply)))
        units.append(
            Unit(
                old.id,
                bias,
                links,
                old.activation,
                old.gain,
                old.response,
                old.aggregation,
            )
        )
    outputs = list(network.outputs)
    return Network(network.inputs, units, outputs, network.recurrent, network.softmax)


def copy_network(network: Network) -> Network:
    return copy_with_parameters(network, parameters(network))
