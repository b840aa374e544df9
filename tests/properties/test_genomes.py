"""What is true of every mutation, crossover and distance (sections 3.1 to 3.3)."""

from graphlib import TopologicalSorter

from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from refnet import PRESETS
from refnet.neat import mutation
from refnet.neat.crossover import crossover
from refnet.neat.innovation import Innovations
from refnet.neat.species import distance
from refnet.rng import Rng
from refnet.search import breeding
from tests.properties.strategies import examples, genomes, list_ends, relatives, seeds

PAPER = PRESETS["paper"]
usual = examples(1 / 2)
expensive = examples(1 / 4)
rngs = seeds.map(Rng)


def start_innovations(genome):
    """Numbers that no gene of this genome has."""
    return Innovations(max(genome["nodes"]) + 1, max(genome["links"], default=0) + 1)


def list_new(child, parent, part):
    """The keys of the child's genes that the parent lacks or has in another form."""
    return [key for key, gene in child[part].items() if gene != parent[part].get(key)]


def has_enabled_link(genome):
    return any(link["enabled"] for link in genome["links"].values())


# One mutation


@usual
@given(genomes(), rngs)
def test_mutating_weights_changes_every_weight_and_bias_and_nothing_else(parent, rng):
    child = mutation.mutate_weights(parent, PAPER, rng)
    for part, number in [("nodes", "bias"), ("links", "weight")]:
        assert child[part].keys() == parent[part].keys()
        for key, gene in child[part].items():
            old = parent[part][key]
            assert [name for name in gene if gene[name] != old[name]] == [number]


@usual
@given(genomes(), st.floats(0, 3), rngs)
def test_a_perturbed_weight_moves_by_at_most_the_step(parent, step, rng):
    settings = PAPER.changed(replace_rate=0, step=step)
    child = mutation.mutate_weights(parent, settings, rng)
    for number, link in child["links"].items():
        assert abs(link["weight"] - parent["links"][number]["weight"]) <= step + 1e-12


@usual
@given(genomes(), rngs)
def test_adding_a_link_joins_one_pair_of_nodes_that_had_no_link(parent, rng):
    child = mutation.add_link(parent, PAPER, rng, start_innovations(parent))
    if child == parent:  # Then no link can be added, not even from the first input.
        assert all((-1, id) in list_ends(parent).values() for id in parent["nodes"])
        return
    (number,) = list_new(child, parent, "links")
    link = child["links"][number]
    assert link["enabled"]
    assert (link["source"], link["target"]) not in list_ends(parent).values()
    assert child == {**parent, "links": {**parent["links"], number: link}}


@usual
@given(genomes().filter(has_enabled_link), rngs)
def test_adding_a_node_splits_one_enabled_link_in_two(parent, rng):
    child = mutation.add_node(parent, PAPER, rng, start_innovations(parent))
    (id,) = list_new(child, parent, "nodes")
    split, into, out_of = sorted(list_new(child, parent, "links"))
    old = parent["links"][split]
    assert old["enabled"]
    assert child["links"] == {
        **parent["links"],
        split: {**old, "enabled": False},
        into: {**old, "target": id, "weight": 1.0},
        out_of: {**old, "source": id},
    }


@usual
@given(genomes(), rngs)
def test_enabling_turns_on_one_disabled_link(parent, rng):
    assume(not all(link["enabled"] for link in parent["links"].values()))
    child = mutation.enable_link(parent, rng)
    (number,) = list_new(child, parent, "links")
    link = {**parent["links"][number], "enabled": True}
    assert child == {**parent, "links": {**parent["links"], number: link}}


@usual
@given(genomes().filter(has_enabled_link), rngs)
def test_deleting_a_link_removes_one_link_gene(parent, rng):
    child = mutation.delete_link(parent, rng)
    (gone,) = parent["links"].keys() - child["links"].keys()
    kept = {number: link for number, link in parent["links"].items() if number != gone}
    assert child == {**parent, "links": kept}


@usual
@given(genomes(), rngs)
def test_deleting_a_node_removes_one_hidden_node_and_exactly_its_links(parent, rng):
    assume(len(parent["nodes"]) > parent["outputs"])
    child = mutation.delete_node(parent, rng)
    (gone,) = parent["nodes"].keys() - child["nodes"].keys()
    kept = [number for number, ends in list_ends(parent).items() if gone not in ends]
    assert gone >= parent["outputs"]
    assert child["links"] == {number: parent["links"][number] for number in kept}


@expensive
@given(genomes(max_hidden=4), st.sampled_from([mutation.add_link, mutation.add_node]))
def test_in_one_generation_the_same_mutation_gets_the_same_numbers(parent, grow):
    innovations = start_innovations(parent)
    children = [grow(parent, PAPER, Rng(seed), innovations) for seed in range(20)]
    numbers_by_mutation = {}
    for child in children:
        numbers = list_new(child, parent, "links")
        # The old nodes that the changed links touch tell which mutation this was.
        ends = list_ends(child)
        place = [id for n in numbers for id in ends[n] if id <= max(parent["nodes"])]
        assert numbers_by_mutation.setdefault(tuple(place), numbers) == numbers


# Crossover


@usual
@given(relatives(), rngs)
def test_a_child_has_exactly_the_links_of_its_fitter_parent(parents, rng):
    fitter, other = parents
    assert list_ends(crossover(fitter, other, PAPER, rng)) == list_ends(fitter)


@usual
@given(relatives(), rngs)
def test_a_child_has_exactly_the_nodes_of_its_fitter_parent(parents, rng):
    fitter, other = parents
    child = crossover(fitter, other, PAPER, rng)
    assert child["nodes"].keys() == fitter["nodes"].keys()


@usual
@given(relatives(), rngs)
def test_each_weight_and_bias_comes_from_the_same_gene_of_a_parent(parents, rng):
    child = crossover(*parents, PAPER, rng)
    for part, number in [("nodes", "bias"), ("links", "weight")]:
        for key, gene in child[part].items():
            choices = [each[part][key][number] for each in parents if key in each[part]]
            assert gene[number] in choices


@usual
@given(relatives(), rngs)
def test_a_link_that_is_disabled_in_no_parent_is_enabled_in_the_child(parents, rng):
    for number, link in crossover(*parents, PAPER, rng)["links"].items():
        genes = [each["links"][number] for each in parents if number in each["links"]]
        assert link["enabled"] or not all(gene["enabled"] for gene in genes)


# Distance


@usual
@given(relatives(), st.integers(0, 100))
def test_the_distance_is_equation_1_of_the_paper(pair, small_genome):
    a, b = (genome["links"] for genome in pair)
    newest_in_both = min(max(a, default=-1), max(b, default=-1))
    excess = sum(number > newest_in_both for number in a.keys() ^ b.keys())
    disjoint = len(a.keys() ^ b.keys()) - excess
    gaps = [abs(a[number]["weight"] - b[number]["weight"]) for number in a.keys() & b]
    w = sum(gaps) / len(gaps) if gaps else 0
    longest = max(len(a), len(b))
    n = longest if longest >= max(small_genome, 1) else 1
    settings = PAPER.changed(c1=2, c2=3, c3=5, small_genome=small_genome)
    assert distance(*pair, settings) == approx((2 * excess + 3 * disjoint) / n + 5 * w)


@usual
@given(relatives())
def test_the_distance_is_the_same_in_both_directions(pair):
    a, b = pair
    assert distance(a, b, PAPER) == distance(b, a, PAPER) >= 0


@usual
@given(genomes())
def test_a_genome_is_at_distance_0_from_itself(genome):
    assert distance(genome, genome, PAPER) == 0


# Many mutations and crossovers in a row

RATES = ["weight", "add_node", "add_link", "add_side_node", "enable", "activation"]
BUSY = PRESETS["default"].changed(
    activations=("logistic", "relu"),
    delete_link_rate=0.2,
    delete_node_rate=0.2,
    **{f"{name}_rate": 0.4 for name in RATES},
)


def breed_lineage(ancestor, rng, settings=BUSY):
    """Twelve descendants, in three generations, bred with every kind of mutation."""
    lineage = [ancestor]
    innovations = start_innovations(ancestor)
    for _ in range(3):
        innovations = Innovations(innovations.next_node, innovations.next_link)
        for _ in range(4):
            child = crossover(lineage[-1], rng.choice(lineage), settings, rng)
            lineage.append(breeding.mutate(child, settings, rng, innovations))
    return lineage


@expensive
@given(genomes(), rngs)
def test_no_output_is_ever_lost(ancestor, rng):
    for genome in breed_lineage(ancestor, rng):
        assert set(range(ancestor["outputs"])) <= genome["nodes"].keys()


@expensive
@given(genomes(), rngs)
def test_every_link_leads_from_an_input_or_a_node_to_a_node(ancestor, rng):
    for genome in breed_lineage(ancestor, rng):
        for source, target in list_ends(genome).values():
            assert source in genome["nodes"] or -genome["inputs"] <= source < 0
            assert target in genome["nodes"]


@expensive
@given(genomes(), rngs)
def test_no_two_links_of_a_genome_have_the_same_ends(ancestor, rng):
    for genome in breed_lineage(ancestor, rng):
        assert len(set(list_ends(genome).values())) == len(genome["links"])


@expensive
@given(genomes(recurrent=False), rngs)
def test_a_feed_forward_genome_never_gains_a_cycle_even_of_disabled_links(
    ancestor, rng
):
    for genome in breed_lineage(ancestor, rng):
        graph = TopologicalSorter()
        for source, target in list_ends(genome).values():
            graph.add(target, source)
        graph.prepare()  # This raises CycleError, and so fails, if there is a cycle.


@expensive
@given(genomes(), rngs)
def test_an_innovation_number_always_stands_for_the_same_link(ancestor, rng):
    meanings = {}
    for genome in breed_lineage(ancestor, rng):
        for number, ends in list_ends(genome).items():
            assert meanings.setdefault(number, ends) == ends


@expensive
@given(genomes(), st.integers(0, 2), st.integers(0, 6), rngs)
def test_a_genome_never_grows_past_the_limits(ancestor, more_nodes, more_links, rng):
    max_hidden = len(ancestor["nodes"]) - ancestor["outputs"] + more_nodes
    max_links = len(ancestor["links"]) + more_links
    settings = BUSY.changed(max_hidden=max_hidden, max_links=max_links)
    for genome in breed_lineage(ancestor, rng, settings):
        assert len(genome["nodes"]) - genome["outputs"] <= max_hidden
        assert len(genome["links"]) <= max_links


@expensive
@given(relatives(), rngs)
def test_no_mutation_or_crossover_changes_a_parent(parents, rng):
    before = repr(parents)
    parent = parents[0]
    innovations = start_innovations(parent)
    crossover(*parents, BUSY, rng)
    for grow in (mutation.add_link, mutation.add_node, breeding.add_side_node):
        grow(parent, BUSY, rng, innovations)
    mutation.mutate_weights(parent, BUSY, rng)
    mutation.mutate_activation(parent, BUSY, rng)
    mutation.mutate_aggregation(parent, BUSY.changed(aggregations=["max"]), rng)
    for edit in (mutation.enable_link, mutation.delete_link, mutation.delete_node):
        edit(parent, rng)
    assert repr(parents) == before
