"""Common mistakes in backpropagation, and a backward pass that can make them.

If a wrong answer equals the result of a mistake, the report names that mistake.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from refnet.backprop.gradient import Sample
from refnet.backprop.losses import get_loss
from refnet.functions import ACTIVATIONS, DERIVATIVES
from refnet.network import Network
from refnet.oracle.profile import Json


class Mistake(NamedTuple):
    rule: str
    detail: str
    description: str

    def describe(self) -> str:
        return f"fits a known mistake: {self.description}"


UPHILL = Mistake("B1", "sign", "the gradient has the wrong sign")
FROZEN_BIASES = Mistake("U2", "frozen biases", "the biases have no gradient")
BIAS_SIGN = Mistake("U2", "bias sign", "the biases move the wrong way")
SUMMED_OUTPUTS = Mistake(
    "L4", "", "the gradient sums over the outputs, but the loss is their mean"
)
NO_OUTPUT_DERIVATIVE = Mistake(
    "B2", "outputs", "an output's derivative is left out, as if for cross-entropy"
)
IGNORED_LOSS = Mistake(
    "B1",
    "loss",
    "the step follows the summed cross-entropy, whichever loss is requested",
)
NO_HIDDEN_DERIVATIVE = Mistake("B2", "hidden", "a hidden unit's derivative is left out")
TWICE = Mistake(
    "B2", "twice", "the derivative is taken at a unit's output instead of at z"
)
NO_GAIN = Mistake("B2", "gain", "the gain is left out of the derivative")
LAST_ERROR = Mistake(
    "B4", "", "a unit that feeds several units keeps the error of only one of them"
)
FROZEN_LAYER = Mistake("B3", "first layer", "no error reaches the first hidden layer")
EARLY_UPDATE = Mistake(
    "U3", "", "the error goes back through weights that have already been updated"
)
FULL_BATCH = Mistake(
    "U4", "short batch", "a short batch is divided by the full batch size"
)
DROPPED_BATCH = Mistake("U4", "dropped batch", "a short last batch is left out")
MISTAKES = [UPHILL, FROZEN_BIASES, BIAS_SIGN, SUMMED_OUTPUTS, NO_OUTPUT_DERIVATIVE]
MISTAKES += [IGNORED_LOSS, NO_HIDDEN_DERIVATIVE, NO_GAIN, LAST_ERROR, FROZEN_LAYER]
MISTAKES += [EARLY_UPDATE, FULL_BATCH, DROPPED_BATCH, TWICE]


def run_backward(
    mistakes: Collection[Mistake],
    network: Network,
    sample: Sample,
    request: Json,
    factor: float,
    errors: list[float],
) -> list[float]:
    """Return one sample's gradient times a factor, computed with some mistakes.

    `errors` has an entry for each input and unit. The pass adds to these entries.
    """
    _, terms = get_loss(request["loss"], network)(network, *sample)
    values = network.values
    replaces_terms = {NO_OUTPUT_DERIVATIVE, IGNORED_LOSS, TWICE} & set(mistakes)
    if replaces_terms and not network.softmax:
        terms = [values[i] - t for i, t in zip(network.outputs, sample[1])]
    output_terms = dict(zip(network.outputs, terms))
    early_rate = request.get("rate", 0.0) if EARLY_UPDATE in mistakes else 0.0
    gradient: list[float] = []
    for position, unit in reversed(list(enumerate(network.units, network.inputs))):
        term = errors[position]
        z = unit.gain * values[position] if TWICE in mistakes else unit.z
        derivative = DERIVATIVES[unit.activation](z, ACTIVATIONS[unit.activation](z))
        if NO_HIDDEN_DERIVATIVE not in mistakes:
            term *= derivative
        first_layer = all(link.source < network.inputs for link in unit.links)
        if FROZEN_LAYER in mistakes and first_layer:
            term = 0.0
        own_error = factor * output_terms.get(position, 0.0)
        term += own_error * derivative if TWICE in mistakes else own_error
        if NO_GAIN not in mistakes:
            term *= unit.gain
        own = [term]
        for link in unit.links:
            own.append(term * unit.response * values[link.source])
            if LAST_ERROR in mistakes:
                errors[link.source] = 0.0
            weight = link.weight - early_rate * own[-1]
            errors[link.source] += term * unit.response * weight
        gradient[:0] = own
    return gradient
