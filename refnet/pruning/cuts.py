"""Make smaller copies of a network. Such a change is called a cut.

A link is identified by its ends: the positions of its source and its target.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from copy import copy
from itertools import product

from refnet.network import Link, Network

Ends = tuple[int, int]

LARGEST_CUT_DIVISOR = 5  # The largest cut removes the number of links divided by this.
TRIES = 5  # Pruning tries this many single links and this many units before it stops.


def propose_cuts(network: Network, weakest: list[Ends]) -> Iterator[Network]:
    """Yield smaller copies of a network, starting with the largest cut.

    `weakest` lists every link, from the least important to the most important.
    """
    count = len(weakest) // LARGEST_CUT_DIVISOR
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
    """Return the weight of each link, by the link's ends."""
    return {
        (link.source, target): link.weight
        for target, unit in enumerate(network.units, network.inputs)
        for link in unit.links
    }


def remove_links(network: Network, links: Iterable[Ends]) -> Network:
    weights = list_weights(network)
    for ends in links:
        del weights[ends]
    return copy_with_links(network, weights)


def bypass_unit(network: Network, position: int) -> Network:
    """Return a copy without one hidden unit.

    New links of weight 0 connect the unit's sources to the units that it fed.
    """
    weights = list_weights(network)
    sources = [source for source, target in weights if target == position]
    readers = [target for source, target in weights if source == position]
    weights = dict.fromkeys(product(sources, readers), 0.0) | weights
    others = {ends: weights[ends] for ends in weights if position not in ends}
    return copy_with_links(network, others)


def copy_with_links(network: Network, weights: dict[Ends, float]) -> Network:
    """Return a copy that has only the given links.

    A hidden unit with no incoming or no outgoing link is removed, with its links.
    """
    fed = {target for _, target in weights}
    read = {source for source, target in weights if source != target}
    kept = {*range(network.inputs), *network.outputs, *(fed & read)}
    live = {ends: weights[ends] for ends in weights if kept.issuperset(ends)}
    if len(live) < len(weights):
        return copy_with_links(network, live)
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
