"""Compares a numeric answer with the right answer, and says where they differ."""

from __future__ import annotations

import math
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Callable

from refnet.errors import RefnetError
from refnet.files.fields import Fields
from refnet.network import Network
from refnet.oracle.findings import Evidence, Finding
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import Unsupported, read_graph

LARGE_Z = 30.0  # Only the named cases that test for overflow have a larger z.
# How many times a loss can magnify an error in an output. Both y - t and the derivative
# contain the error, and a logarithm divides the error by y.
LOSS_GAINS = {"squared": 2.0, "cross_entropy": 20.0}


def measure_error(actual: Any, expected: Any) -> float:
    """Return the largest error in nested lists of numbers.

    An error is relative if the expected number is larger than 1, and otherwise
    absolute.
    """
    if isinstance(expected, list):
        if len(actual) != len(expected):
            return math.inf
        return max(map(measure_error, actual, expected), default=0.0)
    if not (math.isfinite(actual) and math.isfinite(expected)):
        return 0.0 if str(actual) == str(expected) else math.inf
    return float(abs(actual - expected) / max(1.0, abs(expected)))


def compute_tolerance(request: Json, profile: Profile) -> float:
    """Return the error that an answer may have.

    This is the rounding error, plus the declared error of the activations as the
    network magnifies it.
    """
    if not profile.activation_error or "rows" not in request:
        return profile.rounding
    graph = read_graph(request)
    gains = {node["id"]: abs(node["gain"]) for node in graph.nodes}
    magnified = 1.0
    for link in graph.links:
        if link["source"] >= 0:
            magnified += abs(link["weight"]) * gains[link["target"]]
    if "loss" in request:
        largest = max(abs(t) for row in request["targets"] for t in row)
        magnified *= LOSS_GAINS[request["loss"]] * max(1.0, largest)
        magnified *= max(1.0, *gains.values())
    if graph.recurrent or "loss" in request:  # The error adds up from row to row.
        magnified *= len(request["rows"]) * request.get("epochs", 1)
        magnified *= request.get("steps", 1)
    return profile.rounding + profile.activation_error * magnified


def find_largest_z(passes: Iterable[Network]) -> float:
    """Return the largest absolute z in some forward passes."""
    largest = 0.0
    # A malformed genome has no z, and training may stop early.
    with suppress(RefnetError, Unsupported):
        for network in passes:
            largest = max(largest, *(abs(unit.z) for unit in network.units))
    return largest


def read_like(expected: Any, fields: Fields, key: str | int) -> Any:
    """Read a field that must have as many levels of lists as the expected value."""
    if not isinstance(expected, list):
        return fields.number(key)
    items = fields.array(key)
    return [read_like(expected[0], items, index) for index in items.data]


def require_agreement(
    request: Json, key: str, actual: Any, expected: Any, tolerance: float
) -> None:
    error = measure_error(actual, expected)
    if error <= tolerance:
        return
    cause = f"the error is above the tolerance of {tolerance:.2g}"
    # A separate message keeps shrinking from drifting to this different kind of bug.
    if error == math.inf:
        cause = "there is a NaN, an infinity or a list of the wrong length"
    finding = Finding(None, f"wrong {key}: {cause}", expected, actual, error=error)
    if key in ("gradient", "parameters") and len(actual) == len(expected):
        finding.note = locate_difference(request, actual, expected, tolerance)
    raise finding


def make_number_judge(
    answer: Callable[[Json, Profile], Json], *held: str
) -> Callable[[Json, Fields, Profile], Evidence]:
    """Make a judge that compares a reply with the result of `answer`.

    `held` names the rules that every case tests, in addition to the case's traits.
    """

    def compare_reply(request: Json, reply: Fields, profile: Profile) -> Evidence:
        tolerance = compute_tolerance(request, profile)
        for key, expected in answer(request, profile).items():
            actual = read_like(expected, reply, key)
            require_agreement(request, key, actual, expected, tolerance)
        return Evidence(*held)

    return compare_reply


def locate_difference(
    request: Json, actual: list[float], expected: list[float], tolerance: float
) -> str:
    """Describe which parameters are wrong, and name the one with the largest error."""
    names = []
    parts = []  # for each parameter, the parts of the network that it belongs to
    for unit in request["network"]["units"]:
        is_output = unit["id"] in request["network"]["outputs"]
        layers = {"the last layer" if is_output else "the hidden layers"}
        if all(link["source"] < 0 for link in unit["links"]):
            layers.add("the first layer")
        names.append(f"the bias of unit {unit['id']}")
        names += [f"the weight of {e['source']} -> {unit['id']}" for e in unit["links"]]
        parts.append({"the biases", *layers})
        parts += [{"the weights", *layers} for _ in unit["links"]]
    errors = list(map(measure_error, actual, expected))
    wrong = [own for own, error in zip(parts, errors) if error > tolerance]
    only = sorted(set.intersection(*wrong) - set.intersection(*parts))
    if "the first layer" in only:  # That says more than "the hidden layers".
        only = [part for part in only if part != "the hidden layers"]
    worst = errors.index(max(errors))
    where = f"only in {' of '.join(only[:2])}; " if only else ""
    return (
        f"{where}{names[worst]} (parameter {worst + 1} of {len(names)}) is "
        f"{actual[worst]:.9g} instead of {expected[worst]:.9g}"
    )
