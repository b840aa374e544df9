import math
from collections import Counter

import pytest
from pytest import approx

from refnet import PRESETS
from refnet.neat.generation import next_generation
from refnet.neat.innovation import Innovations
from refnet.neat.reproduction import offspring_counts
from refnet.neat.species import Species, distance, rank_members, speciate
from refnet.rng import Rng
from refnet.search.breeding import adjust_threshold
from tests.genomes import genome_of, node

PAPER = PRESETS["paper"]


def weighted(weights):
    return genome_of(99, {0: node()}, {n: (-1 - n, 0, w) for n, w in weights.items()})


def test_distance_by_hand():
    a, b = (
        weighted({1: 1.0, 2: 0.0, 4: 3.0}),
        weighted({4: 1.0, 1: 2.0, 3: 0, 0: 0, 6: 0, 5: 0}),
    )
    settings = PAPER.changed(c1=100, c2=10, c3=2, small_genome=7)
    assert (
        distance(a, b, settings)
        == distance(b, a, settings)
        == 100 * 2 + 10 * 3 + 2 * 1.5
    )
    assert distance(a, b, settings.changed(small_genome=6)) == approx(230 / 6 + 3)
    assert distance(a, weighted({}), settings) == 300
    assert distance(weighted({}), weighted({}), settings.changed(small_genome=0)) == 0
    assert (
        distance(weighted({1: 0}), weighted({}), settings.changed(small_genome=0))
        == 100
    )


def sorted_into(points, heads):
    line = [[weighted({0: float(x)}) for x in xs] for xs in (points, heads)]
    return speciate(*line, PAPER.changed(c3=1.0))


def test_a_genome_joins_the_first_species_in_reach_or_founds_one():
    assert sorted_into([2, 3, 7, 9, 10], [0, 3, 50]) == [[0], [1], [], [2, 3], [4]]


def test_the_threshold_moves_towards_the_target():
    settings = PAPER.changed(species_target=10)
    moved = [adjust_threshold(3.0, count, settings) for count in (1, 10, 100)]
    assert moved == approx([3 / 1.99526, 3, 3 * 1.99526], rel=1e-5)
    assert adjust_threshold(0.0, 1, settings) == 0.01
    assert adjust_threshold(3.0, 100, PAPER) == 3


def test_ranking_keeps_a_species_record():
    fresh = Species(7, [0, 1, 2])
    assert fresh.stagnant == 0
    first = rank_members(fresh, [-5, -2, -3])
    assert first == Species(7, [1, 2, 0], -2, 0)
    second = rank_members(first, [-2, -4, -9])
    assert second == Species(7, [0, 1, 2], -2, 1)
    assert rank_members(second, [-7, -7, -7]) == Species(7, [0, 1, 2], -2, 2)
    assert rank_members(second, [0, 0, 1]) == Species(7, [2, 0, 1], 1, 0)


@pytest.mark.parametrize(
    "scores, counts",
    [
        ([[1, 1, 1, 1], [3]], [3, 9]),  # by mean, not by sum or rank
        ([[-5], [-4], [-2]], [0, 3, 9]),
        ([[-2], [-2, -2]], [6, 6]),
        ([[0], [0]], [6, 6]),
        ([[-math.inf, 2], [3]], [3, 9]),
        ([[-math.inf], [-math.inf]], [6, 6]),
        ([[math.inf], [0.5], [0, 0.5]], [5, 5, 2]),
        ([[1.5e308, 1.5e308], [-1.5e308], [0]], [8, 0, 4]),
        ([[10], [26], [84]], [1, 3, 8]),
    ],
)
def test_offspring_counts_by_hand(scores, counts):
    assert offspring_counts(scores, 12) == counts


QUIET = {"weight_rate": 0, "add_node_rate": 0, "add_link_rate": 0, "crossover_rate": 0}


def bred(scores, species, changes, **additions):
    """Each child as its weights. Parent i has weight i on 12 links, and on its own."""
    genomes = [
        weighted(dict.fromkeys([*range(12), 20 + i], i)) for i in range(len(scores))
    ]
    settings = PAPER.changed(**{**QUIET, **changes})
    children, _ = next_generation(
        genomes, scores, species, 9, settings, Rng(1), Innovations(1, 99), **additions
    )
    assert len(children) == settings.size
    return [[gene["weight"] for gene in child["links"].values()] for child in children]


def parents_of(children):
    return Counter(child[0] for child in children)


def test_a_stagnant_species_stops_breeding_unless_it_has_the_best():
    species = [Species(i, [i], 9, stagnant) for i, stagnant in enumerate([14, 13, 14])]
    assert parents_of(bred([1, 1, 2], species, {"size": 9})) == {1: 3, 2: 6}


@pytest.mark.parametrize("members, copies", [(5, 0), (6, 1)])
def test_the_champion_of_a_species_of_more_than_five_is_copied(members, copies):
    species = [Species(0, list(range(members))), Species(1, list(range(6, 12)))]
    children = bred([9] + [1] * 5 + [0] * 6, species, {"weight_rate": 1})
    assert children.count([0] * 13) == copies and [6] * 13 not in children


def test_kept_genomes_come_first_and_take_places_from_the_offspring():
    kept = [weighted({0: 7.0})]
    children = bred([1], [Species(0, [0])], {"size": 3}, kept=kept)
    assert [child[0] for child in children] == [7, 0, 0]


def test_only_the_top_of_a_species_breeds():
    children = bred(range(12, 0, -1), [Species(0, list(range(12)))], {"size": 3000})
    assert parents_of(children) == approx({0: 1000, 1: 1000, 2: 1000}, rel=0.1)


def test_crossover_and_mating_across_species_happen_at_their_rates():
    species = [Species(0, [0, 1]), Species(1, [2])]
    rates = {"crossover_rate": 0.75, "interspecies_rate": 0.2, "parent_share": 1}
    brood = bred([3, 1, 2], species, {"size": 6000, **rates})[:3000]
    parents = Counter((tuple(sorted(set(child))), child[-1]) for child in brood)
    # The last weight tells whose shape a child has: always the fitter parent's.
    within = 0.75 * 0.9 * 0.5
    across = 0.75 * 0.1 / 2
    alone = (1 - within - 2 * across) / 2
    expected = {((0, 1), 0): within, ((0, 2), 0): across, ((1, 2), 2): across}
    expected.update({((0,), 0): alone, ((1,), 1): alone})
    assert {k: parents[k] / 3000 for k in expected} == approx(expected, abs=0.025)


def test_of_equal_parents_the_child_has_the_mothers_shape():
    rates = {"crossover_rate": 1, "interspecies_rate": 1}
    children = bred([1, 1], [Species(0, [0]), Species(1, [1])], rates)
    assert [child[-1] for child in children] == [0] * 75 + [1] * 75
