"""Convert networks and genomes to and from JSON."""

from __future__ import annotations

from typing import Any

from refnet.errors import RefnetError
from refnet.files.fields import Fields, number_to_json
from refnet.functions import ACTIVATIONS, AGGREGATIONS
from refnet.functions.own import require_activation
from refnet.neat.genome import (
    Genome,
    NodeGene,
    link_gene,
    make_gene_from_unit,
    node_gene,
    validate,
)
from refnet.network import Link, Network, Unit, input_ids

MAX_WIDTH = 1_000_000  # The most inputs, and the most outputs, that a file may have.


def node_to_json(id: int, node: NodeGene) -> dict[str, Any]:
    return {
        "id": id,
        "bias": number_to_json(node["bias"]),
        "activation": node["activation"],
        "gain": number_to_json(node["gain"]),
        "response": number_to_json(node["response"]),
        "aggregation": node["aggregation"],
    }


def node_from_json(node: Fields) -> NodeGene:
    bias = node.number("bias")
    activation = node.text("activation")
    if activation not in ACTIVATIONS:
        require_activation(node.path("activation"), activation)
    return node_gene(
        bias,
        activation,
        node.number("gain", 1.0),
        node.number("response", 1.0),
        node.choice("aggregation", AGGREGATIONS, "sum"),
    )


def network_to_json(network: Network) -> dict[str, Any]:
    ids = network.ids()
    units = []
    for unit in network.units:
        links = [
            {"source": ids[link.source], "weight": number_to_json(link.weight)}
            for link in unit.links
        ]
        units.append(
            {**node_to_json(unit.id, make_gene_from_unit(unit)), "links": links}
        )
    return {
        "inputs": network.inputs,
        "outputs": [ids[position] for position in network.outputs],
        "recurrent": network.recurrent,
        "softmax": network.softmax,
        "units": units,
    }


def network_from_json(fields: Fields) -> Network:
    inputs = fields.whole("inputs", 1, MAX_WIDTH)
    recurrent = fields.flag("recurrent", False)
    entries = fields.objects("units")
    position = {id: i for i, id in enumerate(input_ids(inputs))}
    for entry in entries:
        if entry.whole("id") in position:
            entry.refuse("id", "unique among the units")
        position[entry.whole("id")] = len(position)
    units = []
    for entry in entries:
        id = entry.whole("id")
        links = []
        for link in entry.objects("links"):
            source = link.whole("source", -inputs)
            if source not in position:
                raise RefnetError(
                    f"link {source} -> {id} comes from missing unit {source}"
                )
            if position[source] >= position[id] and not recurrent:
                link.refuse(
                    "source",
                    "an input or an earlier unit, because the network is feed-forward",
                )
            links.append(Link(position[source], link.number("weight")))
        units.append(Unit(id, links=links, **node_from_json(entry)))
    outputs = fields.wholes("outputs")
    if not outputs or len(set(outputs) & set(position)) < len(outputs):
        fields.refuse("outputs", "the ids of one or more units, without duplicates")
    positions = [position[id] for id in outputs]
    return Network(inputs, units, positions, recurrent, fields.flag("softmax", False))


def genome_to_json(genome: Genome) -> dict[str, Any]:
    return {
        **genome,
        "nodes": [node_to_json(id, node) for id, node in genome["nodes"].items()],
        "links": [
            {"innovation": number, **link, "weight": number_to_json(link["weight"])}
            for number, link in genome["links"].items()
        ],
    }


def genome_from_json(fields: Fields) -> Genome:
    genome = form_from_json(fields)
    for node in fields.objects("nodes"):
        id = node.whole("id")
        if id in genome["nodes"]:
            node.refuse("id", "unique among the nodes")
        genome["nodes"][id] = node_from_json(node)
    for link in fields.objects("links"):
        number = link.whole("innovation")
        if number in genome["links"]:
            link.refuse("innovation", "unique among the links")
        genome["links"][number] = link_gene(
            link.whole("source", -genome["inputs"]),
            link.whole("target"),
            link.number("weight"),
            link.flag("enabled", True),
        )
    validate(genome)
    return genome


def form_to_json(genome: Genome) -> dict[str, Any]:
    """Return a genome's fields without its genes. All genomes of a run share them."""
    return {k: v for k, v in genome.items() if k not in ("nodes", "links")}


def form_from_json(fields: Fields) -> Genome:
    """Read the fields that `form_to_json` wrote, as a genome without genes."""
    return {
        "inputs": fields.whole("inputs", 1, MAX_WIDTH),
        "outputs": fields.whole("outputs", 1, MAX_WIDTH),
        "recurrent": fields.flag("recurrent", False),
        "softmax": fields.flag("softmax", False),
        "nodes": {},
        "links": {},
    }
