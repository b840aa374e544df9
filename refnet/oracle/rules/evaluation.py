"""What a genome computes: the operations `forward` and `decode`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from refnet.errors import RefnetError
from refnet.files.fields import Fields
from refnet.files.networks import network_from_json
from refnet.functions import ACTIVATIONS, AGGREGATIONS
from refnet.oracle.drafts import (
    SWEEP,
    Wire,
    draw_genome,
    draw_large_genome,
    draw_sixteenths,
    draw_table,
    draw_whole,
    make_genome,
    make_node,
)
from refnet.oracle.findings import Evidence, Finding, require_count
from refnet.oracle.numbers import (
    LARGE_Z,
    find_largest_z,
    make_number_judge,
    require_agreement,
)
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import (
    NETWORK_OPERATIONS,
    Graph,
    Unsupported,
    build_network,
    find_reachable,
    has_nan,
    read_rows,
    run_rows,
)
from refnet.oracle.rules.genomes import find_bias_input
from refnet.oracle.section import (
    BASIC,
    DEPTH,
    EXTREME,
    FUNCTION,
    SHAPE,
    Candidate,
    Cases,
    Convention,
    Operation,
)
from refnet.rng import Rng

RULES = """
E1* standard: A unit's value is `activation(z)`, where
    `z = gain * (bias + response * total)`. The total is the sum of the unit's terms.
    Each incoming link gives one term, `weight * value of source`. Inputs are used
    unchanged.
E2* ours: Each activation's name stands for one formula, and the gain sets its
    steepness. The paper's sigmoid (section 4.1) is `logistic` with a gain of 4.9.
E3 ours: An `aggregation` other than `sum` combines a unit's terms by its own formula.
E4 paper 3.1: A disabled link takes no part in the computation.
E5 ours: A unit with no path from the inputs is computed like any other unit. The units
    that it feeds are computed too. If a unit has no enabled incoming link, its sum is 0
    and its value is `activation(gain * bias)`. This also holds for outputs, and in
    recurrent networks.
E6 standard: In a feed-forward network, each unit is computed after its sources. Neither
    the ids nor the order of a genome's lists gives that order.
E7 standard: A feed-forward network keeps no state from one row of inputs to the next.
E9* standard: Softmax is a last step that is applied to the outputs. It replaces each
    output `y` by `exp(y) / sum(exp(y))`.
E10 ours: For any finite `z`, the functions `logistic`, `tanh` and softmax do not
    overflow, fail or give NaN. Convention: `clamp`.
E11 ours: A NaN input is either refused, or makes the outputs that depend on it NaN.
E12 ours: The order in which a genome's links are listed does not change any bit of an
    output. refnet starts from 0 and adds a unit's terms one by one, in ascending order
    of source id, but any fixed order may be used. In a network, as opposed to a genome,
    the terms are added in the order in which they are listed.
E13 ours: A malformed genome is refused, not evaluated. A genome is malformed if it
    breaks G1, G2 or G3. A cycle that includes a disabled link does not break these
    rules.
G4 ours: A network contains every unit that its links and outputs refer to. Unless the
    network is `recurrent`, each source comes before the unit that reads it. A network
    may leave out units that no output depends on.
"""
CONVENTIONS = {
    "bias": Convention("unit input", explains="E1 M5"),
    "clamp": Convention(math.inf),
}
GUESSES: list[tuple[str, Json]] = [("E L B U", {"precision": 32})]
# These are the logistic's gains in textbooks, in the paper and in some tutorials.
GUESSES += [("E1 E2 U1 R17", {"activations": {"logistic": g}}) for g in (1, 4.9, 5)]
ONE_LINK: list[Wire] = [(-1, 0, 0.5)]
# Next to a weight this large, the order of the terms decides the result of a sum.
HUGE_WEIGHT = 2.0**53


def make_genome_draft(
    op: str,
    wires: Sequence[Wire],
    *nodes: Json,
    rows: Any = None,
    about: Sequence[str] = (),
    **more: Any,
) -> Json:
    more.setdefault("recurrent", op == "trace")
    genome = make_genome(wires, *nodes, **more)
    row = [1.0, -0.5, 0.25][: genome["inputs"]]
    steps = 3 if genome["recurrent"] and len(genome["nodes"]) > 1 else 1
    return {"genome": genome, "rows": rows or [row] * steps, "about": about}


def list_genome_cases(op: str, profile: Profile) -> Cases:
    draft = partial(make_genome_draft, op)
    sourceless = [(-1, 0, 1.0), (1, 0, 2.0)]
    cases = {
        "one-link": draft(ONE_LINK, make_node(0, 0.25)),
        "two-inputs": draft([*ONE_LINK, (-2, 0, -0.75)], make_node(0, 0.25)),
        "two-rows": draft(ONE_LINK, rows=[[1.0], [-0.5]]),
        "two-outputs": draft([*ONE_LINK, (-1, 1, -0.75)], outputs=2),
        "response": draft(
            ONE_LINK, make_node(0, 0.25, response=0.5), about=["response"]
        ),
        "gain": draft(ONE_LINK, make_node(0, 0.25, gain=2.0)),
        "disabled-link": draft([*ONE_LINK, (-2, 0, 2.0, False)]),
        "hidden-unit": draft([(-1, 1, 0.5), (1, 0, -0.75)], make_node(1, 0.25)),
        "short-and-long-path": draft(
            [*ONE_LINK, (-1, 2, 1.0), (2, 1, -0.5), (1, 0, 0.75)]
        ),
        "dead-end": draft([*ONE_LINK, (-1, 1, 1.0)]),
        "unit-without-source": draft(sourceless, make_node(0, 0.25), make_node(1, 0.5)),
        "unit-without-source-or-bias": draft([(-1, 0, -0.75), (1, 0, 2.0)]),
        "output-without-links": draft([], make_node(0, 0.25)),
        "only-link-disabled": draft([(-1, 0, 1.0, False)], make_node(0, 0.25)),
        **list_large_genomes(op),
    }
    if op == "decode":
        loops = [*ONE_LINK, (0, 0, -0.75), (0, 1, 1.0), (1, 0, 0.5)]
        return cases | {
            "recurrent": draft(loops, recurrent=True),
            "recurrent-without-source": draft(
                sourceless, make_node(1, 0.5), recurrent=True
            ),
        }
    for name in ACTIVATIONS:
        about = [f"activation:{name}"]
        cases[name] = draft(
            [(-1, 0, 1.0)], make_node(0, 0.0, name), rows=SWEEP, about=about
        )
    for name in AGGREGATIONS:
        unit = make_node(0, 0.125, aggregation=name)
        about = [f"aggregation:{name}"]
        cases |= {
            f"{name}-of-three": draft(
                [*ONE_LINK, (-2, 0, 1.5), (-3, 0, 0.5)], unit, about=about
            ),
            f"{name}-of-two": draft([*ONE_LINK, (-2, 0, 0.5)], unit, about=about),
            f"{name}-of-none": draft([], unit, about=about),
        }
    for name in ("logistic", "tanh"):
        unit = make_node(0, 0.0, name)
        about = [f"activation:{name}"]
        cases |= {
            f"{name}-far-below": draft(ONE_LINK, unit, rows=[[-2000.0]], about=about),
            f"{name}-far-above": draft(ONE_LINK, unit, rows=[[2000.0]], about=about),
        }
    return cases


def list_forward_cases(op: str, profile: Profile) -> Cases:
    draft = partial(make_genome_draft, op)
    chain = [(-1, 1, 1.0), (1, 2, 1.0), (2, 0, 1.0)]
    lacking = make_genome([*ONE_LINK, (1, 0, 1.0)]) | {"nodes": [make_node(0)]}
    # Both outputs have the same terms, whose sum is 0 or 1 depending on their order.
    weights = {-1: 2.0**60, -2: 1.0, -3: -(2.0**60)}
    wires = {3 * to - id: (id, to, weights[id]) for to in (0, 1) for id in weights}
    listed = make_genome(
        {number: wires[number] for number in (1, 2, 3, 4, 6, 5)}, outputs=2
    )
    return list_genome_cases(op, profile) | {
        "output-feeds-output": draft([(-1, 1, 0.5), (1, 0, -0.75)], outputs=2),
        "long-chain": draft([(-1, 30, 0.5)] + [(i + 1, i, -1.0) for i in range(30)]),
        "cycle-by-disabled-link": draft([*chain, (2, 1, 1.0, False)]),
        "nan-input": draft(ONE_LINK, make_node(0, 0.0, "logistic"), rows=[["NaN"]]),
        "nan-into-relu": draft(ONE_LINK, make_node(0, 0.0, "relu"), rows=[["NaN"]]),
        "cycle": draft([*chain, (2, 1, 1.0)]),
        "self-loop": draft([*chain, (1, 1, 1.0)]),
        "repeated-link": draft(ONE_LINK * 2, about=["validation"]),
        "missing-unit": {"genome": lacking, "rows": [[1.0]], "about": ["validation"]},
        "order-of-links": {
            "genome": listed,
            "rows": [[1.0] * 3],
            "about": ["any_order"],
        },
    }


def list_large_genomes(op: str) -> Cases:
    rng = Rng(1)
    recurrent = op == "trace"

    def draw_draft(genome: Json, rows: int = 2) -> Json:
        inputs = draw_table(rng, rows, genome["inputs"], 1.0)
        return {"genome": genome | {"recurrent": recurrent}, "rows": inputs}

    def draw_weight() -> float:
        return draw_sixteenths(rng, 0.25) or 0.0625

    opposed = make_genome([(-1, 0, 40.0), (-2, 0, -0.125)], recurrent=recurrent)
    cases = {
        "many-inputs": draw_draft(
            make_genome([(-n, 0, draw_weight()) for n in range(1, 41)])
        ),
        "many-outputs": draw_draft(
            make_genome([(-1, id, draw_weight()) for id in range(12)], outputs=12)
        ),
        "large-numbers": {"genome": opposed, "rows": [[0.5, 158.0]]},
        "hundred-genes": draw_draft(draw_large_genome(rng, recurrent), rows=4),
    }
    if recurrent:
        cases["many-steps"] = draw_draft(
            make_genome([*ONE_LINK, (0, 0, -0.5)]), rows=40
        )
    return cases


def make_sweep(op: str, activation: str) -> Json:
    """Make a draft that evaluates one activation alone at many inputs.

    The inputs are not round numbers, at which a lookup table would be exact.
    """
    rows = [[step * 67 / 1024] for step in range(-100, 101)]
    genome = make_genome([(-1, 0, 1.0)], make_node(0, 0.0, activation))
    return {"op": op, "genome": genome, "rows": rows}


def draw_genome_case(op: str, profile: Profile, rng: Rng) -> Json:
    recurrent = op == "trace" or (op == "decode" and rng.chance(0.5))
    genome = draw_genome(rng, profile, recurrent)
    kinds = [rng.choice(list(profile.gains)) for _ in range(2)]
    for unit in genome["nodes"]:
        unit["activation"] = rng.choice(kinds)
        if rng.chance(0.2):
            unit["gain"] = rng.choice([0.5, 2.5, 5.0])
        if rng.chance(0.2):
            unit["response"] = draw_sixteenths(rng)
        if rng.chance(0.2):
            unit["aggregation"] = rng.choice(profile.aggregations)
    return {
        "genome": genome,
        "rows": draw_table(rng, draw_whole(rng, 2, 5), genome["inputs"]),
    }


def compute_outputs(request: Json, profile: Profile) -> Json:
    network = build_network(request)
    rows = read_rows(request)
    return {"outputs": [network.activate(row) for row in rows]}


def find_flaw(request: Json) -> str | None:
    """Say why the request's genome is malformed, or return None if it is valid."""
    try:
        build_network(request)
    except RefnetError as error:
        return str(error)
    return None


def skip_allowed_cycle(request: Json, profile: Profile) -> None:
    """Send no cycle to an implementation that allows cycles. It might never reply."""
    if profile.follows("cycles", "allowed") and "cycle" in (find_flaw(request) or ""):
        raise Unsupported("cycles are declared to be allowed")


def judge_malformed(flaw: str, reply: Json) -> Evidence:
    if "refused" not in reply:
        raise Finding(
            "E13", f"a malformed genome was not refused: {flaw}", "a refusal", reply
        )
    return Evidence("E13")


def depends_on_order(request: Json) -> bool:
    return any(link["weight"] >= HUGE_WEIGHT for link in request["genome"]["links"])


def judge_forward(request: Json, reply: Fields, profile: Profile) -> Evidence:
    if not depends_on_order(request):
        return make_number_judge(compute_outputs, "E2")(request, reply, profile)
    # Any order of adding is allowed, as long as it is the same for both outputs.
    first, second = require_count(reply.array("outputs").numbers(0), 2, "outputs[0]")
    if first != second:
        message = (
            "two outputs differ, although they have the same links in a different order"
        )
        raise Finding("E12", message, "two equal outputs", [first, second])
    return Evidence("E12")


def judge_decoding(request: Json, reply: Fields, profile: Profile) -> Evidence:
    exported = reply.object("network")
    try:
        network = network_from_json(exported)
        actual = [network.activate(row) for row in read_rows(request)]
    except RefnetError as error:
        raise Finding("G4", str(error), actual=exported.data) from None
    expected = compute_outputs(request, profile)["outputs"]
    require_agreement(
        request, "outputs of the network", actual, expected, profile.rounding
    )
    return Evidence("G4")


def choose_plain_activation(op: str, profile: Profile) -> str:
    """Choose the activation that stands for PLAIN.

    Identity is the easiest to check by hand, but in backprop it would hide a missing
    derivative.
    """
    return profile.choose_activation(
        "logistic" if op in NETWORK_OPERATIONS else "identity"
    )


def list_traits(request: Json, graph: Graph, profile: Profile) -> list[Candidate]:
    aggregations = sorted({unit["aggregation"] for unit in graph.nodes} - {"sum"})
    functions = list_functions(graph, request["op"], profile)
    return [
        (EXTREME, "E11", "", has_nan(request)),
        (EXTREME, "E10", "", find_largest_z(run_rows(request, profile)) > LARGE_Z),
        (SHAPE, "E9", "", graph.softmax),
        *[(SHAPE, "E3", name, True) for name in aggregations],
        (SHAPE, "E4", "", not all(link["enabled"] for link in graph.links)),
        (SHAPE, "E5", "", has_unreachable_unit(graph, request, profile)),
        *[(FUNCTION, "E2", name, name != "response") for name in functions],
        (FUNCTION, "E1", "response", "response" in functions),
        (DEPTH, "E6", "", not graph.recurrent and graph.has_depth()),
        (DEPTH, "E7", "", not graph.recurrent and len(request["rows"]) > 1),
        (BASIC, "E1", "", True),
    ]


def list_functions(graph: Graph, op: str, profile: Profile) -> list[str]:
    """List the unusual activations, and then "gain" and "response" if they are used."""
    nodes = graph.list_free_nodes()
    names = {node["activation"] for node in nodes} - {
        choose_plain_activation(op, profile)
    }
    steep = any(n["gain"] != (profile.gains.get(n["activation"]) or 1) for n in nodes)
    responds = any(node["response"] != 1 for node in graph.nodes)
    return sorted(names) + ["gain"] * steep + ["response"] * responds


def has_unreachable_unit(graph: Graph, request: Json, profile: Profile) -> bool:
    """Whether some unit has no enabled path from any input except the bias input."""
    links = [(e["source"], e["target"]) for e in graph.links if e["enabled"]]
    bias = find_bias_input(request, profile) if "genome" in request else None
    reached = find_reachable([a for a, _ in links if a < 0 and a != bias], links)
    return any(node["id"] not in reached for node in graph.nodes)


OPERATIONS = {
    "forward": Operation(
        list_forward_cases,
        draw_genome_case,
        judge_forward,
        "E1",
        "genomes",
        compute_outputs,
        tailor=skip_allowed_cycle,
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
