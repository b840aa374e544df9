"""The first generation."""

from collections import Counter

from pytest import approx

from refnet.neat.innovation import Innovations
from refnet.neat.settings import NeatSettings
from refnet.neat.start import make_first_genomes
from refnet.rng import Rng
from tests.genomes import genome_of


def start(**changes):
    """Genomes with the inputs -1 and -2 and the output 0. Hidden ids begin at 1."""
    like = genome_of(2, {}, [])
    return make_first_genomes(like, NeatSettings(**changes), Rng(1), Innovations(1, 0))


def list_ends(genome):
    return [(link["source"], link["target"]) for link in genome["links"].values()]


def test_a_hidden_layer_stands_between_the_inputs_and_the_outputs():
    for genome in start(size=2, start_hidden=2, activations=["relu"]):
        assert list_ends(genome) == [(-1, 1), (-2, 1), (-1, 2), (-2, 2), (1, 0), (2, 0)]
        activations = [node["activation"] for node in genome["nodes"].values()]
        assert activations == ["logistic", "relu", "relu"]


def test_a_random_start_has_from_one_to_start_hidden_nodes_equally_often():
    genomes = start(size=1500, start_hidden=3, start_random=True)
    hidden = Counter(len(genome["nodes"]) - 1 for genome in genomes)
    assert hidden == approx({1: 500, 2: 500, 3: 500}, abs=70)


def test_a_random_start_has_each_forward_link_half_of_the_time():
    genomes = start(size=600, start_hidden=1, start_random=True)
    links = Counter(ends for genome in genomes for ends in list_ends(genome))
    forward = [(-1, 1), (-2, 1), (-1, 0), (-2, 0), (1, 0)]
    assert links == approx(dict.fromkeys(forward, 300), abs=40)


def test_a_start_with_too_many_links_keeps_a_random_choice_of_them():
    genomes = start(size=20, max_links=1)
    assert {tuple(list_ends(genome)) for genome in genomes} == {((-1, 0),), ((-2, 0),)}
