"""What is true of every generation, in the paper's NEAT and in the default search."""

from fractions import Fraction
from random import Random
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refnet
from refnet import PRESETS
from refnet.neat.reproduction import offspring_counts
from refnet.neat.species import distance, speciate
from tests.properties.strategies import (
    examples,
    genomes,
    list_ends,
    make_relative,
    randoms,
    seeds,
)

usual = examples(1 / 2)
expensive = examples(1 / 4)
both_presets = pytest.mark.parametrize("preset", ["paper", "default"])

RATES = ["add_node", "add_link", "enable", "delete_link", "delete_node", "interspecies"]
# The sizes are small, so the other changes make rare events happen in a short run.
changes = st.fixed_dictionaries(
    {"size": st.integers(2, 10), "minimize": st.booleans()},
    optional={
        **{f"{name}_rate": st.floats(0, 1) for name in RATES},
        "stagnation": st.integers(1, 2),
        "champion_size": st.integers(1, 3),
        "threshold": st.floats(0, 5),
    },
)
# With few values, fitnesses tie. The huge values would make a careless sum overflow.
FITNESSES = [range(1000), range(-1000, 1000), [0, 1], [-1e308, 0, 1e308, float("inf")]]


class Step(NamedTuple):
    """A scored generation, and the generation that was bred from it."""

    genomes: list
    species: list
    networks: list
    fitnesses: list
    offspring: list
    new_species: list


class Run(NamedTuple):
    """All that is needed to start a run and to score its networks."""

    arguments: dict  # of Population
    changes: dict  # to the preset's settings
    fitnesses: list  # the values that a network's fitness is drawn from
    seed: int


@st.composite
def runs(draw):
    """A run from a minimal start, or from an ancestor with dozens of nodes."""
    arguments = {"inputs": 2, "outputs": 2, "recurrent": draw(st.booleans())}
    if draw(st.booleans()):
        arguments = {"ancestor": draw(genomes(arguments["recurrent"]))}
    return Run(arguments, draw(changes), draw(st.sampled_from(FITNESSES)), draw(seeds))


def start(preset, run, **more_changes):
    settings = PRESETS[preset].changed(**{**run.changes, **more_changes})
    return refnet.Population(**run.arguments, settings=settings, seed=run.seed)


def play(population, run, generations=3):
    """Give the networks random fitnesses: the invariants hold whatever they are."""
    random = Random(run.seed)
    steps = []
    for _ in range(generations):
        networks = population.ask()
        fitnesses = random.choices(run.fitnesses, k=len(networks))
        scored = population.genomes, population.species, networks, fitnesses
        population.tell(fitnesses)
        steps.append(Step(*scored, population.genomes, population.species))
    return steps


def pick_best(population, fitnesses):
    return min(fitnesses) if population.settings.minimize else max(fitnesses)


# Both presets


@both_presets
@expensive
@given(runs())
def test_every_generation_has_as_many_networks_as_the_size(preset, run):
    population = start(preset, run)
    for step in play(population, run):
        assert len(step.networks) == population.settings.size


@both_presets
@expensive
@given(runs())
def test_every_offspring_is_a_valid_genome_with_the_same_inputs_and_outputs(
    preset, run
):
    for step in play(start(preset, run), run):
        first = step.networks[0]
        for child in map(refnet.decode, step.offspring):
            assert child.inputs == first.inputs
            assert len(child.outputs) == len(first.outputs)
            assert child.recurrent == first.recurrent


@both_presets
@expensive
@given(runs())
def test_every_genome_is_in_exactly_one_species_and_no_species_is_empty(preset, run):
    for step in play(start(preset, run), run):
        members = [member for each in step.new_species for member in each.members]
        assert sorted(members) == list(range(len(step.offspring)))
        assert all(each.members for each in step.new_species)


@both_presets
@expensive
@given(runs())
def test_a_species_id_is_never_given_to_another_species(preset, run):
    used = set()
    for step in play(start(preset, run), run):
        old = {each.id for each in step.species}
        new = [each.id for each in step.new_species]
        used |= old
        assert len(set(new)) == len(new)
        assert used.isdisjoint(set(new) - old)


@both_presets
@expensive
@given(runs())
def test_an_innovation_number_stands_for_one_link_throughout_a_run(preset, run):
    meanings = {}
    for step in play(start(preset, run), run):
        for genome in step.genomes + step.offspring:
            for number, ends in list_ends(genome).items():
                assert meanings.setdefault(number, ends) == ends


@both_presets
@expensive
@given(runs())
def test_no_offspring_is_larger_than_the_limits(preset, run):
    # This run has a minimal start, because an ancestor may be too large already.
    run = run._replace(arguments={"inputs": 2, "outputs": 2})
    limits = {"max_hidden": 1, "max_links": 7, "add_node_rate": 0.5}
    for step in play(start(preset, run, **limits), run):
        for child in step.offspring:
            assert len(child["nodes"]) - child["outputs"] <= 1
            assert len(child["links"]) <= 7


@both_presets
@expensive
@given(runs())
def test_breeding_changes_no_genome_of_the_generation_before(preset, run):
    population = start(preset, run)
    parents = list(population.genomes)
    before = repr(parents)
    play(population, run)
    assert repr(parents) == before


@both_presets
@expensive
@given(runs())
def test_the_history_has_the_best_fitness_and_the_count_of_evaluations(preset, run):
    population = start(preset, run)
    steps = play(population, run)
    assert [generation.number for generation in population.history] == [1, 2, 3]
    for step, generation in zip(steps, population.history):
        assert generation.best == pick_best(population, step.fitnesses)
        assert generation.evaluations == generation.number * population.settings.size


@both_presets
@expensive
@given(runs())
def test_without_finalists_the_best_so_far_is_the_best_fitness_ever_told(preset, run):
    population = start(preset, run, finalists=0)
    told = [fitness for step in play(population, run) for fitness in step.fitnesses]
    assert population.best_fitness == pick_best(population, told)


@both_presets
@expensive
@given(runs())
def test_the_same_seed_and_fitnesses_give_the_same_offspring(preset, run):
    first, second = (play(start(preset, run), run, generations=2) for _ in range(2))
    assert first[-1].offspring == second[-1].offspring


@both_presets
@expensive
@given(st.integers(1, 4), st.integers(1, 3), seeds)
def test_the_first_genomes_link_every_input_to_every_output_and_nothing_else(
    preset, inputs, outputs, seed
):
    settings = PRESETS[preset].changed(size=3)
    first = refnet.Population(inputs, outputs, settings=settings, seed=seed).genomes
    pairs = [(i, o) for i in range(-inputs, 0) for o in range(outputs)]
    assert sorted(list_ends(first[0]).values()) == pairs
    for genome in first:
        assert sorted(genome["nodes"]) == list(range(outputs))
        assert list_ends(genome) == list_ends(first[0])


# The paper's preset, in which each network is that of the genome in the same place


@usual
@given(runs())
def test_the_best_genome_survives_unchanged_if_its_species_is_large_enough(run):
    # One species has all the genomes, so it is as large as the population.
    population = start("paper", run, threshold=1e6, champion_size=2)
    for step in play(population, run, generations=2):
        best = pick_best(population, step.fitnesses)
        pairs = zip(step.genomes, step.fitnesses)
        assert any(g in step.offspring for g, fitness in pairs if fitness == best)


# Species and their shares of the offspring


@usual
@given(genomes(), st.floats(0, 1), randoms)
def test_a_genome_joins_the_first_species_within_the_threshold(ancestor, limit, random):
    settings = PRESETS["paper"].changed(threshold=0.3 + limit, small_genome=0)
    old, new = ([make_relative(ancestor, random) for _ in range(n)] for n in (2, 5))
    groups = speciate(new, old, settings)
    # The founder of a new species is its representative.
    representatives = old + [new[members[0]] for members in groups[len(old) :]]
    for place, members in enumerate(groups):
        for member in members:
            distances = [distance(new[member], r, settings) for r in representatives]
            assert distances[place] < settings.threshold
            assert all(earlier >= settings.threshold for earlier in distances[:place])


def species_scores(scores):
    return st.lists(st.lists(scores, min_size=1, max_size=4), min_size=1, max_size=6)


@usual
@given(species_scores(st.floats(allow_nan=False)), st.integers(0, 1000))
def test_the_offspring_of_all_species_add_up_to_the_total(scores, total):
    counts = offspring_counts(scores, total)
    assert sum(counts) == total
    assert min(counts) >= 0


@usual
@given(species_scores(st.integers(1, 99)), st.integers(0, 1000))
def test_a_species_gets_offspring_in_proportion_to_its_mean_fitness(scores, total):
    means = [Fraction(sum(members), len(members)) for members in scores]
    for count, mean in zip(offspring_counts(scores, total), means):
        assert abs(count - total * mean / sum(means)) < 1


@usual
@given(species_scores(st.integers(-99, 99)), st.integers(0, 1000))
def test_a_fitter_species_never_gets_fewer_offspring(scores, total):
    means = [Fraction(sum(members), len(members)) for members in scores]
    by_fitness = sorted(zip(means, offspring_counts(scores, total)))
    counts = [count for _, count in by_fitness]
    assert counts == sorted(counts)
