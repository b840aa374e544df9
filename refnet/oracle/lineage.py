"""A scored generation, and what its children can be seen to have inherited.

No log says who a child's parents were, but weights are drawn at random: a child that
has a link's very weight took it from a genome that had it. Where that leaves a doubt,
the judges give the implementation the benefit of it.

allele  a link's two ends and its weight
owner   a genome of the generation before that has an allele
traced  of a child: most of its alleles have owners, so its weights were not mutated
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
    number: int  # from 1
    genomes: list[Genes]
    scores: list[float]  # fitnesses, signed so that higher is better
    species: list[list[int]]  # indices into the genomes
    species_ids: list[Hashable] | None = None  # that last through the run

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

    def champions_of(self, members: list[int]) -> list[int]:
        top = max(self.scores[index] for index in members)
        return [index for index in members if self.scores[index] == top]


class Child:
    """A genome beside the generation that bred it."""

    def __init__(self, genes: Genes, old: ScoredGeneration) -> None:
        self.genes = genes
        self.inherited: dict[Ends, list[int]] = {}  # with the owners of the allele
        self.mutated: list[Allele] = []  # on links that are not new
        self.new_links = genes.links.keys() - old.all_ends
        self.new_nodes = genes.nodes.keys() - old.all_nodes
        owners = old.owners
        for ends, (_, weight, enabled) in genes.links.items():
            # A disabled link may be left alone. A whole weight is set, and not drawn.
            if enabled and not weight.is_integer() and ends not in self.new_links:
                if (ends, weight) in owners:
                    self.inherited[ends] = owners[ends, weight]
                else:
                    self.mutated.append((ends, weight))
        self.telling = bool(self.inherited or self.mutated)
        self.traced = self.telling and len(self.inherited) >= len(self.mutated)

        # Of a traced child only:
        lists = list(self.inherited.values()) if self.traced else []
        self.possible_parents: set[int] = set().union(*lists)
        self.sure_parents = {each[0] for each in lists if len(each) == 1}
        self.lone_parents = self.possible_parents.intersection(*lists)  # have it all
        self.copy_of = [i for i in self.lone_parents if old.genomes[i] == genes]
        self.maybe_elite = False  # It is the first copy of its parent,
        self.is_champion = False  # who led a species.
        homes = [{old.species_of[index] for index in each} for each in lists]
        every_home: set[int] = set().union(*homes)
        self.lone_species = every_home.intersection(*homes)  # that have it all
        self.possible_species = self.lone_species or every_home

    def sure_species(self) -> int | None:
        return min(self.lone_species) if len(self.lone_species) == 1 else None


def children_of(old: ScoredGeneration, genomes: list[Genes]) -> list[Child]:
    children = [Child(genes, old) for genes in genomes]
    champions = {i for members in old.species for i in old.champions_of(members)}
    copied: set[int] = set()
    for child in children:
        if parents := set(child.copy_of) - copied:
            parent = min(parents & champions or parents)
            child.maybe_elite = True
            if parent in champions:  # Of equals, a species has only one.
                child.is_champion = True
                champions -= set(old.species[old.species_of[parent]])
            copied |= parents
    return children


class Breeding(NamedTuple):
    """One generation, the next, and what the run has declared and shown so far."""

    old: ScoredGeneration
    new: ScoredGeneration
    children: list[Child]
    traced: list[
        Child
    ]  # none if a fitness was NaN, since the parents then had no order
    inputs: set[int]
    outputs: set[int]
    settings: Json  # It may lack any name. The rules that need it are then not checked.
    profile: Profile
    tallies: Tallies
