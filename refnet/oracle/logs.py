"""Writes refnet's own runs as the lines that `audit` reads."""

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
    """Describe a population's current generation as one line of a log for `audit`.

    Call this after `population.ask()` and before `population.tell(fitnesses)`. The line
    includes the population's settings. Only a run with the `paper` preset is suitable
    for an audit, because the default search does more than NEAT.

    Args:
        population: The population whose generation has just been scored.
        fitnesses: The fitness of each network, in the order in which `ask` returned the
            networks.

    Returns:
        One line of JSON, without a newline.
    """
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
    """Describe one step of training as one line of a log for `audit`.

    Args:
        network: The network, after the step.
        before: The network's parameters before the step, as `refnet.parameters`
            returned them.
        samples: The batch of the step, as pairs of inputs and targets. For a recurrent
            network, it must be a list of exactly one sequence.
        options: The options of `train` that the step used, such as `rate` and `loss`.
            They are copied into the line.

    Returns:
        One line of JSON, without a newline.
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
