"""A network's outputs and its loss: the operations `predict` and `loss`."""

from __future__ import annotations

from refnet.backprop.batches import average_loss
from refnet.backprop.losses import get_loss
from refnet.network import Network
from refnet.oracle.layers import draw_layered_case, list_layered_cases
from refnet.oracle.numbers import make_number_judge
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import Graph, build_network
from refnet.oracle.rules.evaluation import compute_outputs
from refnet.oracle.rules.through_time import list_sequence_cases, unroll_network
from refnet.oracle.section import (
    BASIC,
    OPTION,
    SHAPE,
    Candidate,
    Cases,
    Convention,
    Operation,
)

RULES = """
L1* standard: The `squared` loss of a row is `sum((y - t)²) / 2`. Convention:
    `squared_error`.
L2* standard: The `cross_entropy` loss of logistic outputs is
    `-sum(t ln y + (1 - t) ln(1 - y))`.
L3* standard: The `cross_entropy` loss of softmax outputs is `-sum(t ln p)`. Here `p` is
    an output after softmax.
L4* ours: The loss is summed over the outputs. Gradients and training steps make the
    same choice as the reported loss. Convention: `over_outputs`.
L5* ours: The loss of several rows is the mean of their losses. Gradients and training
    steps make the same choice as the reported loss. Convention: `over_rows`.
"""
CONVENTIONS = {
    "squared_error": Convention("half whole", explains="L1 B1 U1"),
    "over_outputs": Convention("sum mean mean_if_squared", explains="L4 U1"),
    "over_rows": Convention("mean sum", explains="L5 U1"),
}


def list_loss_cases(op: str, profile: Profile) -> Cases:
    return list_layered_cases(op, profile) | list_sequence_cases(op)


def compute_loss_factor(
    request: Json, network: Network, rows: int, profile: Profile
) -> float:
    """Return the factor by which the conventions multiply refnet's loss."""
    squared = request["loss"] == "squared"
    factor = float(rows) if profile.follows("over_rows", "sum") else 1.0
    if squared and profile.follows("squared_error", "whole"):
        factor *= 2
    averaged = {
        "sum": False,
        "mean": squared or not network.softmax,
        "mean_if_squared": squared,
    }
    if averaged[profile.conventions["over_outputs"]]:
        factor /= len(network.outputs)
    return factor


def compute_loss(request: Json, profile: Profile) -> Json:
    network = build_network(request)
    rows = request["rows"]
    if network.recurrent:
        network, rows = unroll_network(
            network, rows, [0.0] * len(network.units), profile
        )
    samples = list(zip(rows, request["targets"]))
    value = average_loss(network, samples, get_loss(request["loss"], network))
    return {"loss": value * compute_loss_factor(request, network, len(rows), profile)}


def list_traits(request: Json, graph: Graph, profile: Profile) -> list[Candidate]:
    if "loss" not in request:
        return []
    rows = len(request["rows"])
    batch = min(rows, request.get("batch", rows))
    entropy = request["loss"] == "cross_entropy"
    return [
        (OPTION, "L5", "", batch > 1 and not graph.recurrent),
        (SHAPE, "L3", "", entropy and graph.softmax),
        (SHAPE, "L4", "", len(graph.outputs) > 1),
        (SHAPE, "L2", "", entropy and not graph.softmax),
        (BASIC, "L1", "", True),
    ]


OPERATIONS = {
    "predict": Operation(
        list_layered_cases,
        draw_layered_case,
        make_number_judge(compute_outputs, "E2"),
        "E1",
        "networks",
        compute_outputs,
    ),
    "loss": Operation(
        list_loss_cases,
        draw_layered_case,
        make_number_judge(compute_loss),
        "L1",
        "networks",
        compute_loss,
    ),
}
