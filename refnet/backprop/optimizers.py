"""Optimizers that work on the whole gradient. Each step returns the new parameters."""

from __future__ import annotations

import math

from refnet.backprop.losses import Vector


class Momentum:
    """Descent with a velocity (Polyak 1964). At momentum 0 it is plain descent."""

    def __init__(self, size: int, rate: float, momentum: float) -> None:
        self.rate = rate
        self.momentum = momentum
        self.velocity = [0.0] * size

    def step(self, weights: Vector, gradient: Vector) -> list[float]:
        self.velocity = [self.momentum * v + g for v, g in zip(self.velocity, gradient)]
        return [w - self.rate * v for w, v in zip(weights, self.velocity)]


class Adam:
    """Kingma and Ba 2015: running means of the gradient (m) and of its square (v)."""

    # The values that the paper's algorithm 1 recommends.
    BETA1 = 0.9
    BETA2 = 0.999
    EPSILON = 1e-8

    def __init__(self, size: int, rate: float) -> None:
        self.rate = rate
        self.t = 0
        self.m = [0.0] * size
        self.v = [0.0] * size

    def step(self, weights: Vector, gradient: Vector) -> list[float]:
        beta1 = self.BETA1
        beta2 = self.BETA2
        self.t += 1
        self.m = [beta1 * m + (1.0 - beta1) * g for m, g in zip(self.m, gradient)]
        self.v = [beta2 * v + (1.0 - beta2) * g * g for v, g in zip(self.v, gradient)]
        # Both means start at 0, so they are too small by these factors: correct that
        # bias.
        part1 = 1.0 - beta1**self.t
        part2 = 1.0 - beta2**self.t
        return [
            w - self.rate * (m / part1) / (math.sqrt(v / part2) + self.EPSILON)
            for w, m, v in zip(weights, self.m, self.v)
        ]
