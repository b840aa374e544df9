"""Speciation (section 3.3): similar genomes compete, which protects new shapes."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from refnet.neat.genome import Genome
from refnet.neat.settings import NeatSettings


@dataclass(frozen=True)
class Species:
    id: int
    members: list[int]  # indices into the generation's genomes
    best: float = -math.inf  # the highest score that a member has had
    stagnant: int = 0  # the number of generations since `best` last rose


def distance(a: Genome, b: Genome, settings: NeatSettings) -> float:
    """Measure how different two genomes are, by the paper's equation 1.

    The distance is `c1 * E / N + c2 * D / N + c3 * W`. E is the number of excess link
    genes, and D the number of disjoint link genes. W is the mean difference in weight
    of the matching genes. N is the number of link genes in the larger genome, or 1 if
    both genomes are small.

    Args:
        a, b: The two genomes.
        settings: Gives `c1`, `c2`, `c3` and `small_genome`.

    Returns:
        The compatibility distance.
    """
    links_a = a["links"]
    links_b = b["links"]
    numbers_a = sorted(links_a)
    numbers_b = sorted(links_b)
    matching = 0
    difference = 0.0
    for number in numbers_a:
        if number in links_b:
            matching += 1
            difference += abs(links_a[number]["weight"] - links_b[number]["weight"])
    # A gene with no match is excess if it is newer than every gene of the other genome.
    # Otherwise it is disjoint.
    excess = count_excess(numbers_a, numbers_b) + count_excess(numbers_b, numbers_a)
    disjoint = len(links_a) + len(links_b) - 2 * matching - excess
    longest = max(len(links_a), len(links_b), 1)
    n = 1 if longest < settings.small_genome else longest
    w = difference / matching if matching else 0.0
    return settings.c1 * excess / n + settings.c2 * disjoint / n + settings.c3 * w


def count_excess(numbers: list[int], others: list[int]) -> int:
    """Count the numbers that are above all the `others`. Both lists are sorted."""
    return len(numbers) - bisect(numbers, others[-1]) if others else len(numbers)


def speciate(
    genomes: Sequence[Genome], representatives: Sequence[Genome], settings: NeatSettings
) -> list[list[int]]:
    """Put each genome in the first compatible species, or else in a new species.

    Returns the members of each old species, which may be none, and then the members of
    each new species.
    """
    representatives = list(representatives)
    groups: list[list[int]] = [[] for _ in representatives]
    for index, genome in enumerate(genomes):
        for representative, members in zip(representatives, groups):
            if distance(genome, representative, settings) < settings.threshold:
                members.append(index)
                break
        else:
            representatives.append(genome)
            groups.append([index])
    return groups


def regroup_species(
    old: Sequence[Species], groups: list[list[int]], next_id: int
) -> list[Species]:
    """Make species from the groups of `speciate`. An empty species dies out."""
    species = []
    for before, members in zip(old, groups):
        if members:
            species.append(Species(before.id, members, before.best, before.stagnant))
    for id, members in enumerate(groups[len(old) :], next_id):
        species.append(Species(id, members))
    return species


def rank_members(species: Species, scores: Sequence[float]) -> Species:
    """Sort a species' members, best first, and note whether it has improved."""
    members = sorted(species.members, key=lambda index: -scores[index])
    top = scores[members[0]]
    if top > species.best:
        return Species(species.id, members, top, stagnant=0)
    return Species(species.id, members, species.best, species.stagnant + 1)
