"""A backprop log: each step must follow the gradient at the weights before it."""

from __future__ import annotations

import math

from refnet.backprop.checks import require_differentiable
from refnet.errors import RefnetError
from refnet.files.fields import Fields
from refnet.files.networks import network_from_json, network_to_json
from refnet.functions import ACTIVATIONS
from refnet.network import Link, Network, Unit
from refnet.oracle.blame import traits
from refnet.oracle.expected import Stepper, samples_of, true_gradient
from refnet.oracle.judges.findings import Evidence, Finding, counted
from refnet.oracle.judges.genes import finite
from refnet.oracle.margins import error_of, tolerance_of
from refnet.oracle.mistakes import diagnose
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import layers_of
from refnet.parameters import parameters, set_parameters

TRAINING: Json = {  # What a line may say. It holds until another says otherwise.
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
STEP_RULES = "E1 E2 E9 L1 L2 L3 L4 L5 B1 B2 B3 B4 B5 U1 U2 U3 U4 U5 U6 U7"
OPTION_RULES = {"U5", "U6", "U7"}  # momentum, Adam and decay
SMALL_ERROR = 0.001  # in a step, which an approximate activation may explain


class StepJudge:
    """Judges up to the first wrong step: the optimizer's state is unknown after it."""

    kind = "step"
    rules = STEP_RULES.split()

    def __init__(self, declaration: Json, profile: Profile) -> None:
        self.profile = profile
        self.training = TRAINING | declaration
        self.evidence = Evidence()
        self.stepper: Stepper | None = None
        self.size = 0  # the number of parameters
        self.along = 0.0  # For the rate that fits best: the sum of step * direction,
        self.length = 0.0  # and of direction * direction.

    def read(self, entry: Fields, number: int) -> None:
        self.training |= {key: entry.data[key] for key in TRAINING if key in entry.data}
        before = finite_numbers(entry, "before")
        after = counted(entry.numbers("after"), len(before), "after")
        self.size = self.size or len(before)
        network = read_network(Fields(self.training), self.profile, before)
        counted(before, self.size, "before")
        request = read_request(entry, Fields(self.training), network)
        if self.evidence.findings:
            return

        # Every optimizer's step is the rate times a direction.
        self.stepper = self.stepper or Stepper(network, request, self.profile)
        gradient = true_gradient(network, samples_of(request), request, self.profile)
        moved = self.stepper.step(before, gradient)
        direction = [new - old for old, new in zip(before, moved)]
        self.fit_rate(network, before, after, direction)
        request["rate"] = self.measured().get("rate", 0.0)
        if self.training["rate"] is not None:
            request["rate"] = finite(Fields(self.training), "rate")
        expected = [w + abs(request["rate"]) * d for w, d in zip(before, direction)]

        tolerance = tolerance_of(request, self.profile)
        if error_of(after, expected) > tolerance:
            self.blame(request, number, expected, after)
        elif error_of(before, expected) > tolerance:  # A smaller step shows nothing.
            rules = {rule for rule, _ in traits(request, self.profile)} | {"U2", "E2"}
            rules |= {"B2", "U3"} if "B3" in rules else {"B2"}
            self.evidence.held |= rules | {"B5"} if number > 1 else rules

    def fit_rate(
        self,
        network: Network,
        before: list[float],
        after: list[float],
        direction: list[float],
    ) -> None:
        """Least squares on the last unit's weights, which the fewest faults touch."""
        first = len(before) - len(network.units[-1].links)
        if not any(direction[first:]):  # Its sources were all 0.
            first = 0
        for index in range(first, len(before)):
            self.along += (after[index] - before[index]) * direction[index]
            self.length += direction[index] * direction[index]

    def measured(self) -> dict[str, float]:
        rate = self.along / self.length if self.length else math.nan
        return {"rate": rate} if math.isfinite(rate) else {}

    def blame(
        self, request: Json, number: int, expected: list[float], after: list[float]
    ) -> None:
        rate = request["rate"]
        request["rate"] = abs(rate)
        mistakes = diagnose(request, after, self.profile)
        for mistake in mistakes:
            message = f"step {number} {mistake.fitted()}"
            finding = Finding(mistake.rule, message, expected, after, mistake.detail)
            self.evidence.add(finding)
        if mistakes:
            return
        last = 1 + len(request["network"]["units"][-1]["links"])
        tolerance = tolerance_of(request, self.profile)
        options = [r for r, _ in traits(request, self.profile) if r in OPTION_RULES]
        if len(after) > last and error_of(after[-last:], expected[-last:]) <= tolerance:
            rule = "B3"  # The last unit is right.
        else:
            rule = options[0] if options else "U1"
        message = f"the parameters after step {number}, at rate {abs(rate):.6g}"
        if self.training["rate"] is None:
            message += " (if the rate changes, or there is momentum, log it)"
        finding = Finding(rule, message, expected, after)
        if error_of(after, expected) < SMALL_ERROR:
            finding.advice = {"tolerance": SMALL_ERROR}
        self.evidence.add(finding)

    def conclude(self) -> Evidence:
        return self.evidence


def finite_numbers(fields: Fields, key: str | int) -> list[float]:
    items = fields.array(key)
    return [finite(items, index) for index in items.data]


def read_table(entry: Fields, key: str, width: int) -> list[list[float]]:
    rows = entry.array(key)
    if not rows.data:
        entry.refuse(key, "one or more rows")
    return [counted(finite_numbers(rows, i), width, rows.path(i)) for i in rows.data]


def read_request(entry: Fields, training: Fields, network: Network) -> Json:
    """The step as a request to `train`, at rate 1."""
    rows = read_table(entry, "rows", network.inputs)
    targets = read_table(entry, "targets", len(network.outputs))
    document = network_to_json(network)
    batch = training.whole("batch", 1) if training.data["batch"] is not None else 1
    return {
        "op": "train",
        "network": document,
        "layers": layers_of(document),
        "rows": rows,
        "targets": counted(targets, len(rows), "targets"),
        "loss": training.choice("loss", ["squared", "cross_entropy"]),
        "optimizer": training.choice("optimizer", ["descent", "adam"]),
        "rate": 1.0,
        "epochs": 1,
        "batch": max(batch, len(rows)),
        "momentum": finite(training, "momentum"),
        "decay": finite(training, "decay"),
    }


def read_network(training: Fields, profile: Profile, numbers: list[float]) -> Network:
    if training.data["network"] is not None:
        network = network_from_json(training.object("network"))
        require_differentiable(network)
        if network.recurrent:
            raise RefnetError("a logged step needs a feed-forward network")
    else:
        network = dense_network(training, profile, len(numbers))
    set_parameters(network, counted(numbers, len(parameters(network)), "before"))
    return network


def dense_network(training: Fields, profile: Profile, count: int) -> Network:
    if training.data["layers"] is None or len(training.array("layers").data) < 2:
        raise RefnetError('a step needs "layers", such as [2, 3, 1], or a "network"')
    layers = training.wholes("layers", 1)
    due = sum(size * (1 + below) for below, size in zip(layers, layers[1:]))
    if count != due:
        raise RefnetError(f"layers {layers} have {due} parameters, and before {count}")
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
