import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refnet import Link, Network, Unit
from refnet.tasks import poles

RODS = [(0.1, 1.0), (0.01, 0.1)]  # mass and whole length


def energy_and_momentum(state):
    """From mechanics, not the equations of motion: two uniform rods on a 1 kg cart."""
    v = state[1]
    energy = v * v / 2
    momentum = v
    for (mass, length), theta, omega in zip(RODS, state[2::2], state[3::2]):
        vx = v + length / 2 * omega * math.cos(theta)
        vy = length / 2 * omega * math.sin(theta)
        energy += mass * (vx * vx + vy * vy) / 2 + mass * length**2 / 12 * omega**2 / 2
        energy += mass * 9.8 * length / 2 * math.cos(theta)
        momentum += mass * vx
    return energy, momentum


@given(st.tuples(*[st.floats(-0.5, 0.5)] * 6), st.floats(-10, 10))
def test_energy_grows_by_the_work_and_momentum_by_the_impulse(start, force):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(poles, "FRICTION", 0.0)
        state = start
        for _ in range(20):
            state = poles.step_runge_kutta(state, force)
    energy, momentum = energy_and_momentum(start)
    expected = energy + force * (state[0] - start[0]), momentum + force * 0.2
    assert energy_and_momentum(state) == pytest.approx(expected, abs=2e-6)


def test_friction_takes_energy_at_mu_omega_squared():
    start = (0.0, 0.0, math.pi, 3.0, math.pi, 0.0)
    before, _ = energy_and_momentum(start)
    after, _ = energy_and_momentum(poles.step_runge_kutta(start, 0.0))
    assert before - after == pytest.approx(2e-6 * 9 * 0.01, rel=0.01)


def constant(output, inputs=6):
    return Network(inputs, [Unit(0, output, [Link(0, 0.0)], "identity")], [inputs])


def test_an_untouched_pole_falls_as_the_small_angle_law_says():
    # theta = cosh(t * sqrt(1.5 * 9.8 / (1 - 0.75 * 0.1 / 1.1))) degrees, at first.
    states = list(poles.episode(constant(0.5), 1000))
    assert math.degrees(states[9][2]) == pytest.approx(math.cosh(0.2 * 3.972), rel=1e-3)
    assert poles.damping_fitness(constant(0.5, 3)) == pytest.approx(
        0.1 * len(states) / 1000
    )
    assert not poles.generalizes(constant(0.5, 3))


def test_the_force_is_limited_and_the_track_ends():
    assert list(poles.episode(constant(9.0), 5)) == list(
        poles.episode(constant(1.0), 5)
    )
    assert poles.steps_balanced(constant(0.5), 1000, (0.01, 1.0, 0, 0, 0, 0)) == 119
    assert poles.steps_balanced(constant(math.nan)) == 0


def test_the_625_starts():
    starts = poles.list_starts()
    assert len(set(starts)) == 625
    corner = [1.944, 1.215, math.radians(3.24), math.radians(7.74), 0, 0]
    assert starts[-1] == pytest.approx(corner)
    assert sorted({start[0] for start in starts}) == pytest.approx(
        [-1.944, -1.08, 0, 1.08, 1.944]
    )


@pytest.mark.parametrize(
    "seen",
    [
        [0.5, 0.25, 0.26 / 0.6283185, -0.5, -0.13 / 0.6283185, 1.5],
        [0.25, 0.5, -0.25],
    ],
)
def test_what_a_network_sees(seen):
    network = constant(0.5, len(seen))
    poles.steps_balanced(network, 1, (1.2, 0.5, 0.26, -1.0, -0.13, 3.0))
    assert network.values[: len(seen)] == pytest.approx(seen)


def controller():
    """An evolved one: a single unit that sees the positions and its own last output."""
    weights = [-1.6416, -4.4070, 3.5111, -1.0211]
    links = [Link(source, weight) for source, weight in enumerate(weights)]
    return Network(3, [Unit(0, 0.52415, links, gain=4.9)], [3], recurrent=True)


def test_damping_counts_the_cart_and_the_long_pole_in_the_last_100_steps():
    states = list(poles.episode(controller(), 1000))
    motion = math.fsum(abs(number) for state in states[900:] for number in state[:4])
    assert len(states) == 1000
    expected = 0.1 + 0.9 * 0.75 / motion
    assert poles.damping_fitness(controller()) == pytest.approx(expected)


def test_a_champion_needs_enough_starts_and_no_more(monkeypatch):
    monkeypatch.setattr(poles, "GOAL", 1000)  # Shorter episodes, to be quick.
    monkeypatch.setattr(poles, "SHORT_EPISODE", 12)
    held = poles.count_starts_held(controller())
    assert 0 < held < 625
    monkeypatch.setattr(poles, "STARTS_NEEDED", held)
    assert poles.generalizes(controller())
    monkeypatch.setattr(poles, "STARTS_NEEDED", held + 1)
    assert not poles.generalizes(controller())
