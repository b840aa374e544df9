"""The functions that the experiments use.

An activation takes z and returns y. Its derivative, dy/dz, takes both z and y, and uses
whichever gives the simpler formula. Each comparison is written so that a NaN comes out
as a NaN.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence

Activation = Callable[[float], float]
Derivative = Callable[[float, float], float]
Aggregation = Callable[[Sequence[float]], float]

# exp() overflows past 709, and well before that the logistic is 0 or 1 to 26 digits.
Z_LIMIT = 60.0


def logistic(z: float) -> float:
    if z < -Z_LIMIT:
        z = -Z_LIMIT
    return 1.0 / (1.0 + math.exp(-z))


def logistic_derivative(z: float, y: float) -> float:
    return y * (1.0 - y)


def tanh_derivative(z: float, y: float) -> float:
    return 1.0 - y * y


def relu(z: float) -> float:
    return 0.0 if z <= 0.0 else z


def relu_derivative(z: float, y: float) -> float:
    return 0.0 if z <= 0.0 else 1.0


def identity(z: float) -> float:
    return z


def identity_derivative(z: float, y: float) -> float:
    return 1.0


def add_up(numbers: Iterable[float]) -> float:
    """Add from left to right. From Python 3.12 on, sum() rounds differently."""
    total = 0.0
    for number in numbers:
        total += number
    return total


def mean(numbers: Sequence[float]) -> float:
    return add_up(numbers) / len(numbers)


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


def add_scaled(a: Sequence[float], factor: float, b: Sequence[float]) -> list[float]:
    """a + factor * b"""
    return [a[i] + factor * b[i] for i in range(len(a))]


def softmax(scores: Sequence[float]) -> list[float]:
    # Subtracting the top score changes no ratio, and keeps exp() from overflowing.
    top = max(scores)
    powers = [math.exp(score - top) for score in scores]
    total = add_up(powers)
    return [power / total for power in powers]
