"""The backward pass, and the step of gradient descent that follows it.

error term  dL/d(bias) of a unit: how fast the loss L grows with the unit's total input.
            Since z = gain * (bias + ...), the error term is gain * dL/dz
reader      a unit is a reader of each unit from which it has a link
"""

from __future__ import annotations

from typing import Union

from refnet.backprop.losses import Loss, Vector
from refnet.functions import DERIVATIVES
from refnet.network import Link, Network

Sample = tuple[Vector, Vector]  # inputs and targets
AnySample = Union[Sample, tuple[Vector, Vector, float]]  # and perhaps a sample weight
Readers = list[list[tuple[int, float, Link]]]


def sample_loss(
    network: Network, sample: AnySample, loss: Loss
) -> tuple[float, list[float]]:
    """Run the forward pass. A sample's weight scales its loss and its error terms."""
    value, output_terms = loss(network, sample[0], sample[1])
    if len(sample) == 2:
        return value, output_terms
    return sample[2] * value, [sample[2] * term for term in output_terms]


def find_readers(network: Network) -> Readers:
    """List the links that leave each unit, as (reader's index, its response, link)."""
    readers: Readers = [[] for _ in network.units]
    for index, unit in reversed(list(enumerate(network.units))):
        for link in unit.links:
            if link.source >= network.inputs:  # An input has no error term.
                source = link.source - network.inputs
                readers[source].append((index, unit.response, link))
    return readers


def error_terms(
    network: Network,
    output_terms: Vector,
    readers: Readers | None = None,
    later_terms: Vector | None = None,
) -> list[float]:
    """Run the backward pass, from the last unit to the first.

    A unit's error, dL/dy, is the sum of its readers' error terms, each times the weight
    of the link. The chain rule through the activation then gives the unit's own term.

    Args:
        network: A network that has just run forward.
        output_terms: dL/dz for each output unit, from the loss.
        readers: The result of `find_readers`, if the caller has kept it.
        later_terms: For a recurrent network, the error terms of the next time step,
            because that is when the readers read this step's values.

    Returns:
        The error term of each unit.
    """
    readers = readers or find_readers(network)
    values = network.values[network.inputs :]
    terms = [0.0] * len(values)
    for position, term in zip(network.outputs, output_terms):
        terms[position - network.inputs] = term
    reader_terms = later_terms or terms
    index = len(terms)
    for unit in reversed(network.units):
        index -= 1
        derivative = DERIVATIVES[unit.activation](unit.z, values[index])
        error = 0.0  # dL/dy
        if derivative != 0.0:  # A ReLU that is off lets no error through.
            for reader, response, link in readers[index]:
                error += reader_terms[reader] * response * link.weight
        # dL/dz is the part from the loss, for an output, plus the part from readers.
        terms[index] = unit.gain * (terms[index] + derivative * error)
    return terms


def descend(network: Network, terms: Vector, rate: float) -> None:
    """Take one step of gradient descent, in place.

    A weight's derivative is its unit's error term times the value of its source. A
    bias's derivative is the error term alone.

    Args:
        network: A network that has just run forward.
        terms: The result of `error_terms`.
        rate: The learning rate.
    """
    values = network.values
    for unit, term in zip(network.units, terms):
        if term != 0.0:  # The term is 0 for a ReLU that is off, and about half are.
            unit.bias -= rate * term
            step = rate * term * unit.response
            for link in unit.links:
                link.weight -= step * values[link.source]
