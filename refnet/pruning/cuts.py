"""Smaller copies of a network.

ends  a link's source and target, as positions
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy
from itertools import product

from refnet.network import Link, Network

Ends = tuple[int, int]

SHARE = 5  # One link in so many is removed at once.
TRIES = 5  # single links, and as many units, before pruning gives up on a goal


def propose_cuts(network: Network, weakest: list[Ends]) -> Iterator[Network]:
    """Smaller networks, the boldest first. `weakest` has every link, in that order."""
    count = len(weakest) // SHARE
    while count > 1:
        yield remove_links(network, weakest[:count])
        count //= 2
    for ends in weakest[:TRIES]:
        yield remove_links(network, [ends])
    sources = dict.fromkeys(source for source, _ in weakest if source >= network.inputs)
    for position in [each for each in sources if each not in network.outputs][:TRIES]:
        smaller = bypass_unit(network, position)
        if smaller.size()[1] <= len(weakest):
            yield smaller


def list_weights(network: Network) -> dict[Ends, float]:
    return {
        (link.source, target): link.weight
        for target, unit in enumerate(network.units, network.inputs)
        for link in unit.links
    }


def remove_links(network: Network, links: Iterable[Ends]) -> Network:
    weights = list_weights(network)
    for ends in links:
        del weights[ends]
    return rewire(network, weights)


def bypass_unit(network: Network, position: int) -> Network:
    """Remove a hidden unit. Its readers get its sources, by links of weight 0."""
    weights = list_weights(network)
    sources = [source for source, target in weights if target == position]
    readers = [target for source, target in weights if source == position]
    weights = dict.fromkeys(product(sources, readers), 0.0) | weights
    others = {ends: weights[ends] for ends in weights if position not in ends}
    return rewire(network, others)


def rewire(network: Network, weights: dict[Ends, float]) -> Network:
    """A copy with just these links, less the hidden units that they leave idle."""
    fed = {target for _, target in weights}
    read = {source for source, target in weights if source != target}
    kept = {*range(network.inputs), *network.outputs, *(fed & read)}
    live = {ends: weights[ends] for ends in weights if kept.issuperset(ends)}
    if len(live) < len(weights):
        return rewire(network, live)
    positions = {old: new for new, old in enumerate(sorted(kept))}
    units = {}
    for old in sorted(kept)[network.inputs :]:
        units[old] = copy(network.units[old - network.inputs])
        units[old].links = []
    for (source, target), weight in weights.items():
        units[target].links.append(Link(positions[source], weight))
    outputs = [positions[old] for old in network.outputs]
    return Network(
        network.inputs, [*units.values()], outputs, network.recurrent, network.softmax
    )
