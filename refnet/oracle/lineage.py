"""Works out from a run which parents each child can have had.

A log does not name a child's parents. But weights are random, so a child that has
exactly the weight of an older link inherited it from a genome that had that weight.
Where the parents remain uncertain, the judges assume what is best for the
implementation.

allele  a link's two ends together with its weight
owner   a genome of the previous generation that has a given allele
traced  A child is traced if at least half of its alleles have owners, which means that
        its weights were not mutated.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from refnet.oracle.profile import Json, Profile
from refnet.oracle.rules.genomes import Ends, Genes
from refnet.oracle.tallies import Tallies

Allele = tuple[Ends, float]


@dataclass
class ScoredGeneration:
    number: int  # counted from 1
    genomes: list[Genes]
    scores: list[float]  # the fitnesses, negated when minimizing
    species: list[list[int]]  # each species as indices into `genomes`
    # Ids that stay the same through the run.
    species_ids: list[Hashable] | None = None

    @cached_property
    def species_of(self) -> dict[int, int]:
        return {i: place for place, members in enumerate(self.species) for i in members}

    @cached_property
    def owners(self) -> dict[Allele, list[int]]:
        owners: dict[Allele, list[int]] = {}
        for index, genome in enumerate(self.genomes):
            for ends, link in genome.links.items():
                owners.setdefault((ends, link.weight), []).append(index)
        return owners

    @cached_property
    def all_ends(self) -> set[Ends]:
        return set().union(*(genome.links for genome in self.genomes))

    @cached_property
    def all_nodes(self) -> set[int]:
        return set().union(*(genome.nodes for genome in self.genomes))

    def find_champions(self, members: list[int]) -> list[int]:
        top = max(self.scores[index] for index in members)
        return [index for index in members if self.scores[index] == top]


class Child:
    """A genome, and what it inherited from the previous generation."""

    def __init__(self, genes: Genes, old: ScoredGeneration) -> None:
        self.genes = genes
        # Each inherited link, with its allele's owners.
        self.inherited: dict[Ends, list[int]] = {}
        self.mutated: list[Allele] = []  # old links that have new weights
        self.new_links = genes.links.keys() - old.all_ends
        self.new_nodes = genes.nodes.keys() - old.all_nodes
        owners = old.owners
        for ends, (_, weight, enabled) in genes.links.items():
            # Skip disabled links, which a mutation may leave unchanged. Skip whole
            # weights, which were set (as in a split) and not drawn at random.
            if enabled and not weight.is_integer() and ends not in self.new_links:
                if (ends, weight) in owners:
                    self.inherited[ends] = owners[ends, weight]
                else:
                    self.mutated.append((ends, weight))
        self.has_evidence = bool(self.inherited or self.mutated)
        self.traced = self.has_evidence and len(self.inherited) >= len(self.mutated)

        # The sets below are empty unless the child is traced.
        lists = list(self.inherited.values()) if self.traced else []
        self.possible_parents: set[int] = set().union(*lists)
        self.sure_parents = {each[0] for each in lists if len(each) == 1}
        # Each of these genomes has all the inherited alleles.
        self.lone_parents = self.possible_parents.intersection(*lists)
        self.copy_of = [i for i in self.lone_parents if old.genomes[i] == genes]
        self.maybe_elite = False  # whether it is the first exact copy of its parent
        self.is_champion = False  # whether that parent was also the best of a species
        species = [{old.species_of[index] for index in each} for each in lists]
        any_species: set[int] = set().union(*species)
        # Each of these species has all the inherited alleles.
        self.lone_species = any_species.intersection(*species)
        self.possible_species = self.lone_species or any_species

    def get_sure_species(self) -> int | None:
        """Return the species that bred the child, if only one species can have."""
        return min(self.lone_species) if len(self.lone_species) == 1 else None


def trace_children(old: ScoredGeneration, genomes: list[Genes]) -> list[Child]:
    children = [Child(genes, old) for genes in genomes]
    champions = {i for members in old.species for i in old.find_champions(members)}
    copied: set[int] = set()
    for child in children:
        if parents := set(child.copy_of) - copied:
            parent = min(parents & champions or parents)
            child.maybe_elite = True
            # A species has only one champion, even if several members are equally fit.
            if parent in champions:
                child.is_champion = True
                champions -= set(old.species[old.species_of[parent]])
            copied |= parents
    return children


class Breeding(NamedTuple):
    """Two successive generations, and what the run has declared and shown so far."""

    old: ScoredGeneration
    new: ScoredGeneration
    children: list[Child]
    # The traced children. It is empty if a fitness was NaN, because the parents then
    # have no ranking.
    traced: list[Child]
    inputs: set[int]
    outputs: set[int]
    # If a setting is missing, the rules that need it are not checked.
    settings: Json
    profile: Profile
    tallies: Tallies
