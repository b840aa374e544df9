"""The record of a generation, and the list of champions."""

from dataclasses import replace

import pytest

from refnet.search.history import Generation, add_champion, get_shape
from tests.genomes import genome_of, node
from tests.search.samples import fan, finalist, get_weight, line

GENERATION = Generation(12, 900, 3.9, 2.1, {0: 20, 4: 4}, 3, 7, 3.5, "a fit")


def test_a_generation_prints_as_one_line():
    for part in ["generation  12", "2 species", "3.5", "3 hidden", "7 links", "a fit"]:
        assert part in str(GENERATION)


def test_a_generation_has_a_network_only_if_it_has_the_leader():
    assert GENERATION.network is None
    assert get_weight(replace(GENERATION, leader=finalist(4, 0)).network) == 4


def test_a_shape_is_the_set_of_enabled_links():
    links = [(-1, 0, 1.0, False), (-1, 1, 1.0), (1, 0, 1.0)]
    genome = genome_of(1, {0: node(), 1: node()}, links)
    assert get_shape(genome) == {(-1, 1), (1, 0)}


def collect(*bests):
    """The champions, after these genomes were the best of generations 1, 2, ..."""
    champions = []
    for number, best in enumerate(bests, 1):
        add_champion(champions, number, best)
    return champions


def list_numbers(champions):
    return [number for number, _ in champions]


def test_each_new_shape_is_kept_with_the_number_of_its_generation():
    assert collect(fan(0), fan(1), fan(2)) == [(1, fan(0)), (2, fan(1)), (3, fan(2))]


def test_a_genome_that_stays_the_best_is_kept_once():
    assert list_numbers(collect(fan(0), fan(1), fan(2), fan(2))) == [1, 2, 3]


def test_of_one_shape_the_first_and_the_latest_are_kept():
    assert list_numbers(collect(line(1), line(2), line(3))) == [1, 3]


def test_the_latest_of_a_shape_goes_when_a_new_shape_comes():
    bests = fan(0), fan(1), fan(2), fan(3, weight=1), fan(3, weight=2), fan(4)
    assert list_numbers(collect(*bests)) == [1, 2, 3, 4, 6]


def test_a_later_round_of_the_same_generation_replaces_the_champion():
    champions = collect(fan(0), fan(1), fan(2))
    add_champion(champions, 3, fan(3))
    assert champions == [(1, fan(0)), (2, fan(1)), (3, fan(3))]


def test_beyond_100_champions_and_the_latest_the_middle_one_goes():
    bests = [fan(0), fan(1)] * 51
    assert list_numbers(collect(*bests[:101])) == [*range(1, 102)]
    assert list_numbers(collect(*bests)) == [*range(1, 51), *range(52, 103)]


@pytest.mark.parametrize("links, kept", [(150_000, 5), (150_001, 4)])
def test_large_champions_are_limited_to_a_million_genes(links, kept):
    """There is room for 4 genomes of 250,000 genes. Only the lengths matter here."""
    champions = collect(fan(0), fan(1), fan(2), fan(3))
    add_champion(champions, 5, {"nodes": range(100_000), "links": range(links)})
    assert len(champions) == kept
