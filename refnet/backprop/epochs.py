"""Three ways to run an epoch: online, in batches, or as one step of L-BFGS.

decay  adds decay * w^2 / 2 to the loss for each weight w. A bias does not decay
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from refnet.backprop.batches import mean_gradient
from refnet.backprop.checks import require_bounded
from refnet.backprop.gradient import (
    AnySample,
    descend,
    error_terms,
    find_readers,
    sample_loss,
)
from refnet.backprop.lbfgs import minimize
from refnet.backprop.losses import Loss, Vector
from refnet.backprop.optimizers import Adam, Momentum
from refnet.functions.basic import dot
from refnet.network import Network
from refnet.parameters import parameters, set_parameters


def online_epoch(
    network: Network, samples: Sequence[AnySample], loss: Loss, rate: float
) -> float:
    """The textbook's backprop: for each sample, go forward, go back, and step."""
    readers = find_readers(network)
    total = 0.0
    for sample in samples:
        value, output_terms = sample_loss(network, sample, loss)
        terms = error_terms(network, output_terms, readers)
        descend(network, terms, rate)
        total += value
    return total / len(samples)


def run_batch_epoch(
    network: Network,
    samples: Sequence[AnySample],
    loss: Loss,
    optimizer: Adam | Momentum,
    size: int,
    decay: float,
    clip: float | None,
    truncate: int | None,
) -> float:
    """Take a step for each batch. A gradient longer than `clip` is scaled down."""
    decays = list_decays(network, decay)
    weights = parameters(network)
    readers = find_readers(network)
    total = 0.0
    for start in range(0, len(samples), size):
        batch = samples[start : start + size]
        value, gradient = mean_gradient(network, batch, loss, readers, truncate)
        require_bounded(network, gradient)
        if clip and (length := math.sqrt(dot(gradient, gradient))) > clip:
            gradient = [g * clip / length for g in gradient]
        if decay:
            gradient = [g + d * w for g, d, w in zip(gradient, decays, weights)]
        weights = optimizer.step(weights, gradient)
        set_parameters(network, weights)
        total += value * len(batch)
    return total / len(samples)


def run_lbfgs_epochs(
    network: Network, samples: Sequence[AnySample], loss: Loss, decay: float
) -> Iterator[float]:
    """Step the network and yield its new loss, as long as a step lowers the loss."""
    decays = list_decays(network, decay)
    readers = find_readers(network)

    def measure_penalty(weights: Vector) -> float:
        return dot(decays, [w * w / 2 for w in weights])

    def objective(weights: Vector) -> tuple[float, Vector]:
        set_parameters(network, weights)
        value, gradient = mean_gradient(network, samples, loss, readers)
        gradient = [g + d * w for g, d, w in zip(gradient, decays, weights)]
        return value + measure_penalty(weights), gradient

    weights: Vector = parameters(network)
    for value, weights in minimize(objective, parameters(network)):
        yield value - measure_penalty(weights)
    set_parameters(network, weights)  # Undo the last trial steps, which did not help.


def list_decays(network: Network, decay: float) -> list[float]:
    """The decay of each parameter."""
    decays = []
    for unit in network.units:
        decays += [0.0] + [decay] * len(unit.links)
    return decays
