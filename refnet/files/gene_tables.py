"""Store many genomes as two tables of genes, with one JSON list for each column.

This is smaller and faster than one JSON object for each gene.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any, Callable

from refnet.errors import RefnetError
from refnet.files.fields import Fields, numbers_to_json
from refnet.neat.genome import Genome, link_gene, node_gene


def genomes_to_json(genomes: Sequence[Genome]) -> dict[str, Any]:
    nodes = [gene for genome in genomes for gene in genome["nodes"].values()]
    links = [gene for genome in genomes for gene in genome["links"].values()]
    return {
        "nodes": {
            "counts": [len(genome["nodes"]) for genome in genomes],
            "id": [id for genome in genomes for id in genome["nodes"]],
            "bias": numbers_to_json([gene["bias"] for gene in nodes]),
            "activation": [gene["activation"] for gene in nodes],
            "gain": numbers_to_json([gene["gain"] for gene in nodes]),
            "response": numbers_to_json([gene["response"] for gene in nodes]),
            "aggregation": [gene["aggregation"] for gene in nodes],
        },
        "links": {
            "counts": [len(genome["links"]) for genome in genomes],
            "innovation": [number for genome in genomes for number in genome["links"]],
            "source": [gene["source"] for gene in links],
            "target": [gene["target"] for gene in links],
            "weight": numbers_to_json([gene["weight"] for gene in links]),
            "enabled": [gene["enabled"] for gene in links],
        },
    }


def genomes_from_json(fields: Fields, like: Genome) -> list[Genome]:
    """Read genomes with the inputs and outputs of `like`. The caller validates them."""
    table = fields.object("nodes")
    columns: list[Sequence[object]] = [
        table.numbers("bias"),
        table.texts("activation"),
        table.numbers("gain"),
        table.numbers("response"),
        table.texts("aggregation"),
    ]
    nodes = group_genes(table, "id", node_gene, columns)

    table = fields.object("links")
    columns = [
        table.wholes("source", -like["inputs"]),
        table.wholes("target"),
        table.numbers("weight"),
        table.flags("enabled"),
    ]
    links = group_genes(table, "innovation", link_gene, columns)
    if len(links) != len(nodes):
        table.refuse("counts", "a list of the same length as the counts of the nodes")
    return [{**like, "nodes": n, "links": k} for n, k in zip(nodes, links)]


def group_genes(
    table: Fields, key: str, gene: Callable[..., Any], columns: list[Sequence[object]]
) -> list[dict[int, Any]]:
    """Make a gene from each row of a table, and group the genes by genome."""
    counts = table.wholes("counts")
    keys = table.wholes(key)
    if {len(column) for column in [keys, *columns]} != {sum(counts)}:
        raise RefnetError(f"each column of {table.where} must have {sum(counts)} rows")
    rows = zip(keys, map(gene, *columns))
    genes = [dict(islice(rows, count)) for count in counts]
    if list(map(len, genes)) != counts:
        table.refuse(key, "unique within each genome")
    return genes
