"""What a genome computes: the operations `forward` and `decode`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from refnet.errors import RefnetError
from refnet.files.fields import Fields
from refnet.files.networks import network_from_json
from refnet.functions import ACTIVATIONS, AGGREGATIONS
from refnet.oracle.drafts import (
    SWEEP,
    Wire,
    genome,
    large_genome,
    node,
    random_genome,
    sixteenths,
    table,
    whole,
)
from refnet.oracle.findings import Evidence, Finding, require_count
from refnet.oracle.numbers import LARGE, comparing, find_peak, require_agreement
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import (
    NETWORK_OUTPUTS,
    Graph,
    Unsupported,
    has_nan,
    network_of,
    reachable,
    rows_of,
    run_rows,
)
from refnet.oracle.rules.genomes import bias_input
from refnet.oracle.section import (
    BASIC,
    DEPTH,
    EXTREME,
    FUNCTION,
    SHAPE,
    Candidate,
    Case,
    Convention,
    Operation,
)
from refnet.rng import Rng

RULES = """
E1* standard: A unit gives `activation(z)`, with `z = gain * (bias + response * total)`.
    The total is the sum of its terms, `weight * value of source`, one for each incoming
    link. Inputs are used as they are.
E2* ours: An activation's name means one formula, and its steepness is the gain. The
    paper's sigmoid (4.1) is `logistic` at gain 4.9.
E3 ours: An `aggregation` other than `sum` combines the terms by its own formula.
E4 paper 3.1: A disabled link takes no part.
E5 ours: A unit with no path from the inputs is computed like any other. So are the
    units after it. With no enabled incoming link, its sum is 0 and its value
    `activation(gain * bias)`. This holds for outputs too, and in recurrent networks.
E6 standard: In a feed-forward network, each unit is computed after its sources. Neither
    ids nor the order of a genome's lists give that order.
E7 standard: A feed-forward network keeps nothing from one row to the next.
E9* standard: Softmax is a last step over the outputs. It replaces each output `y` by
    `exp(y) / sum(exp(y))`.
E10 ours: No finite `z` makes `logistic`, `tanh` or softmax overflow, fail or give NaN.
    Convention: `clamp`.
E11 ours: A NaN input is refused, or reaches the outputs that depend on it as NaN.
E12 ours: The order in which a genome's links are listed changes no bit of an output.
    refnet adds a unit's terms to 0 one by one, by ascending source id; any fixed order
    may be used. A network's terms are added as listed.
E13 ours: A malformed genome is refused, not evaluated. That is one that breaks G1, G2
    or G3. A cycle through a disabled link breaks none of them.
G4 ours: A network holds every unit that its links and outputs refer to. Unless it is
    `recurrent`, a source comes before the unit that reads it. It may leave out units
    that no output depends on.
"""
CONVENTIONS = {
    "bias": Convention("unit input", explains="E1 M5"),
    "clamp": Convention(math.inf),
}
GUESSES: list[tuple[str, Json]] = [("E L B U", {"precision": 32})]
# The logistic's gain in textbooks, in the paper, and in tutorials
GUESSES += [("E1 E2 U1 R17", {"activations": {"logistic": g}}) for g in (1, 4.9, 5)]
ONE: list[Wire] = [(-1, 0, 0.5)]
ORDER_SHOWS = 2.0**53  # Beside a weight this large, the order of a sum decides it.


def make_genome_case(
    op: str,
    name: str,
    wires: Sequence[Wire],
    *nodes: Json,
    rows: Any = None,
    about: tuple[str, ...] = (),
    **more: Any,
) -> Case:
    more.setdefault("recurrent", op == "trace")
    made = genome(wires, *nodes, **more)
    row = [1.0, -0.5, 0.25][: made["inputs"]]
    steps = 3 if made["recurrent"] and len(made["nodes"]) > 1 else 1
    return Case(name, {"genome": made, "rows": rows or [row] * steps}, about)


def list_genome_cases(op: str, profile: Profile) -> Iterator[Case]:
    case = partial(make_genome_case, op)
    yield case("one-link", ONE, node(0, 0.25))
    yield case("two-inputs", [*ONE, (-2, 0, -0.75)], node(0, 0.25))
    yield case("two-rows", ONE, rows=[[1.0], [-0.5]])
    yield case("two-outputs", [*ONE, (-1, 1, -0.75)], outputs=2)
    yield case("response", ONE, node(0, 0.25, response=0.5), about=("response",))
    yield case("gain", ONE, node(0, 0.25, gain=2.0))
    yield case("disabled-link", [*ONE, (-2, 0, 2.0, False)])
    yield case("hidden-unit", [(-1, 1, 0.5), (1, 0, -0.75)], node(1, 0.25))
    yield case("short-and-long-path", [*ONE, (-1, 2, 1.0), (2, 1, -0.5), (1, 0, 0.75)])
    yield case("dead-end", [*ONE, (-1, 1, 1.0)])
    sourceless = [(-1, 0, 1.0), (1, 0, 2.0)]
    yield case("unit-without-source", sourceless, node(0, 0.25), node(1, 0.5))
    yield case("unit-without-source-or-bias", [(-1, 0, -0.75), (1, 0, 2.0)])
    yield case("output-without-links", [], node(0, 0.25))
    yield case("only-link-disabled", [(-1, 0, 1.0, False)], node(0, 0.25))
    yield from list_large_genomes(op)
    if op == "decode":
        yield case(
            "recurrent", [*ONE, (0, 0, -0.75), (0, 1, 1.0), (1, 0, 0.5)], recurrent=True
        )
        yield case("recurrent-without-source", sourceless, node(1, 0.5), recurrent=True)
        return
    for name in ACTIVATIONS:
        unit = node(0, 0.0, name)
        yield case(
            name, [(-1, 0, 1.0)], unit, rows=SWEEP, about=(f"activation:{name}",)
        )
    for name in AGGREGATIONS:
        unit = node(0, 0.125, aggregation=name)
        about = (f"aggregation:{name}",)
        yield case(
            f"{name}-of-three", [*ONE, (-2, 0, 1.5), (-3, 0, 0.5)], unit, about=about
        )
        yield case(f"{name}-of-two", [*ONE, (-2, 0, 0.5)], unit, about=about)
        yield case(f"{name}-of-none", [], unit, about=about)
    for name in ("logistic", "tanh"):
        unit = node(0, 0.0, name)
        about = (f"activation:{name}",)
        yield case(f"{name}-far-below", ONE, unit, rows=[[-2000.0]], about=about)
        yield case(f"{name}-far-above", ONE, unit, rows=[[2000.0]], about=about)


def list_forward_cases(op: str, profile: Profile) -> Iterator[Case]:
    yield from list_genome_cases(op, profile)
    case = partial(make_genome_case, op)
    yield case("output-feeds-output", [(-1, 1, 0.5), (1, 0, -0.75)], outputs=2)
    yield case("long-chain", [(-1, 30, 0.5)] + [(i + 1, i, -1.0) for i in range(30)])
    loop = [(-1, 1, 1.0), (1, 2, 1.0), (2, 0, 1.0)]
    yield case("cycle-by-disabled-link", [*loop, (2, 1, 1.0, False)])
    yield case("nan-input", ONE, node(0, 0.0, "logistic"), rows=[["NaN"]])
    yield case("nan-into-relu", ONE, node(0, 0.0, "relu"), rows=[["NaN"]])
    yield case("cycle", [*loop, (2, 1, 1.0)])
    yield case("self-loop", [*loop, (1, 1, 1.0)])
    yield case("repeated-link", ONE * 2, about=("validation",))
    lacking = {**genome([*ONE, (1, 0, 1.0)]), "nodes": [node(0)]}
    yield Case("missing-unit", {"genome": lacking, "rows": [[1.0]]}, ("validation",))
    # Both outputs have the same terms, whose sum is 0 or 1 by their order.
    weights = {-1: 2.0**60, -2: 1.0, -3: -(2.0**60)}
    wires = {3 * to - id: (id, to, weights[id]) for to in (0, 1) for id in weights}
    listed = genome({number: wires[number] for number in (1, 2, 3, 4, 6, 5)}, outputs=2)
    yield Case(
        "order-of-links", {"genome": listed, "rows": [[1.0] * 3]}, ("any_order",)
    )


def list_large_genomes(op: str) -> Iterator[Case]:
    rng = Rng(1)
    recurrent = op == "trace"

    def case(name: str, made: Json, rows: int = 2) -> Case:
        inputs = table(rng, rows, made["inputs"], 1.0)
        return Case(name, {"genome": made | {"recurrent": recurrent}, "rows": inputs})

    def small() -> float:
        return sixteenths(rng, 0.25) or 0.0625

    yield case("many-inputs", genome([(-n, 0, small()) for n in range(1, 41)]))
    outputs = [(-1, id, small()) for id in range(12)]
    yield case("many-outputs", genome(outputs, outputs=12))
    opposed = genome([(-1, 0, 40.0), (-2, 0, -0.125)], recurrent=recurrent)
    yield Case("large-numbers", {"genome": opposed, "rows": [[0.5, 158.0]]})
    yield case("hundred-genes", large_genome(rng, recurrent), rows=4)
    if recurrent:
        yield case("many-steps", genome([*ONE, (0, 0, -0.5)]), rows=40)


def make_sweep(op: str, activation: str) -> Json:
    """A draft that shows one activation by itself, at places that no table favours."""
    rows = [[step * 67 / 1024] for step in range(-100, 101)]
    made = genome([(-1, 0, 1.0)], node(0, 0.0, activation))
    return {"op": op, "genome": made, "rows": rows}


def draw_genome_case(op: str, profile: Profile, rng: Rng) -> Json:
    recurrent = op == "trace" or (op == "decode" and rng.chance(0.5))
    made = random_genome(rng, profile, recurrent)
    kinds = [rng.choice(list(profile.gains)) for _ in range(2)]
    for unit in made["nodes"]:
        unit["activation"] = rng.choice(kinds)
        if rng.chance(0.2):
            unit["gain"] = rng.choice([0.5, 2.5, 5.0])
        if rng.chance(0.2):
            unit["response"] = sixteenths(rng)
        if rng.chance(0.2):
            unit["aggregation"] = rng.choice(profile.aggregations)
    return {"genome": made, "rows": table(rng, whole(rng, 2, 5), made["inputs"])}


def compute_outputs(request: Json, profile: Profile) -> Json:
    network = network_of(request)
    rows = rows_of(request)
    return {"outputs": [network.activate(row) for row in rows]}


def find_flaw(request: Json) -> str | None:
    """Why the request's genome is malformed, if it is."""
    try:
        network_of(request)
    except RefnetError as error:
        return str(error)
    return None


def judge_malformed(flaw: str, reply: Json, profile: Profile) -> Evidence:
    if "cycle" in flaw and profile.follows("cycles", "allowed"):
        raise Unsupported("cycles are declared to be allowed")
    if "refused" not in reply:
        raise Finding("E13", f"the genome was not refused: {flaw}", "a refusal", reply)
    return Evidence("E13")


def hangs_on_order(request: Json) -> bool:
    return any(link["weight"] >= ORDER_SHOWS for link in request["genome"]["links"])


def judge_forward(request: Json, reply: Fields, profile: Profile) -> Evidence:
    if not hangs_on_order(request):
        return comparing(compute_outputs, "E2")(request, reply, profile)
    # Any order of summing will do, if it is the same for both outputs.
    first, second = require_count(reply.array("outputs").numbers(0), 2, "outputs[0]")
    if first != second:
        message = "two outputs with the same links, listed in another order, differ"
        raise Finding("E12", message, "two equal outputs", [first, second])
    return Evidence("E12")


def judge_decoding(request: Json, reply: Fields, profile: Profile) -> Evidence:
    exported = reply.object("network")
    try:
        network = network_from_json(exported)
        actual = [network.activate(row) for row in rows_of(request)]
    except RefnetError as error:
        raise Finding("G4", str(error), actual=exported.data) from None
    expected = compute_outputs(request, profile)["outputs"]
    require_agreement(
        request, "outputs of the network", actual, expected, profile.rounding
    )
    return Evidence("G4")


def plain_activation(op: str, profile: Profile) -> str:
    """Identity is the easiest to follow by hand, but would hide a derivative."""
    return profile.plain("logistic" if op in NETWORK_OUTPUTS else "identity")


def list_traits(request: Json, graph: Graph, profile: Profile) -> Iterator[Candidate]:
    yield EXTREME, "E11", "", has_nan(request)
    yield EXTREME, "E10", "", find_peak(run_rows(request, profile)) > LARGE
    yield SHAPE, "E9", "", graph.softmax
    for name in sorted({unit["aggregation"] for unit in graph.nodes} - {"sum"}):
        yield SHAPE, "E3", name, True
    yield SHAPE, "E4", "", not all(link["enabled"] for link in graph.links)
    yield SHAPE, "E5", "", has_sourceless(graph, request, profile)
    for name in list_functions(graph, request["op"], profile):
        yield FUNCTION, "E1" if name == "response" else "E2", name, True
    yield DEPTH, "E6", "", not graph.recurrent and graph.has_depth()
    yield DEPTH, "E7", "", not graph.recurrent and len(request["rows"]) > 1
    yield BASIC, "E1", "", True


def list_functions(graph: Graph, op: str, profile: Profile) -> list[str]:
    """The activations beyond the plain one, then any "gain" and "response"."""
    nodes = graph.free_nodes()
    names = {node["activation"] for node in nodes} - {plain_activation(op, profile)}
    steep = any(n["gain"] != (profile.gains.get(n["activation"]) or 1) for n in nodes)
    responds = any(node["response"] != 1 for node in graph.nodes)
    return sorted(names) + ["gain"] * steep + ["response"] * responds


def has_sourceless(graph: Graph, request: Json, profile: Profile) -> bool:
    """Whether some unit has no path of enabled links from the inputs, bias aside."""
    links = [(e["source"], e["target"]) for e in graph.links if e["enabled"]]
    bias = bias_input(request, profile) if "genome" in request else None
    reached = reachable([a for a, _ in links if a < 0 and a != bias], links)
    return any(node["id"] not in reached for node in graph.nodes)


OPERATIONS = {
    "forward": Operation(
        list_forward_cases,
        draw_genome_case,
        judge_forward,
        "E1",
        "genomes",
        compute_outputs,
    ),
    "decode": Operation(
        list_genome_cases,
        draw_genome_case,
        judge_decoding,
        "E1",
        "genomes",
        compute_outputs,
    ),
}
