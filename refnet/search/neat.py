"""NEAT as a search: it hands out networks, and breeds from their scores."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from refnet.neat.generation import next_generation
from refnet.neat.genome import Genome, express
from refnet.neat.innovation import Innovations
from refnet.neat.species import Species, rank_members, regroup_species, speciate
from refnet.neat.start import make_first_genomes
from refnet.network import Network
from refnet.rng import Rng
from refnet.search import breeding
from refnet.search.ancestors import breed_descendants
from refnet.search.settings import Settings


@dataclass
class Neat:
    """One generation. Its genomes may be scored a few at a time."""

    genomes: list[Genome]
    species: list[Species]
    threshold: float  # the compatibility threshold, which the default search adjusts
    next_node: int
    next_link: int
    next_species: int
    scores: list[float] = field(default_factory=list)  # of the genomes scored so far

    def ask(self, count: int) -> list[Network]:
        told = len(self.scores)
        return [express(self.genome_at(place)) for place in range(told, told + count)]

    def tell(self, scores: Sequence[float]) -> None:
        self.scores += scores

    def genome_at(self, place: int) -> Genome:
        """If more networks are asked for than were bred, the genomes repeat."""
        return self.genomes[place % len(self.genomes)]

    def find_scored_species(self) -> list[Species]:
        """List the species, each with only those members that have been scored."""
        bred = len(self.genomes)
        scored = len(self.scores)
        species = []
        for old in self.species:
            members = [at for first in old.members for at in range(first, scored, bred)]
            if members:
                species.append(Species(old.id, sorted(members), old.best, old.stagnant))
        return species

    def count_members(self) -> dict[int, int]:
        return {each.id: len(each.members) for each in self.find_scored_species()}

    def keep_scored(self) -> None:
        """Only the genomes that were scored take part in breeding."""
        self.species = self.find_scored_species()
        self.genomes = list(map(self.genome_at, range(len(self.scores))))

    def find_champions(self) -> list[int]:
        """List the index of each species' best genome, best first."""
        scores = self.scores
        champions = [
            rank_members(species, scores).members[0] for species in self.species
        ]
        champions.sort(key=lambda place: -scores[place])
        # Once the fitness is at its maximum, no genome can beat an old champion. So the
        # genomes that tie with the best are listed too.
        top = scores[champions[0]]
        ties = {place for place, score in enumerate(scores) if score == top}
        return champions + sorted(ties - set(champions))

    def breed(self, settings: Settings, kept: Sequence[Genome], rng: Rng) -> None:
        """Replace the scored genomes by their offspring and by the `kept` genomes."""
        innovations = Innovations(self.next_node, self.next_link)
        self.genomes, self.species = next_generation(
            self.genomes,
            self.scores,
            self.species,
            self.next_species,
            settings,
            rng,
            innovations,
            mutate=breeding.mutate,
            kept=kept,
        )
        self.next_node = innovations.next_node
        self.next_link = innovations.next_link
        self.next_species = max(self.next_species, self.species[-1].id + 1)
        self.scores = []


def start_neat(like: Genome, settings: Settings, rng: Rng) -> Neat:
    """Make the first generation: children of `like`, or minimal if it has no genes."""
    next_node = max(like["nodes"], default=like["outputs"] - 1) + 1
    innovations = Innovations(next_node, max(like["links"], default=-1) + 1)
    make_genomes = breed_descendants if like["nodes"] else make_first_genomes
    genomes = make_genomes(like, settings, rng, innovations)
    species = regroup_species([], speciate(genomes, [], settings), 0)
    counters = innovations.next_node, innovations.next_link, len(species)
    return Neat(genomes, species, settings.threshold, *counters)
