"""The mutations (section 3.1). A mutation that is not possible changes nothing."""

from __future__ import annotations

from refnet.neat.genome import (
    Genome,
    NodeGene,
    link_gene,
    list_hidden_nodes,
    node_gene,
    replace_weights,
)
from refnet.neat.innovation import Innovations
from refnet.neat.settings import NeatSettings
from refnet.network import input_ids
from refnet.rng import Rng


def mutate(
    genome: Genome, settings: NeatSettings, rng: Rng, innovations: Innovations
) -> Genome:
    """Apply each mutation at its own rate. The first three are the paper's."""
    if rng.chance(settings.weight_rate):
        genome = mutate_weights(genome, settings, rng)
    if rng.chance(settings.add_node_rate):
        genome = add_node(genome, settings, rng, innovations)
    if rng.chance(settings.add_link_rate):
        genome = add_link(genome, settings, rng, innovations)
    if rng.chance(settings.enable_rate):
        genome = enable_link(genome, rng)
    if rng.chance(settings.delete_link_rate):
        genome = delete_link(genome, rng)
    if rng.chance(settings.delete_node_rate):
        genome = delete_node(genome, rng)
    if rng.chance(settings.activation_rate):
        genome = mutate_activation(genome, settings, rng)
    if rng.chance(settings.aggregation_rate):
        genome = mutate_aggregation(genome, settings, rng)
    return genome


def mutate_weights(genome: Genome, settings: NeatSettings, rng: Rng) -> Genome:
    """Perturb or replace every weight and every bias.

    Args:
        genome: The genome to start from.
        settings: Gives `replace_rate`, `weight_range` and `step`.
        rng: The random generator.

    Returns:
        A new genome.
    """

    def mutate_weight(weight: float) -> float:
        if rng.random() < settings.replace_rate:
            return rng.within(settings.weight_range)
        return weight + rng.within(settings.step)

    nodes = genome["nodes"]
    links = genome["links"]
    biases = {id: mutate_weight(nodes[id]["bias"]) for id in sorted(nodes)}
    weights = {n: mutate_weight(links[n]["weight"]) for n in sorted(links)}
    return replace_weights(genome, biases, weights)


def add_node(
    genome: Genome, settings: NeatSettings, rng: Rng, innovations: Innovations
) -> Genome:
    """Split a random enabled link by a new node, and disable the old link.

    The link into the new node has weight 1, and the link out of it has the old weight.
    So the mutation changes the network's outputs as little as possible.

    Args:
        genome: The genome to start from.
        settings: Gives the new node's activation, and the limits on size.
        rng: The random generator.
        innovations: Numbers the new genes.

    Returns:
        A new genome.
    """
    enabled = index_links(genome, enabled=True)
    if not enabled or not has_room(genome, settings, nodes=1, links=2):
        return genome
    number = rng.choice(enabled)
    old = genome["links"][number]
    id = innovations.split(old["source"], old["target"], genome["nodes"])
    genome = switch_link(genome, number, enabled=False)
    genome = put_node(genome, id, make_hidden_gene(0.0, settings, rng))
    genome = put_link(genome, old["source"], id, 1.0, innovations)
    return put_link(genome, id, old["target"], old["weight"], innovations)


def add_link(
    genome: Genome, settings: NeatSettings, rng: Rng, innovations: Innovations
) -> Genome:
    """Join two unconnected nodes by a link of random weight.

    Args:
        genome: The genome to start from. Unless it is recurrent, the new link never
            closes a cycle.
        settings: Gives `weight_range` and `max_links`.
        rng: The random generator.
        innovations: Numbers the new gene.

    Returns:
        A new genome.
    """
    if not has_room(genome, settings, nodes=0, links=1):
        return genome
    for target in rng.shuffled(sorted(genome["nodes"])):
        sources = list_possible_sources(genome, target)
        if sources:
            weight = rng.within(settings.weight_range)
            return put_link(genome, rng.choice(sources), target, weight, innovations)
    return genome


def list_possible_sources(genome: Genome, target: int) -> list[int]:
    """List the nodes from which a new link may lead to the target."""
    genes = genome["links"].values()
    barred = {gene["source"] for gene in genes if gene["target"] == target}
    if not genome["recurrent"]:
        barred |= find_downstream(genome, target)
    ids = input_ids(genome["inputs"]) + sorted(genome["nodes"])
    return [id for id in ids if id not in barred]


def find_downstream(genome: Genome, start: int) -> set[int]:
    """Find a node and every node that it feeds, directly or not.

    Disabled links count too, because they may be enabled again.
    """
    targets: dict[int, list[int]] = {id: [] for id in genome["nodes"]}
    for gene in genome["links"].values():
        if gene["source"] >= 0:
            targets[gene["source"]].append(gene["target"])
    reached = set()
    stack = [start]
    while stack:
        node = stack.pop()
        if node not in reached:
            reached.add(node)
            stack += targets[node]
    return reached


def enable_link(genome: Genome, rng: Rng) -> Genome:
    disabled = index_links(genome, enabled=False)
    if not disabled:
        return genome
    return switch_link(genome, rng.choice(disabled), enabled=True)


def delete_link(genome: Genome, rng: Rng) -> Genome:
    links = dict(genome["links"])
    if links:
        del links[rng.choice(sorted(links))]
    return {**genome, "links": links}


def delete_node(genome: Genome, rng: Rng) -> Genome:
    """Remove a hidden node and its links."""
    hidden = list_hidden_nodes(genome)
    if not hidden:
        return genome
    gone = rng.choice(hidden)
    nodes = {id: node for id, node in genome["nodes"].items() if id != gone}
    links = {
        number: gene
        for number, gene in genome["links"].items()
        if gone not in (gene["source"], gene["target"])
    }
    return {**genome, "nodes": nodes, "links": links}


def mutate_activation(genome: Genome, settings: NeatSettings, rng: Rng) -> Genome:
    """Give a random hidden node a random activation."""
    hidden = list_hidden_nodes(genome)
    if not hidden:
        return genome
    id = rng.choice(hidden)
    node = genome["nodes"][id].copy()
    node["activation"] = rng.choice(settings.activations)
    node["gain"] = settings.get_gain(node["activation"])
    return put_node(genome, id, node)


def mutate_aggregation(genome: Genome, settings: NeatSettings, rng: Rng) -> Genome:
    """Give a random hidden node a random aggregation."""
    hidden = list_hidden_nodes(genome)
    if not hidden:
        return genome
    id = rng.choice(hidden)
    node = genome["nodes"][id].copy()
    node["aggregation"] = rng.choice(settings.aggregations)
    return put_node(genome, id, node)


def make_hidden_gene(bias: float, settings: NeatSettings, rng: Rng) -> NodeGene:
    activation = rng.choice(settings.activations)
    aggregation = rng.choice(settings.aggregations)
    gain = settings.get_gain(activation)
    return node_gene(bias, activation, gain, aggregation=aggregation)


def put_node(genome: Genome, id: int, node: NodeGene) -> Genome:
    return {**genome, "nodes": {**genome["nodes"], id: node}}


def put_link(
    genome: Genome, source: int, target: int, weight: float, innovations: Innovations
) -> Genome:
    links = dict(genome["links"])
    links[innovations.link(source, target)] = link_gene(source, target, weight)
    return {**genome, "links": links}


def switch_link(genome: Genome, number: int, enabled: bool) -> Genome:
    links = dict(genome["links"])
    links[number] = {**links[number], "enabled": enabled}
    return {**genome, "links": links}


def index_links(genome: Genome, enabled: bool) -> list[int]:
    """List the innovation numbers of the enabled links, or of the disabled links."""
    links = genome["links"]
    return [number for number in sorted(links) if links[number]["enabled"] == enabled]


def has_room(genome: Genome, settings: NeatSettings, nodes: int, links: int) -> bool:
    """Whether the genome may gain this many nodes and links, within the limits."""
    hidden = len(genome["nodes"]) - genome["outputs"]
    if nodes and hidden + nodes > settings.max_hidden:
        return False
    return len(genome["links"]) + links <= settings.max_links
