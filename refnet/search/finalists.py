"""The best networks so far. They are scored again, since a score may be luck or old.

finalist  a network that may be the best
newcomer  a finalist that has only the score for which it was picked
veteran   a finalist that has been scored again
leader    the finalist with the highest lower bound on its true score
noise     how much a finalist's score changes from one call to the next. The noise is 0
          for a deterministic fitness, and then the highest score leads
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import Union

from refnet.functions.basic import add_up, mean
from refnet.neat.genome import Genome, express
from refnet.network import Network
from refnet.parameters import copy_network, count_parameters

Entry = Union[Genome, Network]  # `evolve` has genomes, and `tune` has networks.

MEMORY = 30  # A finalist keeps this many recent scores, since the fitness may change.
LUCK = 5.0  # Luck can raise the highest of many scores by this many times the noise.
# A finalist with twice the genes must be better by this many times the noise.
# Otherwise lucky scores would let useless genes pile up.
SIZE_PRICE = 0.5


@dataclass
class Finalist:
    entry: Entry
    found_by: str  # "NEAT" or "a fit"
    picked: float  # the score for which it was picked
    seed: int  # the seed of its last call of the fitness
    scores: list[float] = field(default_factory=list)  # the scores since it was picked

    @property
    def genome(self) -> Genome:
        assert not isinstance(self.entry, Network)
        return self.entry

    @cached_property
    def size(self) -> tuple[int, int]:
        """How many hidden units, and how many links."""
        return self.make_network().size()

    def make_network(self) -> Network:
        return make_network(self.entry)

    def count_genes(self) -> int:
        if isinstance(self.entry, Network):
            return count_parameters(self.entry)
        return len(self.entry["nodes"]) + len(self.entry["links"])

    def is_veteran(self, places: int) -> bool:
        """With no places, no finalist is a veteran, and the highest score wins."""
        return bool(self.scores and places)

    def add_scores(self, scores: Sequence[float], seed: int) -> None:
        self.scores = [*self.scores, *scores][-MEMORY:]
        self.seed = seed

    def estimate_score(self) -> float:
        return average(self.scores or [self.picked])


def make_network(entry: Entry) -> Network:
    """Each call of the fitness needs a network that no other call has touched."""
    return copy_network(entry) if isinstance(entry, Network) else express(entry)


class Finalists:
    def __init__(self, queue: Sequence[Finalist] = ()) -> None:
        self.queue = list(queue)  # The first is the next to be scored again.
        self.choose_leader()

    def ask(self, count: int) -> list[Network]:
        return [finalist.make_network() for finalist in self.queue[:count]]

    def tell(self, scores: Sequence[float], seed: int) -> None:
        if not scores:
            return
        for finalist, score in zip(self.queue, scores):
            finalist.add_scores([score], seed)
        self.queue = self.queue[len(scores) :] + self.queue[: len(scores)]
        self.choose_leader()

    def has_place_for(self, score: float, places: int) -> bool:
        """There is one place for a newcomer, and the highest score takes that place."""
        rivals = [each for each in self.queue if not each.is_veteran(places)]
        return all(score > rival.estimate_score() for rival in rivals)

    def add_newcomer(self, newcomer: Finalist, places: int) -> None:
        """To make room, drop the finalist that is least likely to be the best."""
        veterans = [each for each in self.queue if each.is_veteran(places)]
        if any(veteran.entry == newcomer.entry for veteran in veterans):
            return
        while len(veterans) >= max(places, 2):  # The leader always stays.
            rivals = [finalist for finalist in veterans if finalist is not self.leader]
            veterans.remove(min(rivals, key=self.rate_staying))
        self.queue = [*veterans, newcomer]
        self.choose_leader()

    def choose_leader(self) -> None:
        changes = [mean_change([each.picked, *each.scores]) for each in self.queue]
        changes = [change for change in changes if math.isfinite(change)]
        self.noise = median(changes or [0.0])  # One outlier cannot move a median.
        self.leader = max(self.queue, key=self.lower_bound, default=None)

    def get_leader(self) -> Finalist:
        assert self.leader is not None, "no network has been scored yet"
        return self.leader

    def lower_bound(self, finalist: Finalist) -> float:
        """The mean score minus its standard error, which cancels one high outlier."""
        error = max(standard_error(finalist.scores), self.expect_error(finalist))
        return finalist.estimate_score() - error - self.price_size(finalist)

    def rate_staying(self, finalist: Finalist) -> float:
        """A lower bound by the median, so that one low outlier drops no finalist."""
        error = self.expect_error(finalist)
        return median(finalist.scores) - error - self.price_size(finalist)

    def expect_error(self, finalist: Finalist) -> float:
        if not finalist.scores:
            return LUCK * self.noise
        return self.noise / math.sqrt(len(finalist.scores))

    def price_size(self, finalist: Finalist) -> float:
        return SIZE_PRICE * self.noise * math.log2(finalist.count_genes())


def put_ties_last(finalists: Sequence[Finalist]) -> list[Finalist]:
    """Move each finalist that ties with an earlier finalist to the end of the list.

    Once the fitness is at its maximum there are always new ties, and they must not keep
    the other finalists from being tested.
    """
    firsts: dict[float, Finalist] = {}
    for finalist in finalists:
        firsts.setdefault(finalist.picked, finalist)
    return sorted(finalists, key=lambda each: each is not firsts[each.picked])


def average(scores: Sequence[float]) -> float:
    """The mean. It is exact for equal scores, and -inf if both infinities occur."""
    if min(scores) == max(scores):
        return scores[0]
    return -math.inf if -math.inf in scores else mean(scores)


def standard_error(scores: Sequence[float]) -> float:
    """The standard error of the mean, or 0 if the scores are too few or too large."""
    if len(scores) < 2:
        return 0.0
    center = average(scores)
    squares = add_up([(score - center) * (score - center) for score in scores])
    error = math.sqrt(squares / (len(scores) - 1) / len(scores))
    return error if math.isfinite(error) else 0.0


def mean_change(scores: Sequence[float]) -> float:
    """The mean distance from one score to the next. It is NaN for fewer than two."""
    recent = scores[-MEMORY:]
    return mean([abs(a - b) for a, b in zip(recent, recent[1:])] or [math.nan])
