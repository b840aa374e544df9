"""`tune`: the evolution strategy alone, on the weights of any network."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Callable

from refnet.disk import PathLike
from refnet.errors import RefnetError, require_number
from refnet.evolution.budget import Budget
from refnet.evolution.loop import run_search
from refnet.evolution.resuming import check_old_scores, require_unchanged
from refnet.evolution.scoring import Fitness, Scorer
from refnet.evolution.winner import Referee
from refnet.network import Network
from refnet.parameters import parameters, set_parameters
from refnet.rng import choose_seed
from refnet.search.tuning import Round, Tuning

if TYPE_CHECKING:
    from concurrent.futures import Executor

EVALUATIONS = 2000  # if no budget is given


@dataclass
class Tuned:
    """What `tune` returns.

    Attributes:
        solved, fitness, evaluations, seed: As in `Result`.
        network: The network with its new weights.
        history: A `Round` for each round.
    """

    solved: bool
    fitness: float
    evaluations: int
    seed: int
    network: Network = field(compare=False)
    history: list[Round] = field(repr=False)


def tune(
    network: Network | Tuning,
    fitness: Fitness,
    evaluations: int | None = None,
    seed: int | None = None,
    *,
    goal: float | None = None,
    seconds: float | None = None,
    minimize: bool = False,
    seeded: bool = False,
    deterministic: bool = False,
    round_size: int | None = None,
    executor: Executor | None = None,
    watch: Callable[[Round], object] | None = None,
    checkpoint: PathLike | None = None,
) -> Tuned:
    """Fit a network's weights in place by the evolution strategy, with no gradient.

    After an error or Ctrl-C, the network has the best weights so far.

    Args:
        network: The network to fit. To resume a run, pass the checkpoint that
            `refnet.load` has read.
        fitness: A function that takes a network and returns a number.
        evaluations: The greatest number of calls of the fitness function, including
            those before a resume. The default is 2,000, if `seconds` is not given.
        goal: A fitness to reach.
        minimize: Whether a lower fitness is better.
        round_size: The number of networks that are scored at a time. The default is
            about 12, and grows slowly with the number of weights.
        watch: A function that is called with each `Round`. It stops the run by
            returning True.
        seed, seconds, seeded, deterministic, executor, checkpoint: As in `evolve`.

    Returns:
        A `Tuned`, with the network, its fitness and the run's history.
    """
    if isinstance(network, Tuning):
        search = network
        network = search.get_leader().make_network()
        require_unchanged(vars(search), {"seed": seed, "minimize": minimize or None})
    elif isinstance(network, Network):
        search = Tuning(network, choose_seed(seed), bool(minimize))
    else:
        raise RefnetError(
            f"tune takes a network or its checkpoint, not {network!r:.40}"
        )
    if evaluations is None and seconds is None:
        evaluations = EVALUATIONS
    if round_size is not None:
        search.round_size = int(
            require_number("round_size", round_size, 2, 10**6, True)
        )

    scorer = Scorer(search, fitness, seeded, executor)
    budget = Budget(scorer, evaluations, seconds)
    referee = Referee(search, scorer, budget, goal, deterministic)
    check_old_scores(search, scorer)
    count = search.round_size
    is_done = partial(referee.judge_round, count)
    try:
        run_search(search, count, scorer.score_round, is_done, watch, checkpoint)
    finally:  # Keep the best weights so far, even after an error or Ctrl-C.
        if search.rounds:
            set_parameters(network, parameters(search.get_leader().make_network()))
    winner, score, solved = referee.give_verdict()
    set_parameters(network, parameters(winner.make_network()))
    best = search.to_score(score)
    return Tuned(solved, best, scorer.calls, search.seed, network, search.history)
