"""Users' own activations."""

import json
import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest

import refnet
from refnet import Link, Network, RefnetError, Unit
from refnet.functions import ACTIVATIONS, DERIVATIVES
from refnet.functions.own import (
    OWN,
    add_activation,
    carry_own_activations,
    require_activation,
)
from refnet.pictures.text import describe


def forget():
    """Be as a program that never added any."""
    while OWN:
        name, _ = OWN.popitem()
        del ACTIVATIONS[name], DERIVATIVES[name]


@pytest.fixture(autouse=True)
def tidy():
    yield
    forget()


def one_unit(activation):
    """Gives activation(1 + 2x)."""
    return Network(1, [Unit(0, 1.0, [Link(0, 2.0)], activation)], [1])


def at_one(network):
    return network.activate([1.0])[0]


def test_a_network_computes_and_describes_it():
    add_activation("cosine", math.cos)
    assert at_one(one_unit("cosine")) == math.cos(3)
    assert "y0 = cosine(1 + 2*x1)" in describe(one_unit("cosine"))


def test_adding_it_again_replaces_it():
    add_activation("wave", math.cos)
    add_activation("wave", math.sin)
    assert at_one(one_unit("wave")) == math.sin(3)


def test_backprop_uses_its_derivative():
    add_activation("cosine", math.cos, lambda z: -math.sin(z))
    # The loss is cos(z)² / 2, at z = 1 + 2 * 0.5.
    by_bias = -math.cos(2) * math.sin(2)
    gradient = refnet.gradient(one_unit("cosine"), [([0.5], [0.0])])
    assert gradient == pytest.approx([by_bias, 0.5 * by_bias])


def test_without_a_derivative_training_is_refused_and_changes_nothing():
    add_activation("cosine", math.cos)
    network = refnet.layered([1, 2, 1], seed=1, activation="cosine")
    before = refnet.parameters(network)
    with pytest.raises(RefnetError, match="derivative of the activation 'cosine'"):
        refnet.train(network, [([0.5], [0.0])], epochs=1)
    assert refnet.parameters(network) == before


def test_a_file_holds_only_the_name_and_says_which_is_missing(tmp_path):
    path = tmp_path / "network.json"
    add_activation("cosine", math.cos)
    refnet.save(one_unit("cosine"), path)
    assert json.loads(path.read_text())["units"][0]["activation"] == "cosine"
    assert at_one(refnet.load(path)) == math.cos(3)
    forget()
    with pytest.raises(RefnetError, match="network.json.*activation.*'cosine'"):
        refnet.load(path)


def test_an_unknown_name_is_told_how_to_add_it():
    with pytest.raises(RefnetError, match="'cosine'.*refnet.add_activation"):
        require_activation("activation", "cosine")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_get_it_even_if_they_started_first(method):
    context = multiprocessing.get_context(method)
    with ProcessPoolExecutor(1, mp_context=context) as pool:
        assert pool.submit(abs, -1).result() == 1
        for function in (math.cos, math.atan):
            add_activation("wave", function)
            answer = pool.submit(carry_own_activations(at_one), one_unit("wave"))
            assert answer.result() == function(3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("tanh", math.cos), "'tanh' is built in"),
        (("softmax", math.cos), "'softmax' is built in"),
        (("two words", math.cos), "must be a word"),
        ((math.cos, "cosine"), "must be a word"),
        (("cosine", 1.0), "activation 'cosine' must be a function"),
        (("cosine", math.cos, 1.0), "derivative of 'cosine' must be a function"),
    ],
)
def test_bad_definitions_are_refused(arguments, cause):
    with pytest.raises(RefnetError, match=cause):
        add_activation(*arguments)
    assert "cosine" not in ACTIVATIONS


def test_without_own_activations_a_job_is_sent_to_workers_as_it_is():
    assert carry_own_activations(at_one) is at_one
