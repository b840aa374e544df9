"""NEAT as a search: it hands out a generation a few networks at a time."""

import pytest
from pytest import approx

import refnet
from refnet import PRESETS, Settings
from refnet.neat.species import Species
from refnet.rng import Rng
from refnet.search.neat import Neat, start_neat
from tests.genomes import genome_of, node
from tests.search.samples import get_weight, line, list_links


def make_neat(*scores):
    """Four lines with the weights 0 to 3, in two species."""
    genomes = [line(weight) for weight in range(4)]
    species = [Species(3, [0, 1], 5.0, 2), Species(6, [2, 3])]
    return Neat(genomes, species, 3.0, 10, 20, 9, list(scores))


def test_each_ask_goes_on_from_the_genomes_that_have_been_scored():
    neat = make_neat()
    assert list(map(get_weight, neat.ask(2))) == [0, 1]
    neat.tell([7, 8])
    assert list(map(get_weight, neat.ask(1))) == [2]
    neat.tell([9])
    assert neat.scores == [7, 8, 9]


def test_the_genomes_repeat_if_more_are_asked_for_than_were_bred():
    assert list(map(get_weight, make_neat().ask(6))) == [0, 1, 2, 3, 0, 1]


@pytest.mark.parametrize(
    "scored, sizes", [(2, {3: 2}), (3, {3: 2, 6: 1}), (5, {3: 3, 6: 2})]
)
def test_only_scored_genomes_count_as_members(scored, sizes):
    assert make_neat(*[0] * scored).count_members() == sizes


def test_genomes_that_were_not_scored_are_dropped():
    neat = make_neat(0)
    neat.keep_scored()
    assert (neat.genomes, neat.species) == ([line(0)], [Species(3, [0], 5.0, 2)])


def test_a_genome_that_was_scored_twice_is_kept_twice():
    neat = make_neat(*[0] * 6)
    neat.keep_scored()
    assert neat.genomes == [line(weight) for weight in (0, 1, 2, 3, 0, 1)]
    assert [species.members for species in neat.species] == [[0, 1, 4, 5], [2, 3]]


def test_the_champions_are_the_best_of_each_species_best_first():
    assert make_neat(1, 2, 4, 3).find_champions() == [2, 1]


def test_genomes_that_tie_with_the_best_follow_the_champions():
    assert make_neat(2, 2, 4, 4).find_champions() == [2, 0, 3]


def breed(kept=(), **changes):
    neat = make_neat(1, 2, 3, 4)
    rates = {"weight_rate": 0, "add_node_rate": 0, "add_link_rate": 0}
    neat.breed(PRESETS["paper"].changed(size=3, **rates, **changes), kept, Rng(1))
    return neat


def test_breeding_gives_an_unscored_generation_that_starts_with_the_kept_genomes():
    neat = breed(kept=[line(2.5)])
    assert len(neat.genomes) == 3 and neat.genomes[0] == line(2.5)
    assert neat.scores == []


def test_new_genes_get_the_next_numbers():
    """Each of the 3 children gets one side node with 2 links."""
    neat = breed(add_side_node_rate=1, max_hidden=1)
    assert [max(genome["nodes"]) for genome in neat.genomes] == [10, 11, 12]
    assert (neat.next_node, neat.next_link) == (10 + 3, 20 + 6)


def test_the_id_of_a_species_is_never_used_again():
    assert breed(threshold=1000).next_species == 9
    neat = breed(threshold=0)  # Each genome founds a species.
    assert [species.id for species in neat.species] == [9, 10, 11]
    assert neat.next_species == 12


def start(inputs, outputs, **changes):
    blank = genome_of(inputs, {}, [], outputs)
    return start_neat(blank, Settings(**changes), Rng(1))


def test_the_start_is_minimal():
    neat = start(3, 2, size=5, output_activation="tanh", threshold=99)
    assert len(neat.genomes) == 5
    for genome in neat.genomes:
        assert list_links(genome) == [(s, t) for t in (0, 1) for s in (-1, -2, -3)]
        assert list(genome["links"]) == [0, 1, 2, 3, 4, 5]
        outputs = [(n["activation"], n["gain"]) for n in genome["nodes"].values()]
        assert outputs == [("tanh", 1)] * 2
    assert (neat.next_node, neat.next_link, neat.next_species) == (2, 6, 1)
    assert (neat.species, neat.threshold) == ([Species(0, [0, 1, 2, 3, 4])], 99)


def test_the_first_weights_and_biases_fill_the_start_range():
    networks = start(1, 1, start_range=3.0).ask(150)
    for numbers in zip(*map(refnet.parameters, networks)):
        assert [min(numbers), max(numbers)] == approx([-3, 3], abs=0.2)


def test_a_sparse_start_has_a_share_of_the_links_under_their_usual_numbers():
    genomes = start(40, 1, size=50, start_density=0.1).genomes
    assert sum(len(genome["links"]) for genome in genomes) / 50 == approx(4, abs=0.6)
    for genome in genomes:
        assert all(g["source"] == -1 - n for n, g in genome["links"].items())


def test_a_start_with_a_hidden_layer():
    neat = start(3, 2, size=5, start_hidden=4)
    assert {network.size() for network in neat.ask(5)} == {(4, 3 * 4 + 4 * 2)}
    assert len({tuple(genome["links"]) for genome in neat.genomes}) == 1


def test_a_random_start_has_from_one_hidden_node_to_start_hidden():
    genomes = start(3, 1, size=30, start_hidden=4, start_random=True).genomes
    assert {len(genome["nodes"]) - 1 for genome in genomes} == {1, 2, 3, 4}
    assert all(refnet.decode(genome).outputs for genome in genomes)


def test_after_an_ancestor_new_genes_get_numbers_above_its_own():
    ancestor = genome_of(1, {0: node(), 7: node()}, {4: (-1, 0, 1.0)})
    settings = PRESETS["paper"].changed(size=2, add_node_rate=1, add_link_rate=0)
    first, child = start_neat(ancestor, settings, Rng(1)).genomes
    assert first is ancestor
    assert (list(child["nodes"]), list(child["links"])) == ([0, 7, 8], [4, 5, 6])
