"""What a run remembers of its past: its generations, and its champions."""

from __future__ import annotations

from dataclasses import dataclass, field

from refnet.neat.genome import Genome
from refnet.network import Network
from refnet.search.finalists import Finalist

Champions = list[tuple[int, Genome]]  # each with the number of its generation

MAX_CHAMPIONS = 100  # besides the latest. Under noise, the shape changes often.
MAX_GENES = 1_000_000  # The champions together have at most this, to fit in a file.


@dataclass(frozen=True)
class Generation:
    """A summary of one generation. A `Generation` prints as a line of progress.

    Attributes:
        number: The generation's number, from 1.
        evaluations: The number of calls of the fitness function so far.
        best: The highest fitness in this generation, which may be due to luck.
        mean: The mean fitness of NEAT's genomes in this generation.
        species: The size of each species, by its id.
        best_so_far: The fitness of the best network so far, by its recent scores.
        hidden, links: The numbers of hidden units and links in that network.
        found_by: What found that network: "NEAT", or "a fit" of the weights by the
            evolution strategy.
        network: That network itself. It is None in a `history`, to save memory.
    """

    number: int
    evaluations: int
    best: float
    mean: float
    species: dict[int, int]
    hidden: int
    links: int
    best_so_far: float
    found_by: str
    leader: Finalist | None = field(default=None, compare=False, repr=False)

    @property
    def network(self) -> Network | None:
        return self.leader.make_network() if self.leader else None

    def __str__(self) -> str:
        return (
            f"generation {self.number:3}  {len(self.species):2} species  "
            f"best so far {self.best_so_far:<9.6g} "
            f"{self.hidden} hidden, {self.links} links, found by {self.found_by}"
        )


def add_champion(champions: Champions, number: int, best: Genome) -> None:
    """Keep the first champion of each new shape, and also the latest champion."""
    most = min(MAX_CHAMPIONS, MAX_GENES // (len(best["nodes"]) + len(best["links"])))
    if champions and champions[-1][1] == best:
        return
    if champions and champions[-1][0] == number:  # from an earlier round
        champions.pop()
    if len(champions) > 1 and get_shape(champions[-1][1]) == get_shape(
        champions[-2][1]
    ):
        champions.pop()  # It was kept only because it was the latest.
    if len(champions) > most:
        del champions[len(champions) // 2]
    champions.append((number, best))


def get_shape(genome: Genome) -> set[tuple[int, int]]:
    genes = genome["links"].values()
    return {(gene["source"], gene["target"]) for gene in genes if gene["enabled"]}
