"""L-BFGS (Nocedal 1980): descent that learns the curvature from its own last steps.

L-BFGS needs no learning rate and never raises the loss, but each step uses all the
samples.

s  a step: the change in the weights
y  the change in the gradient over that step
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Callable

from refnet.backprop.losses import Vector
from refnet.functions.basic import add_scaled, dot

Objective = Callable[[Vector], tuple[float, Vector]]  # weights to loss and gradient
Pair = tuple[Vector, Vector, float]  # s, y and their dot product

MEMORY = 20  # the number of recent pairs that are kept
# A step must lower the loss by this share of what the slope predicts (Armijo's rule).
ENOUGH = 1e-4
SHORTER = 0.25  # A step that fails is multiplied by this, and tried again.
TRIES = 20  # The last try is about 1e-12 times as long as the first.


def minimize(objective: Objective, weights: Vector) -> Iterator[tuple[float, Vector]]:
    """Yield the loss and the weights after each step, until no step lowers the loss."""
    loss, gradient = objective(weights)
    pairs: deque[Pair] = deque(maxlen=MEMORY)
    while True:
        s = propose_step(gradient, pairs)
        for _ in range(TRIES):
            new_weights = add_scaled(weights, 1.0, s)
            new_loss, new_gradient = objective(new_weights)
            if new_loss < loss + ENOUGH * min(dot(gradient, s), 0.0):
                break
            s = [SHORTER * change for change in s]
        else:
            return
        y = add_scaled(new_gradient, -1.0, gradient)
        if dot(s, y) > 0.0 and dot(y, y) > 0.0:  # The loss curves upwards here.
            pairs.append((s, y, dot(s, y)))
        else:
            pairs.clear()
        weights, loss, gradient = new_weights, new_loss, new_gradient
        yield loss, weights


def propose_step(gradient: Vector, pairs: Sequence[Pair]) -> Vector:
    """Newton's step, for the curvature that the pairs imply: the two-loop recursion."""
    if not pairs:  # With no curvature known, go downhill by a length of 1.
        length = math.sqrt(dot(gradient, gradient)) or 1.0
        return [-g / length for g in gradient]
    step = [-g for g in gradient]
    alphas = []
    for s, y, sy in reversed(pairs):
        alphas.append(dot(s, step) / sy)
        step = add_scaled(step, -alphas[-1], y)
    _, y, sy = pairs[-1]
    scale = sy / dot(y, y)
    step = [scale * change for change in step]
    for s, y, sy in pairs:
        step = add_scaled(step, alphas.pop() - dot(y, step) / sy, s)
    return step
