"""What the default search adds to NEAT's breeding: side nodes, and two limits."""

from collections import Counter

import pytest
from pytest import approx

from refnet import PRESETS, Settings
from refnet.neat.innovation import Innovations
from refnet.rng import Rng
from refnet.search.breeding import add_side_node, adjust_threshold, limit_hidden, mutate
from tests.genomes import genome_of, node
from tests.search.samples import fan, line, list_links

NO_MUTATION = PRESETS["paper"].changed(
    weight_rate=0, add_node_rate=0, add_link_rate=0, enable_rate=0
)
NEW = 100  # the first free node id, and the first free innovation number


def apply(mutation, genome, seed=1, **changes):
    settings = NO_MUTATION.changed(**changes)
    return mutation(genome, settings, Rng(seed), Innovations(NEW, NEW))


def list_sources(genome, target):
    return sorted(source for source, to in list_links(genome) if to == target)


def test_a_side_node_goes_beside_a_link_which_stays_as_it_is():
    child = apply(add_side_node, line(7.0))
    assert list_links(child) == [(-1, 0), (-1, NEW), (NEW, 0)]
    assert child["links"][0] == line(7.0)["links"][0]


def test_a_side_node_has_a_random_bias_and_random_weights():
    child = apply(add_side_node, line(), weight_range=0.01)
    numbers = {child["links"][number]["weight"] for number in (NEW, NEW + 1)}
    numbers.add(child["nodes"][NEW]["bias"])
    assert len(numbers) == 3 and all(abs(number) < 0.01 for number in numbers)


@pytest.mark.parametrize("inputs, sources", [(2, 2), (3, 3), (4, 3)])
def test_a_side_node_reads_up_to_three_sources(inputs, sources):
    genome = genome_of(inputs, {0: node()}, [(-1 - i, 0, 1.0) for i in range(inputs)])
    assert len(list_sources(apply(add_side_node, genome), NEW)) == sources


def test_a_side_node_reads_only_the_enabled_sources_of_its_target():
    links = [(-1, 0, 1.0), (-2, 0, 1.0), (-3, 0, 1.0, False), (-3, 1, 1.0)]
    genome = genome_of(3, {0: node(), 1: node()}, links, outputs=2)
    children = [apply(add_side_node, genome, seed) for seed in range(12)]
    found = {(*list_sources(child, NEW), list_links(child)[-1]) for child in children}
    assert found == {(-2, -1, (NEW, 0)), (-3, (NEW, 1))}


RECURRENT = genome_of(1, {0: node(), 1: node()}, [(0, 0, 1.0)], recurrent=True)


def test_a_recurrent_side_node_is_linked_both_ways_with_every_node():
    _, *links = list_links(apply(add_side_node, RECURRENT))
    assert links == [(0, NEW), (1, NEW), (NEW, 0), (NEW, 1), (NEW, NEW)]


def test_a_genome_without_an_enabled_link_gets_no_side_node():
    genome = genome_of(1, {0: node()}, [(-1, 0, 1.0, False)])
    assert apply(add_side_node, genome) is genome


@pytest.mark.parametrize(
    "genome, limit, needed",
    [(line(), "max_hidden", 1), (line(), "max_links", 3), (RECURRENT, "max_links", 6)],
)
def test_a_side_node_is_added_only_if_all_of_it_fits(genome, limit, needed):
    assert NEW in apply(add_side_node, genome, **{limit: needed})["nodes"]
    assert apply(add_side_node, genome, **{limit: needed - 1}) is genome


def test_the_papers_mutations_come_first():
    child = apply(mutate, line(), add_node_rate=1)
    assert list_links(child) == [(-1, 0), (-1, NEW), (NEW, 0)]
    assert not child["links"][0]["enabled"]


def test_each_side_node_gives_the_chance_of_another_up_to_three():
    settings = NO_MUTATION.changed(add_side_node_rate=0.5)
    rng = Rng(1)
    children = [mutate(line(), settings, rng, Innovations(1, 1)) for _ in range(200)]
    counts = Counter(len(child["nodes"]) - 1 for child in children)
    assert counts == approx({0: 100, 1: 50, 2: 25, 3: 25}, abs=15)


ONE_OF_TWO = genome_of(2, {0: node()}, [(-1, 0, 1.0)])


@pytest.mark.parametrize(
    "max_links, rate, numbers", [(1, 1, [NEW]), (1, 0, [0]), (2, 1, [0, NEW])]
)
def test_a_link_is_moved_only_if_there_is_no_room_to_add_one(max_links, rate, numbers):
    limits = {"max_links": max_links, "max_hidden": 0}
    for seed in range(8):  # The link that goes is drawn at random.
        child = apply(mutate, ONE_OF_TWO, seed, add_link_rate=rate, **limits)
        assert sorted(child["links"]) == numbers


@pytest.mark.parametrize(
    "changes, limit",
    [
        ({"growth": 3}, 2 + 3),
        ({"growth": 3, "start_hidden": 4}, 4 + 3),
        ({"growth": 3, "max_hidden": 4}, 4),
        ({"growth": 0, "max_hidden": 40}, 40),
    ],
)
def test_a_genome_may_have_only_a_few_more_hidden_nodes_than_the_best(changes, limit):
    assert limit_hidden(Settings(**changes), fan(2)) == limit


@pytest.mark.parametrize("species, factor", [(4, 1), (8, 2**0.3), (2, 0.5**0.3)])
def test_the_threshold_rises_with_too_many_species_and_falls_with_too_few(
    species, factor
):
    assert adjust_threshold(3, species, Settings(species_target=4)) == approx(
        3 * factor
    )


def test_the_threshold_stays_above_0():
    assert adjust_threshold(0, 1, Settings(species_target=4)) == 0.01


def test_without_a_target_the_threshold_is_fixed():
    assert adjust_threshold(3, 50, Settings(species_target=0)) == 3
