"""What is true of every network: how it is decoded, and what it computes."""

import math
from functools import cache

from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import refnet
from refnet.functions import ACTIVATIONS
from refnet.functions.basic import softmax
from refnet.parameters import copy_network
from tests.genomes import node
from tests.properties.strategies import examples, genomes, make_rows, randoms

usual = examples(1 / 2)
finite = st.floats(allow_nan=False, allow_infinity=False)


def run(network, rows):
    return [network.activate(row) for row in rows]


def have_same_outputs(a, b, random):
    """Whether two genomes give the same bits over a few steps."""
    rows = make_rows(4, a["inputs"], random)
    return run(refnet.decode(a), rows) == run(refnet.decode(b), rows)


def list_incoming(genome, id):
    links = genome["links"].values()
    return [link for link in links if link["target"] == id and link["enabled"]]


def compute_node(genome, id, value_of):
    """The definition of a node's value, given the values of its sources."""
    gene = genome["nodes"][id]
    links = list_incoming(genome, id)
    total = sum(link["weight"] * value_of(link["source"]) for link in links)
    z = gene["gain"] * (gene["bias"] + gene["response"] * total)
    return ACTIVATIONS[gene["activation"]](z)


def find_upstream(genome, ids):
    """These nodes, and all the nodes and inputs that they depend on."""
    found = set()
    while new := set(ids) - found:
        found |= new
        ids = [link["source"] for id in new for link in list_incoming(genome, id)]
    return found


# Decoding


@usual
@given(genomes())
def test_a_network_has_one_unit_for_each_node_that_an_output_depends_on(genome):
    needed = find_upstream(genome, range(genome["outputs"]))
    ids = [unit.id for unit in refnet.decode(genome).units]
    assert sorted(ids) == sorted(id for id in needed if id >= 0)


@usual
@given(genomes(recurrent=False))
def test_in_a_feed_forward_network_every_unit_comes_after_its_sources(genome):
    network = refnet.decode(genome)
    for position, unit in enumerate(network.units, network.inputs):
        assert all(link.source < position for link in unit.links)


@usual
@given(genomes(), randoms)
def test_the_order_of_the_genes_changes_no_bit_of_the_network(genome, random):
    shuffled = dict(genome)
    for part in ("nodes", "links"):
        genes = list(genome[part].items())
        shuffled[part] = dict(random.sample(genes, len(genes)))
    assert refnet.decode(shuffled).ids() == refnet.decode(genome).ids()
    assert have_same_outputs(shuffled, genome, random)


@usual
@given(genomes(), randoms)
def test_a_disabled_link_changes_no_output(genome, random):
    enabled = {n: link for n, link in genome["links"].items() if link["enabled"]}
    assert have_same_outputs({**genome, "links": enabled}, genome, random)


@usual
@given(genomes(), randoms)
def test_a_node_that_feeds_no_output_changes_no_output(genome, random):
    nodes = {**genome["nodes"], 999: node(5.0)}
    links = dict(genome["links"])
    links[998] = {"source": 0, "target": 999, "weight": 3.0, "enabled": True}
    links[999] = {"source": 999, "target": 0, "weight": 3.0, "enabled": False}
    assert have_same_outputs({**genome, "nodes": nodes, "links": links}, genome, random)


# The forward pass


@usual
@given(genomes(recurrent=False), randoms)
def test_a_feed_forward_unit_reads_the_current_values_of_its_sources(genome, random):
    (row,) = make_rows(1, genome["inputs"], random)

    @cache
    def value_of(id):
        return row[-1 - id] if id < 0 else compute_node(genome, id, value_of)

    expected = [value_of(id) for id in range(genome["outputs"])]
    assert refnet.decode(genome).activate(row) == approx(expected, abs=1e-9)


@usual
@given(genomes(recurrent=True), randoms)
def test_recurrent_units_start_at_0_and_read_the_previous_step(genome, random):
    network = refnet.decode(genome)
    values = dict.fromkeys(genome["nodes"], 0.0)
    for row in make_rows(4, genome["inputs"], random):
        values.update({-1 - index: x for index, x in enumerate(row)})
        values = {id: compute_node(genome, id, values.get) for id in genome["nodes"]}
        expected = [values[id] for id in range(genome["outputs"])]
        assert network.activate(row) == approx(expected, abs=1e-9)


@usual
@given(genomes(recurrent=False), randoms)
def test_a_feed_forward_network_remembers_nothing(genome, random):
    network = refnet.decode(genome)
    rows = make_rows(3, network.inputs, random)
    assert run(network, rows)[-1] == refnet.decode(genome).activate(rows[-1])


@usual
@given(genomes(recurrent=True), randoms)
def test_a_reset_makes_a_recurrent_network_forget_everything(genome, random):
    network = refnet.decode(genome)
    rows = make_rows(4, network.inputs, random)
    first = run(network, rows)
    network.reset()
    assert run(network, rows) == first


@usual
@given(genomes(recurrent=False), randoms)
def test_without_a_loop_recurrent_steps_settle_on_the_feed_forward_outputs(
    genome, random
):
    rows = make_rows(1, genome["inputs"], random) * len(genome["nodes"])
    stepped = run(refnet.decode({**genome, "recurrent": True}), rows)
    assert stepped[-1] == refnet.decode(genome).activate(rows[0])


@usual
@given(genomes(recurrent=False))
def test_a_nan_input_reaches_exactly_the_outputs_that_depend_on_it(genome):
    row = [math.nan] + [0.5] * (genome["inputs"] - 1)
    for id, output in enumerate(refnet.decode(genome).activate(row)):
        assert math.isnan(output) == (-1 in find_upstream(genome, [id]))


@usual
@given(finite)
def test_no_finite_number_makes_the_logistic_overflow(z):
    assert 0 <= ACTIVATIONS["logistic"](z) <= 1


@usual
@given(st.lists(finite, min_size=1))
def test_softmax_turns_any_finite_numbers_into_probabilities(scores):
    probabilities = softmax(scores)
    assert min(probabilities) >= 0
    assert sum(probabilities) == approx(1)


@usual
@given(st.floats(-1e4, 1e4))
def test_softmax_depends_only_on_the_differences_between_its_numbers(shift):
    scores = [shift, shift + math.log(3), shift - 5000]
    assert softmax(scores) == approx([0.25, 0.75, 0])


# Parameters


@usual
@given(genomes(), randoms)
def test_parameters_are_read_in_the_order_in_which_they_were_set(genome, random):
    network = refnet.decode(genome)
    numbers = [random.random() for _ in refnet.parameters(network)]
    refnet.set_parameters(network, numbers)
    assert refnet.parameters(network) == numbers


@usual
@given(genomes(), st.booleans(), randoms)
def test_a_copy_computes_the_same_and_shares_no_weight(genome, has_softmax, random):
    genome["softmax"] = has_softmax
    genome["nodes"][0]["aggregation"] = "mean"
    original = refnet.decode(genome)
    copy = copy_network(original)
    rows = make_rows(4, original.inputs, random)
    expected = run(original, rows)
    refnet.set_parameters(original, [0.0] * len(refnet.parameters(original)))
    assert copy.ids() == original.ids()
    assert run(copy, rows) == expected


@usual
@given(genomes(), randoms)
def test_weights_that_are_written_back_to_a_genome_are_decoded_again(genome, random):
    network = refnet.decode(genome)
    numbers = [random.random() for _ in refnet.parameters(network)]
    refnet.set_parameters(network, numbers)
    tuned = refnet.write_back(genome, network)
    assert refnet.parameters(refnet.decode(tuned)) == numbers
