"""The loss and the gradient of many samples at once.

gradient  one flat list, in the order of `parameters`
pass      one forward pass and its backward pass

The derivatives are the same products as in `descend`. Here they are added up link by
link over a block of passes, because in Python that is about twice as fast as adding
them pass by pass.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import compress, islice

from refnet.backprop.gradient import (
    AnySample,
    Readers,
    error_terms,
    find_readers,
    sample_loss,
)
from refnet.backprop.losses import Loss, Vector
from refnet.backprop.through_time import Pass, run_forward, run_sequence
from refnet.functions.basic import add_up
from refnet.network import Network
from refnet.parameters import count_parameters

BLOCK = 64  # passes in a block, which is few enough to stay in the CPU's cache


def average_loss(network: Network, samples: Sequence[AnySample], loss: Loss) -> float:
    if network.recurrent:
        losses = (s.loss for each in samples for s in run_forward(network, each, loss))
    else:
        losses = (sample_loss(network, sample, loss)[0] for sample in samples)
    return add_up(losses) / len(samples)


def run_passes(
    network: Network,
    samples: Sequence[AnySample],
    loss: Loss,
    readers: Readers | None = None,
    truncate: int | None = None,
) -> Iterator[Pass]:
    """Yield a pass for each sample or, in a recurrent network, for each time step."""
    readers = readers or find_readers(network)
    for sample in samples:
        if network.recurrent:
            yield from run_sequence(network, sample, loss, readers, truncate)
        else:
            value, output_terms = sample_loss(network, sample, loss)
            yield value, error_terms(network, output_terms, readers), network.values


def mean_gradient(
    network: Network,
    samples: Sequence[AnySample],
    loss: Loss,
    readers: Readers | None = None,
    truncate: int | None = None,
) -> tuple[float, list[float]]:
    """The mean loss over some samples, and its gradient."""
    total = 0.0
    gradient = [0.0] * count_parameters(network)
    passes = run_passes(network, samples, loss, readers, truncate)
    while block := list(islice(passes, BLOCK)):
        losses, terms_by_pass, sources_by_pass = zip(*block)
        total += add_up(losses)
        add_derivatives(gradient, network, terms_by_pass, sources_by_pass)
    count = len(samples)
    return total / count, [derivative / count for derivative in gradient]


def add_derivatives(
    gradient: list[float],
    network: Network,
    terms_by_pass: Sequence[Vector],
    sources_by_pass: Sequence[Vector],
) -> None:
    index = 0
    for unit, terms in zip(network.units, zip(*terms_by_pass)):
        passes = list(compress(zip(terms, sources_by_pass), terms))  # Skip terms of 0.
        gradient[index] += add_up(terms)
        index += 1
        for link in unit.links:
            source = link.source
            total = 0.0
            for term, values in passes:
                total += term * values[source]
            gradient[index] += unit.response * total
            index += 1
