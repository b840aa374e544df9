"""Backprop through time: `loss`, `gradient` and `train` for a recurrent network.

The rows of such a request are the steps of one sequence.
"""

from __future__ import annotations

from collections.abc import Collection
from itertools import product
from typing import Any

from refnet.files.networks import network_to_json
from refnet.network import Network
from refnet.oracle.drafts import draw_table, make_link
from refnet.oracle.layers import draw_dense, make_draft
from refnet.oracle.mistakes import Mistake, run_backward
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import Graph, build_network
from refnet.oracle.rules.recurrence import unroll_steps
from refnet.oracle.section import OPTION, Candidate, Cases, Convention
from refnet.rng import Rng

RULES = """
B6* Werbos 1990: In a recurrent network, the error is also passed back to earlier steps.
    A unit's `e` includes the errors of the units that read it one step later.
    Convention: `readout`.
B7* Werbos 1990: In backprop through time, a parameter's derivative is the sum over all
    the steps. For L5, each step counts as one row.
B8* standard: Each sequence starts with every unit at 0.
"""
CONVENTIONS = {"readout": Convention("next_step same_step", explains="E8 B6 B7")}

NOT_PASSED = Mistake("B6", "not passed", "no error is passed to the previous step")
LAST_STEP = Mistake("B7", "last step", "only the last step's gradient is kept")
FIRST_STEP = Mistake("B7", "first step", "each earlier step overwrites the gradient")
NOT_RESET = Mistake(
    "B8", "not reset", "the units start from the values that the previous sequence left"
)
TIME_MISTAKES = [NOT_PASSED, LAST_STEP, FIRST_STEP, NOT_RESET]


def list_sequence_cases(op: str) -> Cases:
    def draw_draft(sizes: list[int], steps: int, **more: Any) -> Json:
        rng = Rng(steps)
        genome = draw_dense(sizes, rng)
        # The first layer reads itself, as in Elman's network.
        layer = [each["target"] for each in genome["links"] if each["source"] == -1]
        for number, ends in enumerate(product(layer, layer), len(genome["links"])):
            genome["links"].append(
                make_link(number, *ends, rng.choice([-0.75, -0.5, 0.625]))
            )
        rows = draw_table(rng, steps, sizes[0], 1.0)
        return make_draft(op, genome | {"recurrent": True}, rows, rng, **more)

    cases = {
        "one-step": draw_draft([1, 1], 1),
        "two-steps": draw_draft([1, 1], 2),
        "hidden-loop": draw_draft([1, 1, 1], 3),
        "recurrent-layer": draw_draft([2, 3, 2], 4),
        "long-sequence": draw_draft([1, 2, 1], 30),
    }
    if op != "loss":
        again = {"passes": 2} if op == "gradient" else {"epochs": 2}
        cases["second-sequence"] = draw_draft([1, 1, 1], 3, **again)
    return cases


def unroll_network(
    network: Network, rows: list[list[float]], start: list[float], profile: Profile
) -> tuple[Network, list[list[float]]]:
    """Call `unroll_steps` with the declared convention on `readout`."""
    document = network_to_json(network)
    at_once = document["outputs"] if profile.follows("readout", "same_step") else []
    return unroll_steps(
        document,
        rows,
        start,
        lambda unit, source: unit in at_once and source not in at_once,
    )


def run_through_time(
    mistakes: Collection[Mistake],
    network: Network,
    request: Json,
    factor: float,
    profile: Profile,
) -> list[list[float]]:
    """Return each step's gradient times a factor.

    The network keeps the values of the last step, which the mistake NOT_RESET reads.
    """
    rows = request["rows"]
    start = network.values[network.inputs :]
    if NOT_RESET not in mistakes:
        start = [0.0] * len(start)
    elif earlier := request.get("earlier"):  # the previous step of a log
        before, _ = unroll_network(
            build_network(earlier), earlier["rows"], start, profile
        )
        start = before.values[before.inputs :]
    step, steps = unroll_network(network, rows, start, profile)
    network.values = rows[-1] + step.values[step.inputs :]
    gradients = []
    later = [0.0] * len(start)  # the errors that the next step passes back
    for sample in reversed(list(zip(steps, request["targets"]))):
        errors = [0.0] * step.inputs + later
        gradients.append(run_backward(mistakes, step, sample, request, factor, errors))
        if NOT_PASSED not in mistakes:
            later = errors[network.inputs : step.inputs]
    if LAST_STEP in mistakes:
        return gradients[:1]
    return gradients[-1:] if FIRST_STEP in mistakes else gradients


def list_traits(request: Json, graph: Graph, profile: Profile) -> list[Candidate]:
    if not graph.recurrent or request["op"] not in ("gradient", "train"):
        return []
    return [
        (OPTION, "B8", "", request.get("passes", 1) * request.get("epochs", 1) > 1),
        (OPTION, "B6", "", len(request["rows"]) > 1 and graph.count_readers()),
        (OPTION, "B7", "", True),
    ]
