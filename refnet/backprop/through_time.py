"""Backprop through time (Werbos 1990): the backward pass, repeated over the steps.

Unrolled in time, a recurrent network is a deep feed-forward network, with a layer for
each step and the same weights in every layer. So the values go forward through the
steps, the error terms come back through the steps, and a weight's derivative is a sum
over the steps.

sequence  a recurrent network's sample: (rows of inputs, rows of targets). It starts
          from a reset. A step whose targets are None is not scored, and the loss is the
          mean over the scored steps
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from refnet.backprop.gradient import Readers, error_terms, sample_loss
from refnet.backprop.losses import Loss, Vector
from refnet.network import Network

# A pass forward and back: its loss, the error terms, and the values that links read.
Pass = tuple[float, Vector, Vector]


class Step(NamedTuple):
    """What the backward pass needs to know of one step forward."""

    loss: float  # this step's share of the sequence's loss
    output_terms: Vector
    before: list[float]  # the network's values, before the step
    after: list[float]
    zs: list[float]


def run_forward(network: Network, sequence: Any, loss: Loss) -> Iterator[Step]:
    rows, target_rows, *weight = sequence
    scored = sum(targets is not None for targets in target_rows)
    share = (weight[0] if weight else 1.0) / scored
    network.reset()
    for inputs, targets in zip(rows, target_rows):
        before = network.values
        if targets is None:
            network.activate(inputs)
            value, output_terms = 0.0, [0.0] * len(network.outputs)
        else:
            value, output_terms = sample_loss(network, (inputs, targets, share), loss)
        zs = [unit.z for unit in network.units]
        yield Step(value, output_terms, before, network.values, zs)


def run_backward(
    network: Network, steps: list[Step], readers: Readers
) -> Iterator[Pass]:
    """Go from the last step to the first. Each step gets errors from the next step."""
    terms = [0.0] * len(network.units)  # Nothing reads the last step's values.
    for step in reversed(steps):
        network.values = step.after
        for unit, z in zip(network.units, step.zs):
            unit.z = z
        terms = error_terms(network, step.output_terms, readers, later_terms=terms)
        # A link reads this step's input, or a unit's value from the step before.
        sources = step.after[: network.inputs] + step.before[network.inputs :]
        yield step.loss, terms, sources
    network.values = steps[-1].after


def run_sequence(
    network: Network, sequence: Any, loss: Loss, readers: Readers, truncate: int | None
) -> Iterator[Pass]:
    """Run forward and back, `truncate` steps at a time. Errors stay in their piece."""
    forward = run_forward(network, sequence, loss)
    while steps := list(islice(forward, truncate)):
        yield from run_backward(network, steps, readers)
