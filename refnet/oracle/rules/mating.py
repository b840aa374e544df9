"""Which genomes become parents, and how often children are bred by crossover."""

from __future__ import annotations

import math
from collections.abc import Sequence

from refnet.oracle.drafts import (
    ONE_SPECIES,
    OWN_SPECIES,
    UNCHANGED,
    make_run,
    shuffle_fitnesses,
)
from refnet.oracle.findings import RateFinding
from refnet.oracle.lineage import Breeding, Child, ScoredGeneration
from refnet.oracle.profile import Json, Profile
from refnet.oracle.section import Cases, Convention
from refnet.oracle.tallies import MINIMAL_RATE, Tally
from refnet.rng import Rng

RULES = """
R6* paper 3.3; the share ours: Parents come from the best `parent_share` of their
    species. The number of eligible parents is rounded up, and may be one more than
    that. If every member can be a parent, the share is 1. Convention: `elites`.
R11* paper 4.1: A child is bred by crossover with the chance `crossover_rate`, and is
    otherwise copied from one parent. The mate is drawn from any species with the chance
    `interspecies_rate`. A parent may be its own mate.
"""
CONVENTIONS = {"elites": Convention(0.0)}
GUESSES = [
    ("R11", {"settings": {"crossover_rate": 1}}),
    ("R11", {"settings": {"crossover_rate": 1, "interspecies_rate": 0}}),
]
# Only this share of the matings that should be visible is required, because their
# number is an estimate.
SAFETY = 0.85
# A mate from any species may come from the mother's own species. Of the mates that are
# expected to come from other species, this share is required.
FOREIGN = 0.5
LARGE_POOL = 10  # eligible parents
# If a large pool has this many children for each eligible parent, then at least one in
# this many of those parents must breed.
BROOD = 3

Couple = tuple[int, int]  # indices of genomes


def list_runs(rng: Rng, profile: Profile) -> Cases:
    """List short runs of many genomes, in which each weight identifies a parent."""

    def draw_draft(size: int, inputs: int, **changes: float) -> Json:
        return make_run(shuffle_fitnesses(rng, size, 2), inputs, **UNCHANGED, **changes)

    return {
        "no-mutation": draw_draft(40, 3, threshold=ONE_SPECIES, crossover_rate=0.0),
        "mating-rate": draw_draft(400, 8, threshold=ONE_SPECIES),
        "own-mates": draw_draft(120, 6, threshold=OWN_SPECIES, interspecies_rate=0.0),
        "foreign-mates": draw_draft(
            120, 6, threshold=OWN_SPECIES, interspecies_rate=1.0
        ),
    }


def judge_breeding(breeding: Breeding) -> None:
    if breeding.traced and "parent_share" in breeding.settings:
        judge_parents(breeding)
    judge_mating(breeding)


def judge_mating(breeding: Breeding) -> None:
    """Judge R11. A child shows crossover if no single genome had all of its weights."""
    old, _, _, traced, *_, settings, profile, tallies = breeding
    rate = settings.get("crossover_rate")
    what = "crossover: unmutated children that mix two parents' weights"
    if profile.follows("inheritance", "either"):
        seen = Tally()
        due = MINIMAL_RATE if rate is None else SAFETY * rate
        bred = [child for child in traced if not child.is_champion]
        for child, couple in guess_couples(old, bred).items():
            chance = estimate_mix_chance(old, child, couple)
            mixed = not child.lone_parents
            if not child.maybe_elite:
                seen.add(Tally(mixed, 1, due * chance, due * chance / 2))
        tallies.test_tally("R11", what, "at least", seen)
    # With exclusive mutations, a child of crossover may be more likely to stay
    # unmutated.
    if rate is not None and profile.follows("mutations", "independent"):
        every = [not child.lone_parents for child in traced]
        tallies.require_at_most("R11", what, every, rate)

    foreign = [not child.lone_species for child in traced if not child.lone_parents]
    if len(old.species) > 1:
        tallies.measure("interspecies_rate", sum(foreign), len(foreign))
    if (rate := settings.get("interspecies_rate")) is not None:
        what = "interspecies: children whose parents are from two species"
        every = [not child.lone_species for child in traced]
        tallies.require_at_most("R11", what, every, rate)
        species = [min(child.possible_species) for child in traced]
        largest = max(map(species.count, set(species)), default=0)
        elsewhere = 1 - largest / len(species) if species else 0.0
        least = FOREIGN * elsewhere * rate
        tallies.require_at_least("R11", what, foreign, least)


def guess_couples(
    old: ScoredGeneration, traced: Sequence[Child]
) -> dict[Child, Couple]:
    """Guess each child's mother, and a mate that the mother might have had.

    The mate is the mother of another child of the same species, so the only child of a
    species is left out.
    """
    broods: dict[int, list[tuple[Child, int]]] = {}  # by species, with their mothers
    for child in traced:
        mothers = child.lone_parents or child.possible_parents
        first_owners = next(iter(child.inherited.values()))
        mother = min(mothers.intersection(first_owners))
        broods.setdefault(old.species_of[mother], []).append((child, mother))
    return {
        child: (mother, brood[index - 1][1])
        for brood in broods.values()
        for index, (child, mother) in enumerate(brood)
        if len(brood) > 1
    }


def estimate_mix_chance(old: ScoredGeneration, child: Child, couple: Couple) -> float:
    """Return a lower bound on the chance that crossover would be visible in a child.

    If the parents differ in k genes, the child takes all of them from one parent in 2
    of 2^k cases. A relative of the parents may have the same mix, so only the weights
    that no other genome has are counted.
    """
    mother_links, mate_links = (old.genomes[parent].links for parent in couple)
    unique_genes = 0
    for ends in child.inherited.keys() & mother_links.keys() & mate_links.keys():
        weights = {mother_links[ends].weight, mate_links[ends].weight}
        if len(weights) == 2:
            unique_genes += all(len(old.owners[ends, w]) == 1 for w in weights)
    return max(0.0, 1 - 2 * 0.5**unique_genes)


def judge_parents(breeding: Breeding) -> None:
    """Judge R6, and warn if only a few of the eligible parents breed."""
    old, _, _, traced, *_, settings, profile, tallies = breeding
    parent_share = settings["parent_share"]
    eligible: set[int] = set()
    for place, members in enumerate(old.species):
        scores = sorted((old.scores[index] for index in members), reverse=True)
        lowest = scores[: math.ceil(parent_share * len(members)) + 1][-1]
        eligible.update(index for index in members if old.scores[index] >= lowest)

        pool = math.floor(parent_share * len(members))
        if pool >= LARGE_POOL:
            brood = [child for child in traced if child.get_sure_species() == place]
            parents = set().union(*(child.possible_parents for child in brood))
            if len(brood) >= BROOD * pool and len(parents) < pool / BROOD:
                message = (
                    f"in generation {old.number}, {len(brood)} children came from "
                    f"only {len(parents)} of the best {pool} members of a species"
                )
                tallies.add(RateFinding("W1", message, detail="parents"))
    if profile.conventions["elites"]:
        traced = [child for child in traced if not child.maybe_elite]
    outside = [any(map(eligible.isdisjoint, c.inherited.values())) for c in traced]
    what = "children of a parent that was not among the best of its species"
    tallies.require_at_most("R6", what, outside, 0.0)
