"""The backward pass, and the step that follows from it.

error term  dL/d(bias) of a unit: how fast the loss grows with what comes into it
reader      of a unit: a unit that has a link from it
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
    """The forward pass. A sample's weight scales its loss, and so its error terms."""
    value, output_terms = loss(network, sample[0], sample[1])
    if len(sample) == 2:
        return value, output_terms
    return sample[2] * value, [sample[2] * term for term in output_terms]


def find_readers(network: Network) -> Readers:
    """For each unit, the links that leave it: (reader's index, its response, link)."""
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
    """The backward pass: each unit's error term, from those that the loss gave.

    A unit's error is the sum of its readers' error terms, each times the link's weight.
    In a recurrent network they read it one step later: `later_terms` are of that step.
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
        terms[index] = unit.gain * (terms[index] + derivative * error)
    return terms


def descend(network: Network, terms: Vector, rate: float) -> None:
    """A weight's derivative is its unit's error term times its source's value."""
    values = network.values
    for unit, term in zip(network.units, terms):
        if term != 0.0:  # It is 0 for a ReLU that is off, as about half are.
            unit.bias -= rate * term
            step = rate * term * unit.response
            for link in unit.links:
                link.weight -= step * values[link.source]
