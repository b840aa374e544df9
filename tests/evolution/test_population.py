"""Whole runs of a population, mostly in a loop of the user's own."""

import copy
import dataclasses
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refnet
from refnet import PRESETS, Population, Settings
from refnet.tasks import xor
from tests.genomes import genomes

FIELDS = {field.name: field.type for field in dataclasses.fields(Settings)}
any_settings = st.fixed_dictionaries(
    {"size": st.integers(2, 12), "finalists": st.integers(0, 3)},
    optional={
        **{
            n: st.floats(0, 1)
            for n in FIELDS
            if n.endswith(("_rate", "_share", "_density"))
        },
        **{
            n: st.booleans()
            for n, kind in FIELDS.items()
            if kind == "bool" and n != "start_random"
        },
        **dict.fromkeys(
            ["max_hidden", "max_links", "species_target", "growth"], st.integers(0, 5)
        ),
        **dict.fromkeys(["stagnation", "champion_size"], st.integers(1, 3)),
        "threshold": st.floats(0, 5),
    },
)


@given(any_settings, st.booleans(), st.data())
def test_what_holds_of_every_generation(settings, recurrent, data):
    population = Population(2, 2, recurrent=recurrent, settings=settings, seed=1)
    size, told, retired = settings["size"], [], set()
    for number in range(1, 5):
        genomes, before = population.genomes, copy.deepcopy(population.genomes)
        ids = {species.id for species in population.species}
        assert len(population.ask()) == size
        fitnesses = data.draw(
            st.lists(st.floats(allow_nan=False), min_size=size, max_size=size)
        )
        generation = population.tell(fitnesses)
        told += fitnesses
        pick = min if settings.get("minimize") else max
        assert (generation.number, generation.evaluations) == (number, number * size)
        assert generation.best == pick(fitnesses)
        assert set(generation.species) <= ids
        assert 0 < sum(generation.species.values()) <= size
        assert genomes == before
        assert settings["finalists"] or population.best_fitness == pick(told)
        members = sorted(i for s in population.species for i in s.members)
        assert members == list(range(len(population.genomes)))
        now = {species.id for species in population.species}
        assert len(now) == len(population.species) and not now & retired
        retired |= ids - now
        for genome in population.genomes:
            assert len(genome["links"]) <= population.settings.max_links
            assert len(genome["nodes"]) - 2 <= population.settings.max_hidden
            assert max(genome["nodes"]) < population.neat.next_node
            assert max(genome["links"], default=-1) < population.neat.next_link


def test_an_own_loop_fits_many_weights_closely():
    rng = random.Random(0)
    rows = [[rng.uniform(-1, 1) for _ in range(12)] for _ in range(20)]

    def fitness(network):
        return -max(abs(network.activate(x)[0] - (x[0] - x[5])) for x in rows)

    population = Population(12, 1, settings={"output_activation": "identity"}, seed=1)
    while population.best_fitness < -0.05:
        assert population.tell(map(fitness, population.ask())).number < 100
    assert fitness(refnet.decode(population.best)) >= -0.05


@pytest.mark.parametrize("target", [3, 10])
def test_the_threshold_sets_itself(target):
    def fitness(network):
        return -abs(network.activate([1.0])[0] - 0.7) - abs(
            network.activate([-1.0])[0] - 0.4
        )

    settings = {"species_target": target, "max_hidden": 2}
    population = Population(1, 1, seed=1, settings=settings)
    history = [population.tell(map(fitness, population.ask())) for _ in range(25)]
    assert target / 2 < sum(len(g.species) for g in history[-10:]) / 10 < 2 * target


def test_a_population_of_two_makes_progress():
    result = refnet.evolve(
        lambda n: n.activate([1])[0], 1, 1, generations=40, seed=1, settings={"size": 2}
    )
    assert result.fitness > 0.9999 > result.history[0].best


def test_global_randomness_is_left_alone():
    state = random.getstate()
    assert refnet.evolve(xor.fitness, 2, 1, generations=2).seed >= 0
    assert random.getstate() == state


@given(genomes(), st.booleans())
def test_a_run_from_an_ancestor_begins_with_it(genome, as_network):
    network = refnet.decode(genome)
    ancestor = network if as_network else genome
    population = Population(ancestor=ancestor, settings={"size": 5}, seed=1)
    first, *others = population.ask()
    inputs = [0.5] * network.inputs
    for _ in range(3):
        assert first.activate(inputs) == pytest.approx(network.activate(inputs))
    assert len(others) == 4
    population.tell(range(5))
    for child in population.genomes:
        refnet.decode(child)


@pytest.mark.parametrize("preset, earns", [("default", 1), ("paper", 0)])
def test_in_an_own_loop_the_best_goes_by_evidence_but_not_for_the_paper(preset, earns):
    """Only networks that answer high earn anything, but at first one has great luck."""
    settings = PRESETS[preset].changed(size=30)
    population = Population(1, 1, settings=settings, seed=1)
    noise = random.Random(1)
    for number in range(20):
        answers = [round(network.activate([1])[0]) for network in population.ask()]
        fitnesses = [answer + noise.gauss(0, 0.1) for answer in answers]
        if number == 0:
            fitnesses[answers.index(0)] = 5
        population.tell(fitnesses)
    assert round(refnet.decode(population.best).activate([1])[0]) == earns
    assert population.best_fitness == pytest.approx(1 if earns else 5, abs=0.2)


def test_genomes_stay_near_the_best_in_size():
    settings = {"size": 20, "add_side_node_rate": 1, "growth": 2}
    population = Population(1, 1, settings=settings, seed=1)
    for _ in range(20):  # Growth pays a little, but never beats the first.
        sizes = [len(network.units) for network in population.ask()]
        population.tell([9 if size == 1 else size for size in sizes])
    assert max(len(genome["nodes"]) for genome in population.genomes) <= 3
