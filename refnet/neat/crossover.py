"""Crossover, which lines up two genomes by their innovation numbers (section 3.2)."""

from __future__ import annotations

from refnet.neat.genome import Genome
from refnet.neat.settings import NeatSettings
from refnet.rng import Rng


def crossover(
    fitter: Genome, other: Genome, settings: NeatSettings, rng: Rng
) -> Genome:
    """Make a child from two parents.

    Each matching gene comes from either parent at random. Disjoint and excess genes
    come from the fitter parent. So the child has the fitter parent's shape, and cannot
    gain a cycle or a duplicate link.

    Args:
        fitter, other: The parents' genomes.
        settings: Gives `stay_disabled_rate`.
        rng: The random generator.

    Returns:
        The child's genome.
    """
    nodes = dict(fitter["nodes"])
    for id in sorted(nodes):
        if rng.random() < 0.5 and id in other["nodes"]:
            nodes[id] = other["nodes"][id]
    links = dict(fitter["links"])
    for number in sorted(links):
        own = links[number]
        match = other["links"].get(number, own)
        if rng.random() < 0.5:
            links[number] = match
        if not (own["enabled"] and match["enabled"]):
            # A gene that is disabled in either parent is disabled in 75% of children
            # (section 4.1), no matter which parent gave the gene.
            enabled = rng.random() >= settings.stay_disabled_rate
            links[number] = {**links[number], "enabled": enabled}
    return {**fitter, "nodes": nodes, "links": links}
