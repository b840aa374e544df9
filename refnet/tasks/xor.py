"""XOR: the smallest problem that needs a hidden unit."""

from __future__ import annotations

from refnet.network import Network

CASES = [([0.0, 0.0], 0.0), ([0.0, 1.0], 1.0), ([1.0, 0.0], 1.0), ([1.0, 1.0], 0.0)]
GOAL = 3.9  # of 4, as in the tutorials


def fitness(network: Network) -> float:
    """Score a network on XOR, as most tutorials do.

    Args:
        network: A network with two inputs and one output.

    Returns:
        4 minus the summed squared error on the four `CASES`.
    """
    score = 4.0
    for inputs, expected in CASES:
        error = network.activate(inputs)[0] - expected
        score -= error * error
    return score


def paper_fitness(network: Network) -> float:
    """The paper's fitness (section 4.2): (4 - summed absolute error)^2, at most 16."""
    score = 4.0
    for inputs, expected in CASES:
        score -= abs(network.activate(inputs)[0] - expected)
    return score * score


def is_all_correct(network: Network) -> bool:
    """The goal of the paper's preset: every output is on the right side of 0.5."""
    return all(
        (network.activate(inputs)[0] > 0.5) == bool(expected)
        for inputs, expected in CASES
    )
