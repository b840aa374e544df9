"""`prune`: cut the weakest links and refit, stage by stage."""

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

PRICE = 0.01  # of the best gain over a network without links, for twice the links


class Stage(NamedTuple):
    hidden: int  # units
    links: int
    score: float  # the mean loss, or the fitness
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
    """Remove links and units in place, and give each stage, from the whole network on.

    samples  as for `train`, which refits. The score is their mean loss
    fitness  or else a function, as for `tune`, which refits. The score is its value
    goal     a score that the network reaches, and must keep. Pruning stops when no cut
             keeps it. Without a goal it goes on to no links, and then keeps the stage
             that best trades score against size
    seed     repeats a run
    watch    sees each stage, and stops the run by returning True
    options  for each refit, such as `loss` or `minimize`. The score is taken on
             `validation` samples, if there are any

    After an error or Ctrl-C, the network is as it came.
    """
    if not isinstance(network, Network):
        raise RefnetError(f"prune takes a network, not {network!r:.40}")
    judge: BySamples | ByFitness
    if samples is not None and fitness is None:
        judge = BySamples(network, samples, seed=seed, **options)
    elif samples is None and callable(fitness):
        judge = ByFitness(fitness, seed, **options)
    else:
        raise RefnetError("prune needs either samples=, or a function as fitness=")

    whole = copy_network(network)
    if goal is None:
        score, _ = judge.refit(whole, goal)
    else:
        require_number("goal", goal, -math.inf)
        score = judge.score(whole)
        if not judge.sign * score >= judge.sign * goal:
            raise RefnetError(
                f"the network scores {score:g} before pruning, which misses the goal "
                f"of {goal:g}; fit it further, or give an easier goal"
            )
    stages = [Stage(*whole.size(), score, whole)]
    while not call_watch(watch, stages[-1]):
        last = stages[-1].network
        for smaller in propose_cuts(last, judge.rank_links(last)):
            score, keeps_goal = judge.refit(smaller, goal)
            if keeps_goal:
                stages.append(Stage(*smaller.size(), score, smaller))
                break
        else:
            break

    chosen = choose_stage(stages, judge.sign) if goal is None else stages[-1]
    vars(network).update(vars(copy_network(chosen.network)))
    return stages


def choose_stage(stages: list[Stage], sign: int) -> Stage:
    """The best score, after a price for each doubling of the links."""
    scores = [sign * stage.score for stage in stages]
    finite = [score for score in scores if math.isfinite(score)] or [0.0]
    price = PRICE * (max(finite) - finite[-1])
    return max(
        reversed(stages),  # Of equals, the smallest.
        key=lambda stage: sign * stage.score - price * math.log2(1 + stage.links),
    )
