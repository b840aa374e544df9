"""Comparing an answer with the one right answer: how far it may be off, and where."""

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
from refnet.oracle.requests import Unsupported, graph_of

LARGE = 30.0  # a z that only the named cases of range go beyond
# What a loss does to an error in an output: both y - t and the derivative carry it,
# and a logarithm divides it by y.
LOSS_GAINS = {"squared": 2.0, "cross_entropy": 20.0}


def error_of(actual: Any, expected: Any) -> float:
    """The worst error in nested lists of numbers: relative above 1, absolute below."""
    if isinstance(expected, list):
        if len(actual) != len(expected):
            return math.inf
        return max(map(error_of, actual, expected), default=0.0)
    if not (math.isfinite(actual) and math.isfinite(expected)):
        return 0.0 if str(actual) == str(expected) else math.inf
    return float(abs(actual - expected) / max(1.0, abs(expected)))


def tolerance_of(request: Json, profile: Profile) -> float:
    """Rounding, and a declared error in each activation as the network magnifies it."""
    if not profile.activation_error or "rows" not in request:
        return profile.rounding
    graph = graph_of(request)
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


def find_peak(passes: Iterable[Network]) -> float:
    """The largest |z| in some forward passes."""
    largest = 0.0
    # A malformed genome has no z, and training may stop short.
    with suppress(RefnetError, Unsupported):
        for network in passes:
            largest = max(largest, *(abs(unit.z) for unit in network.units))
    return largest


def read_like(expected: Any, fields: Fields, key: str | int) -> Any:
    """A field with as many levels of lists as the expected value has."""
    if not isinstance(expected, list):
        return fields.number(key)
    items = fields.array(key)
    return [read_like(expected[0], items, index) for index in items.data]


def require_agreement(
    request: Json, key: str, actual: Any, expected: Any, tolerance: float
) -> None:
    error = error_of(actual, expected)
    if error <= tolerance:
        return
    cause = f"beyond the tolerance of {tolerance:.2g}"
    if error == math.inf:  # This is another bug, which shrinking must not slide into.
        cause = "with a NaN, an infinity or a wrong length"
    finding = Finding(None, f"wrong {key}, {cause}", expected, actual, error=error)
    if key in ("gradient", "parameters") and len(actual) == len(expected):
        finding.note = locate_difference(request, actual, expected, tolerance)
    raise finding


def comparing(
    answer: Callable[[Json, Profile], Json], *held: str
) -> Callable[[Json, Fields, Profile], Evidence]:
    """A judge that wants this answer. The case's traits tell which other rules held."""

    def compare(request: Json, reply: Fields, profile: Profile) -> Evidence:
        tolerance = tolerance_of(request, profile)
        for key, expected in answer(request, profile).items():
            actual = read_like(expected, reply, key)
            require_agreement(request, key, actual, expected, tolerance)
        return Evidence(*held)

    return compare


def locate_difference(
    request: Json, actual: list[float], expected: list[float], tolerance: float
) -> str:
    """Which parameters differ, in words, and the one that differs most."""
    names = []
    parts = []  # for each parameter, the parts of the network that it belongs to
    for unit in request["network"]["units"]:
        layers = {
            "the last layer"
            if unit["id"] in request["network"]["outputs"]
            else "the hidden layers"
        }
        if all(link["source"] < 0 for link in unit["links"]):
            layers.add("the first layer")
        names.append(f"the bias of unit {unit['id']}")
        names += [f"the weight of {e['source']} -> {unit['id']}" for e in unit["links"]]
        parts += [{"the biases", *layers}] + [{"the weights", *layers}] * len(
            unit["links"]
        )
    errors = list(map(error_of, actual, expected))
    wrong = [own for own, error in zip(parts, errors) if error > tolerance]
    only = sorted(set.intersection(*wrong) - set.intersection(*parts))
    worst = errors.index(max(errors))
    where = f"only in {' of '.join(only[:2])}; " if only else ""
    return f"{where}{names[worst]} has {actual[worst]:.9g} for {expected[worst]:.9g}"
