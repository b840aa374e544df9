"""The default search: how a round is shared out, and what ends a generation."""

import copy
import math

import pytest
from pytest import approx

import refnet
from refnet import PRESETS, Generation, Population, RefnetError
from refnet.files import to_document
from refnet.neat.species import Species
from refnet.search.finalists import Finalist, Finalists
from refnet.search.fit import Fit
from refnet.search.population import Plan
from refnet.search.scales import Probe
from tests.search.samples import fan, finalist, get_weight, line, list_weights, veteran


def make_population(preset="default", **changes):
    """By default there are 25 networks in a generation, of which 4 are NEAT's."""
    settings = PRESETS[preset].changed(**{"size": 25, "threshold": 1e6, **changes})
    return Population(1, 1, settings=settings, seed=1)


def give_finalists(population, count):
    population.finalists = Finalists([veteran(100 + i, 0) for i in range(count)])


def give_fits(population, count):
    population.fits = [Fit(fan(2), population.scales, "bold") for _ in range(count)]


def play_round(population, count=None, score=0):
    return population.tell([score] * len(population.ask(count)))


# The start


def test_a_new_population_has_size_genomes_and_no_best():
    population = Population(3, 2, settings={"size": 5, "softmax": True}, seed=7)
    assert (population.seed, population.task, population.best) == (7, None, None)
    assert (len(population.genomes), population.finished) == (5, 0)
    for network in population.ask():
        assert (network.inputs, len(network.outputs)) == (3, 2)
        assert network.softmax and not network.recurrent


def test_the_networks_are_recurrent_on_request():
    population = Population(1, 1, recurrent=True, settings={"size": 2})
    assert all(network.recurrent for network in population.ask())


def test_the_seed_decides_the_first_genomes():
    one, same, other = (Population(1, 1, seed=seed).genomes for seed in (1, 1, 2))
    assert one == same != other


@pytest.mark.parametrize("ancestor, kind", [(None, "bold"), (line(7.0), "refining")])
def test_the_first_fit_is_bold_unless_there_is_an_ancestor_to_refine(ancestor, kind):
    population = Population(1, 1, ancestor=ancestor, settings={"size": 2}, seed=1)
    play_round(population)
    assert [fit.kind for fit in population.fits] == [kind]


# Sharing out a round


@pytest.mark.parametrize("size, genomes", [(150, 24), (25, 4), (24, 3), (5, 2)])
def test_beside_the_fits_neat_has_16_percent_of_the_size_and_at_least_2(size, genomes):
    assert make_population(size=size).count_genomes() == genomes


@pytest.mark.parametrize("size, genomes", [(25, 22), (5, 3), (2, 2)])
def test_without_fits_neat_has_all_that_the_finalists_leave(size, genomes):
    population = make_population(size=size, tuning=False)
    give_finalists(population, 3)
    assert population.count_genomes() == genomes


@pytest.mark.parametrize("count, rescored", [(16, 3), (6, 3), (5, 2), (1, 0)])
def test_the_finalists_take_at_most_half_of_a_round(count, rescored):
    population = make_population()
    give_finalists(population, 3)
    assert population.count_rescored(count) == rescored


def test_with_a_deterministic_fitness_no_finalist_is_scored_again():
    population = make_population(finalists=3)
    give_finalists(population, 3)
    assert population.count_places() == 3
    population.deterministic = True
    assert population.count_places() == population.count_rescored(16) == 0


@pytest.mark.parametrize(
    "changes, count",
    [
        ({"round_size": 16}, 16),
        ({"round_size": 1}, 1),
        ({"round_size": 0}, 25),
        ({"round_size": 26}, 25),
        ({"round_size": 16, "tuning": False}, 25),
    ],
)
def test_only_fits_make_a_round_smaller_than_a_generation(changes, count):
    assert make_population(**changes).get_round_size() == count


@pytest.mark.parametrize(
    "count, told, fits, plan",
    [
        (16, 0, 1, Plan(4, 5, [7])),  # 24 genomes are spread over 120 // 16 rounds.
        (16, 4, 1, Plan(4, 0, [12])),  # The finalists play in the first round only.
        (16, 22, 1, Plan(2, 0, [14])),  # Only 2 genomes are left.
        (16, 24, 1, Plan(1, 0, [15])),  # NEAT always has a network in the round.
        (16, 0, 0, Plan(11, 5, [])),  # There is no fit yet.
        (50, 4, 1, Plan(12, 0, [38])),  # 120 // 50 is 2 rounds.
        (3, 4, 1, Plan(1, 0, [2])),
        (2, 4, 1, Plan(2, 0, [])),  # A fit needs a pair of samples.
        (150, 0, 9, Plan(24, 5, [20, 20, 20, 20, 20, 21])),
        (150, 0, 2, Plan(24, 5, [60, 61])),
        (68, 0, 9, Plan(24, 5, [39])),  # A second fit needs room for 40 samples.
        (69, 0, 9, Plan(24, 5, [20, 20])),
    ],
)
def test_how_a_round_is_shared_out(count, told, fits, plan):
    population = make_population(size=2)
    population.change_settings(PRESETS["default"])
    give_finalists(population, 5)
    give_fits(population, fits)
    population.neat.tell([0] * told)
    assert population.plan_round(count) == plan


@pytest.mark.parametrize("count, fits", [(2, 1), (46, 1), (47, 2), (150, 6)])
def test_there_is_a_fit_for_every_20_networks_that_are_not_neats(count, fits):
    """Of 46 networks NEAT has 7, which leaves 39."""
    population = make_population(size=count)
    play_round(population)
    assert len(population.fits) == fits


def test_the_paper_preset_has_no_fits_no_probes_and_one_finalist():
    population = make_population("paper")
    assert not any(isinstance(network, Probe) for network in population.ask())
    play_round(population, score=1)
    play_round(population, score=2)
    assert population.fits == [] and len(population.finalists.queue) == 1
    assert len(population.genomes) == 25


# Asking and telling


def make_full_round():
    """A round of 10: 2 of NEAT's genomes, 2 finalists, and 6 samples of a fit."""
    population = make_population()
    give_finalists(population, 2)
    give_fits(population, 1)
    return population, population.ask(10)


def test_a_round_has_the_offspring_then_the_finalists_then_the_samples():
    population, networks = make_full_round()
    offspring = [genome["links"][0]["weight"] for genome in population.genomes[:2]]
    assert list(map(get_weight, networks[:4])) == [*offspring, 100, 101]
    assert [network.size()[0] for network in networks[4:]] == [2] * 6
    assert networks[-3:] == population.probes


def test_each_part_is_told_its_own_scores():
    population, _ = make_full_round()
    population.tell([1, 2, 3, 4, 10, 9, 8, 7, 6, 5])
    assert population.neat.scores == [1, 2]
    *veterans, newcomer = population.finalists.queue
    assert [each.scores for each in veterans] == [[0, 3], [0, 4]]
    assert population.fits[0].progress == [10]
    assert (newcomer.found_by, newcomer.picked) == ("a fit", 10)


def test_the_best_offspring_of_any_round_may_become_the_newcomer():
    population, _ = make_full_round()
    genomes = population.genomes
    population.tell([1, 2] + [0] * 8)
    assert population.finalists.queue[-1].genome is genomes[1]
    population.ask(10)
    seed = population.draw_seed()
    population.tell([1, 3] + [0] * 8)
    assert population.finalists.queue[-1] == Finalist(genomes[3], "NEAT", 3, seed)


def test_asking_twice_gives_the_same_networks():
    population = make_population()
    for _ in range(3):
        first = list(map(refnet.parameters, population.ask()))
        assert list(map(refnet.parameters, population.ask())) == first
        population.tell(range(25))


def test_a_whole_generation_may_be_told_without_asking():
    """A population that was saved after `ask` does not remember the round."""
    asked, unasked = make_population(), make_population()
    for _ in range(2):
        asked.ask()
        assert asked.tell(range(25)) == unasked.tell(range(25))
    assert asked.genomes == unasked.genomes


@pytest.mark.parametrize(
    "fitnesses, message",
    [
        ([1, 2], r"\b3\b.*\b2\b"),
        ([1, 2, 3, 4], r"\b3\b.*\b4\b"),
        ([1, math.nan, 3], "network 1 .*nan"),
    ],
)
def test_a_refused_tell_leaves_the_population_as_it_was(fitnesses, message):
    population = make_population(size=3)
    before = to_document(population)
    with pytest.raises(RefnetError, match=message):
        population.tell(fitnesses)
    assert to_document(population) == before


# The history


def test_the_history_and_the_best_so_far():
    population = make_population("paper", size=4)
    best = population.genomes[1]
    first = population.tell([1, 6, 6, -1])
    assert first == Generation(1, 4, 6, 3, {0: 4}, 0, 1, 6, "NEAT")
    second = population.tell([0, 0, 0, 4])
    assert second == Generation(2, 8, 4, 1, {0: 4}, 0, 1, 6, "NEAT")
    assert population.history == [first, second]
    assert population.best is best and population.champions == [(1, best)]


def test_the_generation_that_tell_gives_has_the_best_network():
    population = make_population("paper", size=2)
    weights = list(map(get_weight, population.ask()))
    for _ in range(3):
        generation = population.tell([1, 2])
    assert generation.number == 3 and get_weight(generation.network) == weights[1]
    assert population.history[-1].network is None


@pytest.mark.parametrize("minimize, best, score", [(False, 5, 5), (True, 3, -3)])
def test_the_history_shows_fitnesses_and_species_keep_scores(minimize, best, score):
    population = make_population(size=2, minimize=minimize)
    assert population.best_fitness == (math.inf if minimize else -math.inf)
    generation = population.tell([3, 5])
    assert (generation.best, generation.mean, generation.best_so_far) == (best, 4, best)
    assert (population.best_fitness, population.species[0].best) == (best, score)


@pytest.mark.parametrize("minimize, scores", [(False, [7, 1]), (True, [1, 7])])
def test_a_generation_goes_on_until_neats_genomes_are_all_scored(minimize, scores):
    population, _ = make_full_round()
    population.minimize = minimize
    play_round(population, 10, scores[0])
    assert (len(population.history), population.finished) == (1, 0)
    generation = play_round(population, 10, scores[1])
    assert (len(population.history), population.finished) == (1, 1)
    assert (generation.evaluations, generation.best, generation.mean) == (
        20,
        scores[0],
        4,
    )


def test_each_generation_that_begins_is_allowed_size_calls():
    population, _ = make_full_round()
    allowances = [population.allowance]
    for _ in range(3):
        play_round(population, 10)
        allowances.append(population.allowance)
    assert allowances == [0, 25, 25, 50]


def test_a_round_of_size_networks_always_ends_the_generation():
    population = make_population(size=2, tuning=False)
    give_finalists(population, 1)  # It leaves room for only one of NEAT's two genomes.
    play_round(population)
    assert population.finished == 1


# The end of a generation


def test_no_two_generations_draw_alike():
    population = make_population("paper", size=5)
    twin = copy.deepcopy(population)
    population.tell([0] * 5)
    twin.history = list(population.history)
    twin.tell([0] * 5)
    assert twin.genomes != population.genomes


def test_the_threshold_moves_from_the_second_generation_on():
    population = make_population(threshold=1000, species_target=4)
    play_round(population)
    assert population.neat.threshold == 1000
    play_round(population)
    assert population.neat.threshold == approx(1000 * (1 / 4) ** 0.3)


def test_species_are_formed_by_the_threshold_as_it_has_moved():
    population = make_population(threshold=1000)
    population.neat.threshold = 0
    play_round(population)
    assert len(population.species) == len(population.genomes) == 4


def test_offspring_stay_within_growth_of_the_best():
    population = make_population(add_side_node_rate=1, growth=2)
    play_round(population)  # The best has no hidden node. A child would get 3.
    assert max(len(genome["nodes"]) - 1 for genome in population.genomes) == 2


def test_the_result_of_a_stalled_fit_joins_the_next_generation():
    population, _ = make_full_round()
    (fit,) = population.fits
    play_round(population, 10)
    population.returned = [finalist(50, 0)]  # by a fit that stalled earlier
    fit.progress = [0] * 99
    play_round(population, 10)
    assert population.genomes[:2] == [line(50), fit.nominate(0).genome]
    assert population.returned == [] and fit not in population.fits


def test_the_results_of_fits_take_at_most_half_of_a_generation():
    population = make_population()
    population.returned = [finalist(weight, 0) for weight in (50, 51, 52)]
    play_round(population)
    assert population.genomes[:2] == [line(50), line(51)]
    assert len(population.genomes) == 4 and line(52) not in population.genomes


@pytest.mark.parametrize("target, picked", [(math.inf, [24]), (99, []), (None, [])])
def test_there_are_contenders_only_if_the_goal_is_a_test(target, picked):
    population = make_population()
    population.target = target
    population.tell(range(25))
    assert [contender.picked for contender in population.contenders] == picked


def test_the_contenders_are_the_champions_of_species_and_fits_best_first():
    population = make_population(size=3)
    population.neat.genomes = [line(1), line(2), line(3)]
    population.neat.species = [Species(0, [0, 1]), Species(1, [2])]
    population.neat.scores = [9, 9, 5]
    population.returned = [finalist(4, 7)]
    population.fits = [Fit(line(w), population.scales, "refining") for w in (5, 6)]
    population.fits[0].progress = [8]  # The other fit has had no round yet.
    contenders = population.find_contenders(seed=0)
    assert list_weights(contenders) == [1, 5, 4, 3, 2]  # 2 ties with 1, so it is last.
    assert [contender.picked for contender in contenders] == [9, 8, 7, 5, 9]


# The shape of a new fit


def choose_shape(hidden, leader, champions, goal_is_test=False):
    """Each genome is given by its number of hidden nodes, and so is the result."""
    population = make_population(size=2, growth=2)
    population.neat.genomes = list(map(fan, hidden))
    population.finalists = Finalists([Finalist(fan(leader), "NEAT", 0, 0)])
    population.champions = list(enumerate(map(fan, champions), 1))
    population.target = math.inf if goal_is_test else None  # A test starts small fits.
    return len(population.choose_shape()["nodes"]) - 1


def test_a_fit_takes_the_largest_genome_within_growth_of_the_best():
    assert choose_shape([0, 3, 4, 2], leader=1, champions=[0]) == 3
    assert choose_shape([0, 1], leader=1, champions=[0, 2]) == 1


def test_a_fit_takes_the_best_if_every_genome_is_too_large():
    assert choose_shape([4, 5], leader=1, champions=[0]) == 1


def test_a_small_fit_stays_within_growth_of_the_first_champion():
    assert choose_shape([2, 3], leader=5, champions=[0, 5], goal_is_test=True) == 2
    assert choose_shape([1, 3], leader=5, champions=[0, 2, 5], goal_is_test=True) == 2


# Resuming


def test_a_threshold_that_has_moved_is_kept_unless_its_setting_changes():
    population = make_population(threshold=5)
    population.neat.threshold = 3
    population.change_settings(population.settings.changed(size=9))
    assert (population.neat.threshold, population.settings.size) == (3, 9)
    population.change_settings(population.settings.changed(threshold=4))
    assert population.neat.threshold == 4


@pytest.mark.parametrize("tuning, fits", [(True, 1), (False, 0)])
def test_turning_tuning_off_ends_the_fits(tuning, fits):
    population = make_population()
    give_fits(population, 1)
    population.change_settings(population.settings.changed(tuning=tuning))
    assert len(population.fits) == fits


def test_when_the_fitness_has_changed_the_species_forget_their_records():
    population = make_population(size=2)
    give_finalists(population, 1)
    population.neat.species = [Species(3, [0, 1], best=9, stagnant=4)]
    population.forget_scores([2])
    assert population.species == [Species(3, [0, 1], best=-math.inf, stagnant=0)]
    assert population.get_leader().scores == [2]
