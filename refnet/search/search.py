"""What the searches of `evolve` and `tune` share. No search calls the fitness.

search  an object that hands out networks (`ask`) and is told their fitnesses (`tell`)
round   one `ask` and its `tell`
score   a fitness, negated when minimizing, so that higher is always better
fit     a run of the evolution strategy on the weights of one shape of network
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace

from refnet.errors import RefnetError
from refnet.network import Network
from refnet.rng import Rng
from refnet.search.finalists import Entry, Finalist, Finalists
from refnet.search.fit import NOISY_TURNS, TEST_TURNS, TURNS, Fit
from refnet.search.scales import (
    MOST_ROWS,
    NOISY_PROBING,
    PROBED_ROUNDS,
    PROBES,
    Probe,
    Row,
    measure_scales,
)

SEEDS = range(2**31)  # for a seeded fitness. Every random generator accepts these.
# Each purpose has random streams of its own, so a saved search needs only its seed.
STARTING, BREEDING = 0, 1
SAMPLING, FITTING = 2**29, 2**29 + 1
CLAIMING, CHOOSING = 2**30, 2**30 + 1
SEEDING, PROBING = 2**31, 2**31 + 1


class Search:
    """The state of every search: its finalists, its fits, and its inputs' scales."""

    def __init__(self, inputs: int, seed: int, minimize: bool) -> None:
        self.seed = seed
        self.minimize = minimize
        self.rounds = 0
        self.evaluations = 0
        self.finalists = Finalists()
        self.fits: list[Fit] = []
        self.turn = 0  # The number of fits so far, which decides the next fit's kind.
        self.rows: list[Row] = []  # the inputs that the probes have recorded
        self.scales = measure_scales([], inputs)
        self.probes: list[Probe] = []  # of the round that is being scored

        # The `Referee` of the run uses the remaining fields.
        self.target: float | None = None  # the goal as a score, or inf for a test
        self.deterministic = False  # whether the user passed deterministic=True
        self.contenders: list[Finalist] = []  # the networks for a goal test, best first
        self.tested: list[Entry] = []  # the contenders that have failed the goal test
        self.failed_claims = 0  # how often fresh scores did not confirm the goal
        self.winner: Finalist | None = None  # the network that has reached the goal

    @property
    def goal_is_test(self) -> bool:
        return self.target == math.inf

    @property
    def confirms_scores(self) -> bool:
        """Whether a high score counts only once fresh scores agree with it."""
        return self.count_places() > 0

    def count_places(self) -> int:
        """Count the places for finalists. With no places, the highest score wins."""
        raise NotImplementedError

    def to_score(self, fitness: float) -> float:
        """Turn a fitness into a score, or a score back into a fitness."""
        return -fitness if self.minimize else fitness

    def make_rng(self, purpose: int, number: int) -> Rng:
        return Rng(self.seed, stream=purpose + 2 * number)

    def draw_seed(self) -> int:
        """Draw the seed that a seeded fitness gets for every network of this round."""
        return self.make_rng(SEEDING, self.rounds).choice(SEEDS)

    def get_next_kind(self) -> str:
        turns: Sequence[str] = NOISY_TURNS if self.finalists.noise else TURNS
        if self.goal_is_test:
            turns = TEST_TURNS
        return turns[self.turn % len(turns)]

    def start_fit(self, shape: Entry) -> None:
        """Start a fit of this shape. A refining fit starts from the leader instead."""
        kind = self.get_next_kind()
        entry = self.get_leader().entry if kind == "refining" else shape
        self.fits.append(Fit(entry, self.scales, kind))
        self.turn += 1

    def ask_fits(self, shares: Sequence[int]) -> list[Network]:
        """Ask each fit for its share of the round's networks."""
        rng = self.make_rng(SAMPLING, self.rounds)
        networks = []
        for fit, share in zip(self.fits, shares):
            networks += fit.ask(share, rng)
        return networks

    def tell_fits(
        self, shares: Sequence[int], scores: Sequence[float], seed: int
    ) -> list[Fit]:
        """Tell each fit its scores. Remove and return the fits that have stalled."""
        stalled = []
        for fit, share in zip(self.fits, shares):
            fit.tell(scores[:share], self.finalists.noise)
            scores = scores[share:]
            if self.finalists.has_place_for(fit.progress[-1], self.count_places()):
                self.finalists.add_newcomer(fit.nominate(seed), self.count_places())
            if fit.is_stalled(self.target, self.get_leader().estimate_score()):
                stalled.append(fit)
        self.fits = [fit for fit in self.fits if fit not in stalled]
        return stalled

    def add_probes(self, networks: list[Network]) -> list[Network]:
        """In some rounds, turn the last few networks into probes that note inputs."""
        self.probes = []
        is_due = self.finalists.noise and not self.rounds % NOISY_PROBING
        if is_due or self.rounds in PROBED_ROUNDS or not self.rows:
            rng = self.make_rng(PROBING, self.rounds)
            self.probes = [Probe(network, rng) for network in networks[-PROBES:]]
        return networks[: len(networks) - len(self.probes)] + [*self.probes]

    def end_round(self, count: int) -> None:
        """Count the round, and bring the scales up to date with the probes."""
        self.rounds += 1
        self.evaluations += count
        self.winner = None
        rows = [row for probe in self.probes for row in probe.rows]
        if rows:
            self.rows = (self.rows + rows)[-MOST_ROWS:]
            self.scales = measure_scales(self.rows, len(self.scales))
            for fit in self.fits:
                fit.rescale(self.scales)
        self.probes = []

    def get_leader(self) -> Finalist:
        """Return the network that reached the goal, or else the best network so far."""
        return self.winner or self.finalists.get_leader()

    def forget_scores(self, fresh: Sequence[float]) -> None:
        """Drop all old scores, because the fitness function has changed or is noisy.

        `fresh` holds one new score for each finalist.
        """
        old = self.finalists.queue
        self.finalists = Finalists(
            [
                replace(each, picked=score, scores=[score])
                for each, score in zip(old, fresh)
            ]
        )
        self.contenders = []
        self.tested = []
        for fit in self.fits:
            fit.progress = []
            fit.unclear = 0


def check_fitnesses(fitnesses: Iterable[float]) -> list[float]:
    """Convert the fitnesses to floats. A NaN is refused because it cannot be ranked."""
    if isinstance(fitnesses, (Mapping, Set)) or not isinstance(fitnesses, Iterable):
        kind = type(fitnesses).__name__
        raise RefnetError(f"fitnesses must be a list, in order, not a {kind}")
    numbers = []
    for index, fitness in enumerate(fitnesses):
        try:
            if not math.isnan(fitness):
                numbers.append(float(fitness))
                continue
        except (TypeError, OverflowError):
            pass
        wrong = f"must be a number, not {fitness!r:.40}"
        raise RefnetError(f"the fitness of network {index} {wrong}")
    return numbers
