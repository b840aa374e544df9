"""Which genomes breed, and how many offspring they have (sections 3.3 and 4.1).

score   a fitness, negated when minimizing, so that higher is always better
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from refnet.functions.basic import add_up, mean
from refnet.neat.settings import NeatSettings
from refnet.neat.species import Species
from refnet.rng import Rng


def allot(
    species: Sequence[Species],
    scores: Sequence[float],
    total: int,
    settings: NeatSettings,
) -> list[int]:
    """Divide `total` offspring among the species, whose members are ranked.

    A stagnant species gets no offspring, unless it has the generation's best genome.
    That exception keeps the population from dying out.
    """
    fittest = find_fittest_species(species, scores)
    fertile = [s for s in species if s.stagnant < settings.stagnation or s is fittest]
    groups = [[scores[member] for member in s.members] for s in fertile]
    counts = dict(zip([s.id for s in fertile], offspring_counts(groups, total)))
    return [counts.get(s.id, 0) for s in species]


def find_fittest_species(
    species: Sequence[Species], scores: Sequence[float]
) -> Species:
    return max(species, key=lambda s: scores[s.members[0]])


def offspring_counts(scores: Sequence[Sequence[float]], total: int) -> list[int]:
    """Divide the offspring among species by fitness sharing.

    The paper's equation 2 divides each score by the size of its species, so a species
    earns offspring in proportion to its mean score. A share cannot be negative, so if
    any score is below 0, all scores are measured from the lowest.

    Args:
        scores: For each species, the scores of its members.
        total: The number of offspring.

    Returns:
        The number of offspring of each species. The numbers add up to `total`.
    """
    finite = [score for group in scores for score in group if math.isfinite(score)]
    # Dividing by the largest score keeps the sums from overflowing.
    scale = max(map(abs, finite), default=0.0) or 1.0
    lowest = min([0.0, *finite]) / scale
    earnings = []
    for group in scores:
        bounded = [min(max(score / scale, lowest), 1.0) for score in group]
        earnings.append(mean([score - lowest for score in bounded]))
    return apportion(earnings if any(earnings) else [1.0] * len(scores), total)


def apportion(earnings: Sequence[float], total: int) -> list[int]:
    """Round each quota down, then give what is left to the largest remainders."""
    whole = add_up(earnings)
    quotas = [total * (earned / whole) for earned in earnings]
    counts = [int(quota) for quota in quotas]
    by_remainder = sorted(range(len(quotas)), key=lambda i: counts[i] - quotas[i])
    for i in by_remainder[: total - sum(counts)]:
        counts[i] += 1
    return counts


def choose_parents(
    own: Species,
    breeding: Sequence[Species],
    scores: Sequence[float],
    settings: NeatSettings,
    rng: Rng,
) -> tuple[int, int]:
    """Choose a child's two parents, and return the fitter parent first.

    If both parents are the same genome, the child has no crossover. That also happens
    when the mother is drawn as her own mate, which is common in a small species.
    """
    mother = choose_parent(own, settings, rng)
    if not rng.chance(settings.crossover_rate):
        return mother, mother
    mates = rng.choice(breeding) if rng.chance(settings.interspecies_rate) else own
    father = choose_parent(mates, settings, rng)
    return (father, mother) if scores[father] > scores[mother] else (mother, father)


def choose_parent(species: Species, settings: NeatSettings, rng: Rng) -> int:
    """Draw a parent from the best members of a ranked species. The rest never breed."""
    size = len(species.members)
    survivors = min(int(settings.parent_share * size) + 1, size)
    return species.members[rng.choice(range(survivors))]
