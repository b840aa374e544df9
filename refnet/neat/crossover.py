"""Crossover by aligned genes (section 3.2)."""

from __future__ import annotations

from refnet.neat.genome import Genome
from refnet.neat.settings import Settings
from refnet.rng import Rng


def crossover(fitter: Genome, other: Genome, settings: Settings, rng: Rng) -> Genome:
    """Matching genes come from either parent; disjoint and excess genes from the fitter one.

    So the child has the fitter parent's shape, and cannot gain a cycle or a repeated link.
    """
    nodes, links = dict(fitter["nodes"]), dict(fitter["links"])
    for id in sorted(nodes):
        if rng.random() < 0.5 and id in other["nodes"]:
            nodes[id] = other["nodes"][id]
    for number in sorted(links):
        own = links[number]
        match = other["links"].get(number, own)
        if rng.random() < 0.5:
            links[number] = match
        if not (own["enabled"] and match["enabled"]):
            # One draw decides, whichever parent the gene came from: the 75% rule (section 4.1).
            enabled = rng.random() >= settings.stay_disabled_rate
            links[number] = {**links[number], "enabled": enabled}
    return {**fitter, "nodes": nodes, "links": links}
