"""A recurrent genome's outputs, step by step: the operation `trace`."""

from __future__ import annotations

from functools import partial
from graphlib import CycleError, TopologicalSorter
from typing import Callable

from refnet.files.fields import Fields
from refnet.files.networks import network_from_json
from refnet.network import Network
from refnet.oracle.drafts import SWEEP, make_node
from refnet.oracle.numbers import make_number_judge
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import Graph, Unsupported, find_reachable, read_rows
from refnet.oracle.rules.evaluation import (
    ONE_LINK,
    compute_outputs,
    draw_genome_case,
    list_genome_cases,
    make_genome_draft,
)
from refnet.oracle.section import DEPTH, Candidate, Cases, Convention, Operation

RULES = """
E8 ours: The units of a recurrent network start at 0, and are all updated together. In
    each step, every unit reads the inputs of that step and the units' values from the
    previous step. The outputs of the step are the new values. So an input takes two
    steps to reach an output through one hidden unit. Convention: `recurrence`.
"""
CONVENTIONS = {
    "recurrence": Convention("synchronous delayed sequential ordered", explains="E8 E1")
}


def list_trace_cases(op: str, profile: Profile) -> Cases:
    draft = partial(make_genome_draft, op)
    return list_genome_cases(op, profile) | {
        "self-loop": draft(
            [*ONE_LINK, (0, 0, -0.75)], rows=[[1.0], [0.0], [0.0], [-0.5]]
        ),
        "loop-of-two": draft([*ONE_LINK, (0, 1, 1.0), (1, 0, -0.75)], rows=SWEEP),
        "loop-without-source": draft(
            [*ONE_LINK, (1, 1, 0.5), (1, 0, 1.0)], make_node(1, 0.5)
        ),
    }


def compute_trace(request: Json, profile: Profile) -> Json:
    genome = request["genome"]
    rows = read_rows(request)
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
    """Order the nodes so that each comes after its sources, ignoring backward links.

    Raises Unsupported if implementations could disagree on which links lead backward.
    """
    enabled = [link for link in genome["links"] if link["enabled"]]
    links = [(link["source"], link["target"]) for link in enabled]
    hidden = {node["id"] for node in genome["nodes"]} - set(range(genome["outputs"]))
    onward = [(a, b) for a, b in links if a != b and (a < 0 or a in hidden)]
    unclear = Unsupported("it is ambiguous which links lead backward")
    for source, target in set(links) - set(onward):
        if source not in find_reachable([target], onward):
            raise unclear
    sorter = TopologicalSorter[int]({node["id"]: [] for node in genome["nodes"]})
    for source, target in onward:
        sorter.add(target, source)
    try:
        return [id for id in sorter.static_order() if id >= 0]
    except CycleError:
        raise unclear from None


def unroll_steps(
    network: Json,
    rows: list[list[float]],
    start: list[float],
    reads_new: Callable[[int, int], bool],
) -> tuple[Network, list[list[float]]]:
    """Express one step of a recurrent network as a feed-forward network, and run it.

    The units' values from the previous step become extra inputs, which begin as
    `start`. `reads_new(unit, source)` says whether a unit instead reads the new value
    of a source that is listed before it.

    Returns the feed-forward network, which holds the values of the last step, and its
    inputs at each step.
    """
    inputs = network["inputs"]
    ids = [unit["id"] for unit in network["units"]]
    units = []
    for place, unit in enumerate(network["units"]):
        old = {
            id: -inputs - 1 - index
            for index, id in enumerate(ids)
            if index >= place or not reads_new(unit["id"], id)
        }
        links = [
            e | {"source": old.get(e["source"], e["source"])} for e in unit["links"]
        ]
        units.append(unit | {"links": links})
    changes = {"inputs": inputs + len(units), "units": units, "recurrent": False}
    step = network_from_json(Fields(network | changes))
    step_rows = []
    for row in rows:
        step_rows.append(row + start)
        step.activate(step_rows[-1])
        start = step.values[step.inputs :]
    return step, step_rows


def trace_in_place(
    genome: Json, order: list[int], rows: list[list[float]]
) -> list[list[float]]:
    """Run a genome whose units are updated one after another, in the given order."""
    nodes = {node["id"]: node | {"links": []} for node in genome["nodes"]}
    for link in genome["links"]:
        if link["enabled"]:
            nodes[link["target"]]["links"].append(link)
    network = {
        "inputs": genome["inputs"],
        "outputs": list(range(genome["outputs"])),
        "units": [nodes[id] for id in order],
    }
    step, step_rows = unroll_steps(network, rows, [0.0] * len(order), lambda *_: True)
    return [step.activate(row) for row in step_rows]


def list_traits(request: Json, graph: Graph, profile: Profile) -> list[Candidate]:
    remembers = graph.count_readers() or len(request["rows"]) > 1
    # If even a single step were wrong under E1, `forward` would have failed.
    remembers = remembers or "forward" in profile.operations
    applies = graph.recurrent and remembers and request["op"] != "advance"
    return [(DEPTH, "E8", "", applies)]


OPERATIONS = {
    "trace": Operation(
        list_trace_cases,
        draw_genome_case,
        make_number_judge(compute_trace),
        "E1",
        "genomes",
        compute_trace,
    )
}
