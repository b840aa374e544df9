"""The genetic encoding (section 3.1), and the network that a genome stands for.

node gene   describes an output (ids 0, 1, ...) or a hidden unit. Inputs need no gene
link gene   describes a connection. Its key is its innovation number, which marks the
            mutation that it came from

No function alters a genome or a gene. Each function returns a new genome, so relatives
can safely share the genes that they have in common.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from typing import TypedDict

from refnet.errors import RefnetError, require_choice
from refnet.functions import ACTIVATIONS, AGGREGATIONS
from refnet.functions.own import require_activation
from refnet.network import Link, Network, Unit


class NodeGene(TypedDict):
    bias: float
    activation: str
    gain: float
    response: float
    aggregation: str


class LinkGene(TypedDict):
    source: int
    target: int
    weight: float
    enabled: bool


class Genome(TypedDict):
    """The genes of a network, as a plain dict.

    Attributes:
        inputs: The number of inputs. Their ids are -1, -2, ...
        outputs: The number of outputs. Their ids are 0, 1, ...
        recurrent: Whether links may form cycles.
        softmax: Whether the outputs are turned into probabilities.
        nodes: The node genes by id. Each is a dict of `bias`, `activation`, `gain`,
            `response` and `aggregation`, as in `Unit`.
        links: The link genes by innovation number. Each is a dict of `source` and
            `target`, which are ids, and of `weight` and `enabled`.
    """

    inputs: int
    outputs: int
    recurrent: bool
    softmax: bool
    nodes: dict[int, NodeGene]
    links: dict[int, LinkGene]


def node_gene(
    bias: float,
    activation: str = "logistic",
    gain: float = 1.0,
    response: float = 1.0,
    aggregation: str = "sum",
) -> NodeGene:
    return {
        "bias": bias,
        "activation": activation,
        "gain": gain,
        "response": response,
        "aggregation": aggregation,
    }


def link_gene(
    source: int, target: int, weight: float, enabled: bool = True
) -> LinkGene:
    return {"source": source, "target": target, "weight": weight, "enabled": enabled}


def make_gene_from_unit(unit: Unit) -> NodeGene:
    return node_gene(
        unit.bias, unit.activation, unit.gain, unit.response, unit.aggregation
    )


def list_hidden_nodes(genome: Genome) -> list[int]:
    return sorted(genome["nodes"])[genome["outputs"] :]


def decode(genome: Genome) -> Network:
    """Check a genome, and build its network.

    Args:
        genome: Any genome, such as `population.best` or a genome from a file.

    Returns:
        A new network. It leaves out disabled links, and units that no output depends
            on.
    """
    validate(genome)
    return express(genome)


def express(genome: Genome) -> Network:
    """Build the network of a valid genome, from the units that an output depends on."""
    inputs = genome["inputs"]
    outputs = range(genome["outputs"])
    incoming = group_links_by_target(genome)
    order = order_nodes(outputs, incoming, genome["recurrent"])
    position = dict(zip(order, count(inputs)))
    units = []
    for id in order:
        weights = incoming[id]
        links = []
        # Sorted, so that the order of the genes cannot change how a sum is rounded.
        for source in sorted(weights):
            place = position[source] if source >= 0 else -1 - source
            links.append(Link(place, weights[source]))
        gene = genome["nodes"][id]
        unit = Unit(
            id,
            gene["bias"],
            links,
            gene["activation"],
            gene["gain"],
            gene["response"],
            gene["aggregation"],
        )
        units.append(unit)
    places = [position[id] for id in outputs]
    return Network(inputs, units, places, genome["recurrent"], genome["softmax"])


def group_links_by_target(genome: Genome) -> dict[int, dict[int, float]]:
    """For each node, the weights of its enabled links, by source."""
    incoming: dict[int, dict[int, float]] = {id: {} for id in genome["nodes"]}
    for gene in genome["links"].values():
        if gene["enabled"]:
            incoming[gene["target"]][gene["source"]] = gene["weight"]
    return incoming


def order_nodes(
    wanted: Iterable[int], incoming: dict[int, dict[int, float]], recurrent: bool
) -> list[int]:
    """List the wanted nodes and all that they depend on, each after its sources.

    This is a depth-first search. It has its own stack, because recursion on a long
    chain of nodes would pass Python's limit.
    """
    done: dict[int, None] = {}  # Dicts serve as sets that keep their order.
    path: dict[int, None] = {}  # The nodes that still wait for their sources.
    stack = sorted(wanted, reverse=True)
    while stack:
        node = stack[-1]
        if node in path:
            del path[node]
            done[stack.pop()] = None
        elif node in done:
            stack.pop()
        else:
            path[node] = None
            for source in sorted(incoming[node], reverse=True):
                if source < 0:  # Only inputs are left.
                    break
                if source not in path:
                    stack.append(source)
                elif not recurrent:
                    raise make_cycle_error(list(path), source)
    return list(done)


def make_cycle_error(path: list[int], source: int) -> RefnetError:
    cycle = [source, *reversed(path[path.index(source) :])]
    arrows = " -> ".join(map(str, cycle))
    return RefnetError(f"cycle in a feed-forward genome: {arrows}")


def validate(genome: Genome) -> None:
    """Refuse a missing node, a duplicate link, or a cycle in a feed-forward genome."""
    keys = Genome.__annotations__.keys()
    if not isinstance(genome, dict) or genome.keys() != keys:
        raise RefnetError(f"expected a genome, a dict of {', '.join(keys)}")
    nodes = genome["nodes"]
    for id in range(genome["outputs"]):
        if id not in nodes:
            raise RefnetError(f"output {id} has no node gene")
    for id, node in nodes.items():
        if id < 0:
            raise RefnetError(f"node {id} has a negative id, which is for inputs")
        if node["activation"] not in ACTIVATIONS:
            require_activation(f"activation in node {id}:", node["activation"])
        if node["aggregation"] not in AGGREGATIONS:
            where = f"aggregation in node {id}:"
            require_choice(where, node["aggregation"], AGGREGATIONS)
    seen = set()
    for gene in genome["links"].values():
        ends = source, target = gene["source"], gene["target"]
        if source not in nodes and not -genome["inputs"] <= source < 0:
            raise make_link_error(gene, f"comes from missing unit {source}")
        if target not in nodes:
            raise make_link_error(gene, f"leads to missing unit {target}")
        if ends in seen:
            raise make_link_error(gene, "occurs twice")
        seen.add(ends)
    order_nodes(nodes, group_links_by_target(genome), genome["recurrent"])


def make_link_error(gene: LinkGene, fault: str) -> RefnetError:
    return RefnetError(f"link {gene['source']} -> {gene['target']} {fault}")


def replace_weights(
    genome: Genome, biases: dict[int, float], weights: dict[int, float]
) -> Genome:
    """A copy with new biases for some nodes and new weights for some links."""
    nodes = genome["nodes"].copy()
    for id, bias in biases.items():
        nodes[id] = nodes[id].copy()
        nodes[id]["bias"] = bias
    links = genome["links"].copy()
    for number, weight in weights.items():
        links[number] = links[number].copy()
        links[number]["weight"] = weight
    return {**genome, "nodes": nodes, "links": links}


def write_back(genome: Genome, network: Network) -> Genome:
    """Copy a network's biases and weights into its genome, for example after training.

    Args:
        genome: The genome that the network was decoded from. It is not changed.
        network: The network with the new weights.

    Returns:
        A new genome.
    """
    validate(genome)
    ids = network.ids()
    numbers = {(g["source"], g["target"]): n for n, g in genome["links"].items()}
    biases = {unit.id: unit.bias for unit in network.units}
    weights = {}
    try:
        for unit in network.units:
            for link in unit.links:
                weights[numbers[ids[link.source], unit.id]] = link.weight
        return replace_weights(genome, biases, weights)
    except KeyError as gene:
        message = f"the network is not this genome's: there is no gene {gene}"
        raise RefnetError(message) from None
