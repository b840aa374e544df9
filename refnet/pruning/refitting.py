"""Score a network, rank its links and refit it, with samples or with a fitness.

`BySamples` and `ByFitness` have the same interface. `refit` changes a network in place,
and returns the new score and whether that score reaches the goal. `rank_links` lists
every link, with the least important first. A score times `sign` is higher for a better
network.
"""

from __future__ import annotations

import statistics
from collections.abc import Sequence
from typing import Any, Callable

from refnet.backprop.batches import average_loss, run_passes
from refnet.backprop.checks import read_samples, require_differentiable
from refnet.backprop.losses import get_loss
from refnet.backprop.training import train
from refnet.evolution.tune import tune
from refnet.functions.basic import mean
from refnet.network import Network
from refnet.pruning.cuts import Ends, list_weights, remove_links
from refnet.rng import Rng
from refnet.search.search import SEEDS, check_fitnesses

EPOCHS = 100  # The most epochs of L-BFGS in a refit.
# A fitness may be noisy, so a network's score is the mean of this many calls.
CALLS = 100
PROBES = 5  # The number of calls of the fitness to rank one link.


class BySamples:
    """Refits by `train`, which gets the `options`. `validation` is only for scoring."""

    sign = -1

    def __init__(
        self, network: Network, samples: Any, validation: Any = None, **options: Any
    ) -> None:
        require_differentiable(network)
        loss = options.get("loss", "squared")
        self.loss = get_loss(loss, network)
        self.options = {"optimizer": "lbfgs", "epochs": EPOCHS, **options}
        self.samples = self.scored = read_samples(network, samples, loss)
        if validation is not None:
            self.scored = read_samples(network, validation, loss, "validation sample")

    def score(self, network: Network) -> float:
        return average_loss(network, self.scored, self.loss)

    def refit(self, network: Network, goal: float | None) -> tuple[float, bool]:
        train(network, self.samples, **self.options)
        score = self.score(network)
        return score, goal is None or score <= goal

    def rank_links(self, network: Network) -> list[Ends]:
        """Rank links by the estimated loss without each, as in Optimal Brain Damage.

        A link is important if its weight is large, its source varies, and the loss is
        sensitive to its target. If the source is constant, a bias can replace the link.
        """
        _, terms, sources = zip(*run_passes(network, self.samples, self.loss))
        sensitivities = [mean([t * t for t in column]) for column in zip(*terms)]
        variances = [measure_variance(column) for column in zip(*sources)]
        damage = {}
        for (source, target), weight in list_weights(network).items():
            index = target - network.inputs
            weight *= network.units[index].response
            change = weight * weight * variances[source]
            # In a perfect fit all sensitivities are 0. Then `change` breaks the tie.
            damage[source, target] = (change * sensitivities[index], change)
        return sorted(damage, key=damage.__getitem__)


def measure_variance(numbers: Sequence[float]) -> float:
    middle = mean(numbers)
    return mean([(x - middle) * (x - middle) for x in numbers])


class ByFitness:
    """Refits by `tune`, which gets the `options`."""

    def __init__(
        self, fitness: Callable[..., float], seed: int | None, **options: Any
    ) -> None:
        self.sign = -1 if options.get("minimize") else 1
        self.fitness = fitness
        self.rng = Rng(seed)
        self.options = options

    def score(self, network: Network, seeds: Sequence[int] = range(CALLS)) -> float:
        scores = []
        for seed in seeds[:1] if self.options.get("deterministic") else seeds:
            network.reset()
            arguments = [network, seed] if self.options.get("seeded") else [network]
            scores += check_fitnesses([self.fitness(*arguments)])
        # `statistics.mean` is exact, so the mean of equal scores is exactly that score.
        return statistics.mean(scores)

    def refit(self, network: Network, goal: float | None) -> tuple[float, bool]:
        seed = self.rng.choice(SEEDS)
        fit = tune(network, self.fitness, goal=goal, seed=seed, **self.options)
        return fit.fitness, goal is None or fit.solved

    def rank_links(self, network: Network) -> list[Ends]:
        """Rank the links by the score without each. Every link gets the same seeds."""
        seeds = [self.rng.choice(SEEDS) for _ in range(PROBES)]
        return sorted(
            list_weights(network),
            key=lambda ends: (
                -self.sign * self.score(remove_links(network, [ends]), seeds)
            ),
        )
