"""Backpropagation: the operation `gradient`. mistakes.py has the wrong formulas."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from refnet.backprop.batches import mean_gradient
from refnet.backprop.gradient import Sample
from refnet.backprop.losses import get_loss
from refnet.functions.basic import add_up
from refnet.network import Network
from refnet.oracle.layers import (
    draw_dense,
    draw_layered_case,
    list_layered_cases,
    make_small_draft,
)
from refnet.oracle.mistakes import (
    BIAS_SIGN,
    DROPPED_BATCH,
    FROZEN_BIASES,
    FULL_BATCH,
    IGNORED_LOSS,
    SUMMED_OUTPUTS,
    UPHILL,
    Mistake,
    run_backward,
)
from refnet.oracle.numbers import make_number_judge
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import Graph, build_network, list_samples
from refnet.oracle.rules.evaluation import list_functions
from refnet.oracle.rules.losses import compute_loss_factor
from refnet.oracle.rules.through_time import list_sequence_cases, run_through_time
from refnet.oracle.section import (
    BASIC,
    DEPTH,
    FUNCTION,
    OPTION,
    SHAPE,
    Candidate,
    Cases,
    Operation,
)
from refnet.rng import Rng

RULES = """
B1* standard: The gradient is the derivative of the loss with respect to each bias and
    weight. It points in the direction in which the loss increases.
B2* standard: The chain rule uses each unit's own derivative, gain and response.
B3* standard: A hidden unit receives its error through its outgoing weights.
B4* standard: A unit that feeds several other units receives the sum of their errors.
B5* standard: Each backward pass starts from zero. Nothing is left over from the
    previous pass.
"""


def list_gradient_cases(op: str, profile: Profile) -> Cases:
    return {
        **list_layered_cases(op, profile),
        "second-pass": make_small_draft(op, draw_dense([1, 1], Rng(1)), passes=2),
        **list_sequence_cases(op),
    }


def mark_biases(network: Network) -> list[bool]:
    """Say for each parameter whether it is a bias."""
    return [i == 0 for unit in network.units for i in range(1 + len(unit.links))]


def find_gradient(
    mistakes: Collection[Mistake],
    network: Network,
    batch: Sequence[Sample],
    request: Json,
    profile: Profile,
) -> list[float]:
    """Compute a batch's gradient under the conventions, with the given mistakes."""
    rows = len(request["rows"] if network.recurrent else batch)
    size = rows if network.recurrent else request.get("batch", rows)
    if SUMMED_OUTPUTS in mistakes:
        profile = profile.with_declaration({"conventions": {"over_outputs": "sum"}})
    factor = compute_loss_factor(request, network, rows, profile)
    if not mistakes and not network.recurrent:
        _, gradient = mean_gradient(network, batch, get_loss(request["loss"], network))
        return [factor * g for g in gradient]
    if IGNORED_LOSS in mistakes:
        factor = 1.0
    factor /= size if FULL_BATCH in mistakes else rows
    if DROPPED_BATCH in mistakes and rows < size:
        factor = 0.0
    if UPHILL in mistakes:
        factor = -factor
    if network.recurrent:
        parts = run_through_time(mistakes, network, request, factor, profile)
    else:
        width = len(network.values)
        parts = [
            run_backward(mistakes, network, each, request, factor, [0.0] * width)
            for each in batch
        ]
    gradient = list(map(add_up, zip(*parts)))
    for index, is_bias in enumerate(mark_biases(network)):
        if is_bias and FROZEN_BIASES in mistakes:
            gradient[index] = 0.0
        if is_bias and BIAS_SIGN in mistakes:
            gradient[index] = -gradient[index]
    return gradient


def compute_gradient(
    request: Json, profile: Profile, mistakes: Collection[Mistake] = ()
) -> Json:
    network = build_network(request)
    for _ in range(request["passes"] if mistakes else 1):
        gradient = find_gradient(
            mistakes, network, list_samples(request), request, profile
        )
    return {"gradient": gradient}


def list_traits(request: Json, graph: Graph, profile: Profile) -> list[Candidate]:
    if request["op"] not in ("gradient", "train"):
        return []
    functions = list_functions(graph, request["op"], profile)
    return [
        (OPTION, "B5", "", request.get("passes", 1) > 1),
        (SHAPE, "B2", "identity", graph.softmax),  # Softmax outputs use identity.
        (SHAPE, "B4", "", max(graph.count_readers().values(), default=0) > 1),
        *[(FUNCTION, "B2", name, True) for name in functions],
        (DEPTH, "B3", "", graph.has_depth()),
        (BASIC, "B1", "", True),
    ]


OPERATIONS = {
    "gradient": Operation(
        list_gradient_cases,
        draw_layered_case,
        make_number_judge(compute_gradient, "B2"),
        "B1",
        "networks",
        compute_gradient,
    )
}
