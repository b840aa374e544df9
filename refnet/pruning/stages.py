"""Prune a network in stages, each of which removes the weakest links and refits."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, Callable, NamedTuple

from refnet.errors import RefnetError, require_number
from refnet.network import Network
from refnet.parameters import copy_network
from refnet.pruning.cuts import propose_cuts
from refnet.pruning.refitting import ByFitness, BySamples
from refnet.watching import call_watch

# Doubling the links must improve the score by this share of the difference between the
# best stage and the smallest stage.
SIZE_PENALTY = 0.01


class Stage(NamedTuple):
    """One of the networks that `prune` went through, with its size and its score.

    Args:
        hidden, links, score, network: The values of the attributes with these names.

    Attributes:
        hidden: The number of hidden units.
        links: The number of links.
        score: The mean loss if `prune` had samples, or the fitness if it had a fitness
            function.
        network: The network at this stage. It is a separate copy, which later stages do
            not change.
    """

    hidden: int
    links: int
    score: float
    network: Network

    def __str__(self) -> str:
        return f"score {self.score:.6g}, hidden {self.hidden:,}, links {self.links:,}"


def prune(
    network: Network,
    samples: Iterable[Any] | None = None,
    fitness: Callable[..., float] | None = None,
    *,
    goal: float | None = None,
    seed: int | None = None,
    watch: Callable[[Stage], object] | None = None,
    **options: Any,
) -> list[Stage]:
    """Make a network smaller, in place, by removing links and hidden units.

    Each stage removes the weakest links and any hidden units that become unused, and
    then refits the weights. Give either `samples` or `fitness`. After an error or
    Ctrl-C, the network is unchanged.

    Args:
        network: The network to prune.
        samples: Samples in the form that `train` takes. Each refit uses `train` with
            L-BFGS, and the score is the mean loss.
        fitness: A fitness function in the form that `tune` takes. Each refit uses
            `tune`, and the score is the fitness.
        goal: A score that the network reaches before pruning, and must still reach
            afterwards. Pruning stops when every cut that it tries misses the goal.
            Without a goal, pruning continues until no link is left, and then keeps the
            stage with the best balance of score and size.
        seed: The same seed gives the same result. The default is a random seed.
        watch: A function that is called with each `Stage`. If it returns True, pruning
            stops and chooses among the stages so far.
        options: Keywords for each refit, such as `loss` or `decay` for `train`, and
            `minimize`, `deterministic` or `evaluations` for `tune`. Pass `seeded=True`
            if the fitness function takes a seed. With samples, `validation` gives other
            samples on which the stages are scored.

    Returns:
        Every stage in order. The first stage has all the links.
    """
    if not isinstance(network, Network):
        raise RefnetError(f"prune takes a network, not {network!r:.40}")
    refitter: BySamples | ByFitness
    if samples is not None and fitness is None:
        refitter = BySamples(network, samples, seed=seed, **options)
    elif samples is None and callable(fitness):
        refitter = ByFitness(fitness, seed, **options)
    else:
        raise RefnetError("prune needs either samples=, or a function as fitness=")

    whole = copy_network(network)
    if goal is None:
        score, _ = refitter.refit(whole, goal)
    else:
        require_number("goal", goal, -math.inf)
        score = refitter.score(whole)
        if not refitter.sign * score >= refitter.sign * goal:
            raise RefnetError(
                f"the network scores {score:g} before pruning, which misses the goal "
                f"of {goal:g}; train it further, or give an easier goal"
            )
    stages = [Stage(*whole.size(), score, whole)]
    while not call_watch(watch, stages[-1]):
        last = stages[-1].network
        for smaller in propose_cuts(last, refitter.rank_links(last)):
            score, keeps_goal = refitter.refit(smaller, goal)
            if keeps_goal:
                stages.append(Stage(*smaller.size(), score, smaller))
                break
        else:
            break

    chosen = choose_stage(stages, refitter.sign) if goal is None else stages[-1]
    vars(network).update(vars(copy_network(chosen.network)))
    return stages


def choose_stage(stages: list[Stage], sign: int) -> Stage:
    """Return the stage with the best score, after a penalty for its number of links."""
    scores = [sign * stage.score for stage in stages]
    finite = [score for score in scores if math.isfinite(score)] or [0.0]
    penalty = SIZE_PENALTY * (max(finite) - finite[-1])
    return max(
        reversed(stages),  # The smallest stage wins a tie.
        key=lambda stage: sign * stage.score - penalty * math.log2(1 + stage.links),
    )
