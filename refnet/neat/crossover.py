"""Crossover by aligned genes (section 3.2)."""

from __future__ import annotations

from refnet.neat.genome import Genome
from refnet.neat.settings import Settings
from refnet.rng import Rng


def crossover(fitter: Genome, other: Genome, settings: Settings, rng: Rng) -> Genome:
    """Matching genes come from either parent; disjoint and excess genes from the fitter one.

    So the child has the fitter parent's shape, and cannot gain a cycle or a repeated link.
    """
    nodes, links = {}, {}
    for id, node in sorted(fitter["nodes"].items()):
        nodes[id] = node if rng.chance(0.5) else other["nodes"].get(id, node)
    for number, link in sorted(fitter["links"].items()):
        match = other["links"].get(number, link)
        gene = link if rng.chance(0.5) else match
        if not (link["enabled"] and match["enabled"]):
            # One draw decides, whichever parent the gene came from: the 75% rule (section 4.1).
            gene = {**gene, "enabled": not rng.chance(settings.stay_disabled_rate)}
        links[number] = gene
    return {**fitter, "nodes": nodes, "links": links}
