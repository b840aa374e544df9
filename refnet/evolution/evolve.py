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
    """What `evolve` returns. The winner reached the goal, or else was the best network.

    Attributes:
        solved: Whether the winner reached the goal.
        fitness: The winner's fitness. It is the mean of fresh calls, unless the run was
            `deterministic` or used the `paper` preset.
        evaluations: The number of calls of the fitness function.
        seed: The run's seed, which repeats the run.
        found_by: What found the winner: "NEAT", or "a fit" of the weights by the
            evolution strategy.
        network, genome: The winner.
        population: The state of the search, which `evolve` can resume.
        history: A `Generation` for each generation.
        champions: A pair `(generation number, genome)` for each time that the best
            network changed its shape, and for the winner.
    """

    solved: bool
    fitness: float
    evaluations: int
    seed: int
    found_by: str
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
    """Evolve networks until one reaches the goal, or until a budget is spent.

    Args:
        fitness: A function that takes a network and returns a number. Higher is better,
            unless the setting `minimize` is on. Negative, equal and infinite values
            work, but NaN and None are refused.
        inputs: The number of inputs of each network.
        outputs: The number of outputs. Each runs from 0 to 1, unless you set
            `output_activation` or `softmax`.
        goal: A fitness to reach. It may also be a test: a function that takes a network
            and returns True or False. Each generation tests one network, the best
            champion of a species or of a fit that has not failed the test yet.
        generations: The greatest number of generations, including those before a
            resume. The run makes at most `generations * size` calls of the fitness
            function. The default is 300, if no other budget is given.
        evaluations: The greatest number of calls of the fitness function, including
            those before a resume.
        seconds: About how long this call may take. A run with this budget does not
            repeat exactly.
        seed: A whole number from 0. The same seed gives the same run. The default is a
            random seed.
        seeded: Whether to call `fitness(network, seed)`. Networks that are compared
            with each other get the same seed.
        deterministic: Pass True if the fitness function always gives a network the same
            fitness. That saves the calls that confirm the winner.
        recurrent: Whether links may form cycles. Call `network.reset()` between
            episodes.
        settings: A dict of changes to the default such as `{"size": 300}`, the name of
            a preset such as "paper", or a `Settings`.
        ancestor: A genome or a network to start from.
        executor: A `concurrent.futures.Executor` that calls the fitness function.
        watch: A function that is called with each `Generation`. It stops the run by
            returning True. `refnet.progress` prints a line for each generation.
        checkpoint: A file to which the population is saved every 10 seconds, and when
            the run ends for any reason.
        population: An earlier run to resume. A dict of `settings` then changes the
            settings of that run.

    Returns:
        A `Result`, with the winner and the run's history.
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
    if generations is not None:  # Each generation may use `size` calls.
        require_number("generations", generations, 1, whole=True)
        to_come = max(generations - len(population.history), 0)
        budget.lower_to(population.allowance + to_come * settings.size)
    referee = Referee(population, scorer, budget, goal, deterministic)
    population.change_settings(settings)  # These two steps matter only on a resume.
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
