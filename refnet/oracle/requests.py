"""Reads a request: its network, its rows and the features that it needs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from refnet.files.fields import Fields
from refnet.files.networks import genome_from_json, network_from_json
from refnet.neat.genome import express
from refnet.network import Network, input_ids
from refnet.oracle.profile import Json, Profile

GENOME_OPERATIONS = ("forward", "trace", "advance", "decode")
NETWORK_OPERATIONS = ("predict", "loss", "gradient", "train")
DECLINED = "the adapter says: "  # the start of a reason that the adapter gave


class Unsupported(Exception):
    """A case does not apply to this implementation. The message says why."""


class Graph(NamedTuple):
    """The parts that a genome and a network have in common."""

    nodes: list[Json]
    links: list[Json]
    outputs: list[int]
    recurrent: bool
    softmax: bool

    def list_free_nodes(self) -> list[Json]:
        """List the nodes that may have any activation: all but softmax outputs."""
        fixed = self.outputs if self.softmax else []
        return [node for node in self.nodes if node["id"] not in fixed]

    def count_readers(self) -> Counter[int]:
        """Count the outgoing links of each unit that has any."""
        return Counter(link["source"] for link in self.links if link["source"] >= 0)

    def has_depth(self) -> bool:
        """Whether the network has a hidden unit, or a link between two units."""
        return bool(self.count_readers()) or len(self.nodes) > len(self.outputs)


def read_graph(request: Json) -> Graph:
    if "genome" in request:
        document = request["genome"]
        nodes = document["nodes"]
        links = document["links"]
        outputs = list(range(document["outputs"]))
    else:
        document = request["network"]
        nodes = document["units"]
        links = [
            link | {"target": node["id"], "enabled": True}
            for node in nodes
            for link in node["links"]
        ]
        outputs = document["outputs"]
    return Graph(nodes, links, outputs, document["recurrent"], document["softmax"])


def find_reachable(starts: Iterable[int], links: Iterable[tuple[int, int]]) -> set[int]:
    """Find the starts and all nodes that (source, target) links lead to from them."""
    targets: dict[int, list[int]] = {}
    for source, target in links:
        targets.setdefault(source, []).append(target)
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        new = set(targets.get(waiting.pop(), [])) - reached
        reached |= new
        waiting += new
    return reached


def list_genomes(request: Json) -> list[Json]:
    one = [request["genome"]] if "genome" in request else []
    return [*one, *request.get("representatives", []), *request.get("genomes", [])]


def build_network(request: Json) -> Network:
    if "network" in request:
        return network_from_json(Fields(request["network"]))
    return express(genome_from_json(Fields(request["genome"])))


def read_rows(request: Json) -> list[list[float]]:
    return [[float(number) for number in row] for row in request["rows"]]


def list_samples(request: Json) -> list[Any]:
    """List the samples. For a recurrent network, all the rows form one sequence."""
    if request["network"]["recurrent"]:
        return [(request["rows"], request["targets"])]
    return list(zip(request["rows"], request["targets"]))


def run_rows(request: Json, profile: Profile) -> Iterator[Network]:
    """Yield the request's network after the forward pass of each row."""
    network = build_network(request)
    for row in read_rows(request):
        network.activate(row)
        yield network


def find_layer_sizes(network: Json) -> list[int] | None:
    """Return a network's layer sizes, the inputs first, or None if it is not dense."""
    layers = [input_ids(network["inputs"])]
    below = None
    for unit in network["units"]:
        sources = [link["source"] for link in unit["links"]]
        if sources == layers[-1]:
            below = sources
            layers.append([])
        if sources != below:
            return None
        layers[-1].append(unit["id"])
    # All the outputs must have the same activation, and so must all the hidden units.
    kinds = {(u["id"] in layers[-1], u["activation"]) for u in network["units"]}
    if len(kinds) > len(dict(kinds)) or layers[-1] != network["outputs"]:
        return None
    return [len(layer) for layer in layers]


def has_nan(request: Json) -> bool:
    rows = request.get("rows") or request.get("fitnesses", [])
    return any(isinstance(row, list) and "NaN" in row for row in rows)


def is_degenerate(draft: Json) -> bool:
    """Whether a case has a NaN or a genome without links, which real runs seldom do."""
    return has_nan(draft) or not all(genome["links"] for genome in list_genomes(draft))


def has_unreachable_target(request: Json) -> bool:
    """Whether a target is outside 0 to 1 although the outputs are not linear."""
    if all(0 <= target <= 1 for row in request.get("targets", []) for target in row):
        return False
    return bool(request["network"]["units"][-1]["activation"] != "identity")


def has_negative_fitness(request: Json) -> bool:
    rows = request.get("fitnesses", [])
    if request["op"] == "crossover":
        rows = [rows]
    return any(fitness != "NaN" and fitness < 0 for row in rows for fitness in row)


def list_needs(request: Json) -> set[str]:
    """List the features that an implementation needs to answer a request."""
    genomes = list_genomes(request)
    numbers = [[link["innovation"] for link in genome["links"]] for genome in genomes]
    unsorted = any(listed != sorted(listed) for listed in numbers)
    through_time = "network" in request and request["network"]["recurrent"]
    wanted = {
        "any_order": unsorted and "rows" in request,
        "unsorted_genes": unsorted and "rows" not in request,
        "output_links": any(
            0 <= link["source"] < genome["outputs"] and not genome["recurrent"]
            for genome in genomes
            for link in genome["links"]
        ),
        "non_finite": has_nan(request),
        "initial_hidden": request.get("hidden"),
        "minimize": request.get("minimize"),
        "saving": request.get("pause", "none") != "none",
        "graph": "network" in request and not (request["layers"] or through_time),
        "through_time": through_time,
        "cross_entropy": request.get("loss") == "cross_entropy",
        "batch": request.get("batch", 1) > 1,
        "momentum": request.get("momentum"),
        "adam": request.get("optimizer") == "adam",
        "decay": request.get("decay"),
    }
    if "rows" in request:
        graph = read_graph(request)
        wanted["softmax"] = graph.softmax
        wanted["response"] = any(node["response"] != 1 for node in graph.nodes)
        time_constants = {node.get("time_constant") for node in graph.nodes}
        wanted["time_constants"] = len(time_constants) > 1
        for node in graph.list_free_nodes():
            wanted[f"activation:{node['activation']}"] = True
        for node in graph.nodes:
            wanted[f"aggregation:{node['aggregation']}"] = True
    return {feature for feature, needed in wanted.items() if needed}
