"""The losses. Each runs one sample forward, and returns L and each output's dL/dz.

L  the loss
y  an output
t  the target of that output
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Callable

from refnet.errors import RefnetError, require_choice
from refnet.functions import DERIVATIVES
from refnet.functions.basic import add_up
from refnet.network import Network

Vector = Sequence[float]
Loss = Callable[[Network, Vector, Vector], tuple[float, list[float]]]


def squared(
    network: Network, inputs: Vector, targets: Vector
) -> tuple[float, list[float]]:
    """Run one sample forward, and measure half its squared error.

    L = sum((y - t)^2) / 2. The half cancels the 2 of the derivative, so dL/dy = y - t.

    Args:
        network: The network to run.
        inputs, targets: The sample.

    Returns:
        The loss, and dL/dz for each output unit.
    """
    outputs = network.activate(inputs)
    loss = 0.0
    errors = []
    for y, t in zip(outputs, targets):
        loss += 0.5 * (y - t) * (y - t)
        errors.append(y - t)
    if network.softmax:
        # Raising one unit raises its own probability p, and lowers all the others.
        common = add_up([p * error for p, error in zip(outputs, errors)])
        errors = [p * (error - common) for p, error in zip(outputs, errors)]
    return loss, chain_through_activations(network, errors)


def binary_cross_entropy(
    network: Network, inputs: Vector, targets: Vector
) -> tuple[float, list[float]]:
    """L = -sum(t ln y + (1 - t) ln(1 - y)) on logistic outputs, so dL/dz = y - t."""
    outputs = network.activate(inputs)
    loss = 0.0
    for position, t in zip(network.outputs, targets):
        # The same L in terms of z, which stays exact when y rounds to 0 or 1.
        z = network.units[position - network.inputs].z
        loss += max(z, 0.0) - t * z + math.log1p(math.exp(-abs(z)))
    return loss, [y - t for y, t in zip(outputs, targets)]


def softmax_cross_entropy(
    network: Network, inputs: Vector, targets: Vector
) -> tuple[float, list[float]]:
    """L = -sum(t ln p), so that dL/dy = p - t when the targets add up to 1."""
    probabilities = network.activate(inputs)
    scores = [network.values[position] for position in network.outputs]
    # ln p = y - ln(sum(exp(y))). The largest p gives that sum with no log of 0.
    log_total = max(scores) - math.log(max(probabilities))
    loss = add_up([t * (log_total - y) for y, t in zip(scores, targets)])
    mass = add_up(targets)
    errors = [mass * p - t for p, t in zip(probabilities, targets)]
    return loss, chain_through_activations(network, errors)


def chain_through_activations(network: Network, errors: Vector) -> list[float]:
    """The chain rule at the output units: dL/dz = dL/dy * dy/dz."""
    terms = []
    for position, error in zip(network.outputs, errors):
        unit = network.units[position - network.inputs]
        derivative = DERIVATIVES[unit.activation](unit.z, network.values[position])
        terms.append(error * derivative)
    return terms


def get_loss(name: str, network: Network) -> Loss:
    require_choice("loss", name, ["squared", "cross_entropy"])
    if name == "squared":
        return squared
    if network.softmax:
        return softmax_cross_entropy
    units = [network.units[position - network.inputs] for position in network.outputs]
    if any(unit.activation != "logistic" for unit in units):
        raise RefnetError("the cross_entropy loss needs logistic or softmax outputs")
    return binary_cross_entropy
