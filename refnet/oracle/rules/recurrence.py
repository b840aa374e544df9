"""A recurrent genome's outputs, step by step: the operation `trace`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import Callable

from refnet.files.fields import Fields
from refnet.files.networks import network_from_json
from refnet.oracle.drafts import SWEEP, node
from refnet.oracle.numbers import comparing
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import Graph, Unsupported, reachable, rows_of
from refnet.oracle.rules.evaluation import (
    ONE,
    compute_outputs,
    draw_genome_case,
    list_genome_cases,
    make_genome_case,
)
from refnet.oracle.section import DEPTH, Candidate, Case, Convention, Operation

RULES = """
E8 ours: Recurrent units start at 0, and all step together. In one step, every unit
    reads that step's inputs and the units' values from the step before. The step's
    outputs are the new values. So an input takes two steps to reach an output through
    one hidden unit. Convention: `recurrence`.
"""
CONVENTIONS = {
    "recurrence": Convention("synchronous delayed sequential ordered", explains="E8 E1")
}


def list_trace_cases(op: str, profile: Profile) -> Iterator[Case]:
    yield from list_genome_cases(op, profile)
    case = partial(make_genome_case, op)
    yield case("self-loop", [*ONE, (0, 0, -0.75)], rows=[[1.0], [0.0], [0.0], [-0.5]])
    yield case("loop-of-two", [*ONE, (0, 1, 1.0), (1, 0, -0.75)], rows=SWEEP)
    yield case("loop-without-source", [*ONE, (1, 1, 0.5), (1, 0, 1.0)], node(1, 0.5))


def compute_trace(request: Json, profile: Profile) -> Json:
    genome = request["genome"]
    rows = rows_of(request)
    if profile.follows("recurrence", "sequential"):
        ids = [node["id"] for node in genome["nodes"]]
        order = sorted(ids, key=lambda id: (id < genome["outputs"], id))
        return {"outputs": trace_in_place(genome, order, rows)}
    if profile.follows("recurrence", "ordered"):
        return {"outputs": trace_in_place(genome, order_forward(genome), rows)}
    if profile.follows("recurrence", "delayed"):
        rows = [[0.0] * genome["inputs"], *rows[:-1]]
    return compute_outputs(request | {"rows": rows}, profile)


def order_forward(genome: Json) -> list[int]:
    """The nodes after their sources, where all would agree which links lead back."""
    enabled = [link for link in genome["links"] if link["enabled"]]
    links = [(link["source"], link["target"]) for link in enabled]
    hidden = {node["id"] for node in genome["nodes"]} - set(range(genome["outputs"]))
    onward = [(a, b) for a, b in links if a != b and (a < 0 or a in hidden)]
    unclear = Unsupported("it is a matter of taste which links lead back")
    for source, target in set(links) - set(onward):
        if source not in reachable([target], onward):
            raise unclear
    sorter = TopologicalSorter[int]({node["id"]: [] for node in genome["nodes"]})
    for source, target in onward:
        sorter.add(target, source)
    try:
        return [id for id in sorter.static_order() if id >= 0]
    except CycleError:
        raise unclear from None


def make_step(
    units: list[Json], inputs: int, reads_new: Callable[[Json, int], bool]
) -> Json:
    """One step of some units as a feed-forward network, whose outputs are all of them.

    Their old values are further inputs. `reads_new` says whether a unit reads the new
    value of a source that has been computed before it.
    """
    old = {unit["id"]: -inputs - 1 - place for place, unit in enumerate(units)}
    stepped: dict[int, Json] = {}
    for unit in units:
        new = {id for id in stepped if reads_new(unit, id)}
        links = [
            e
            if e["source"] in new
            else e | {"source": old.get(e["source"], e["source"])}
            for e in unit["links"]
        ]
        stepped[unit["id"]] = unit | {"links": links}
    return {
        "inputs": inputs + len(units),
        "outputs": list(old),
        "units": [*stepped.values()],
    }


def trace_in_place(
    genome: Json, order: list[int], rows: list[list[float]]
) -> list[list[float]]:
    nodes = {node["id"]: node | {"links": []} for node in genome["nodes"]}
    for link in genome["links"]:
        if link["enabled"]:
            nodes[link["target"]]["links"].append(link)
    units = [nodes[id] for id in order]
    step = network_from_json(
        Fields(make_step(units, genome["inputs"], lambda *_: True))
    )
    values = [0.0] * len(order)
    results = []
    for row in rows:
        values = step.activate(row + values)
        results.append([values[order.index(id)] for id in range(genome["outputs"])])
    return results


def list_traits(request: Json, graph: Graph, profile: Profile) -> Iterator[Candidate]:
    remembers = graph.count_readers() or len(request["rows"]) > 1
    # Were a single step wrong by E1, `forward` would have shown it.
    remembers = remembers or "forward" in profile.operations
    yield DEPTH, "E8", "", graph.recurrent and remembers and request["op"] != "advance"


OPERATIONS = {
    "trace": Operation(
        list_trace_cases,
        draw_genome_case,
        comparing(compute_trace),
        "E1",
        "genomes",
        compute_trace,
    )
}
