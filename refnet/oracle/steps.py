"""Judges a backprop log: each step must follow the gradient at the old weights."""

from __future__ import annotations

import math

from refnet.backprop.checks import require_differentiable
from refnet.errors import RefnetError
from refnet.files.fields import Fields
from refnet.files.networks import network_from_json, network_to_json
from refnet.functions import ACTIVATIONS
from refnet.network import Link, Network, Unit
from refnet.oracle.catalog import list_traits
from refnet.oracle.findings import Evidence, Finding, require_count
from refnet.oracle.numbers import compute_tolerance, locate_difference, measure_error
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import find_layer_sizes, list_samples
from refnet.oracle.rules.genomes import read_finite
from refnet.oracle.rules.gradients import find_gradient
from refnet.oracle.rules.updates import Stepper, find_mistakes
from refnet.parameters import parameters, set_parameters

# The keys that describe the training, with their defaults. A value holds until a later
# line changes it.
TRAINING: Json = {
    "layers": None,
    "network": None,
    "hidden_activation": "logistic",
    "output_activation": "logistic",
    "softmax": False,
    "loss": "squared",
    "optimizer": "descent",
    "rate": None,
    "batch": None,
    "momentum": 0.0,
    "decay": 0.0,
}
OPTION_RULES = {"U5", "U6", "U7"}  # momentum, Adam and decay
# An approximate activation may explain an error this small.
SMALL_ERROR = 0.001


class StepJudge:
    """Judges a log up to its first wrong step.

    After a wrong step, the optimizer's state is unknown.
    """

    kind = "step"

    def __init__(self, declaration: Json, profile: Profile) -> None:
        self.profile = profile
        self.training = TRAINING | declaration
        self.evidence = Evidence()
        self.stepper: Stepper | None = None
        self.earlier: Json | None = None  # the request of the previous step
        self.size = 0  # the number of parameters
        # The rate that fits best is `along / length`.
        self.along = 0.0  # the sum of step * direction
        self.length = 0.0  # the sum of direction * direction

    def read(self, entry: Fields, number: int) -> None:
        self.training |= {key: entry.data[key] for key in TRAINING if key in entry.data}
        before = read_finite_numbers(entry, "before")
        after = require_count(entry.numbers("after"), len(before), "after")
        self.size = self.size or len(before)
        network = read_network(Fields(self.training), self.profile, before)
        require_count(before, self.size, "before")
        request = read_request(entry, Fields(self.training), network)
        request["earlier"] = self.earlier
        self.earlier = request | {"earlier": None}
        if self.evidence.findings:
            return

        # Every optimizer's step is the rate times a direction.
        self.stepper = self.stepper or Stepper(network, request, self.profile)
        gradient = find_gradient(
            [], network, list_samples(request), request, self.profile
        )
        moved = self.stepper.step(before, gradient)
        direction = [new - old for old, new in zip(before, moved)]
        self.fit_rate(network, before, after, direction)
        request["rate"] = self.list_rates().get("rate", 0.0)
        if self.training["rate"] is not None:
            request["rate"] = read_finite(Fields(self.training), "rate")
        expected = [w + abs(request["rate"]) * d for w, d in zip(before, direction)]

        tolerance = compute_tolerance(request, self.profile)
        if measure_error(after, expected) > tolerance:
            self.report_wrong_step(request, number, expected, after)
        # A step that is smaller than the tolerance is no evidence for any rule.
        elif measure_error(before, expected) > tolerance:
            rules = {rule for rule, _ in list_traits(request, self.profile)}
            self.evidence.held |= rules | {"E2", "B2", "U2"}
            if "B3" in rules:
                self.evidence.held.add("U3")
            if number > 1:
                self.evidence.held.add("B8" if network.recurrent else "B5")

    def fit_rate(
        self,
        network: Network,
        before: list[float],
        after: list[float],
        direction: list[float],
    ) -> None:
        """Update the least-squares estimate of the learning rate.

        It uses the last unit's weights, because the fewest faults affect them.
        """
        first = len(before) - len(network.units[-1].links)
        if not any(direction[first:]):  # The last unit's sources were all 0.
            first = 0
        for index in range(first, len(before)):
            self.along += (after[index] - before[index]) * direction[index]
            self.length += direction[index] * direction[index]

    def list_rates(self) -> dict[str, float]:
        rate = self.along / self.length if self.length else math.nan
        return {"rate": rate} if math.isfinite(rate) else {}

    def report_wrong_step(
        self, request: Json, number: int, expected: list[float], after: list[float]
    ) -> None:
        """Add the findings for a wrong step."""
        rate = request["rate"] = abs(request["rate"])
        tolerance = compute_tolerance(request, self.profile)
        note = locate_difference(request, after, expected, tolerance)
        mistakes = find_mistakes(request, after, self.profile)
        for mistake in mistakes:
            message = f"step {number} {mistake.describe()}"
            self.evidence.add(
                Finding(
                    mistake.rule, message, expected, after, mistake.detail, note=note
                )
            )
        if mistakes:
            return
        last = 1 + len(request["network"]["units"][-1]["links"])
        options = [
            r for r, _ in list_traits(request, self.profile) if r in OPTION_RULES
        ]
        if (
            len(after) > last
            and measure_error(after[-last:], expected[-last:]) <= tolerance
        ):
            # The last unit is right, so the fault is in passing errors back.
            rule = "B3"
        else:
            rule = options[0] if options else "U1"
        message = (
            f"the parameters after step {number} are wrong for a rate of {rate:.6g}"
        )
        if self.training["rate"] is None:
            message += (
                " (if the rate changes or there is momentum, write that in the log)"
            )
        is_small = measure_error(after, expected) < SMALL_ERROR
        advice = {"tolerance": SMALL_ERROR} if is_small else None
        self.evidence.add(
            Finding(rule, message, expected, after, advice=advice, note=note)
        )


def read_finite_numbers(fields: Fields, key: str | int) -> list[float]:
    items = fields.array(key)
    return [read_finite(items, index) for index in items.data]


def read_table(entry: Fields, key: str, width: int) -> list[list[float]]:
    rows = entry.array(key)
    if not rows.data:
        entry.refuse(key, "one or more rows")
    return [
        require_count(read_finite_numbers(rows, i), width, rows.path(i))
        for i in rows.data
    ]


def read_request(entry: Fields, training: Fields, network: Network) -> Json:
    """Convert a logged step to a request for `train`, with a rate of 1."""
    rows = read_table(entry, "rows", network.inputs)
    targets = read_table(entry, "targets", len(network.outputs))
    document = network_to_json(network)
    batch = training.whole("batch", 1) if training.data["batch"] is not None else 1
    return {
        "op": "train",
        "network": document,
        "layers": None if network.recurrent else find_layer_sizes(document),
        "rows": rows,
        "targets": require_count(targets, len(rows), "targets"),
        "loss": training.choice("loss", ["squared", "cross_entropy"]),
        "optimizer": training.choice("optimizer", ["descent", "adam"]),
        "rate": 1.0,
        "epochs": 1,
        "batch": 1 if network.recurrent else max(batch, len(rows)),
        "momentum": read_finite(training, "momentum"),
        "decay": read_finite(training, "decay"),
    }


def read_network(training: Fields, profile: Profile, numbers: list[float]) -> Network:
    if training.data["network"] is not None:
        network = network_from_json(training.object("network"))
        require_differentiable(network)
    else:
        network = build_dense_network(training, profile, len(numbers))
    set_parameters(network, require_count(numbers, len(parameters(network)), "before"))
    return network


def build_dense_network(training: Fields, profile: Profile, count: int) -> Network:
    if training.data["layers"] is None or len(training.array("layers").data) < 2:
        raise RefnetError('a step needs "layers", such as [2, 3, 1], or a "network"')
    layers = training.wholes("layers", 1)
    due = sum(size * (1 + below) for below, size in zip(layers, layers[1:]))
    if count != due:
        raise RefnetError(
            f"the layers {layers} have {due} parameters, but `before` has {count}"
        )
    softmax = training.flag("softmax")
    units: list[Unit] = []
    below = range(layers[0])
    for depth, size in enumerate(layers[1:], 2):
        is_last = depth == len(layers)
        key = "output_activation" if is_last else "hidden_activation"
        name = "identity" if is_last and softmax else training.choice(key, ACTIVATIONS)
        gain = profile.gains.get(name) or 1.0
        for _ in range(size):
            links = [Link(source, 0.0) for source in below]
            units.append(Unit(len(units), 0.0, links, name, gain))
        below = range(below.stop, below.stop + size)
    return Network(layers[0], units, list(below), softmax=softmax)
