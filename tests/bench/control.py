"""Three of Gymnasium's tasks from their equations, so that PyPy can run them."""

import math
import random


def pendulum(network, seed):
    """The reward for swinging a pendulum up and holding it, from a random start."""
    draw = random.Random(seed).uniform
    theta = draw(-math.pi, math.pi)
    omega = draw(-1, 1)
    reward = 0.0
    for _ in range(200):
        (output,) = network.activate([math.cos(theta), math.sin(theta), omega])
        torque = 4 * output - 2
        angle = (theta + math.pi) % math.tau - math.pi
        reward -= angle**2 + 0.1 * omega**2 + 0.001 * torque**2
        omega += 0.05 * (15 * math.sin(theta) + 3 * torque)
        omega = min(max(omega, -8), 8)
        theta += 0.05 * omega
    return reward


def acrobot_derivative(state, torque):
    """Sutton and Barto's equations, for two links of unit mass and length."""
    theta1, theta2, omega1, omega2 = state
    sine = math.sin(theta2)
    d1 = 3.5 + math.cos(theta2)
    d2 = 1.25 + 0.5 * math.cos(theta2)
    phi2 = 4.9 * math.sin(theta1 + theta2)
    phi1 = 14.7 * math.sin(theta1) - sine * omega2 * (0.5 * omega2 + omega1) + phi2
    pull = torque + d2 / d1 * phi1 - 0.5 * omega1**2 * sine - phi2
    alpha2 = pull / (1.25 - d2**2 / d1)
    return omega1, omega2, -(d2 * alpha2 + phi1) / d1, alpha2


def acrobot_step(state, torque):
    """The state 0.2 s later, by the fourth-order Runge-Kutta method."""

    def moved(start, rate, time):
        a, b, c, d = start
        da, db, dc, dd = rate
        return a + time * da, b + time * db, c + time * dc, d + time * dd

    k1 = acrobot_derivative(state, torque)
    k2 = acrobot_derivative(moved(state, k1, 0.1), torque)
    k3 = acrobot_derivative(moved(state, k2, 0.1), torque)
    k4 = acrobot_derivative(moved(state, k3, 0.2), torque)
    state = moved(moved(state, k1, 0.2 / 6), k2, 0.2 / 3)
    theta1, theta2, omega1, omega2 = moved(moved(state, k3, 0.2 / 3), k4, 0.2 / 6)
    omega1 = min(max(omega1, -4 * math.pi), 4 * math.pi)
    omega2 = min(max(omega2, -9 * math.pi), 9 * math.pi)
    return theta1, theta2, omega1, omega2


def acrobot(network, seed):
    """Minus the steps that it takes to swing the tip above the bar."""
    draw = random.Random(seed).uniform
    state = tuple(draw(-0.1, 0.1) for _ in range(4))
    for step in range(500):
        theta1, theta2, omega1, omega2 = state
        first = [math.cos(theta1), math.sin(theta1)]
        second = [math.cos(theta2), math.sin(theta2)]
        outputs = network.activate([*first, *second, omega1, omega2])
        state = acrobot_step(state, outputs.index(max(outputs)) - 1)
        if -math.cos(state[0]) - math.cos(state[0] + state[1]) > 1:
            return -step
    return -500


def mountain_car(network, seed):
    """The reward of the continuous task: 100 for the hilltop, less the fuel."""
    x = random.Random(seed).uniform(-0.6, -0.4)
    v = 0.0
    reward = 0.0
    for _ in range(999):
        (output,) = network.activate([x, v])
        force = 2 * output - 1
        v = min(max(v + 0.0015 * force - 0.0025 * math.cos(3 * x), -0.07), 0.07)
        x, v = (x + v, v) if x + v > -1.2 else (-1.2, 0.0)
        reward -= 0.1 * force * force
        if x >= 0.45:
            return reward + 100
    return reward
