import json
import math
import signal
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refnet
from refnet import RefnetError
from refnet.files import from_document, to_document
from refnet.variants.novelty import NoveltySearch, compute_novelties


def small(**options):
    return NoveltySearch(1, 2, settings={"size": 10}, seed=1, **options)


def outputs(network):
    return network.activate([1.0])


@given(st.integers(1, 4), st.integers(1, 20), st.data())
def test_novelty_is_the_mean_distance_to_the_nearest(length, neighbours, data):
    number = st.floats(-1e6, 1e6) | st.sampled_from([0.0, 1.0])
    behaviour = st.lists(number, min_size=length, max_size=length)
    behaviours = data.draw(st.lists(behaviour, min_size=2, max_size=12))
    archive = data.draw(st.lists(behaviour, max_size=20))
    expected = []
    for index, own in enumerate(behaviours):
        others = behaviours[:index] + behaviours[index + 1 :] + archive
        expected.append(fmean(sorted(math.dist(own, b) for b in others)[:neighbours]))
    assert compute_novelties(behaviours, archive, neighbours) == pytest.approx(expected)


def test_the_most_novel_is_archived_and_is_no_longer_novel():
    search = small(neighbours=1)
    behaviours = [[0, 0]] * 9 + [[3, 4]]
    genome = search.population.genomes[9]
    assert search.tell(behaviours).best == 5
    assert (genome, [3, 4]) in search.archive
    assert search.tell(behaviours).best == 0


def test_a_full_archive_keeps_the_newest():
    search = small(archive_size=12)
    for generation in range(20):
        search.tell([[generation]] * 10)
    assert len(search.archive) == 12
    assert min(behaviour for _, behaviour in search.archive) >= [15]


def test_the_search_reaches_a_goal_without_any_fitness():
    def goal(behaviour):
        return abs(behaviour[0]) > 30

    settings = {"size": 20, "output_activation": "identity"}
    search = NoveltySearch(1, 1, settings=settings, seed=1)
    winner = search.run(outputs, goal=goal, generations=60)
    assert goal(outputs(winner.network))
    generations = len(search.history)
    assert search.run(outputs, goal=goal) == winner
    assert len(search.history) == generations


def test_a_fitness_may_replace_novelty_and_a_watch_may_stop_the_run():
    search = small()
    search.run(outputs, fitness=lambda behaviour: 7, watch=lambda g: g.number == 2)
    assert [generation.best for generation in search.history] == [7, 7]


def test_a_resumed_run_on_workers_gives_the_same_results(tmp_path):
    path = tmp_path / "run.json"
    plain = small(archive_size=8)
    assert plain.run(outputs, generations=6) is None
    small(archive_size=8).run(outputs, generations=3, checkpoint=path)
    resumed = refnet.load(path)
    with ProcessPoolExecutor(2) as executor:
        resumed.run(outputs, generations=6, executor=executor)
    assert to_document(resumed) == to_document(plain)
    with pytest.raises(RefnetError, match="would replace it"):
        small().run(outputs, checkpoint=path)


def test_ctrl_c_in_the_middle_of_a_generation_lets_the_generation_finish(monkeypatch):
    tell = refnet.Population.tell

    def interrupted(population, scores):
        signal.raise_signal(signal.SIGINT)
        return tell(population, scores)

    whole = small()
    whole.run(outputs, generations=1)
    search = small()
    monkeypatch.setattr(refnet.Population, "tell", interrupted)
    with pytest.raises(KeyboardInterrupt):
        search.run(outputs)
    assert to_document(search) == to_document(whole)


@pytest.mark.parametrize(
    "last, message",
    [
        ([0.0], "network 9 has length 1, but earlier behaviours have length 2"),
        ([0.0, math.nan], "network 9 must hold numbers.*not nan"),
        ([0.0, 1e200], "network 9 must hold numbers"),
        ("ab", "network 9 must hold numbers"),
        ([], "network 9 is empty"),
        (3.0, "network 9 must be a list"),
        ({0, 1}, "network 9 must be a list"),
    ],
)
def test_a_bad_behaviour_raises_an_error_and_leaves_the_search_unchanged(last, message):
    search = small()
    before = to_document(search)
    with pytest.raises(RefnetError, match=message):
        search.tell([[0, 0]] * 9 + [last])
    assert to_document(search) == before


def test_an_error_names_other_bad_input():
    search = small()
    search.tell([[0, 0]] * 10)
    with pytest.raises(RefnetError, match="network 0 has length 3"):
        search.tell([[0, 0, 0]] * 10)
    with pytest.raises(RefnetError, match="expected 10 behaviours"):
        search.tell([[0, 0]])
    with pytest.raises(RefnetError, match="goal must be a function"):
        search.run(outputs, goal=3.9)
    with pytest.raises(RefnetError, match="behaviour must be a function"):
        search.run([0, 0])
    with pytest.raises(RefnetError, match="neighbours must be"):
        small(neighbours=0)
    with pytest.raises(RefnetError, match="minimize"):
        NoveltySearch(1, 1, settings={"minimize": True})


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda d: d["archive"][0].update(behaviour=[1]), "one length"),
        (lambda d: d["latest"][0].update(behaviour=["NaN", 0]), r"latest\[0\]"),
        (lambda d: d.update(latest=[]), "latest must be"),
        (lambda d: d.update(population=dict(d)), "population.kind must be"),
    ],
)
def test_a_damaged_checkpoint_is_refused(damage, message):
    search = small()
    search.run(outputs, generations=1)
    document = json.loads(json.dumps(to_document(search)))
    damage(document)
    with pytest.raises(RefnetError, match=message):
        from_document(document)
