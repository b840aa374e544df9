"""What a run remembers of its past: its generations, and its champions."""

from __future__ import annotations

from dataclasses import dataclass, field

from refnet.neat.genome import Genome
from refnet.network import Network
from refnet.search.finalists import Finalist

Champions = list[tuple[int, Genome]]  # each with the number of its generation

MAX_CHAMPIONS = 100  # Under noise, the best may change shape in every generation.
MAX_GENES = 1_000_000  # in all champions together, so that they fit in a checkpoint


@dataclass(frozen=True)
class Generation:
    """One generation of a population."""

    number: int  # from 1
    evaluations: int  # so far
    best: float  # the highest fitness in this generation, luck included
    mean: float  # of NEAT's genomes
    species: dict[int, int]  # each species' size, by id
    hidden: int  # in the best network so far
    links: int
    best_so_far: float  # that network's fitness, by its recent scores
    found_by: str  # "NEAT" or "a fit"
    leader: Finalist | None = field(default=None, compare=False, repr=False)

    @property
    def network(self) -> Network | None:
        """The best network so far. A history does not keep it, and gives None."""
        return self.leader.make_network() if self.leader else None

    def __str__(self) -> str:
        return (
            f"generation {self.number:3}  {len(self.species):2} species  "
            f"best so far {self.best_so_far:<9.6g} "
            f"{self.hidden} hidden, {self.links} links, found by {self.found_by}"
        )


def add_champion(champions: Champions, number: int, best: Genome) -> None:
    """Keep the first best genome of each new shape, and then the latest."""
    most = min(MAX_CHAMPIONS, MAX_GENES // (len(best["nodes"]) + len(best["links"])))
    if champions and champions[-1][1] == best:
        return
    if champions and champions[-1][0] == number:  # An earlier round's.
        champions.pop()
    if len(champions) > 1 and get_shape(champions[-1][1]) == get_shape(
        champions[-2][1]
    ):
        champions.pop()  # It was there only as the latest.
    if len(champions) > most:
        del champions[len(champions) // 2]
    champions.append((number, best))


def get_shape(genome: Genome) -> set[tuple[int, int]]:
    genes = genome["links"].values()
    return {(gene["source"], gene["target"]) for gene in genes if gene["enabled"]}
