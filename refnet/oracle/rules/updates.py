"""The optimizers' steps: the operation `train`."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from refnet.backprop.optimizers import Adam, Momentum
from refnet.files.fields import Fields
from refnet.network import Network
from refnet.oracle.drafts import PLAIN
from refnet.oracle.findings import Evidence
from refnet.oracle.layers import (
    draw_dense,
    draw_layered_case,
    list_layered_cases,
    make_small_draft,
)
from refnet.oracle.mistakes import MISTAKES, Mistake
from refnet.oracle.numbers import compute_tolerance, make_number_judge, measure_error
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import (
    Graph,
    Unsupported,
    build_network,
    list_samples,
    read_graph,
    read_rows,
)
from refnet.oracle.rules.gradients import compute_gradient, find_gradient, mark_biases
from refnet.oracle.rules.through_time import TIME_MISTAKES, list_sequence_cases
from refnet.oracle.section import (
    BASIC,
    OPTION,
    SHAPE,
    Candidate,
    Cases,
    Convention,
    Operation,
)
from refnet.parameters import parameters, set_parameters
from refnet.rng import Rng

RULES = """
U1* standard: `descent` subtracts `rate * g` from each parameter.
U2* standard: Biases are trained in the same way as weights.
U3* standard: The whole gradient of a step is computed before any parameter changes.
U4* ours: Training takes one step for each batch, in each epoch. An epoch divides the
    rows into batches of `batch` rows, and the last batch may be shorter. The rows of
    the oracle's cases are not shuffled.
U5* Polyak 1964: With `momentum`, a step is `v = momentum * v + g` and then
    `w -= rate * v`.
U6* Kingma and Ba 2015: `adam` uses two running means, each corrected for starting at 0.
    A step first computes `t += 1`, `m = 0.9 m + 0.1 g` and `v = 0.999 v + 0.001 g²`,
    and then `w -= rate * (m / (1 - 0.9^t)) / (sqrt(v / (1 - 0.999^t)) +
    1e-8)`. Convention: `adam_epsilon`.
U7* standard: `decay * w` is added to each weight's gradient before the optimizer uses
    the gradient. Biases do not decay. Convention: `decayed`.
"""
CONVENTIONS = {
    "decayed": Convention("weights all", explains="U7"),
    "adam_epsilon": Convention("corrected raw", explains="U6"),
}
# Adam scales any gradient up to a full step. For a gradient below this size, that
# magnifies the rounding error too much.
FAINT = 1e-4


def list_training_cases(op: str, profile: Profile) -> Cases:
    cases = list_layered_cases(op, profile)
    adam: Json = {"optimizer": "adam", "rate": 0.125}
    variants: dict[str, tuple[int, Json]] = {  # the number of rows, and the options
        "two-epochs": (1, {"epochs": 2}),
        "batch": (2, {"batch": 2}),
        "short-last-batch": (3, {"batch": 2}),
        "momentum": (1, {"epochs": 3, "momentum": 0.5}),
        "adam": (1, {"epochs": 3} | adam),
        "decay": (1, {"decay": 0.25}),
        "decay-and-momentum": (1, {"epochs": 3, "momentum": 0.5, "decay": 0.25}),
        "decay-and-adam": (1, {"epochs": 3, "decay": 0.25} | adam),
    }
    # Some libraries support the squared loss only on a linear output.
    for suffix, output in {"": PLAIN, "-linear": "identity"}.items():
        for name, (rows, options) in variants.items():
            unit = draw_dense([1, 1], Rng(1), output=output)
            cases[name + suffix] = make_small_draft(op, unit, rows, **options)
    return cases | list_sequence_cases(op)


class Stepper:
    """One of refnet's optimizers, with the conventions on decay and Adam's epsilon."""

    def __init__(self, network: Network, request: Json, profile: Profile) -> None:
        flags = mark_biases(network)
        self.optimizer: Adam | Momentum
        if request["optimizer"] == "adam":
            self.optimizer = Adam(len(flags), request["rate"])
        else:
            self.optimizer = Momentum(len(flags), request["rate"], request["momentum"])
        decay = request["decay"]
        bias_decay = decay if profile.follows("decayed", "all") else 0.0
        self.decays = [bias_decay if is_bias else decay for is_bias in flags]
        self.raw_epsilon = profile.follows("adam_epsilon", "raw")
        self.faint = False  # whether Adam has met a gradient below FAINT

    def step(self, weights: list[float], gradient: list[float]) -> list[float]:
        gradient = [g + d * w for g, d, w in zip(gradient, self.decays, weights)]
        if isinstance(self.optimizer, Adam):
            self.faint |= any(0 < abs(g) < FAINT for g in gradient)
            if self.raw_epsilon:
                correction = 1 - Adam.BETA2 ** (self.optimizer.t + 1)
                self.optimizer.EPSILON = Adam.EPSILON / math.sqrt(correction)
        return self.optimizer.step(weights, gradient)


def run_training(
    request: Json, profile: Profile, mistakes: Collection[Mistake] = ()
) -> Iterator[Network]:
    """Yield the request's network before training, and again after each step."""
    network = build_network(request)
    yield network
    samples = list_samples(request)
    stepper = Stepper(network, request, profile)
    for _ in range(request["epochs"]):
        for start in range(0, len(samples), request["batch"]):
            batch = samples[start : start + request["batch"]]
            uphill = find_gradient(mistakes, network, batch, request, profile)
            set_parameters(network, stepper.step(parameters(network), uphill))
            if stepper.faint:
                raise Unsupported(
                    "a gradient is so small that Adam would magnify its rounding error"
                )
            yield network


def run_passes(request: Json, profile: Profile) -> Iterator[Network]:
    for network in run_training(request, profile):
        network.reset()
        for row in read_rows(request):
            network.activate(row)
            yield network


def compute_parameters(
    request: Json, profile: Profile, mistakes: Collection[Mistake] = ()
) -> Json:
    *_, network = run_training(request, profile, mistakes)
    return {"parameters": parameters(network)}


def judge_training(request: Json, reply: Fields, profile: Profile) -> Evidence:
    held = ["U2", "B2", "U3"] if read_graph(request).has_depth() else ["U2"]
    return make_number_judge(compute_parameters, *held)(request, reply, profile)


def combine_mistakes(
    found: Sequence[Mistake], known: Sequence[Mistake]
) -> Iterator[list[Mistake]]:
    """Yield the sets of mistakes to try.

    The mistakes that other cases have shown come first. Then comes each other mistake,
    first alone and then together with those.
    """
    others = [mistake for mistake in known if mistake not in found]
    yield from ([mistake] for mistake in found)
    if len(found) > 1:
        yield list(found)
    yield from ([mistake] for mistake in others)
    if found:
        yield from ([*found, mistake] for mistake in others)


def find_mistakes(
    request: Json, actual: object, profile: Profile, found: Sequence[Mistake] = ()
) -> list[Mistake]:
    """Find any mistakes that give this wrong answer to `gradient` or `train`."""
    if request["op"] not in ("gradient", "train") or not isinstance(actual, list):
        return []
    answer = compute_parameters if request["op"] == "train" else compute_gradient
    known = TIME_MISTAKES * request["network"]["recurrent"] + MISTAKES
    tolerance = compute_tolerance(request, profile)
    for mistakes in combine_mistakes(found, known):
        with suppress(Unsupported):
            reply = answer(request, profile, mistakes)
            [numbers] = reply.values()
            if measure_error(actual, numbers) <= tolerance:
                return mistakes
    return []


def list_traits(request: Json, graph: Graph, profile: Profile) -> list[Candidate]:
    if request["op"] != "train":
        return []
    batch = request["batch"]
    return [
        (OPTION, "U7", "", request["decay"]),
        (OPTION, "U6", "", request["optimizer"] == "adam"),
        (OPTION, "U5", "", request["momentum"]),
        # If the mean over rows were wrong, `gradient` would have failed.
        (OPTION, "U4", "", batch > 1 and "gradient" in profile.operations),
        (SHAPE, "U4", "", len(list_samples(request)) > batch or request["epochs"] > 1),
        (BASIC, "U1", "", True),
    ]


OPERATIONS = {
    "train": Operation(
        list_training_cases,
        draw_layered_case,
        judge_training,
        "U1",
        "networks",
        compute_parameters,
        passes=run_passes,
    )
}
