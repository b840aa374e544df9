"""Convert a novelty search, with its population and archive, to and from JSON."""

from __future__ import annotations

from typing import Any

from refnet.errors import RefnetError
from refnet.files import from_document, to_document
from refnet.files.fields import Fields
from refnet.files.networks import genome_from_json, genome_to_json
from refnet.variants.behaviours import as_behaviour
from refnet.variants.novelty import Individual, NoveltySearch


def novelty_to_json(search: NoveltySearch) -> dict[str, Any]:
    return {
        "name": search.name,
        "neighbours": search.neighbours,
        "archive_size": search.archive_size,
        "archive": list(map(individual_to_json, search.archive)),
        "latest": list(map(individual_to_json, search.latest)),
        # This is a complete document, because a population has its own format version.
        "population": to_document(search.population),
    }


def individual_to_json(individual: Individual) -> dict[str, Any]:
    return {
        "behaviour": individual.behaviour,
        "genome": genome_to_json(individual.genome),
    }


def novelty_from_json(fields: Fields) -> NoveltySearch:
    # Skip __init__, which would create a new population.
    search = NoveltySearch.__new__(NoveltySearch)
    search.name = fields.text("name")
    search.neighbours = fields.whole("neighbours", 1)
    search.archive_size = fields.whole("archive_size")
    search.archive = list(map(individual_from_json, fields.objects("archive")))
    search.latest = list(map(individual_from_json, fields.objects("latest")))
    population = fields.object("population")
    if population.text("kind") != "population":
        population.refuse("kind", "'population'")
    search.population = from_document(population.data)
    search.disable_fits()
    if len({len(one.behaviour) for one in search.archive + search.latest}) > 1:
        raise RefnetError("the behaviours must all have one length")
    if not search.latest and (search.history or search.archive):
        fields.refuse("latest", "the generation that was scored last")
    return search


def individual_from_json(entry: Fields) -> Individual:
    behaviour = as_behaviour(entry.numbers("behaviour"), entry.path("behaviour"))
    return Individual(genome_from_json(entry.object("genome")), behaviour)
