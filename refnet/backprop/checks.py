"""Checks on the network and the samples, with a clear message for each mistake."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from refnet.errors import RefnetError, require_number
from refnet.functions.basic import dot, mean
from refnet.network import Network

# The least and the greatest value of each activation that does not reach every number.
RANGES = {
    "logistic": (0, 1),
    "gauss": (0, 1),
    "hat": (0, 1),
    "tanh": (-1, 1),
    "clamped": (-1, 1),
    "sin": (-1, 1),
    "relu": (0, math.inf),
    "abs": (0, math.inf),
    "square": (0, math.inf),
    "exp": (0, math.inf),
    "softplus_fifth": (0, math.inf),
    "elu": (-1, math.inf),
    "selu": (-1.7581, math.inf),
}
ROUNDING = 1e-6  # Targets that were scaled into a range may pass its ends by this.
PAIR = "a pair of number lists (inputs, targets)"
SEQUENCE = "a sequence (rows of inputs, rows of targets) for a recurrent network"


def require_differentiable(network: Network) -> None:
    if not isinstance(network, Network):
        kind = type(network).__name__
        raise RefnetError(
            f"expected a network, not a {kind}; refnet.decode(genome) gives one"
        )
    for unit in network.units:
        if unit.aggregation != "sum":
            raise RefnetError(
                f"backprop cannot differentiate unit {unit.id}'s aggregation, "
                f"{unit.aggregation!r}"
            )


def require_truncation(network: Network, truncate: int | None) -> None:
    if truncate is not None:
        require_number("truncate", truncate, 1, sys.maxsize, whole=True)
        if not network.recurrent:
            raise RefnetError("truncate needs a recurrent network")


def require_bounded(network: Network, gradient: Sequence[float]) -> None:
    """Refuse an exploded gradient. Each time step can multiply the error again."""
    if network.recurrent and not math.isfinite(dot(gradient, gradient)):
        raise RefnetError(
            "the gradient exploded: the network's loops make its values or errors grow "
            "at every step; try smaller weights, tanh units or truncate="
        )


def require_reachable(network: Network, samples: Sequence[Any]) -> None:
    """Refuse a target that its output can never give, such as 370 for a logistic."""
    for output, position in enumerate(network.outputs):
        name = network.units[position - network.inputs].activation
        low, high = RANGES.get(name, (-math.inf, math.inf))
        if network.softmax:
            name = "softmax"
            low, high = RANGES["logistic"]
        for index, sample in enumerate(samples):
            for targets in sample[1] if network.recurrent else [sample[1]]:
                if targets and not low - ROUNDING <= targets[output] <= high + ROUNDING:
                    raise RefnetError(
                        f"sample {index} has the target {targets[output]:g}, but a "
                        f"{name} output stays within {low:g} to {high:g}; scale the "
                        'targets, or make the network with output="identity"'
                    )


def read_samples(
    network: Network, samples: Iterable[Any], loss: str, kind: str = "sample"
) -> Sequence[Any]:
    """Copy the samples as finite floats, and scale any weights to a mean of 1."""
    if not isinstance(samples, Iterable):
        raise RefnetError(
            f"{kind}s must be a list of (inputs, targets) pairs, not {samples!r}"
        )
    read = read_sequence if network.recurrent else read_step
    pairs: list[Any] = []
    sample_weights = []
    for index, sample in enumerate(samples):
        name = f"{kind} {index}"
        try:
            inputs, targets, *rest = sample
            (sample_weight,) = map(float, rest or [1.0])
            pairs.append(read(network, name, inputs, targets, loss))
        except RefnetError:
            raise
        except (TypeError, ValueError, OverflowError):
            raise RefnetError(
                f"{name} must be {SEQUENCE if network.recurrent else PAIR}, perhaps "
                f"with a weight after them: {sample!r:.60}"
            ) from None
        if not 0 <= sample_weight < math.inf:
            raise RefnetError(f"{name} must have a finite weight of at least 0")
        sample_weights.append(sample_weight)
    if not any(sample_weights):
        raise RefnetError(f"there must be at least one {kind}, of a weight above 0")
    if len(set(sample_weights)) == 1:
        return pairs
    usual = mean(sample_weights)
    return [(*pair, weight / usual) for pair, weight in zip(pairs, sample_weights)]


def read_sequence(
    network: Network, name: str, rows: Any, target_rows: Any, loss: str
) -> tuple[Any, Any]:
    rows, target_rows = list(rows), list(target_rows)
    # Read the rows before comparing the lengths, so that a flat sample is called flat.
    steps = [
        read_step(network, f"step {step} of {name}", inputs, targets, loss)
        for step, (inputs, targets) in enumerate(zip(rows, target_rows))
    ]
    if len(rows) != len(target_rows):
        raise RefnetError(
            f"{name} has {len(rows)} rows of inputs but {len(target_rows)} of targets; "
            "give None for the targets of a step that is not scored"
        )
    if all(targets is None for targets in target_rows):
        raise RefnetError(f"{name} has no step with targets")
    return [inputs for inputs, _ in steps], [targets for _, targets in steps]


def read_step(
    network: Network, name: str, inputs: Any, targets: Any, loss: str
) -> tuple[Any, Any]:
    inputs = read_vector(name, "inputs", inputs, network.inputs)
    if targets is None and network.recurrent:
        return inputs, None
    targets = read_vector(name, "targets", targets, len(network.outputs))
    if loss == "cross_entropy" and not all(0 <= t <= 1 for t in targets):
        raise RefnetError(f"{name} has a target outside 0 to 1, which {loss} needs")
    return inputs, targets


def read_vector(name: str, part: str, given: Iterable[Any], size: int) -> list[float]:
    if isinstance(given, (str, dict)):
        raise TypeError  # Their letters or keys might pass for numbers.
    numbers = list(map(float, given))
    if len(numbers) != size:
        raise RefnetError(f"{name} has {len(numbers)} {part}, not {size}")
    if not all(map(math.isfinite, numbers)):
        raise RefnetError(f"{name} has a NaN or an infinity among its {part}")
    return numbers
