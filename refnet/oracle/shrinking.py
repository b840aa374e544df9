"""Shrinks a failing draft one step at a time, as long as it still fails."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, Callable

from refnet.network import input_ids
from refnet.oracle.drafts import PLAIN
from refnet.oracle.profile import Json

MAX_TRIES = 600  # enough to remove each gene of two genomes with 100 genes
PARTS = 4  # A long list is shortened by one of this many parts at a time.
SMALLEST_RUN = 4  # genomes
SIMPLEST_GENES: dict[str, Json] = {
    "nodes": {
        "activation": PLAIN,
        "gain": 1.0,
        "response": 1.0,
        "aggregation": "sum",
        "bias": 0.0,
    },
    "links": {"enabled": True, "weight": 1.0},
}
SIMPLEST_REQUEST = {
    "loss": "squared",
    "optimizer": "descent",
    "momentum": 0.0,
    "decay": 0.0,
    "batch": 1,
    "epochs": 1,
    "steps": 1,
    "passes": 1,
    "samples": 1,
}


def shrink_draft(draft: Json, still_fails: Callable[[Json], bool]) -> Json:
    """Try each simplification in turn, and keep those with which the draft still fails.

    Repeat this until a whole round keeps none.
    """
    place = 0
    progress = False
    for _ in range(MAX_TRIES):
        smaller = next(islice(list_simpler_drafts(draft), place, None), None)
        if smaller is None:
            if not progress:
                break
            place = 0
            progress = False
        elif still_fails(smaller):
            draft = smaller
            progress = True
        else:
            place += 1
    return draft


def remove_items(items: Sequence[Any], index: int, count: int = 1) -> list[Any]:
    return [*items[:index], *items[index + count :]]


def replace_item(items: Sequence[Any], index: int, item: object) -> list[Any]:
    return [*items[:index], item, *items[index + 1 :]]


def list_simpler_drafts(draft: Json) -> Iterator[Json]:
    """Yield each draft that is one step simpler."""
    yield from shorten_lists(draft)
    if "genome" in draft:
        genome = draft["genome"]
        yield from remove_columns(draft, "outputs", "targets", range(genome["outputs"]))
        yield from remove_columns(draft, "inputs", "rows", input_ids(genome["inputs"]))
        yield from (draft | {"genome": each} for each in simplify_genome(genome))
    yield from simplify_relatives(draft)
    for key, simplest in SIMPLEST_REQUEST.items():
        if draft.get(key, simplest) != simplest:
            yield draft | {key: simplest}


def shorten_lists(draft: Json) -> Iterator[Json]:
    op = draft["op"]

    def drop_items(keys: Sequence[str], least: int) -> Iterator[Json]:
        count = len(draft[keys[0]])
        present = [key for key in keys if key in draft]
        size = max(1, count // PARTS)
        for start in reversed(range(0, count if count > least else 0, size)):
            yield draft | {
                key: remove_items(draft[key], start, size) for key in present
            }

    if "rows" in draft:
        yield from drop_items(["rows", "targets"], 1)
    if op in ("speciate", "innovation"):
        yield from drop_items(["genomes"], 1)
    if op == "speciate":
        yield from drop_items(["representatives"], 0)
    if op == "offspring":
        yield from drop_items(["fitnesses"], 2)
        if max(map(len, draft["fitnesses"])) > 1:
            yield draft | {"fitnesses": [group[::2] for group in draft["fitnesses"]]}
    if op in ("run", "replay"):
        if len(draft["fitnesses"]) > 1 + draft.get("after", 0):
            yield draft | {"fitnesses": draft["fitnesses"][:-1]}
        if (size := draft["size"] // 2) >= SMALLEST_RUN:
            fitnesses = [row[:size] for row in draft["fitnesses"]]
            yield draft | {"size": size, "fitnesses": fitnesses}
    if draft.get("count", 0) > max(2, draft.get("size", 0) + 1, draft.get("k", 0)):
        yield draft | {"count": draft["count"] - 1}


def remove_columns(
    draft: Json, side: str, table: str, ids: Sequence[int]
) -> Iterator[Json]:
    """Yield drafts that lack one input or output, and its column of numbers."""
    for index, id in enumerate(ids if len(ids) > 1 else []):
        moved = dict(zip(ids[index + 1 :], ids[index:]))
        genome = renumber_nodes(remove_node(draft["genome"], id), moved)
        smaller = draft | {"genome": genome | {side: len(ids) - 1}}
        if table in draft:
            smaller[table] = [remove_items(row, index) for row in draft[table]]
        yield smaller


def renumber_nodes(genome: Json, moved: dict[int, int]) -> Json:
    def renumber_gene(gene: Json, *keys: str) -> Json:
        return gene | {key: moved.get(gene[key], gene[key]) for key in keys}

    nodes = [renumber_gene(node, "id") for node in genome["nodes"]]
    links = [renumber_gene(link, "source", "target") for link in genome["links"]]
    return genome | {"nodes": nodes, "links": links}


def remove_node(genome: Json, id: int) -> Json:
    nodes = [node for node in genome["nodes"] if node["id"] != id]
    links = [e for e in genome["links"] if id not in (e["source"], e["target"])]
    return genome | {"nodes": nodes, "links": links}


def remove_link(genome: Json, number: int) -> Json:
    return genome | {"links": [e for e in genome["links"] if e["innovation"] != number]}


def set_links(genome: Json, values: Json) -> Json:
    return genome | {"links": [link | values for link in genome["links"]]}


def bypass_node(genome: Json, id: int) -> Json:
    """Remove a node, and let the first input feed the nodes that it fed."""
    rest = remove_node(genome, id)
    fed = {id} | {link["target"] for link in rest["links"] if link["source"] == -1}
    outgoing = [link for link in genome["links"] if link["source"] == id]
    moved = [link | {"source": -1} for link in outgoing if link["target"] not in fed]
    return rest | {"links": rest["links"] + moved}


def simplify_genome(genome: Json) -> Iterator[Json]:
    nodes = genome["nodes"]
    outputs = nodes[: genome["outputs"]]
    hidden = nodes[genome["outputs"] :]
    for node in hidden:
        yield remove_node(genome, node["id"])
        yield bypass_node(genome, node["id"])
    for index in range(len(genome["links"])):
        yield genome | {"links": remove_items(genome["links"], index)}
    for layer in (outputs, hidden):  # A dense network needs one activation in each.
        plainer = [n | {"activation": PLAIN} if n in layer else n for n in nodes]
        if plainer != nodes:
            yield genome | {"nodes": plainer}
    if genome["softmax"]:
        yield genome | {"softmax": False}
    for key, simplest in SIMPLEST_GENES.items():
        for index, gene in enumerate(genome[key]):
            for name, value in simplest.items():
                if gene[name] != value:
                    simpler = gene | {name: value}
                    yield genome | {key: replace_item(genome[key], index, simpler)}


def simplify_relatives(draft: Json) -> Iterator[Json]:
    """Yield the simpler drafts of a request with several related genomes.

    The genomes share innovation numbers, so they first lose each gene together. Then
    each genome loses each link alone.
    """
    keys = [key for key in ("genomes", "representatives") if key in draft]
    family = [genome for key in keys for genome in draft[key]]
    links = [link for genome in family for link in genome["links"]]

    def change_all(change: Callable[..., Json], *arguments: object) -> Json:
        return draft | {k: [change(g, *arguments) for g in draft[k]] for k in keys}

    for name, value in SIMPLEST_GENES["links"].items():
        if any(link[name] != value for link in links):
            yield change_all(set_links, {name: value})
    for id in sorted({n["id"] for g in family for n in g["nodes"][g["outputs"] :]}):
        yield change_all(remove_node, id)
    for number in sorted({link["innovation"] for link in links}):
        yield change_all(remove_link, number)
    for key in keys:
        for index, genome in enumerate(draft[key]):
            for link in genome["links"]:
                smaller = remove_link(genome, link["innovation"])
                yield draft | {key: replace_item(draft[key], index, smaller)}
