"""Each operator against a hand calculation. Rates are tested as rates."""

from collections import Counter
from itertools import combinations

import pytest
from pytest import approx

from refnet import PRESETS
from refnet.neat import mutation
from refnet.neat.crossover import crossover
from refnet.neat.innovation import Innovations
from refnet.rng import Rng
from refnet.search.breeding import add_side_node, mutate
from tests.genomes import genome_of, node

PAPER = PRESETS["paper"]
N = 4000  # A rate then has a standard error below 0.008.
SIMPLE = genome_of(2, {0: node(0.5)}, [(-1, 0, 3.0), (-2, 0, 7.0, False)])
CHAIN = genome_of(
    1, {0: node(), 1: node(), 2: node()}, [(-1, 2, 1.0), (2, 1, 2.0), (1, 0, 3.0)]
)
BARE = genome_of(1, {0: node()}, [])


def many(make, n=N):
    rng = Rng(1)
    return [make(rng) for _ in range(n)]


def grown(operator, genome, n=N, **changes):
    settings = PAPER.changed(**changes)
    return many(lambda rng: operator(genome, settings, rng, Innovations(10, 20)), n)


def shares(items):
    items = list(items)
    return {item: count / len(items) for item, count in Counter(items).items()}


def evenly(*items):
    return approx(dict.fromkeys(items, 1 / len(items)), abs=0.03)


def ends(link):
    return link["source"], link["target"]


def reweighted(**changes):
    settings = PAPER.changed(**changes)
    children = many(lambda rng: mutation.mutate_weights(SIMPLE, settings, rng))
    weights = [child["links"][1]["weight"] for child in children]
    return weights, [child["nodes"][0]["bias"] for child in children]


def test_weights_are_perturbed_nine_times_in_ten_and_else_replaced():
    weights, _ = reweighted(step=0.5, weight_range=2.0)
    perturbed, replaced = [w for w in weights if w > 5], [w for w in weights if w < 5]
    assert len(replaced) / N == approx(0.1, abs=0.015)
    assert (min(perturbed), max(perturbed)) == approx((6.5, 7.5), abs=0.01)
    assert (min(replaced), max(replaced)) == approx((-2, 2), abs=0.1)


def test_a_split_gives_weight_1_in_and_the_old_weight_out():
    links = {
        0: (-1, 0, 3.0, False),
        1: (-2, 0, 7.0, False),
        20: (-1, 10, 1.0),
        21: (10, 0, 3.0),
    }
    expected = genome_of(2, {0: node(0.5), 10: node(0.0, "logistic", 4.9)}, links)
    assert grown(mutation.add_node, SIMPLE, 20) == [expected] * 20
    split = shares(
        ends(child["links"][21])[1] for child in grown(mutation.add_node, CHAIN)
    )
    assert split == evenly(0, 1, 2)


def test_the_same_mutation_gets_the_same_numbers_within_a_generation():
    records = Innovations(10, 20)
    first, second = (mutation.add_node(SIMPLE, PAPER, Rng(s), records) for s in (1, 2))
    assert first == second and (records.next_node, records.next_link) == (11, 22)
    beside = add_side_node(SIMPLE, PAPER, Rng(1), records)
    assert set(beside["nodes"]) == {0, 11}
    assert records.split(-1, 0, taken={10}) == 12


@pytest.mark.parametrize(
    "recurrent, expected",
    [
        (False, {(-1, 0), (2, 0), (-1, 1)}),
        (
            True,
            {(s, t) for s in (-1, 0, 1, 2) for t in (0, 1, 2)}
            - {(-1, 2), (2, 1), (1, 0)},
        ),
    ],
)
def test_every_legal_link_and_no_other_is_added(recurrent, expected):
    children = grown(mutation.add_link, {**CHAIN, "recurrent": recurrent}, 500)
    assert {ends(child["links"][20]) for child in children} == expected
    weights = [child["links"][20]["weight"] for child in children]
    assert (min(weights), max(weights)) == approx((-2, 2), abs=0.1)


def test_a_side_node_leaves_its_link_and_reads_up_to_three_sources():
    links = [(source, 0, 1.0) for source in (-1, -2, -3, -4)]
    links += [(-5, 0, 1.0, False), (-5, 1, 1.0)]
    parent = genome_of(5, {0: node(), 1: node()}, links, outputs=2)
    seen = []
    for child in grown(add_side_node, parent):
        assert parent["links"].items() <= child["links"].items()
        assert 0 < abs(child["nodes"][10]["bias"]) < 2
        new = [ends(gene) for number, gene in child["links"].items() if number >= 20]
        seen.append(frozenset(new))
    triples = combinations([(-1, 10), (-2, 10), (-3, 10), (-4, 10)], 3)
    beside_0 = [frozenset({*triple, (10, 0)}) for triple in triples]
    assert shares(seen) == evenly(*beside_0, frozenset({(-5, 10), (10, 1)}))


def test_a_recurrent_side_node_is_linked_both_ways_with_every_node():
    parent = genome_of(1, {0: node(), 1: node()}, [(-1, 0, 1.0)], recurrent=True)
    (child,) = grown(add_side_node, parent, 1)
    new = {ends(gene) for number, gene in child["links"].items() if number >= 20}
    assert new == {(-1, 10), (0, 10), (1, 10), (10, 10), (10, 0), (10, 1)}
    assert grown(add_side_node, parent, 1, max_links=6) == [parent]


@pytest.mark.parametrize(
    "operator, limits",
    [
        (mutation.add_link, {"max_links": 4}),
        (mutation.add_node, {"max_links": 5}),
        (mutation.add_node, {"max_hidden": 3}),
        (add_side_node, {"max_links": 5}),
        (add_side_node, {"max_hidden": 3}),
    ],
)
def test_growth_goes_up_to_a_limit_and_no_further(operator, limits):
    assert grown(operator, CHAIN, 1, **limits) != [CHAIN]
    assert grown(operator, CHAIN, 1, **{name: n - 1 for name, n in limits.items()}) == [
        CHAIN
    ]


def test_a_genome_over_a_lowered_node_limit_still_gains_links():
    assert grown(mutation.add_link, CHAIN, 1, max_hidden=0) != [CHAIN]


def test_a_mutation_with_nothing_to_work_on_changes_nothing():
    rng = Rng(1)
    assert grown(mutation.add_link, SIMPLE, 1) == [SIMPLE]
    assert grown(mutation.add_node, BARE, 1) == grown(add_side_node, BARE, 1) == [BARE]
    assert mutation.enable_link(CHAIN, rng) == CHAIN
    assert mutation.delete_link(BARE, rng) == mutation.delete_node(BARE, rng) == BARE
    assert mutation.mutate_activation(BARE, PAPER, rng) == BARE


def test_enabling_and_deleting():
    assert mutation.enable_link(SIMPLE, Rng(1)) == genome_of(
        2, {0: node(0.5)}, [(-1, 0, 3.0), (-2, 0, 7.0)]
    )
    left = many(lambda rng: tuple(mutation.delete_link(CHAIN, rng)["links"]))
    assert shares(left) == evenly((0, 1), (0, 2), (1, 2))
    children = many(lambda rng: mutation.delete_node(CHAIN, rng))
    assert shares((*c["nodes"], *c["links"]) for c in children) == evenly(
        (0, 1, 2), (0, 2, 0)
    )


def test_an_activation_is_drawn_anew_with_its_gain():
    settings = PAPER.changed(activations=["logistic", "relu"])
    children = many(lambda rng: mutation.mutate_activation(CHAIN, settings, rng))
    changed = (
        (id, gene["activation"], gene["gain"])
        for child in children
        for id, gene in child["nodes"].items()
        if gene != node()
    )
    kinds = [("logistic", 4.9), ("relu", 1)]
    assert shares(changed) == evenly(*((id, *kind) for id in (1, 2) for kind in kinds))


SIGNS = {  # How a child shows each mutation, when that one alone can happen.
    "weight_rate": lambda c: (
        c["links"][0]["weight"] != 1 and c["nodes"][0]["bias"] != 0
    ),
    "add_node_rate": lambda c: 10 in c["nodes"] and c["nodes"][10]["bias"] == 0,
    "add_side_node_rate": lambda c: 10 in c["nodes"] and c["nodes"][10]["bias"] != 0,
    "add_link_rate": lambda c: len(c["links"]) == 4,
    "enable_rate": lambda c: c["links"][2]["enabled"],
    "delete_link_rate": lambda c: len(c["links"]) == 2,
    "delete_node_rate": lambda c: len(c["nodes"]) == 2,
    "activation_rate": lambda c: any(n["gain"] != 1 for n in c["nodes"].values()),
    "aggregation_rate": lambda c: any(
        n["aggregation"] == "max" for n in c["nodes"].values()
    ),
}


@pytest.mark.parametrize("rate", SIGNS)
def test_each_mutation_happens_at_its_rate(rate):
    parent = genome_of(
        1, CHAIN["nodes"], [(-1, 2, 1.0), (2, 1, 2.0), (1, 0, 3.0, False)]
    )
    rates = {**dict.fromkeys(SIGNS, 0), rate: 0.3}
    children = grown(mutate, parent, 2000, aggregations=["max"], **rates)
    assert shares(map(SIGNS[rate], children))[True] == approx(0.3, abs=0.035)
    assert shares(child == parent for child in children)[True] == approx(0.7, abs=0.035)


def test_crossover_takes_the_fitter_shape_and_either_parents_matching_genes():
    fitter = genome_of(
        2, {0: node(1.0), 5: node(1.0)}, {0: (-1, 0, 1.0), 3: (5, 0, 1.0)}
    )
    other = genome_of(
        2, {0: node(2.0), 6: node(2.0)}, {0: (-1, 0, 2.0), 2: (6, 0, 2.0)}
    )
    children = many(lambda rng: crossover(fitter, other, PAPER, rng))
    for child in children:
        assert set(child["nodes"]) == {0, 5} and set(child["links"]) == {0, 3}
        assert child["links"][3] == fitter["links"][3] and child["links"][0]["enabled"]
    genes = shares((c["nodes"][0]["bias"], c["links"][0]["weight"]) for c in children)
    assert genes == evenly((1, 1), (1, 2), (2, 1), (2, 2))


@pytest.mark.parametrize(
    "flags", [(False, True), (True, False), (False, False), (False, None)]
)
def test_the_75_percent_rule(flags):
    a, b = (
        genome_of(1, {0: node()}, [] if f is None else [(-1, 0, 1.0, f)]) for f in flags
    )
    enabled = many(lambda rng: crossover(a, b, PAPER, rng)["links"][0]["enabled"])
    assert shares(enabled)[False] == approx(0.75, abs=0.02)


def test_splits_of_different_links_get_different_nodes():
    records = Innovations(10, 20)
    ids = [records.split(source, 0, taken=()) for source in (-1, -2, -1)]
    assert ids == [10, 11, 10]


def test_no_link_is_added_from_a_node_that_an_output_feeds():
    parent = genome_of(1, {0: node(), 1: node()}, [(-1, 0, 1.0), (0, 1, 1.0, False)])
    children = grown(mutation.add_link, parent, 20)
    assert {ends(child["links"][20]) for child in children} == {(-1, 1)}
