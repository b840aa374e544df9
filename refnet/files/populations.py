"""Convert a population to and from JSON.

The file has all the state that a resumed run needs to give the same results.
"""

from __future__ import annotations

import math
from dataclasses import asdict
from typing import Any

from refnet.errors import RefnetError, require_number
from refnet.files import searches
from refnet.files.fields import Fields, number_to_json, numbers_to_json
from refnet.files.gene_tables import genomes_from_json, genomes_to_json
from refnet.files.migration import migrate_population
from refnet.files.networks import form_from_json, form_to_json
from refnet.neat.genome import Genome
from refnet.neat.species import Species
from refnet.search.ancestors import validate_to_breed
from refnet.search.history import Generation
from refnet.search.neat import Neat
from refnet.search.population import Population
from refnet.search.search import Search
from refnet.search.settings import as_settings

VERSION = 3


def population_to_json(population: Population) -> dict[str, Any]:
    neat = population.neat
    champions = population.champions
    return {
        **form_to_json(neat.genomes[0]),
        "settings": asdict(population.settings),
        "task": population.task,
        "allowance": population.allowance,
        **searches.search_to_json(population, genomes_to_json),
        "returned": searches.finalists_to_json(population.returned, genomes_to_json),
        "champions": {
            "generations": [generation for generation, _ in champions],
            **genomes_to_json([genome for _, genome in champions]),
        },
        "history": list(map(generation_to_json, population.history)),
        "threshold": neat.threshold,
        "next_node": neat.next_node,
        "next_link": neat.next_link,
        "next_species": neat.next_species,
        "species": list(map(species_to_json, neat.species)),
        "scores": numbers_to_json(neat.scores),
        "genomes": genomes_to_json(neat.genomes),
    }


def species_to_json(species: Species) -> dict[str, Any]:
    return {**vars(species), "best": number_to_json(species.best)}


def generation_to_json(generation: Generation) -> dict[str, Any]:
    return {
        "number": generation.number,
        "evaluations": generation.evaluations,
        "best": number_to_json(generation.best),
        "mean": number_to_json(generation.mean),
        "species": list(generation.species),
        "sizes": list(generation.species.values()),
        "hidden": generation.hidden,
        "links": generation.links,
        "best_so_far": number_to_json(generation.best_so_far),
        "found_by": generation.found_by,
    }


def population_from_json(fields: Fields) -> Population:
    fields = migrate_population(fields)
    like = form_from_json(fields)
    next_node = fields.whole("next_node")
    next_link = fields.whole("next_link")

    def read(table: Fields) -> list[Genome]:
        genomes = genomes_from_json(table, like)
        for genome in genomes:
            validate_to_breed(genome)
            if max(genome["nodes"]) >= next_node:
                raise RefnetError("next_node must be above every node's id")
            if max(genome["links"], default=-1) >= next_link:
                raise RefnetError("next_link must be above every innovation number")
        return genomes

    # Skip __init__, which would create new random genomes.
    population = Population.__new__(Population)
    population.settings = settings = as_settings(fields.object("settings").data)
    seed = fields.whole("seed", 0, math.inf)
    Search.__init__(population, like["inputs"], seed, settings.minimize)
    searches.read_search(population, fields, read)
    population.neat = Neat(
        read(fields.object("genomes")),
        list(map(species_from_json, fields.objects("species"))),
        require_number("threshold", fields.number("threshold")),
        next_node,
        next_link,
        fields.whole("next_species"),
        fields.numbers("scores"),
    )
    population.task = fields.text("task") if fields.has("task") else None
    population.allowance = fields.whole("allowance")
    population.returned = searches.finalists_from_json(fields.object("returned"), read)
    population.history = list(map(generation_from_json, fields.objects("history")))
    champions = fields.object("champions")
    genomes = read(champions)
    numbers = champions.wholes("generations")
    if len(numbers) != len(genomes):
        champions.refuse("generations", "a list with one number for each genome")
    population.champions = list(zip(numbers, genomes))
    population.plan = None
    require_consistent(population)
    return population


def species_from_json(entry: Fields) -> Species:
    return Species(
        entry.whole("id"),
        entry.wholes("members"),
        entry.number("best"),
        entry.whole("stagnant"),
    )


def generation_from_json(entry: Fields) -> Generation:
    ids = entry.wholes("species")
    sizes = entry.wholes("sizes")
    if len(sizes) != len(ids):
        entry.refuse("sizes", "a list with one number for each species")
    return Generation(
        entry.whole("number"),
        entry.whole("evaluations"),
        entry.number("best"),
        entry.number("mean"),
        dict(zip(ids, sizes)),
        entry.whole("hidden"),
        entry.whole("links"),
        entry.number("best_so_far"),
        entry.text("found_by"),
    )


def require_consistent(population: Population) -> None:
    """Raise an error if the parts of a population contradict each other."""
    groups = [species.members for species in population.species]
    members = sorted(index for group in groups for index in group)
    if not members or members != list(range(len(population.genomes))) or [] in groups:
        raise RefnetError(
            "each genome must be in one species, and no species may be empty"
        )
    has_begun = bool(population.rounds or population.neat.scores)
    parts = population.history, population.finalists.queue, population.champions
    if has_begun != all(parts):
        raise RefnetError(
            "a population must have a history, finalists and champions if its run has "
            "started, and must not have them otherwise"
        )
