"""Networks that neat-python 2.0.0 exported give the same outputs in refnet."""

import json
import subprocess

import pytest

import refnet
from refnet.functions import ACTIVATIONS, AGGREGATIONS
from tests.helpers import ROOT
from tests.peers.environments import neat_python


def load_and_compare(kind, folder):
    """Load the exports of one kind, and assert that each gives the same outputs."""
    script = ROOT / "tests" / "peers" / "adapters" / "neat_python_exports.py"
    subprocess.run([neat_python("2.0.0"), script, kind, folder], check=True)
    networks = []
    for name, calls in json.loads((folder / "results.json").read_text()).items():
        network = refnet.load(folder / name)
        run = network.advance if kind == "continuous" else network.activate
        for call, expected in calls:
            assert run(*call) == pytest.approx(expected, rel=1e-12, abs=1e-12), name
        networks.append(network)
    return networks


def test_evolved_networks_agree_with_every_function(tmp_path):
    networks = load_and_compare("evolved", tmp_path)
    assert len(networks) == 1000
    for recurrent in (False, True):
        units = [
            u for each in networks if each.recurrent == recurrent for u in each.units
        ]
        assert {unit.activation for unit in units} == set(ACTIVATIONS)
        assert {unit.aggregation for unit in units} == set(AGGREGATIONS)


def test_the_far_ends_of_every_activation_agree_through_an_inv_unit(tmp_path):
    networks = load_and_compare("inverted", tmp_path)
    assert {network.units[0].activation for network in networks} == set(ACTIVATIONS)


def test_continuous_time_networks_agree(tmp_path):
    assert len(load_and_compare("continuous", tmp_path)) == 300
