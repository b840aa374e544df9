"""`evolve`: a whole run of a population, in one call."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Callable

from refnet.disk import PathLike
from refnet.errors import RefnetError, require_number
from refnet.evolution.budget import Budget
from refnet.evolution.loop import run_search
from refnet.evolution.resuming import check_old_scores, settle_settings
from refnet.evolution.scoring import Fitness, Scorer
from refnet.evolution.winner import Goal, Referee, Verdict
from refnet.neat.genome import Genome
from refnet.network import Network
from refnet.search.history import Champions, Generation, add_champion
from refnet.search.population import Population
from refnet.search.settings import SettingsLike

if TYPE_CHECKING:
    from concurrent.futures import Executor

GENERATIONS = 300  # if no budget is given


@dataclass
class Result:
    """The winner of a run: the genome that reached the goal, or else the best."""

    solved: bool
    fitness: float
    evaluations: int
    seed: int
    found_by: str  # "NEAT" or "a fit"
    network: Network
    genome: Genome = field(repr=False)
    population: Population = field(repr=False)
    history: list[Generation] = field(repr=False)
    champions: Champions = field(repr=False)


def evolve(
    fitness: Fitness,
    inputs: int | None = None,
    outputs: int | None = None,
    *,
    goal: Goal = None,
    generations: int | None = None,
    evaluations: int | None = None,
    seconds: float | None = None,
    seed: int | None = None,
    seeded: bool = False,
    deterministic: bool = False,
    recurrent: bool = False,
    settings: SettingsLike | None = None,
    ancestor: Genome | Network | None = None,
    executor: Executor | None = None,
    watch: Callable[[Generation], object] | None = None,
    checkpoint: PathLike | None = None,
    population: Population | None = None,
) -> Result:
    """Evolve networks until one reaches the goal, or a budget is spent.

    Args:
        fitness: Takes a network and gives a number. Higher is better.
        inputs: How many numbers a network takes.
        outputs: How many numbers a network gives.
        goal: A fitness to reach, or a test of a network that gives True or False.
        generations: The most generations in all. It is 300 if no budget is given.
        evaluations: The most calls of the fitness in all.
        seconds: About how long this call may take.
        seed: The same seed gives the same run. The default is a fresh one.
        seeded: Call fitness(network, seed), with one seed for networks that compete.
        deterministic: A promise that a network always gets the same fitness. It saves
            the calls that confirm the winner.
        recurrent: Allow cycles.
        settings: A dict of changes to the default, a preset's name, or a `Settings`.
        ancestor: A genome or a network to start from.
        executor: A `concurrent.futures.Executor` on which to call the fitness.
        watch: Is called with each `Generation`, and stops the run by returning True.
        checkpoint: A file that gets the population every 10 seconds, and at any end.
        population: An earlier run to resume. A dict of `settings` changes its own.

    Returns:
        The winner, what it scored, and the run's history.
    """
    if population is not None and ancestor is not None:
        raise RefnetError("give an ancestor or a population, not both")
    if population is None:
        if ancestor is None and (inputs is None or outputs is None):
            needs = "inputs and outputs, an ancestor, or a population to resume"
            raise RefnetError(f"evolve needs {needs}")
        population = Population(
            inputs,
            outputs,
            recurrent=recurrent,
            settings="default" if settings is None else settings,
            seed=seed,
            ancestor=ancestor,
        )
    # A resumed run may get new settings, but not a new task.
    given = {"inputs": inputs, "outputs": outputs, "recurrent": recurrent or None}
    settings = settle_settings(population, settings, seed=seed, **given)
    if generations is None and evaluations is None and seconds is None:
        generations = GENERATIONS

    scorer = Scorer(population, fitness, seeded, executor)
    budget = Budget(scorer, evaluations, seconds)
    if generations is not None:  # This also limits the calls, to `size` for each.
        require_number("generations", generations, 1, whole=True)
        to_come = max(generations - len(population.history), 0)
        budget.lower_to(population.allowance + to_come * settings.size)
    referee = Referee(population, scorer, budget, goal, deterministic)
    population.change_settings(settings)  # These two steps leave a new run as it is.
    check_old_scores(population, scorer)

    count = budget.cap_first_round(population.get_round_size())

    def is_done() -> bool:
        is_last = generations is not None and population.finished >= generations
        return referee.judge_round(count) or is_last

    run_search(population, count, scorer.score_round, is_done, watch, checkpoint)
    return make_result(population, referee.give_verdict(), scorer.calls)


def make_result(population: Population, verdict: Verdict, evaluations: int) -> Result:
    winner = verdict.winner
    champions = list(population.champions)
    add_champion(champions, len(population.history), winner.genome)
    return Result(
        solved=verdict.solved,
        fitness=population.to_score(verdict.score),
        evaluations=evaluations,
        seed=population.seed,
        found_by=winner.found_by,
        network=winner.make_network(),
        genome=winner.genome,
        population=population,
        history=list(population.history),
        champions=champions,
    )
