"""Selection and breeding (sections 3.3 and 4.1). A score is a fitness where higher is better."""

from __future__ import annotations

import math
from collections.abc import Sequence

from refnet.functions.basic import add_up, mean
from refnet.neat.crossover import crossover
from refnet.neat.genome import Genome
from refnet.neat.innovation import Innovations
from refnet.neat.mutation import mutate
from refnet.neat.settings import Settings
from refnet.neat.species import Species
from refnet.rng import Rng


def ranked(species: Species, scores: Sequence[float]) -> Species:
    """The species after scoring: its members best first, and its record up to date."""
    members = sorted(species.members, key=lambda index: -scores[index])
    if scores[members[0]] > species.best:
        return Species(species.id, members, scores[members[0]], stagnant=0)
    return Species(species.id, members, species.best, species.stagnant + 1)


def offspring_counts(scores: Sequence[Sequence[float]], total: int) -> list[int]:
    """Share out exactly `total` offspring among species, given the scores of their members.

    Equation 2 divides each score by its species' size, so a species earns its mean score.
    Shares cannot be negative: if a score is, all are measured from the lowest.
    """
    finite = [score for group in scores for score in group if math.isfinite(score)]
    scale = max(map(abs, finite), default=0.0) or 1.0  # So that no sum can overflow.
    floor = min([0.0, *finite]) / scale
    shares = [mean([min(max(s / scale, floor), 1.0) - floor for s in group]) for group in scores]
    return apportion(shares if any(shares) else [1.0] * len(shares), total)


def apportion(shares: Sequence[float], total: int) -> list[int]:
    """Round each quota down, then give what is left to the largest remainders."""
    whole = add_up(shares)
    quotas = [total * (share / whole) for share in shares]
    counts = [int(quota) for quota in quotas]
    by_remainder = sorted(range(len(quotas)), key=lambda i: counts[i] - quotas[i])
    for i in by_remainder[: total - sum(counts)]:
        counts[i] += 1
    return counts


def reproduce(
    genomes: Sequence[Genome],
    scores: Sequence[float],
    species: Sequence[Species],
    settings: Settings,
    rng: Rng,
    innovations: Innovations,
) -> list[Genome]:
    """The next generation, bred from ranked species."""
    # A stagnant species stops breeding, but for the leader's: a run never dies out.
    leader = max(species, key=lambda s: scores[s.members[0]])
    breeding = [s.members for s in species if s.stagnant < settings.stagnation or s is leader]
    counts = offspring_counts([[scores[i] for i in group] for group in breeding], settings.size)
    parents = [group[: int(settings.parent_share * len(group)) + 1] for group in breeding]

    def child(own: list[int]) -> Genome:
        mother = rng.choice(own)
        genome = genomes[mother]
        if rng.chance(settings.crossover_rate):
            mates = rng.choice(parents) if rng.chance(settings.interspecies_rate) else own
            father = rng.choice(mates)
            fitter, other = (
                (father, mother) if scores[father] > scores[mother] else (mother, father)
            )
            genome = crossover(genomes[fitter], genomes[other], settings, rng)
        return mutate(genome, settings, rng, innovations)

    offspring = []
    for members, own, count in zip(breeding, parents, counts):
        champions = 1 if count and len(members) >= settings.champion_size else 0
        offspring += [genomes[members[0]]] * champions
        offspring += [child(own) for _ in range(count - champions)]
    return offspring
