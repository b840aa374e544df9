"""Novelty search (Lehman and Stanley 2011): reward what is new, not what is good.

behaviour   a list of numbers that sums up what a network did, such as where it ended
novelty     a behaviour's mean distance to its nearest neighbours. NEAT gets it in
            place of a fitness
archive     the most novel of earlier generations. They count as neighbours too, so
            that going back earns nothing
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from concurrent.futures import Executor
from heapq import nlargest, nsmallest
from numbers import Real
from typing import Callable, NamedTuple, TypeVar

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

T = TypeVar("T")
Behaviour = Sequence[float]

NEIGHBOURS = 15  # the paper's k
# The paper admits whatever passes a threshold. A count needs no knowledge of the scale.
ARCHIVED_PER_GENERATION = 5  # to the archive, from each generation
ARCHIVE_SIZE = 1000  # Then the oldest leave, which bounds a generation's cost.
LARGEST = 1e150  # in a behaviour: the square of much more would overflow

# Plain NEAT, tuned on the mazes.
SETTINGS = PRESETS["paper"].changed(
    size=50,  # Many small generations move the frontier faster than a few large.
    parent_share=0.1,  # Only the frontier breeds,
    replace_rate=0.02,  # and its children mostly stay near it.
    add_link_rate=0.1,
    threshold=1e6,  # One species: novelty itself keeps the population varied.
)


class Individual(NamedTuple):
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
    """Each behaviour's novelty among the others and the archive."""
    everyone = [*behaviours, *archive]
    scores = []
    for index, own in enumerate(behaviours):
        distances = [euclidean_distance(own, other) for other in everyone]
        del distances[index]
        scores.append(mean(nsmallest(neighbours, distances)))
    return scores


def euclidean_distance(a: Behaviour, b: Behaviour) -> float:
    """Euclidean. math.dist rounds differently from one Python to another."""
    total = 0.0
    for i in range(len(a)):
        difference = a[i] - b[i]
        total += difference * difference
    return math.sqrt(total)


class NoveltySearch:
    """A population and its archive. Call `run`, or `ask` and `tell` in turn."""

    fitness: Callable[[Behaviour], float] | None = None  # that `run` was given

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
            raise RefnetError("minimize does not go with novelty search")
        self.keep_to_neat()
        self.neighbours = int(require_number("neighbours", neighbours, 1, whole=True))
        self.archive_size = int(
            require_number("archive_size", archive_size, whole=True)
        )
        self.name = str(name)  # It is saved, to tell one run's file from another's.
        self.archive: list[Individual] = []  # oldest first
        self.latest: list[Individual] = []  # the generation that was told last

    def keep_to_neat(self) -> None:
        """Novelty changes in every generation, so fits and finalists have no use."""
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

    finished = rounds

    def ask(self, count: int | None = None) -> list[Network]:
        return self.population.ask(count)

    def tell(
        self,
        behaviours: Iterable[Behaviour],
        fitness: Callable[[Behaviour], float] | None = None,
    ) -> Generation:
        """Take each network's behaviour, in order, and move on one generation.

        For comparison, `fitness` scores each behaviour in place of its novelty.
        """
        fitness = fitness or self.fitness
        genomes = self.population.genomes
        behaviours = read_behaviours(behaviours, len(genomes), self.latest)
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
        """Go on until a behaviour passes the goal, and return whoever has it.

        The goal only ends the search, and never guides it. `generations`, `executor`,
        `watch` and `checkpoint` are as in `evolve`.
        """
        require_number("generations", generations, 1, whole=True)
        if goal is not None and not callable(goal):
            raise RefnetError(f"goal must be a test of a behaviour, not {goal!r:.40}")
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


def read_behaviours(
    behaviours: Iterable[Behaviour], count: int, earlier: Sequence[Individual]
) -> list[Behaviour]:
    """The behaviours as lists of floats, between any two of which is a distance."""
    rows: list[Behaviour] = [
        as_behaviour(behaviour, f"the behaviour of network {index}")
        for index, behaviour in enumerate(as_list(behaviours, "behaviours"))
    ]
    if len(rows) != count:
        raise RefnetError(
            f"expected {count} behaviours, one a network, not {len(rows)}"
        )
    length = len(earlier[0].behaviour if earlier else rows[0])
    for index, row in enumerate(rows):
        if len(row) != length:
            raise RefnetError(
                f"the behaviour of network {index} has length {len(row)}, "
                f"but those before it have length {length}"
            )
    return rows


def as_behaviour(numbers: Iterable[float], name: str) -> list[float]:
    behaviour: list[float] = []
    for number in as_list(numbers, name):
        if not isinstance(number, Real) or not abs(number) <= LARGEST:
            raise RefnetError(
                f"{name} must hold numbers within ±{LARGEST:g}, not {number!r:.40}"
            )
        behaviour.append(float(number))
    if not behaviour:
        raise RefnetError(f"{name} is empty")
    return behaviour


def as_list(items: Iterable[T], name: str) -> list[T]:
    if isinstance(items, (Mapping, Set)) or not isinstance(items, Iterable):
        raise RefnetError(f"{name} must be a list, not {items!r:.40}")
    return list(items)
