"""Two poles on one cart (Wieland 1991), as section 4.3 of the NEAT paper runs them.

state   the cart's place x and speed v, then each pole's angle theta and angular speed
        omega, the long pole first. Metres, radians and seconds
step    the time for which the network's force is applied, which is 2 * DT
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from math import cos, sin

from refnet.network import Network

State = tuple[float, float, float, float, float, float]

GRAVITY = -9.8
CART_MASS = 1.0
LONG_MASS = 0.1
LONG_HALF = 0.5  # half the pole's length
SHORT_MASS = 0.01
SHORT_HALF = 0.05
FRICTION = 0.000002  # at a hinge
MAX_FORCE = 10.0
MAX_X = 2.4
MAX_THETA = math.radians(36)
DT = 0.01
START: State = (0.0, 0.0, math.radians(1), 0.0, 0.0, 0.0)
GOAL = 100_000  # steps

# The inputs are divided by these. The paper omits them, so they are from its C++ code.
SPEED_SCALE = 2.0
X_SCALE = 4.8  # without velocities
THETA_SCALE = 0.52  # without velocities

# The task without velocities (section 4.3.3)
SHORT_EPISODE = 1000  # steps, for the fitness and for each start of the test
LAST_STEPS = 100  # The motion is summed over this many last steps.
LEAST_MOTION = 1e-300  # The motion can be exactly 0, and the fitness divides by it.
START_LIMITS = (2.16, 1.35, math.radians(3.6), math.radians(8.6))  # x, v, theta, omega
START_POINTS = (0.05, 0.25, 0.5, 0.75, 0.95)  # of the way from -limit to +limit
STARTS_NEEDED = 200  # of 625


def compute_pole_terms(
    mass: float, half: float, theta: float, omega: float
) -> tuple[float, float, float, float]:
    """Return a pole's effective force and mass, and two terms of its acceleration."""
    sine = sin(theta)
    cosine = cos(theta)
    q = FRICTION * omega / (mass * half) + GRAVITY * sine
    force = mass * (half * omega * omega * sine + 0.75 * q * cosine)
    return force, mass * (1.0 - 0.75 * cosine * cosine), cosine, q


def derivative(state: State, force: float) -> State:
    """The equations of motion: how fast each number in the state changes."""
    _, v, theta1, omega1, theta2, omega2 = state
    force1, mass1, cosine1, q1 = compute_pole_terms(
        LONG_MASS, LONG_HALF, theta1, omega1
    )
    force2, mass2, cosine2, q2 = compute_pole_terms(
        SHORT_MASS, SHORT_HALF, theta2, omega2
    )
    a = (force + force1 + force2) / (CART_MASS + mass1 + mass2)
    alpha1 = -0.75 * (a * cosine1 + q1) / LONG_HALF
    alpha2 = -0.75 * (a * cosine2 + q2) / SHORT_HALF
    return v, a, omega1, alpha1, omega2, alpha2


def move_state(state: State, rate: State, time: float) -> State:
    """state + time * rate, written out: a loop would take most of a run's time."""
    x, v, theta1, omega1, theta2, omega2 = state
    dx, dv, dtheta1, domega1, dtheta2, domega2 = rate
    return (
        x + time * dx,
        v + time * dv,
        theta1 + time * dtheta1,
        omega1 + time * domega1,
        theta2 + time * dtheta2,
        omega2 + time * domega2,
    )


def step_runge_kutta(state: State, force: float) -> State:
    """The state DT later, by the fourth-order method."""
    k1 = derivative(state, force)
    k2 = derivative(move_state(state, k1, DT / 2), force)
    k3 = derivative(move_state(state, k2, DT / 2), force)
    k4 = derivative(move_state(state, k3, DT), force)
    state = move_state(state, k1, DT / 6)
    state = move_state(state, k2, DT / 3)
    state = move_state(state, k3, DT / 3)
    return move_state(state, k4, DT / 6)


def observe_state(state: State, velocities: bool) -> list[float]:
    """The network's inputs, each scaled to about plus or minus 1."""
    x, v, theta1, omega1, theta2, omega2 = state
    if not velocities:
        return [x / X_SCALE, theta1 / THETA_SCALE, theta2 / THETA_SCALE]
    return [
        x / MAX_X,
        v / SPEED_SCALE,
        theta1 / MAX_THETA,
        omega1 / SPEED_SCALE,
        theta2 / MAX_THETA,
        omega2 / SPEED_SCALE,
    ]


def is_balanced(state: State) -> bool:
    x, _, theta1, _, theta2, _ = state
    return abs(x) <= MAX_X and abs(theta1) <= MAX_THETA and abs(theta2) <= MAX_THETA


def episode(network: Network, steps: int, state: State = START) -> Iterator[State]:
    """Let a network control the cart, until a pole falls or the cart leaves the track.

    Args:
        network: The controller. With 6 inputs it sees the velocities, and with 3 inputs
            it does not.
        steps: The greatest number of steps, each of 0.02 seconds.
        state: The state to start from. By default the long pole leans by 1 degree.

    Returns:
        An iterator over the state after each step. A state is the cart's position and
            speed, and then each pole's angle and angular speed.
    """
    network.reset()
    velocities = network.inputs == len(state)
    for _ in range(steps):
        output = network.activate(observe_state(state, velocities))[0]
        force = MAX_FORCE * min(max(2.0 * output - 1.0, -1.0), 1.0)
        state = step_runge_kutta(state, force)
        state = step_runge_kutta(state, force)
        if not is_balanced(state):
            return
        yield state


def steps_balanced(network: Network, steps: int = GOAL, start: State = START) -> int:
    """The fitness with velocities."""
    return sum(1 for _ in episode(network, steps, start))


def damping_fitness(network: Network) -> float:
    """The fitness without velocities (equations 3 and 4): it rewards coming to rest."""
    states = list(episode(network, SHORT_EPISODE))
    f1 = len(states) / SHORT_EPISODE
    f2 = 0.0
    if len(states) >= LAST_STEPS:
        motion = 0.0
        for x, v, theta, omega, _, _ in states[-LAST_STEPS:]:
            motion += abs(x) + abs(v) + abs(theta) + abs(omega)
        f2 = 0.75 / max(motion, LEAST_MOTION)
    return 0.1 * f1 + 0.9 * f2


def list_starts() -> list[State]:
    """The 625 starts: each of the cart's and the long pole's numbers at five points."""
    points = [[limit * (2 * p - 1) for p in START_POINTS] for limit in START_LIMITS]
    return [
        (x, v, theta, omega, 0.0, 0.0)
        for x, v, theta, omega in itertools.product(*points)
    ]


def holds_start(network: Network, start: State) -> bool:
    return steps_balanced(network, SHORT_EPISODE, start) == SHORT_EPISODE


def count_starts_held(network: Network) -> int:
    """Measure what the paper calls generalization: the starts that stay balanced."""
    return sum(holds_start(network, start) for start in list_starts())


def generalizes(network: Network) -> bool:
    """The goal test without velocities. It stops as soon as the verdict is certain."""
    if steps_balanced(network, GOAL) < GOAL:
        return False
    untried = list_starts()
    lacking = STARTS_NEEDED
    while 0 < lacking <= len(untried):
        if holds_start(network, untried.pop()):
            lacking -= 1
    return lacking == 0
