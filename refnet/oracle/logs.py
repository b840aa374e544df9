"""refnet's own runs, as the lines that `audit` reads."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any

from refnet.files.fields import numbers_to_json
from refnet.files.networks import genome_to_json, network_to_json
from refnet.network import Network
from refnet.oracle.profile import SETTINGS, Json
from refnet.parameters import parameters
from refnet.search.population import Population


def generation_line(population: Population, fitnesses: Iterable[float]) -> str:
    """The generation that is about to be told these fitnesses, and its settings."""
    settings = population.settings
    ids = {index: each.id for each in population.species for index in each.members}
    line = {
        "name": "refnet",
        "settings": {name: getattr(settings, name) for name in SETTINGS},
        "minimize": settings.minimize,
        "recurrent": population.genomes[0]["recurrent"],
        "genomes": [genome_to_json(genome) for genome in population.genomes],
        "fitnesses": numbers_to_json(fitnesses)[: len(population.genomes)],
        "species": [ids[index] for index in sorted(ids)],
    }
    return json.dumps(line)


def step_line(
    network: Network,
    before: Sequence[float],
    samples: Sequence[Any],
    **options: object,
) -> str:
    """A step that took the network's parameters from `before` to what they are.

    The options are those of `train` that the step used, such as `rate` and `loss`.
    """
    if network.recurrent:  # A line holds one sequence.
        [sequence] = samples
        samples = list(zip(*sequence))
    line: Json = {
        "name": "refnet",
        "network": network_to_json(network),
        "rows": [list(inputs) for inputs, _ in samples],
        "targets": [list(targets) for _, targets in samples],
        "before": list(before),
        "after": parameters(network),
    }
    return json.dumps(line | options)
