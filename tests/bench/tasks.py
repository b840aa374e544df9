"""The spread of tasks on which NEAT's defaults are tuned and compared."""

import itertools
import math
from statistics import pvariance
from typing import Any, Callable, NamedTuple

from refnet.rng import Rng
from refnet.tasks import poles, xor
from tests.bench.control import pendulum


class Task(NamedTuple):
    fitness: Callable
    inputs: int
    outputs: int
    goal: Any
    recurrent: bool = False
    output: str = "logistic"


def fit(samples):
    """Minus the mean squared error."""

    def fitness(network):
        total = 0.0
        for inputs, targets in samples:
            for output, target in zip(network.activate(inputs), targets):
                total -= (output - target) * (output - target)
        return total / (len(samples) * len(samples[0][1]))

    return fitness


def truth_table(bits, rule):
    rows = itertools.product([0, 1], repeat=bits)
    return fit(
        [([float(b) for b in row], [float(t) for t in rule(*row)]) for row in rows]
    )


def draw_rows(count, width):
    rng = Rng(0)
    return [[rng.within(1.0) for _ in range(width)] for _ in range(count)]


def points(count, width, rule):
    return fit([(row, [float(rule(*row))]) for row in draw_rows(count, width)])


def sequence(rule):
    """A stream of bits, and an answer that depends on those before."""
    bits = [float(bit) for bit in "000111010010110011101000"]
    return fit(
        [
            ([bit], [float(rule([0.0, 0.0, *bits[: i + 1]]))])
            for i, bit in enumerate(bits)
        ]
    )


def mountain_car(network):
    """Minus the steps to the top of the hill (Moore 1990), with credit for height."""
    total = 0.0
    for x in (-0.6, -0.5, -0.4):
        v, highest = 0.0, x
        for _ in range(200):
            push = network.activate([(x + 0.3) / 0.9, v / 0.07])
            v += 0.001 * (push.index(max(push)) - 1) - 0.0025 * math.cos(3 * x)
            v = min(max(v, -0.07), 0.07)
            x, v = (x + v, v) if x + v > -1.2 else (-1.2, 0.0)
            total, highest = total - 1, max(highest, x)
            if x >= 0.5:
                break
        total += 10 * min(highest - 0.5, 0.0)
    return total / 3


TASKS = {
    "xor": Task(xor.fitness, 2, 1, xor.GOAL),
    "parity": Task(truth_table(3, lambda a, b, c: [a ^ b ^ c]), 3, 1, -0.025),
    "multiplexer": Task(truth_table(3, lambda s, a, b: [b if s else a]), 3, 1, -0.01),
    "half adder": Task(truth_table(2, lambda a, b: [a ^ b, a & b]), 2, 2, -0.01),
    "wave": Task(points(20, 1, lambda x: 0.5 + 0.4 * math.sin(4 * x)), 1, 1, -0.002),
    "disc": Task(points(40, 2, lambda x, y: x * x + y * y < 0.6), 2, 1, -0.07),
    "wide": Task(
        points(30, 12, lambda *x: 0.5 + 0.2 * (x[0] - x[5] + x[9] / 2)), 12, 1, -0.001
    ),
    "delay": Task(sequence(lambda bits: bits[-3]), 1, 1, -0.01, recurrent=True),
    "change": Task(
        sequence(lambda bits: bits[-1] != bits[-2]), 1, 1, -0.02, recurrent=True
    ),
    "mountain car": Task(mountain_car, 2, 3, -106.0),
    "poles": Task(poles.steps_balanced, 6, 1, poles.GOAL),
    "poles, no velocities": Task(
        poles.damping_fitness, 3, 1, poles.generalizes, recurrent=True
    ),
}


def misses(bits, rule, rounded=False):
    """Minus the summed absolute error, or minus the count of wrong answers."""
    rows = list(itertools.product([0, 1], repeat=bits))

    def fitness(network):
        total = 0.0
        for row in rows:
            (output,) = network.activate(row)
            total -= abs((round(output) if rounded else output) - rule(*row))
        return total

    return fitness


# A fitness with flat stretches. These took part in tuning too.
ROUGH_TASKS = {
    "xor, absolute": Task(misses(2, lambda a, b: a ^ b), 2, 1, -0.3),
    "parity, absolute": Task(misses(3, lambda a, b, c: a ^ b ^ c), 3, 1, -0.5),
    "xor, counted": Task(misses(2, lambda a, b: a ^ b, rounded=True), 2, 1, 0),
    "parity, counted": Task(misses(3, lambda a, b, c: a ^ b ^ c, True), 3, 1, 0),
}


def weather(count):
    """Inputs as instruments give them: kelvin, pascals and a fraction."""
    rng = Rng(0)
    samples = []
    for _ in range(count):
        heat, pressure, damp = (rng.within(1.0) for _ in range(3))
        inputs = [290 + 25 * heat, 101_000 + 3000 * pressure, 0.5 + 0.5 * damp]
        samples.append((inputs, [float(abs(heat) + 0.5 * pressure < 0.4 + 0.3 * damp)]))
    return fit(samples)


def swing_up(network):
    return sum(pendulum(network, seed) for seed in range(3)) / 3


# These took part in tuning too.
MORE_TASKS = {
    "comparator": Task(
        truth_table(4, lambda a, b, c, d: [(a, b) > (c, d), (a, b) == (c, d)]),
        4,
        2,
        -0.03,
    ),
    "product": Task(points(30, 2, lambda x, y: 0.5 + 0.4 * x * y), 2, 1, -0.002),
    "stripe": Task(points(50, 4, lambda a, b, c, d: abs(a + b - c) < 0.6), 4, 1, -0.06),
    "weather": Task(weather(40), 3, 1, -0.05),
    "two of three": Task(
        sequence(lambda bits: sum(bits[-3:]) >= 2), 1, 1, -0.02, recurrent=True
    ),
    "swing-up": Task(swing_up, 3, 1, -400.0),
}


def regression(rows, rule, left):
    """The goal is to leave at most this share of the targets' variance unexplained."""
    targets = [rule(*row) for row in rows]
    fitness = fit([(row, [target]) for row, target in zip(rows, targets)])
    goal = -left * pvariance(targets)
    return Task(fitness, len(rows[0]), 1, goal, output="identity")


def draw_correlated_rows(count, width, correlation):
    """Each input is normal, and has this correlation with the one before it."""
    rng = Rng(0)
    own = math.sqrt(1 - correlation * correlation)
    return [
        list(itertools.accumulate(normals, lambda a, b: correlation * a + own * b))
        for normals in (rng.normals(width) for _ in range(count))
    ]


# Close fits, which took part in tuning too.
HARD_TASKS = {
    "contrast": regression(
        draw_correlated_rows(30, 8, 0.98), lambda *x: sum(x[::2]) - sum(x[1::2]), 0.001
    ),
    "curve": regression(
        [[i / 10 - 1] for i in range(21)], lambda x: math.sin(4 * x) + x * x / 2, 0.003
    ),
    "interaction": regression(
        draw_rows(40, 8), lambda *x: x[1] * x[4] + 0.3 * x[1], 0.03
    ),
}


def latch():
    """One input sets the answer to 1, and the other resets it to 0."""
    samples = []
    state = 0.0
    for event in "..s...r..s.s....r.r...s..r...":
        state = {"s": 1.0, "r": 0.0}.get(event, state)
        samples.append(([float(event == "s"), float(event == "r")], [state]))
    return fit(samples)


def docking(network):
    """Minus the mean distance of a frictionless cart from its dock, in a side wind."""
    total = 0.0
    for x, v in [(-2.0, 0.0), (1.0, 1.0), (0.5, -1.5)]:
        for _ in range(60):
            (output,) = network.activate([x, v])
            v += 0.1 * (2 * output - 1 + 0.3)
            x += 0.1 * v
            total -= abs(x)
    return total / 180


# These were written after the defaults were settled, and took no part in tuning them.
NEW_TASKS = {
    "gray code": Task(truth_table(3, lambda a, b, c: [a, a ^ b, b ^ c]), 3, 3, -0.02),
    "bump": regression(
        draw_rows(40, 2), lambda x, y: math.exp(-2 * (x * x + y * y)), 0.05
    ),
    "spring": regression(  # its period, from its mass in grams and stiffness in N/m
        [[600 + 400 * a, 50 + 30 * b] for a, b in draw_rows(25, 2)],
        lambda mass, stiffness: math.tau * math.sqrt(mass / 1000 / stiffness),
        0.005,
    ),
    "larger": regression(draw_rows(40, 4), lambda a, b, c, d: max(a, b) - c / 2, 0.02),
    "latch": Task(latch(), 2, 1, -0.01, recurrent=True),
    "docking": Task(docking, 2, 1, -0.47),
}
