"""What a run starts from: a blank genome, or an ancestor."""

import copy

import pytest

import refnet
from refnet import RefnetError, Settings
from refnet.neat.innovation import Innovations
from refnet.network import Link, Network, Unit
from refnet.rng import Rng
from refnet.search.ancestors import (
    breed_descendants,
    count_first_genes,
    encode_network,
    make_origin,
    require_room,
    widen_genome,
)
from tests.genomes import genome_of, node
from tests.search.samples import fan, line


def start(ancestor=None, inputs=None, outputs=None, recurrent=False, **changes):
    return make_origin(ancestor, inputs, outputs, recurrent, Settings(**changes))


def test_without_an_ancestor_the_origin_has_a_form_but_no_genes():
    assert start(None, 1, 1) == genome_of(1, {}, [])
    assert start(None, 3, 2, recurrent=True, softmax=True) == genome_of(
        3, {}, [], outputs=2, recurrent=True, softmax=True
    )


@pytest.mark.parametrize("ancestor", [None, line()])
@pytest.mark.parametrize("name", ["inputs", "outputs"])
@pytest.mark.parametrize("count", [0, 1.5])
def test_inputs_and_outputs_are_whole_numbers_from_1(ancestor, name, count):
    with pytest.raises(RefnetError, match=f"{name} .*whole number of at least 1"):
        start(ancestor, **{"inputs": 1, "outputs": 1, name: count})


def test_softmax_needs_two_outputs():
    with pytest.raises(RefnetError, match="outputs .*at least 2"):
        start(None, 1, 1, softmax=True)


@pytest.mark.parametrize("size", [None, 1])
def test_an_ancestor_of_the_right_size_is_taken_as_it_is(size):
    assert start(fan(2), size, size) == fan(2)


def test_an_ancestor_may_be_a_network():
    assert start(refnet.decode(line(3.0, bias=2.0))) == line(3.0, bias=2.0)


def test_an_ancestor_must_be_a_valid_genome_or_a_network():
    with pytest.raises(RefnetError, match=r"ancestor .*genome.*network.*\[1\]"):
        start([1])
    with pytest.raises(RefnetError, match="missing unit 5"):
        start(genome_of(1, {0: node()}, [(5, 0, 1.0)]))


def test_even_a_disabled_link_of_an_ancestor_must_not_close_a_cycle():
    genome = genome_of(1, {0: node(), 1: node()}, [(1, 0, 1.0), (0, 1, 1.0, False)])
    with pytest.raises(RefnetError, match="cycle"):
        start(genome)
    assert not start({**genome, "recurrent": True})["links"][1]["enabled"]


@pytest.mark.parametrize(
    "name, value",
    [("recurrent", True), ("softmax", True), ("output_activation", "tanh")],
)
def test_an_ancestor_must_agree_with_what_is_asked_for(name, value):
    with pytest.raises(RefnetError, match=f"ancestor.*{name}.*{value}"):
        start(line(), **{name: value})


def test_an_ancestor_need_not_agree_with_a_default():
    nodes = {0: node(activation="tanh"), 1: node(activation="tanh")}
    genome = genome_of(1, nodes, [], outputs=2, recurrent=True, softmax=True)
    assert start(genome) == genome
    assert (
        start(genome, recurrent=True, softmax=True, output_activation="tanh") == genome
    )


@pytest.mark.parametrize("name, given", [("inputs", 2), ("outputs", 1)])
def test_a_task_must_not_be_smaller_than_its_ancestor(name, given):
    with pytest.raises(RefnetError, match=f"ancestor.* {given + 1} {name}.* {given}"):
        start(refnet.layered([3, 2], seed=1), **{name: given})


def test_a_new_input_is_linked_to_each_output_with_weight_0():
    expected = genome_of(2, {0: node()}, [(-1, 0, 7.0), (-2, 0, 0.0)])
    assert start(line(7.0), inputs=2) == expected


def test_a_new_output_is_like_the_first_and_the_hidden_nodes_make_room_for_it():
    nodes = {0: node(5.0, "tanh"), 1: node(6.0)}
    genome = genome_of(1, nodes, {3: (-1, 1, 7.0), 8: (1, 0, 8.0, False)})
    before = copy.deepcopy(genome)
    nodes = {0: node(5.0, "tanh"), 1: node(0.0, "tanh"), 2: node(6.0)}
    links = {3: (-1, 2, 7.0), 8: (2, 0, 8.0, False), 9: (-1, 1, 0.0)}
    assert widen_genome(genome, 1, 2) == genome_of(1, nodes, links, outputs=2)
    assert genome == before


def test_the_new_links_of_a_genome_that_had_none_are_numbered_from_0():
    assert list(widen_genome(genome_of(1, {0: node()}, []), 3, 1)["links"]) == [0, 1]


def test_a_networks_outputs_get_the_first_ids_and_its_hidden_units_the_next():
    units = [
        Unit(50, 0.1, [Link(1, 1.0)], "tanh", 2.0, 3.0, "max"),
        Unit(51, 0.2, [Link(2, 2.0)], "identity"),
        Unit(52, 0.3, [Link(0, 3.0), Link(3, 4.0)], "identity"),
    ]
    network = Network(2, units, outputs=[4, 3], recurrent=True, softmax=True)
    nodes = {2: node(0.1, "tanh", 2.0, 3.0, "max"), 1: node(0.2), 0: node(0.3)}
    links = [(-2, 2, 1.0), (2, 1, 2.0), (-1, 0, 3.0), (1, 0, 4.0)]
    assert encode_network(network) == genome_of(2, nodes, links, 2, True, True)


def test_the_first_generation_is_the_ancestor_and_its_mutated_children():
    ancestor = line()
    settings = Settings(size=4, weight_rate=1)
    first, *children = breed_descendants(ancestor, settings, Rng(1), Innovations(1, 1))
    assert first is ancestor
    assert len(children) == 3 and ancestor not in children


@pytest.mark.parametrize(
    "changes, nodes, links",
    [
        ({}, 3, 5 * 3),
        ({"start_hidden": 4}, 7, 5 * 4 + 4 * 3),
        ({"start_hidden": 4, "start_random": True}, 7, 31),  # half of 7 * (5 + 4)
    ],
)
def test_the_genes_of_a_first_genome_are_counted_in_advance(changes, nodes, links):
    blank = genome_of(5, {}, [], outputs=3)
    assert count_first_genes(blank, Settings(**changes)) == nodes + links


def test_an_ancestors_genes_are_counted_as_they_are():
    assert count_first_genes(fan(2), Settings(start_hidden=9)) == 3 + 5


def test_a_generation_and_ten_more_genomes_may_have_four_million_genes():
    require_room(40_000, Settings(size=90))
    with pytest.raises(RefnetError, match="4,000,100 .*4,000,000"):
        require_room(40_001, Settings(size=90))


def test_a_task_that_is_too_large_is_refused_before_any_gene_is_made():
    with pytest.raises(RefnetError, match="21,461,440"):  # 160 * (134 + 1000 * 134)
        start(None, 1000, 134)
    with pytest.raises(RefnetError, match="21,439,040"):  # 160 * (1000 * 134 - 3 * 2)
        start(refnet.layered([3, 2], seed=1), 1000, 134)
