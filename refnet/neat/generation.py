"""One generation of NEAT (sections 3.1 to 3.4, and 4.1)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Callable

from refnet.neat.crossover import crossover
from refnet.neat.genome import Genome
from refnet.neat.innovation import Innovations
from refnet.neat.mutation import mutate
from refnet.neat.reproduction import allot, choose_parents
from refnet.neat.settings import NeatSettings
from refnet.neat.species import Species, rank_members, regroup_species, speciate
from refnet.rng import Rng


def next_generation(
    genomes: Sequence[Genome],
    scores: Sequence[float],
    species: Sequence[Species],
    next_species: int,
    settings: NeatSettings,
    rng: Rng,
    innovations: Innovations,
    mutate: Callable[..., Genome] = mutate,
    kept: Sequence[Genome] = (),
) -> tuple[list[Genome], list[Species]]:
    """Breed the next generation from scored genomes, and sort it into species.

    `next_species` is the id for the next new species. The `kept` genomes join the
    offspring unchanged. The paper's algorithm keeps none.
    """
    # Species share their fitness, and earn offspring by it (3.3).
    species = [rank_members(s, scores) for s in species]
    counts = allot(species, scores, settings.size - len(kept), settings)
    breeding = [s for s, count in zip(species, counts) if count]

    offspring = list(kept)
    for own, count in zip(species, counts):
        # The champion of a large species is copied unchanged (4.1).
        if count and len(own.members) >= settings.champion_size:
            offspring.append(genomes[own.members[0]])
            count -= 1
        # The other children come from crossover (3.2) and mutation (3.1). Mutation is
        # what grows the genomes from their minimal start (3.4).
        for _ in range(count):
            fitter, other = choose_parents(own, breeding, scores, settings, rng)
            child = genomes[fitter]
            if other != fitter:
                child = crossover(child, genomes[other], settings, rng)
            offspring.append(mutate(child, settings, rng, innovations))

    # Each species is represented by a random member of the old generation (3.3).
    representatives = [genomes[rng.choice(s.members)] for s in species]
    groups = speciate(offspring, representatives, settings)
    return offspring, regroup_species(species, groups, next_species)
