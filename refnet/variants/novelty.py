"""Novelty search (Lehman and Stanley 2011): reward new behaviour instead of fitness.

behaviour   a list of numbers that summarises what a network did, such as the position
            at which its robot ended
novelty     the mean distance from a behaviour to its nearest neighbours. NEAT receives
            the novelty in place of a fitness
archive     the most novel individuals of earlier generations. They also count as
            neighbours, so repeating an old behaviour is not rewarded
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from heapq import nlargest, nsmallest
from typing import Callable, NamedTuple

from refnet.disk import PathLike
from refnet.errors import RefnetError, require_number
from refnet.evolution.loop import run_search
from refnet.evolution.workers import map_on
from refnet.functions.basic import mean
from refnet.neat.genome import Genome, express
from refnet.network import Network
from refnet.search.history import Generation
from refnet.search.population import Population
from refnet.search.settings import PRESETS, SettingsLike
from refnet.variants.behaviours import Behaviour, read_behaviours

NEIGHBOURS = 15  # the paper's k
# The paper archives every behaviour whose novelty is above a threshold. A fixed count
# works without knowing the scale of the behaviours.
ARCHIVED_PER_GENERATION = 5
ARCHIVE_SIZE = 1000  # A limit keeps the cost of finding neighbours from growing.

# Plain NEAT, tuned on the mazes.
SETTINGS = PRESETS["paper"].changed(
    size=50,  # Many small generations explore faster than a few large generations.
    parent_share=0.1,  # Only the most novel genomes breed.
    replace_rate=0.02,  # Most children should behave much like their parents.
    add_link_rate=0.1,
    threshold=1e6,  # One species is enough, because novelty keeps genomes diverse.
)


class Individual(NamedTuple):
    """A genome with the behaviour that its network showed.

    Attributes:
        genome: The genome.
        behaviour: The behaviour, as a list of floats.
        network: A new `Network`, decoded from the genome.
    """

    genome: Genome
    behaviour: Behaviour

    @property
    def network(self) -> Network:
        return express(self.genome)


def compute_novelties(
    behaviours: Sequence[Behaviour],
    archive: Sequence[Behaviour],
    neighbours: int = NEIGHBOURS,
) -> list[float]:
    """Return the novelty of each behaviour among the others and the archive."""
    everyone = [*behaviours, *archive]
    scores = []
    for index, own in enumerate(behaviours):
        distances = [euclidean_distance(own, other) for other in everyone]
        del distances[index]
        scores.append(mean(nsmallest(neighbours, distances)))
    return scores


def euclidean_distance(a: Behaviour, b: Behaviour) -> float:
    """`math.dist` is not used, because its rounding differs between Pythons."""
    total = 0.0
    for i in range(len(a)):
        difference = a[i] - b[i]
        total += difference * difference
    return math.sqrt(total)


class NoveltySearch:
    """NEAT that rewards a network for behaving differently from earlier networks.

    A behaviour is a list of numbers that summarises what a network did. Its novelty is
    the mean Euclidean distance to its nearest neighbours in its own generation and in
    the archive. The five most novel individuals of each generation enter the archive.

    Call `run`, or call `ask` and `tell` in turn in a loop of your own. `refnet.save`
    and `refnet.load` work on a search.

    Args:
        inputs, outputs: How many numbers a network takes and gives.
        recurrent: Whether networks may have cycles.
        settings: A dict of changes to the default, the name of a preset, or a
            `Settings`. The default is plain NEAT with 50 genomes in one species, tuned
            on the mazes. `tuning` and `finalists` are always turned off, and
            `minimize` must be false.
        seed: The same seed gives the same run. The default is a random seed.
        neighbours: How many nearest neighbours the novelty is averaged over.
        archive_size: The largest size of the archive. When the archive is full, its
            oldest individuals are removed.
        name: Any text. It is saved in checkpoints, to tell the files of runs apart.

    Attributes:
        archive: The archived individuals, oldest first. An `Individual` has a
            `behaviour`, a `genome` and a `network`.
        latest: The individuals of the generation that was scored last.
        history: A `Generation` for each generation so far, with novelty in place of
            fitness.
        seed: The seed of the run.
        population: The `Population` that NEAT evolves.
    """

    # While `run` is running, this is its argument `fitness`, for `tell` to use.
    fitness: Callable[[Behaviour], float] | None = None

    def __init__(
        self,
        inputs: int,
        outputs: int,
        *,
        recurrent: bool = False,
        settings: SettingsLike = SETTINGS,
        seed: int | None = None,
        neighbours: int = NEIGHBOURS,
        archive_size: int = ARCHIVE_SIZE,
        name: str = "",
    ) -> None:
        if isinstance(settings, Mapping):
            settings = SETTINGS.changed(**settings)
        self.population = Population(
            inputs, outputs, recurrent=recurrent, settings=settings, seed=seed
        )
        if self.population.settings.minimize:
            raise RefnetError("minimize must be false: novelty is always maximised")
        self.disable_fits()
        self.neighbours = int(require_number("neighbours", neighbours, 1, whole=True))
        self.archive_size = int(
            require_number("archive_size", archive_size, whole=True)
        )
        self.name = str(name)
        self.archive: list[Individual] = []
        self.latest: list[Individual] = []

    def disable_fits(self) -> None:
        """Turn off the fitting of weights, and the repeated scoring of finalists.

        Both compare scores from different generations, but the novelty of a network
        changes in every generation.
        """
        settings = self.population.settings.changed(tuning=False, finalists=0)
        self.population.change_settings(settings)

    @property
    def seed(self) -> int:
        return self.population.seed

    @property
    def history(self) -> list[Generation]:
        return self.population.history

    @property
    def rounds(self) -> int:
        return len(self.history)

    # The loop in evolution/loop.py reads both names. Here each round is a generation.
    finished = rounds

    def ask(self, count: int | None = None) -> list[Network]:
        """Return the networks of the current generation.

        Args:
            count: Leave this out. `tell` always needs a whole generation.

        Returns:
            A list with a `Network` for each genome.
        """
        return self.population.ask(count)

    def tell(
        self,
        behaviours: Iterable[Behaviour],
        fitness: Callable[[Behaviour], float] | None = None,
    ) -> Generation:
        """Score the current generation by its behaviours, and breed the next one.

        Args:
            behaviours: The behaviour of each network from `ask`, in the same order.
                All behaviours of a search must have the same length, and must hold
                only numbers within ±1e150.
            fitness: A function from a behaviour to a score, which is then used in
                place of novelty. This is for comparing the two methods.

        Returns:
            The `Generation` that was scored.
        """
        fitness = fitness or self.fitness
        genomes = self.population.genomes
        earlier = self.latest[0].behaviour if self.latest else None
        behaviours = read_behaviours(behaviours, len(genomes), earlier)
        if fitness is None:
            archived = [individual.behaviour for individual in self.archive]
            scores = compute_novelties(behaviours, archived, self.neighbours)
        else:
            scores = [fitness(behaviour) for behaviour in behaviours]
        generation = self.population.tell(scores)
        self.latest = list(map(Individual, genomes, behaviours))
        admitted = nlargest(
            ARCHIVED_PER_GENERATION, range(len(scores)), key=lambda i: scores[i]
        )
        self.archive += [self.latest[index] for index in admitted]
        del self.archive[: max(len(self.archive) - self.archive_size, 0)]
        return generation

    def run(
        self,
        behaviour: Callable[[Network], Behaviour],
        *,
        goal: Callable[[Behaviour], bool] | None = None,
        generations: int = 300,
        fitness: Callable[[Behaviour], float] | None = None,
        executor: Executor | None = None,
        watch: Callable[[Generation], object] | None = None,
        checkpoint: PathLike | None = None,
    ) -> Individual | None:
        """Evolve until a behaviour passes the goal, or the generations are used up.

        Args:
            behaviour: A function that takes a `Network` and returns its behaviour.
            goal: A function that takes a behaviour and returns True if it solves the
                task. The goal only ends the search, and never guides it.
            generations: The largest number of generations, including those of earlier
                calls.
            fitness: A function from a behaviour to a score, which is then used in
                place of novelty. This is for comparing the two methods.
            executor: A `concurrent.futures.Executor` on which to call `behaviour`.
            watch: A function that is called with each `Generation`. It can stop the
                run by returning True.
            checkpoint: A file to which the search is saved every 10 seconds and when
                the run ends. To resume, call `run` on what `refnet.load` returns.

        Returns:
            The first `Individual` whose behaviour passes the goal, or None.
        """
        require_number("generations", generations, 1, whole=True)
        if goal is not None and not callable(goal):
            raise RefnetError(
                f"goal must be a function of a behaviour, not {goal!r:.40}"
            )
        if not callable(behaviour):
            raise RefnetError(f"behaviour must be a function, not {behaviour!r:.40}")

        def observe(networks: list[Network]) -> list[Behaviour]:
            if executor is None:
                return list(map(behaviour, networks))
            return map_on(executor, behaviour, networks)

        def is_done() -> bool:
            return (
                self.find_winner(goal) is not None or len(self.history) >= generations
            )

        self.fitness = fitness
        try:
            size = self.population.settings.size
            run_search(self, size, observe, is_done, watch, checkpoint)
        finally:
            self.fitness = None
        return self.find_winner(goal)

    def find_winner(
        self, goal: Callable[[Behaviour], bool] | None
    ) -> Individual | None:
        for individual in self.latest:
            if goal is not None and goal(individual.behaviour):
                return individual
        return None
