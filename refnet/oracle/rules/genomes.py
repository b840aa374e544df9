"""Reads and validates the genomes of replies and logs.

The judges share no code with refnet's own operators.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import Any, NamedTuple

from refnet.files.fields import LARGEST_WHOLE, Fields
from refnet.oracle.findings import Finding, require_count
from refnet.oracle.profile import Json, Profile
from refnet.oracle.section import Convention

RULES = """
G1* paper 3.1: Each output has a node, and each link leads from an input or a node to a
    node. No link leads into an input.
G2* ours: No node id, innovation number or pair of ends occurs twice in a genome. The
    ends of a link are its source and its target. Disabled links count too.
G3* ours: Unless a genome is `recurrent`, its enabled links form no cycle. A link from a
    node to itself is a cycle. Convention: `cycles`.
"""
CONVENTIONS = {
    "cycles": Convention("refused allowed"),
    "genes": Convention("innovation ends", explains="P3"),
}

Ends = tuple[int, int]  # source and target


class SeenNode(NamedTuple):
    bias: float
    activation: str


class SeenLink(NamedTuple):
    number: int | None  # None if genes are identified only by their ends
    weight: float
    enabled: bool


class Genes(NamedTuple):
    nodes: dict[int, SeenNode]
    links: dict[Ends, SeenLink]

    def freeze(self) -> Hashable:
        return frozenset(self.nodes.items()), frozenset(self.links.items())

    def describe(self) -> str:
        nodes = [f"{id} (bias {n.bias:g})" for id, n in sorted(self.nodes.items())]
        links = []
        for ends, link in self.links.items():
            number = "" if link.number is None else f"#{link.number} "
            state = "" if link.enabled else ", disabled"
            links.append(f"{number}{format_ends(ends)} ({link.weight:g}{state})")
        return f"nodes {', '.join(nodes)}; links {', '.join(links) or 'none'}"


def format_ends(ends: Ends) -> str:
    return f"{ends[0]} -> {ends[1]}"


def list_spans(id: int, links: Collection[Ends]) -> list[Ends]:
    """List the (source, target) pairs that these links connect through a node."""
    sources = [source for source, target in links if target == id]
    targets = [target for source, target in links if source == id]
    return list(product(sources, targets))


def read_finite(fields: Fields, key: str | int, *default: float) -> float:
    number = fields.number(key, *default)
    return number if math.isfinite(number) else fields.refuse(key, "a finite number")


def read_link(link: Fields, numbered: bool) -> tuple[Ends, SeenLink]:
    ends = link.whole("source", -LARGEST_WHOLE), link.whole("target", -LARGEST_WHOLE)
    number = link.whole("innovation") if numbered else None
    enabled = link.data.get("enabled", True)
    if enabled not in (0, 1):  # C programs often write 0 and 1.
        link.refuse("enabled", "true or false")
    return ends, SeenLink(number, read_finite(link, "weight"), bool(enabled))


def read_links(genome: Fields, numbered: bool) -> dict[Ends, SeenLink]:
    entries = genome.array("links")
    links = {}
    for index, entry in entries.data.items():
        # A log has millions of links. So a link whose fields have the usual types skips
        # the slower validation of `read_link`.
        get: Any = entry.get if isinstance(entry, dict) else {}.get
        ends = get("source"), get("target")
        number = get("innovation") if numbered else None
        weight = get("weight")
        enabled = get("enabled", True)
        if (
            type(ends[0]) is type(ends[1]) is int
            and (not numbered or (type(number) is int and number >= 0))
            and type(weight) is float
            and math.isfinite(weight)
            and type(enabled) is bool
        ):
            links[ends] = SeenLink(number, weight, enabled)
        else:
            ends, link = read_link(entries.object(index), numbered)
            links[ends] = link
    return links


def parse_genes(genome: Fields, numbered: bool, profile: Profile) -> Genes:
    """Read a genome without checking G1 to G3.

    If the genome has no `nodes`, the target of each link counts as a node.
    """
    links = read_links(genome, numbered)
    if "nodes" not in genome.data:
        return Genes({target: SeenNode(0.0, "") for _, target in links}, links)
    plain = profile.choose_activation("identity")
    nodes = {}
    for node in genome.objects("nodes"):
        bias = read_finite(node, "bias", 0.0)
        nodes[node.whole("id")] = SeenNode(bias, node.text("activation", plain))
    return Genes(nodes, links)


def require_valid(genes: Genes, written: Json, shape: Json, profile: Profile) -> None:
    """Require G1 to G3.

    `shape` has the genome's `inputs`, `outputs` and `recurrent`.
    """
    if len(genes.nodes) < len(written.get("nodes", [])):
        raise Finding("G2", "two nodes have the same id", actual=written)
    if len(genes.links) < len(written["links"]):
        raise Finding("G2", "two links have the same source and target", actual=written)
    numbers = {link.number for link in genes.links.values()}
    if len(numbers) < len(genes.links) and None not in numbers:
        raise Finding("G2", "two links have the same innovation number", actual=written)
    if "nodes" in written:
        require_nodes(genes, shape["inputs"], shape["outputs"])
    if not shape.get("recurrent") and profile.follows("cycles", "refused"):
        require_acyclic(genes)


def require_nodes(genes: Genes, inputs: int, outputs: int) -> None:
    for id in range(outputs):
        if id not in genes.nodes:
            raise Finding("G1", f"output {id} has no node", actual=genes.describe())
    for source, target in genes.links:
        has_source = -inputs <= source < 0 or source in genes.nodes
        if not has_source or target not in genes.nodes:
            message = (
                f"the link {source} -> {target} starts or ends at a node that does "
                "not exist"
            )
            raise Finding("G1", message, actual=genes.describe())


def require_acyclic(genes: Genes) -> None:
    links = genes.links.items()
    inner = tuple([ends for ends, link in links if ends[0] >= 0 and link.enabled])
    if cycle := find_cycle(inner):
        raise Finding("G3", f"there is a cycle: {cycle}", actual=genes.describe())


@lru_cache(maxsize=256)  # Most children have the same links as a parent.
def find_cycle(links: tuple[Ends, ...]) -> str:
    """Return a cycle as text, or "" if the links form none."""
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for source, target in links:
        sorter.add(target, source)
    try:
        sorter.prepare()
    except CycleError as error:
        return " -> ".join(map(str, error.args[1]))
    return ""


def read_genes(genome: Fields, shape: Json, profile: Profile) -> Genes:
    """Read a genome of a reply, and require G1 to G3."""
    genome.array("nodes")  # Only a log may leave the nodes out.
    genes = parse_genes(genome, profile.follows("genes", "innovation"), profile)
    require_valid(genes, genome.data, shape, profile)
    return genes


def read_request_genes(genome: Json, profile: Profile) -> Genes:
    """Read a genome of a request."""
    return read_genes(Fields(genome), genome, profile)


def read_genomes(
    reply: Fields, count: int, shape: Json, profile: Profile
) -> list[Genes]:
    entries = require_count(reply.objects("genomes"), count, "genomes")
    return [read_genes(entry, shape, profile) for entry in entries]


def find_bias_input(request: Json, profile: Profile) -> int | None:
    """Return the id of the request's bias input, or None if there is no bias input."""
    shape = request.get("genome") or request["genomes"][0]
    return -shape["inputs"] if profile.follows("bias", "input") else None
