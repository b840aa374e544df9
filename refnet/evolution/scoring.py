"""Calling the user's fitness function, in this process or on workers."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Callable

from refnet.errors import RefnetError
from refnet.network import Network
from refnet.rng import Rng
from refnet.search.finalists import Finalist
from refnet.search.scales import Probe, Row
from refnet.search.search import SEEDS, Search, check_fitnesses

if TYPE_CHECKING:
    from concurrent.futures import Executor

Fitness = Callable[..., float]  # It takes a network, and a seed too if it is seeded.
Job = tuple[Network, int]  # a network and a seed


class Scorer:
    """Scores a search's networks, and counts the calls."""

    def __init__(
        self, search: Search, fitness: Fitness, seeded: bool, executor: Executor | None
    ) -> None:
        if not callable(fitness):
            raise RefnetError(f"fitness must be a function, not {fitness!r:.40}")
        if executor is not None and not hasattr(executor, "map"):
            wanted = "such as ProcessPoolExecutor(4)"
            raise RefnetError(f"executor must be {wanted}, not {executor!r}")
        self.search = search
        self.call = partial(call_fitness, fitness, seeded)
        self.executor = executor
        self.calls = search.evaluations
        self.seed = 0  # the last seed that `repeat` used

    def score_round(self, networks: list[Network]) -> list[float]:
        """Get each network's fitness. They compete, so they all get the same seed."""
        seed = self.search.draw_seed()
        self.calls += len(networks)
        return self.run_jobs([(network, seed) for network in networks])

    def repeat(
        self, finalists: Sequence[Finalist], times: int, rng: Rng
    ) -> list[list[float]]:
        """Several fresh scores for each finalist, all on the same seeds."""
        seeds = [rng.choice(SEEDS) for _ in range(times)]
        jobs = [(each.make_network(), seed) for each in finalists for seed in seeds]
        self.calls += len(jobs)
        self.seed = seeds[-1] if seeds else self.seed
        scores = self.score_jobs(jobs)
        return [scores[i * times : (i + 1) * times] for i in range(len(finalists))]

    def score_jobs(self, jobs: list[Job]) -> list[float]:
        return list(map(self.search.to_score, check_fitnesses(self.run_jobs(jobs))))

    def run_jobs(self, jobs: list[Job]) -> list[float]:
        if self.executor is None:
            return [self.call(job)[0] for job in jobs]
        from refnet.evolution.workers import map_on  # It is slow to import.

        answers = map_on(self.executor, self.call, jobs)
        for (network, _), (_, rows) in zip(jobs, answers):
            if isinstance(network, Probe):  # The worker may have had a copy of it.
                network.rows = rows
        return [fitness for fitness, _ in answers]


def call_fitness(fitness: Fitness, seeded: bool, job: Job) -> tuple[float, list[Row]]:
    """Return a network's fitness and, if it is a probe, the rows that it recorded."""
    network, seed = job
    answer = fitness(network, seed) if seeded else fitness(network)
    return answer, network.rows if isinstance(network, Probe) else []
