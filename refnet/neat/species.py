"""Speciation (section 3.3): like competes with like, which shelters new shapes."""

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
    stagnant: int = 0  # generations since `best` rose


def distance(a: Genome, b: Genome, settings: NeatSettings) -> float:
    """Equation 1: c1 * E / N + c2 * D / N + c3 * W, over link genes."""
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
    # A gene with no match is excess if newer than all the other's, and else disjoint.
    excess = count_excess(numbers_a, numbers_b) + count_excess(numbers_b, numbers_a)
    disjoint = len(links_a) + len(links_b) - 2 * matching - excess
    longest = max(len(links_a), len(links_b), 1)
    n = 1 if longest < settings.small_genome else longest
    w = difference / matching if matching else 0.0
    return settings.c1 * excess / n + settings.c2 * disjoint / n + settings.c3 * w


def count_excess(numbers: list[int], others: list[int]) -> int:
    """How many of some sorted numbers are above all the others."""
    return len(numbers) - bisect(numbers, others[-1]) if others else len(numbers)


def speciate(
    genomes: Sequence[Genome], representatives: Sequence[Genome], settings: NeatSettings
) -> list[list[int]]:
    """Each genome joins the first species that it is compatible with, or founds one.

    Gives the members of each old species, perhaps none, and then those of the new.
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
    """The species that these groups make. An old one with no members has died out."""
    species = []
    for before, members in zip(old, groups):
        if members:
            species.append(Species(before.id, members, before.best, before.stagnant))
    for id, members in enumerate(groups[len(old) :], next_id):
        species.append(Species(id, members))
    return species


def rank_members(species: Species, scores: Sequence[float]) -> Species:
    """The species after scoring: its members best first, and its record up to date."""
    members = sorted(species.members, key=lambda index: -scores[index])
    top = scores[members[0]]
    if top > species.best:
        return Species(species.id, members, top, stagnant=0)
    return Species(species.id, members, species.best, species.stagnant + 1)
