"""neat-python's other activations and aggregations, so that its networks run here.

No experiment needs these functions, so skip this file on a first reading.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from refnet.functions.basic import (
    Z_LIMIT,
    Activation,
    Aggregation,
    Derivative,
    logistic,
    mean,
)

LEAK = 0.005  # as in neat-python
LOG_FLOOR = 1e-7  # likewise
GAUSS_LIMIT = 3.4 * math.sqrt(5.0)  # likewise
SELU_SCALE = 1.0507009873554805  # Klambauer et al. 2017
SELU_ALPHA = 1.6732632423543772


def clamp(z: float, limit: float) -> float:
    if z < -limit:
        return -limit
    return limit if z > limit else z


def sign(z: float) -> float:
    return float((z > 0.0) - (z < 0.0))


def gauss(z: float) -> float:
    z = clamp(z, GAUSS_LIMIT)
    return math.exp(-z * z)


def inverse(z: float) -> float:
    return 0.0 if z == 0.0 else 1.0 / z


ACTIVATIONS: dict[str, tuple[Activation, Derivative]] = {
    "abs": (abs, lambda z, y: sign(z)),
    "clamped": (lambda z: clamp(z, 1.0), lambda z, y: 1.0 if abs(z) < 1.0 else 0.0),
    "cube": (lambda z: z * z * z, lambda z, y: 3.0 * z * z),
    "elu": (
        lambda z: z if z > 0.0 else math.exp(z) - 1.0,
        lambda z, y: 1.0 if z > 0.0 else y + 1.0,
    ),
    "exp": (
        lambda z: math.exp(clamp(z, Z_LIMIT)),
        lambda z, y: y if abs(z) < Z_LIMIT else 0.0,
    ),
    "gauss": (gauss, lambda z, y: -2.0 * z * y if abs(z) < GAUSS_LIMIT else 0.0),
    "hat": (
        lambda z: 0.0 if abs(z) >= 1.0 else 1.0 - abs(z),
        lambda z, y: -sign(z) if abs(z) < 1.0 else 0.0,
    ),
    "inv": (inverse, lambda z, y: -y * y),
    "lelu": (
        lambda z: z if z > 0.0 else LEAK * z,
        lambda z, y: 1.0 if z > 0.0 else LEAK,
    ),
    "log": (
        lambda z: math.log(LOG_FLOOR if z < LOG_FLOOR else z),
        lambda z, y: 0.0 if z < LOG_FLOOR else 1.0 / z,
    ),
    "selu": (
        lambda z: SELU_SCALE * (z if z > 0.0 else SELU_ALPHA * (math.exp(z) - 1.0)),
        lambda z, y: SELU_SCALE if z > 0.0 else y + SELU_SCALE * SELU_ALPHA,
    ),
    "sin": (
        lambda z: math.sin(clamp(z, Z_LIMIT)),
        lambda z, y: math.cos(z) if abs(z) < Z_LIMIT else 0.0,
    ),
    # A fifth of the textbook's softplus. At gain 5 it is neat-python's "softplus",
    # which rounds to 0 far below, as log1p would not.
    "softplus_fifth": (
        lambda z: 0.2 * math.log(1.0 + math.exp(clamp(z, Z_LIMIT))),
        lambda z, y: 0.2 * logistic(z) if abs(z) < Z_LIMIT else 0.0,
    ),
    "square": (lambda z: z * z, lambda z, y: 2.0 * z),
}


def median(terms: Sequence[float]) -> float:
    ranked = sorted(terms)
    half = len(terms) // 2
    return ranked[half] if len(terms) % 2 else (ranked[half - 1] + ranked[half]) / 2.0


def guard_aggregation(aggregate: Aggregation) -> Aggregation:
    """Give 0 for no terms, and NaN for a NaN, which comparisons alone would drop."""

    def apply(terms: Sequence[float]) -> float:
        if any(map(math.isnan, terms)):
            return math.nan
        return aggregate(terms) if terms else 0.0

    return apply


AGGREGATIONS: dict[str, Aggregation] = {
    "product": lambda terms: math.prod(terms, start=1.0),
    "max": guard_aggregation(max),
    "min": guard_aggregation(min),
    "maxabs": guard_aggregation(lambda terms: max(terms, key=abs)),
    "median": guard_aggregation(median),
    "mean": guard_aggregation(mean),
}
