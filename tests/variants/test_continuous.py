import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refnet
from refnet import Link, Network, RefnetError, Unit
from refnet.variants.continuous import Continuous


def follower():
    """One unit, whose activation(z) is its input."""
    return Network(1, [Unit(0, 0.0, [Link(0, 1.0)], "identity")], [1])


def chain():
    """The input feeds unit 7, which feeds output 0."""
    first = Unit(7, 0.0, [Link(0, 1.0)], "identity")
    second = Unit(0, 0.0, [Link(1, 1.0)], "identity")
    return Network(1, [first, second], [2])


@given(st.floats(0.2, 5), st.sampled_from([-3.0, 0.5, 1.0]), st.floats(0.2, 2))
def test_a_unit_follows_its_closed_form_with_an_error_of_first_order(tau, x, lives):
    seconds = lives * tau
    exact = x * (1 - math.exp(-lives))
    errors = [
        Continuous(follower(), tau).advance([x], seconds, seconds / steps)[0] - exact
        for steps in (100, 200)
    ]
    assert abs(errors[0]) < 0.003 * abs(x)
    assert errors[0] / errors[1] == pytest.approx(2, rel=0.01)


@pytest.mark.parametrize("taus", [[0.5, 2.0], {0: 2.0, 7: 0.5}])
def test_each_unit_may_have_its_own_time_constant(taus):
    network = Continuous(chain(), time_constant=taus)
    exact = 1 - (2.0 * math.exp(-1 / 2.0) - 0.5 * math.exp(-1 / 0.5)) / (2.0 - 0.5)
    assert network.advance([1], 1.0, 0.001) == pytest.approx([exact], abs=1e-4)
    assert network.network.values[1] == pytest.approx(1 - math.exp(-2), abs=1e-3)


def test_units_move_together_and_leave_the_given_network_alone():
    given = chain()
    network = Continuous(given, 1.0)
    assert [network.advance([1], 0.5, 0.5)[0] for _ in range(3)] == [0, 0.25, 0.5]
    network.reset()
    assert network.advance([1], 1.0, 0.5) == [0.25]
    assert given.values == [0, 0, 0]
    assert given.activate([1]) == [1]


@pytest.mark.parametrize(
    "seconds, step, steps", [(0.07, 0.01, 7), (1.0, 0.3, 4), (0.1, 1.0, 1)]
)
def test_the_time_is_cut_into_equal_steps(seconds, step, steps):
    outputs = Continuous(follower(), 1.0).advance([1], seconds, step)
    assert outputs == pytest.approx([1 - (1 - seconds / steps) ** steps], rel=1e-12)


def test_softmax_comes_after_the_steps():
    units = [Unit(0, 2.0, [], "identity"), Unit(1, 0.0, [], "identity")]
    network = Continuous(Network(1, units, [1, 2], softmax=True), 1.0)
    assert network.advance([0], 0.5, 0.5)[0] == pytest.approx(math.e / (math.e + 1))


@pytest.mark.parametrize(
    "taus, seconds, step, message",
    [
        ([1.0, 0.05], 1, 0.1, "step 0.1 is too long to be stable.*0.05"),
        (0, 1, 0.1, "time_constant must be above 0"),
        ("1", 1, 0.1, "time_constant must be a finite number"),
        ([1.0], 1, 0.1, "expected 2 time constants"),
        ([1.0, math.nan], 1, 0.1, "time constant of unit 0"),
        ({0: 1.0}, 1, 0.1, "time constant of unit 7"),
        (1, -1, 0.1, "seconds must be"),
        (1, 1, 0, "step must be above 0"),
        (1, 1, 1e-320, "would exceed the limit"),
    ],
)
def test_an_error_names_the_bad_input(taus, seconds, step, message):
    with pytest.raises(RefnetError, match=message):
        Continuous(chain(), taus).advance([1], seconds, step)


def test_a_network_is_saved_with_its_time_constants(tmp_path):
    network = Continuous(chain(), [0.5, 2.0])
    refnet.save(network, tmp_path / "file.json")
    assert refnet.load(tmp_path / "file.json").advance([1]) == network.advance([1])


def exported(path, release):
    """A follower with a time constant of 1. The omitted unit 5 has value 0."""
    node = {
        "id": 0,
        "type": "output",
        "activation": {"name": "identity"},
        "aggregation": {"name": "sum"},
        "bias": 0.0,
        "response": 1.0,
        "time_constant": 1.0,
    }
    export = {
        "format_version": "1.0",
        "network_type": "ctrnn",
        "metadata": {"neat_python_version": release},
        "topology": {"input_keys": [-1], "output_keys": [0]},
        "nodes": [node],
        "connections": [{"from": id, "to": 0, "weight": 1.0} for id in (-1, 5)],
    }
    path.write_text(json.dumps(export))
    return refnet.load(path)


@pytest.mark.parametrize(
    "release, expected",
    [("2.0.0", [0, 0.5, 0.5, 0.75]), ("2.1.0", [0.5, 0.75, 0.875, 0.9375])],
)
def test_an_export_lags_only_if_its_version_of_neat_python_did(
    tmp_path, release, expected
):
    network = exported(tmp_path / "export.json", release)
    refnet.save(network, tmp_path / "saved.json")
    for copy in (network, network, refnet.load(tmp_path / "saved.json")):
        copy.reset()
        assert [copy.advance([1], 0.5, 0.5)[0] for _ in expected] == expected
