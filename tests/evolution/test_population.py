import copy
import dataclasses
import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refnet
from refnet import PRESETS, Population, RefnetError, Settings
from refnet.files import to_document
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


def test_asking_twice_gives_the_same_networks():
    population = Population(2, 1, seed=1)
    for _ in range(4):
        first = list(map(refnet.parameters, population.ask()))
        networks = population.ask()
        assert list(map(refnet.parameters, networks)) == first
        population.tell(map(xor.fitness, networks))


def test_an_own_loop_fits_many_weights_closely():
    rng = random.Random(0)
    rows = [[rng.uniform(-1, 1) for _ in range(12)] for _ in range(20)]

    def fitness(network):
        return -max(abs(network.activate(x)[0] - (x[0] - x[5])) for x in rows)

    population = Population(12, 1, settings={"output_activation": "identity"}, seed=1)
    while population.best_fitness < -0.05:
        assert population.tell(map(fitness, population.ask())).number < 100
    assert fitness(refnet.decode(population.best)) >= -0.05


def test_the_start_is_minimal():
    settings = {"output_activation": "tanh", "softmax": True, "start_range": 3.0}
    population = Population(3, 2, settings=settings, seed=1)
    pairs = [(source, target) for target in (0, 1) for source in (-1, -2, -3)]
    for genome in population.genomes:
        assert {
            n: (g["source"], g["target"]) for n, g in genome["links"].items()
        } == dict(enumerate(pairs))
        assert [(n["activation"], n["gain"]) for n in genome["nodes"].values()] == [
            ("tanh", 1)
        ] * 2
    assert (population.neat.next_node, population.neat.next_link) == (2, 6)
    assert population.species[0].id == 0
    networks = population.ask()
    for place in (0, 1):  # a bias, then a weight
        numbers = [refnet.parameters(network)[place] for network in networks]
        assert [min(numbers), max(numbers)] == pytest.approx([-3, 3], abs=0.2)
    assert (
        sum(networks[0].activate([1, 2, 3])) == pytest.approx(1)
        and not networks[0].recurrent
    )


def test_a_sparse_start():
    genomes = Population(40, 1, settings={"start_density": 0.1}, seed=1).genomes
    assert sum(len(genome["links"]) for genome in genomes) / 150 == pytest.approx(
        4, abs=0.5
    )
    assert all(
        g["source"] == -1 - n for genome in genomes for n, g in genome["links"].items()
    )


def test_the_history_and_the_best_so_far():
    population = Population(2, 1, settings=PRESETS["paper"].changed(size=4), seed=1)
    first = population.genomes
    expected = refnet.Generation(1, 4, 6, 3, {0: 4}, 0, 2, 6, "NEAT")
    assert population.tell([1, 6, 6, -1]) == expected
    population.tell([0, 0, 0, 6])
    assert population.best is first[1] and [g.best for g in population.history] == [
        6,
        6,
    ]


@pytest.mark.parametrize("minimize, sign", [(False, 1), (True, -1)])
def test_species_keep_scores_in_which_higher_is_better(minimize, sign):
    settings = {"size": 2, "minimize": minimize, "threshold": 1e6}
    population = Population(1, 1, settings=settings, seed=1)
    assert population.best is None and population.best_fitness == -sign * math.inf
    population.tell([3, 3])
    assert population.species[0].best == 3 * sign


def test_no_two_generations_draw_alike():
    population = Population(1, 1, settings=PRESETS["paper"].changed(size=5), seed=1)
    twin = copy.deepcopy(population)
    population.tell([0] * 5)
    twin.history = list(population.history)
    twin.tell([0] * 5)
    assert twin.genomes != population.genomes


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


@pytest.mark.parametrize(
    "fitnesses, message",
    [
        ([1, 2], "expected 3 fitnesses, one a network, not 2"),
        ([1, 2, 3, 4], "not 4"),
        ({0: 5, 1: 6, 2: 7}, "must be a list, in order, not a dict"),
        (1.0, "not a float"),
        ([1, math.nan, 3], "network 1 must be a number, not nan"),
        ([1, 2, None], "network 2 must be a number, not None"),
        (["1", 2, 3], "network 0 must be a number, not '1'"),
        ([[1.0], 2, 3], r"network 0 must be a number, not \[1.0\]"),
        ([10**400, 2, 3], "network 0 must be a number"),
    ],
)
def test_a_refused_tell_leaves_the_population_as_it_was(fitnesses, message):
    population = Population(2, 1, settings={"size": 3}, seed=1)
    before = to_document(population)
    with pytest.raises(RefnetError, match=message):
        population.tell(fitnesses)
    assert to_document(population) == before


def test_a_population_of_two_makes_progress():
    result = refnet.evolve(
        lambda n: n.activate([1])[0], 1, 1, generations=40, seed=1, settings={"size": 2}
    )
    assert result.fitness > 0.9999 > result.history[0].best


def test_global_randomness_is_left_alone():
    state = random.getstate()
    assert refnet.evolve(xor.fitness, 2, 1, generations=2).seed >= 0
    assert random.getstate() == state


@pytest.mark.parametrize(
    "arguments, message",
    [
        (
            {"settings": {"add_nod_rate": 0.1}},
            "setting 'add_nod_rate'; did you mean 'add_node_rate'",
        ),
        (
            {"settings": {"add_node_rate": 1.1}},
            "add_node_rate must be .* from 0 to 1, not 1.1",
        ),
        ({"settings": {"parent_share": 1.1}}, "parent_share"),
        ({"settings": {"start_density": -0.1}}, "start_density"),
        ({"settings": {"size": 1}}, "size must be a whole number from 2 to 1,000,000"),
        ({"settings": {"size": 2.5}}, "size must be a whole number"),
        ({"settings": {"survival_threshold": 0.2}}, "ours is parent_share"),
        ({"settings": {"num_hidden": 2}}, "ours is start_hidden"),
        ({"settings": {"response_init_mean": 1}}, "there is none"),
        ({"settings": {"start_random": True}}, "needs a start_hidden"),
        (
            {"ancestor": refnet.layered([2, 1], 1), "settings": {"softmax": True}},
            "ancestor has softmax=False",
        ),
        ({"ancestor": [1]}, "ancestor must be a genome or a network"),
        ({"ancestor": refnet.layered([3, 1], 1)}, "ancestor has 3 inputs"),
        ({"settings": {"step": 1e7}}, "step .* from 0 to 1,000,000"),
        ({"settings": {"threshold": math.nan}}, "threshold"),
        ({"settings": {"minimize": "yes"}}, "minimize must be True or False"),
        ({"settings": {"activations": "tanh"}}, "activations must be a list"),
        ({"settings": {"activations": []}}, "activations must be a list"),
        (
            {"settings": {"activations": ["tan"]}},
            "activations: 'tan'; did you mean 'tanh'",
        ),
        ({"settings": {"output_activation": "x"}}, "unknown output_activation"),
        ({"settings": "papers"}, "unknown preset 'papers'"),
        ({"settings": {"recurrent": True}}, "recurrent is an argument of its own"),
        (
            {"settings": {"softmax": True}},
            "outputs must be a whole number of at least 2",
        ),
        ({"inputs": 0}, "inputs must be"),
        ({"inputs": 1.5}, "inputs must be"),
        ({"outputs": 0}, "outputs must be"),
        ({"outputs": 1.5}, "outputs must be"),
        (
            {"inputs": 1000, "outputs": 134},
            "21,461,440 genes, and the limit is 4,000,000",
        ),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(RefnetError, match=message):
        Population(**{"inputs": 2, "outputs": 1, **arguments})


def test_settings_are_values():
    assert {Settings(activations=["tanh"])} == {
        Settings().changed(activations=("tanh",))
    }


def test_a_wrong_setting_is_named_by_the_constructor_too():
    with pytest.raises(RefnetError, match="ours is size"):
        Settings(pop_size=10)


def test_the_paper_preset_has_the_papers_values():
    published = {
        "size": 150,
        "c1": 1,
        "c2": 1,
        "c3": 0.4,
        "threshold": 3,
        "small_genome": 20,
        "stagnation": 15,
        "champion_size": 6,
        "weight_rate": 0.8,
        "replace_rate": 0.1,
        "stay_disabled_rate": 0.75,
        "crossover_rate": 0.75,
        "interspecies_rate": 0.001,
        "add_node_rate": 0.03,
        "add_link_rate": 0.05,
        "logistic_gain": 4.9,
    }
    assert published.items() <= dataclasses.asdict(PRESETS["paper"]).items()
    assert PRESETS["paper"].is_plain_neat() and not Settings().is_plain_neat()


def test_a_start_with_a_hidden_layer():
    population = Population(3, 2, settings={"start_hidden": 4}, seed=1)
    assert {network.size() for network in population.ask()} == {(4, 3 * 4 + 4 * 2)}
    assert len({tuple(genome["links"]) for genome in population.genomes}) == 1


def test_a_random_start_has_from_one_to_so_many_hidden_nodes():
    settings = {"start_hidden": 4, "start_random": True}
    genomes = Population(3, 1, settings=settings, seed=1).genomes
    assert {len(genome["nodes"]) - 1 for genome in genomes} == {1, 2, 3, 4}
    assert all(refnet.decode(genome).outputs for genome in genomes)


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
