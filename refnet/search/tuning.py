"""The search of `tune`: one fit after another, on the weights of a single network."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from refnet.network import Network
from refnet.parameters import copy_network, count_parameters
from refnet.search.finalists import Finalist
from refnet.search.fit import TURNS
from refnet.search.search import Search, check_fitnesses
from refnet.search.strategy import count_usual_samples

PLACES = 5  # the number of finalists
REVIEW = 10  # One round in this many scores the finalists again.


@dataclass(frozen=True)
class Round:
    """A summary of one round of `tune`. A `Round` prints as a line of progress.

    Attributes:
        number: The round's number, from 1.
        evaluations: The number of calls of the fitness function so far.
        best: The fitness of the best network so far, by its recent scores.
        network: That network itself. It is None in a `history`, to save memory.
    """

    number: int
    evaluations: int
    best: float
    leader: Finalist | None = field(default=None, compare=False, repr=False)

    @property
    def network(self) -> Network | None:
        return self.leader.make_network() if self.leader else None

    def __str__(self) -> str:
        calls = f"{self.evaluations:,} evaluations"
        return f"round {self.number:,}: best so far {self.best:.6g} after {calls}"


class Tuning(Search):
    """A run of `tune`. Its first round scores the network as it was given."""

    def __init__(self, network: Network, seed: int, minimize: bool) -> None:
        super().__init__(network.inputs, seed, minimize)
        self.network = copy_network(network)
        self.round_size = count_usual_samples(count_parameters(network))
        self.turn = TURNS.index("refining")
        self.history: list[Round] = []

    @property
    def finished(self) -> int:
        return self.rounds

    def ask(self, count: int) -> list[Network]:
        if not self.rounds:
            return self.add_probes([copy_network(self.network)])
        if self.is_review():
            return self.add_probes(self.finalists.ask(count))
        return self.add_probes(self.ask_fits([count]))

    def tell(self, fitnesses: Iterable[float]) -> Round:
        scores = list(map(self.to_score, check_fitnesses(fitnesses)))
        seed = self.draw_seed()
        if not self.rounds:
            given = Finalist(self.network, "the caller", scores[0], seed)
            self.finalists.add_newcomer(given, self.count_places())
        elif self.is_review():
            self.finalists.tell(scores, seed)
        else:
            self.tell_fits([len(scores)], scores, seed)
        self.end_round(len(scores))
        if not self.fits:
            self.start_fit(self.get_leader().entry)
        best = self.to_score(self.get_leader().estimate_score())
        self.history.append(Round(self.rounds, self.evaluations, best))
        return replace(self.history[-1], leader=self.get_leader())

    def count_places(self) -> int:
        return 0 if self.deterministic else PLACES

    def is_review(self) -> bool:
        """Whether this round scores the finalists again.

        The first review is early, so that a lucky sample cannot replace the network
        that the caller gave.
        """
        return not self.deterministic and self.rounds % REVIEW == 1
