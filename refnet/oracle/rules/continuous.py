"""A genome's outputs in continuous time: the operation `advance`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from refnet.files.continuous import Lagging
from refnet.files.fields import Fields
from refnet.network import Network
from refnet.oracle.drafts import (
    PLAIN,
    draw_genome,
    draw_large_genome,
    draw_table,
    draw_whole,
    make_genome,
    make_node,
)
from refnet.oracle.findings import Evidence, Finding
from refnet.oracle.mistakes import Mistake
from refnet.oracle.numbers import compute_tolerance, make_number_judge, measure_error
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import Graph, build_network, list_needs, read_rows
from refnet.oracle.section import DEPTH, OPTION, Candidate, Cases, Convention, Operation
from refnet.rng import Rng
from refnet.variants.continuous import Continuous

RULES = """
E14 Beer 1995, with Euler's steps: In continuous time, the value `y` of every unit
    changes at the same moment by `dt / time_constant * (activation(z) - y)`. All values
    start at 0. In each step of `dt` seconds, every unit computes its `z` from the
    inputs and the values of the previous step. The outputs are the new values. The
    convention `recurrence` has no effect here. Convention: `integration`.
"""
CONVENTIONS = {"integration": Convention("euler exponential", explains="E14")}
# These are powers of 2, so that adding up the time gives no rounding error. Each `dt`
# is below each time constant, so no step overshoots.
DTS = [1 / 16, 1 / 8, 1 / 4]
TIME_CONSTANTS = [0.5, 1.0, 2.0]
# With a steeper activation, a wrong step could overflow, and the report would blame the
# overflow instead of the step.
GENTLE_ACTIVATIONS = [PLAIN, "logistic", "tanh"]
LAG = Mistake(
    "E14",
    "lagging",
    "each unit continues from its value of two steps earlier, and the outputs are "
    "one step late",
)
# With fewer steps than this, other faults give the same answer as LAG.
MIN_LAG_STEPS = 3


def make_timed(
    genome: Json,
    rows: list[list[float]],
    time_constants: list[float],
    steps: int = 4,
    dt: float = 1 / 4,
) -> Json:
    """Make a draft for `advance`, in which the nodes get the time constants in turn."""
    nodes = [
        each | {"time_constant": time_constants[place % len(time_constants)]}
        for place, each in enumerate(genome["nodes"])
    ]
    genome = genome | {"nodes": nodes, "recurrent": True}
    return {"genome": genome, "rows": rows, "steps": steps, "dt": dt}


def list_timed_cases(op: str, profile: Profile) -> Cases:
    follower = make_genome([(-1, 0, 1.0)])
    changing = [[1.0], [0.0], [-0.5]]
    chain = [(-1, 1, 0.5), (1, 0, -0.75)]
    steady = partial(make_timed, rows=[[1.0]], time_constants=[1.0])
    rng = Rng(1)
    large = draw_large_genome(rng, recurrent=True)
    return {
        # With identity, the result is within 1% of the exact solution, 1 - 1/e.
        "one-time-constant": steady(follower, steps=64, dt=1 / 64),
        "slow-unit": steady(follower, time_constants=[2.0]),
        "input-changes": make_timed(follower, changing, [1.0]),
        "single-steps": make_timed(follower, changing, [1.0], steps=1),
        "logistic": steady(make_genome([(-1, 0, 0.5)], make_node(0, 0.25, "logistic"))),
        "disabled-link": steady(
            make_genome([(-1, 0, 0.5), (-1, 1, 1.0), (1, 0, 2.0, False)])
        ),
        "hidden-unit": steady(make_genome(chain, make_node(1, 0.25))),
        "self-loop": steady(make_genome([(-1, 0, 0.5), (0, 0, -0.75)])),
        "loop-of-two": steady(make_genome([*chain, (0, 1, 1.0)])),
        "unit-without-source": steady(
            make_genome([(-1, 0, 1.0), (1, 0, 2.0)], make_node(1, 0.5))
        ),
        "own-time-constants": steady(make_genome(chain), time_constants=[0.5, 2.0]),
        "hundred-genes": make_timed(large, draw_table(rng, 2, large["inputs"]), [0.5]),
    }


def draw_timed_case(op: str, profile: Profile, rng: Rng) -> Json:
    genome = draw_genome(rng, profile, recurrent=True)
    for unit in genome["nodes"]:
        unit["activation"] = rng.choice(GENTLE_ACTIVATIONS)
    rows = draw_table(rng, draw_whole(rng, 2, 5), genome["inputs"])
    count = len(genome["nodes"]) if "time_constants" in profile.features else 1
    time_constants = [rng.choice(TIME_CONSTANTS) for _ in range(count)]
    return make_timed(
        genome, rows, time_constants, draw_whole(rng, 2, 4), rng.choice(DTS)
    )


def read_time_constants(request: Json) -> dict[int, float]:
    return {node["id"]: node["time_constant"] for node in request["genome"]["nodes"]}


def build_continuous(request: Json, profile: Profile) -> Continuous:
    """Build the request's network in continuous time.

    An exponential step equals an Euler step with a slightly longer time constant.
    """
    taus = read_time_constants(request)
    dt = request["dt"]
    if profile.follows("integration", "exponential"):
        taus = {id: dt / (1 - math.exp(-dt / tau)) for id, tau in taus.items()}
    return Continuous(build_network(request), taus)


def advance_rows(continuous: Continuous, request: Json) -> Json:
    dt = request["dt"]
    seconds = request["steps"] * dt
    return {
        "outputs": [continuous.advance(row, seconds, dt) for row in request["rows"]]
    }


def compute_advance(request: Json, profile: Profile) -> Json:
    return advance_rows(build_continuous(request, profile), request)


def run_steps(request: Json, profile: Profile) -> Iterator[Network]:
    continuous = build_continuous(request, profile)
    for row in read_rows(request):
        for _ in range(request["steps"]):
            continuous.advance(row, request["dt"], request["dt"])
            yield continuous.network


def judge_advance(request: Json, reply: Fields, profile: Profile) -> Evidence:
    try:
        return make_number_judge(compute_advance)(request, reply, profile)
    except Finding as finding:
        if is_lagging(request, finding.actual, profile):
            finding.rule = LAG.rule
            finding.detail = LAG.detail
            finding.message = f"the answer {LAG.describe()}"
        raise


def is_lagging(request: Json, actual: object, profile: Profile) -> bool:
    if len(request["rows"]) * request["steps"] < MIN_LAG_STEPS:
        return False
    lagging = Lagging(build_network(request), read_time_constants(request))
    lagged = advance_rows(lagging, request)["outputs"]
    return measure_error(actual, lagged) <= compute_tolerance(request, profile)


def list_traits(request: Json, graph: Graph, profile: Profile) -> list[Candidate]:
    if request["op"] != "advance":
        return []
    return [
        (OPTION, "E14", "time constants", "time_constants" in list_needs(request)),
        (DEPTH, "E14", "", True),
    ]


OPERATIONS = {
    "advance": Operation(
        list_timed_cases,
        draw_timed_case,
        judge_advance,
        "E14",
        "genomes",
        compute_advance,
        passes=run_steps,
    )
}
