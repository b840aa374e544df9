import json
import math
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refnet
from refnet import RefnetError
from refnet.disk import read_text
from refnet.files import from_document, to_document
from refnet.search.tuning import Tuning
from refnet.tasks import xor
from tests.evolution.fitnesses import noisy_xor
from tests.genomes import genome_of, genomes, node
from tests.helpers import ROOT

SAVED = ROOT / "tests" / "saved"  # These files stay as they were written.


def export(kind, nodes, links):
    """A network as neat-python 2.0.0 exports it."""
    return {
        "format_version": "1.0",
        "network_type": kind,
        "topology": {"input_keys": [-1], "output_keys": [0]},
        "nodes": [
            {
                "id": id,
                "type": "input" if id < 0 else "hidden" if id else "output",
                "activation": {"name": name, "custom": False},
                "aggregation": {"name": "none" if id < 0 else "sum", "custom": False},
                "bias": 0.1,
                "response": 2.0,
            }
            for id, name in [*nodes.items(), (-1, "identity")]
        ],
        "connections": [
            {"from": a, "to": b, "weight": 0.5, "enabled": True} for a, b in links
        ],
    }


RUN = refnet.evolve(xor.fitness, 2, 1, generations=3, seed=1, settings={"size": 3})
DOCUMENTS = [
    *map(to_document, [refnet.layered([2, 2, 1], 1), RUN.genome, RUN.population]),
    export("recurrent", {0: "sigmoid", 4: "tanh"}, [(-1, 4), (4, 0)]),
    json.loads((SAVED / "population-1.json").read_text()),
    json.loads((SAVED / "population-2.json").read_text()),
    json.loads((SAVED / "population-3.json").read_text()),
    json.loads((SAVED / "tuning-1.json").read_text()),
]


@given(genomes(), st.floats())
def test_genomes_and_networks_come_back_exactly(tmp_path, genome, number):
    genome["nodes"][0]["bias"] = number
    path = tmp_path / "file.json"
    refnet.save(genome, path)
    json.loads(path.read_text(), parse_constant=pytest.fail)  # Strict JSON has no NaN.
    assert repr(refnet.load(path)) == repr(genome)
    network, inputs = refnet.decode(genome), [0.5] * genome["inputs"]
    refnet.save(network, path)
    loaded = refnet.load(path)
    for _ in range(3):
        assert repr(loaded.activate(inputs)) == repr(network.activate(inputs))


def test_a_population_comes_back_before_any_score_and_after_infinite_ones(tmp_path):
    population = refnet.Population(1, 1, settings={"size": 2}, seed=10**30)
    for _ in range(2):
        refnet.save(population, tmp_path / "run.json")
        loaded = refnet.load(tmp_path / "run.json")
        assert to_document(loaded) == to_document(population)
        assert (loaded.genomes, loaded.best) == (population.genomes, population.best)
        population.tell([-math.inf, -math.inf])


@pytest.mark.parametrize("kind", ["network", "genome", "population"])
def test_files_of_format_version_1_hold_the_worked_example(kind):
    thing = refnet.load(SAVED / f"{kind}-1.json")
    genome = thing.best if kind == "population" else thing
    network = thing if kind == "network" else refnet.decode(genome)
    assert xor.fitness(network) == pytest.approx(1.424905, abs=5e-7)


@pytest.mark.parametrize("path", sorted(SAVED.glob("population-1*")))
def test_a_population_of_version_1_loads_and_resumes(path):
    old = json.loads(path.read_text())
    population = refnet.load(path)
    genomes = [from_document({**DOCUMENTS[1], **genome}) for genome in old["genomes"]]
    assert population.genomes == genomes and population.seed == old["seed"]
    assert population.best_fitness == old["best_fitness"]
    assert [g.best for g in population.history] == [g["best"] for g in old["history"]]
    assert [s.members for s in population.species] == [
        s["members"] for s in old["species"]
    ]
    settings = population.settings
    assert settings.is_plain_neat() == ("paper" in path.name)
    assert settings.add_link_rate == old["settings"]["add_link_rate"]

    def fitness(network):
        return -xor.fitness(network) if settings.minimize else xor.fitness(network)

    result = refnet.evolve(fitness, population=population, generations=40)
    assert 30 < len(result.history) <= 40
    assert xor.fitness(result.network) > abs(old["best_fitness"])


@pytest.mark.parametrize("path", sorted(SAVED.glob("population-2*")))
def test_a_population_of_version_2_loads_and_resumes(path):
    old = json.loads(path.read_text())
    population = refnet.load(path)
    new = json.loads(json.dumps(to_document(population)))
    for field in ("genomes", "species", "champions", "tested", "threshold", "seed"):
        assert new[field] == old[field]
    assert old["finalists"].items() <= new["finalists"].items()
    assert all(a.items() <= b.items() for a, b in zip(old["history"], new["history"]))
    assert population.settings.is_plain_neat() == ("paper" in path.name)
    assert [fit.strategy.mean for fit in population.fits] == (
        [old["tuned"]["mean"]] if old["tuned"] else []
    )
    more = len(old["history"]) + 10
    options = {"population": population, "seeded": True, "generations": more}
    assert more - 5 < len(refnet.evolve(noisy_xor, **options).history) <= more


@pytest.mark.parametrize("name", ["population-3.json", "tuning-1.json"])
def test_files_of_the_current_versions_are_saved_again_unchanged(name):
    document = to_document(refnet.load(SAVED / name))
    assert json.dumps(document) == (SAVED / name).read_text().strip()


def test_a_novelty_search_of_version_1_loads_and_resumes():
    old = json.loads((SAVED / "novelty-1.json").read_text())
    search = refnet.load(SAVED / "novelty-1.json")
    assert len(search.history) == len(old["population"]["history"]) > 0
    width = len(search.archive[0].behaviour)
    row = [0.5] * old["population"]["inputs"]
    search.run(lambda network: network.activate(row)[:1] * width, generations=9)
    assert len(search.history) == 9


@pytest.mark.parametrize(
    "name, field", [("population-2-fit", "sigma_path"), ("population-3", "path")]
)
def test_a_path_that_would_overflow_is_refused(name, field):
    document = json.loads((SAVED / f"{name}.json").read_text())
    fit = document.get("tuned") or document["fits"][0]
    fit[field][0] = 999.0
    population = from_document(document)
    more = len(population.history) + 3
    assert refnet.evolve(xor.fitness, population=population, generations=more).fitness
    fit[field][0] = 1e200
    with pytest.raises(RefnetError, match="path must be .* below 1000"):
        from_document(document)


@pytest.mark.parametrize(
    "name, expected",  # at 0.1 + 2 * 0.5 * 0.3 = 0.4
    [
        ("sigmoid", 1 / (1 + math.exp(-2))),
        ("tanh", math.tanh(1)),
        ("sin", math.sin(2)),
        ("gauss", math.exp(-0.8)),
        ("softplus", 0.2 * math.log(1 + math.exp(2))),
        ("cube", 0.064),
    ],
)
def test_neat_pythons_names_are_translated(name, expected):
    network = from_document(export("feedforward", {0: name}, [(-1, 0)]))
    assert network.activate([0.3]) == pytest.approx([expected])


def test_a_unit_that_a_recurrent_export_leaves_out_is_0():
    network = from_document(export("recurrent", {0: "identity"}, [(7, 0), (0, 0)]))
    assert [network.activate([1])[0] for _ in range(2)] == pytest.approx([0.1, 0.2])


def edited(index, **changes):
    return json.dumps({**DOCUMENTS[index], **changes})


@pytest.mark.parametrize(
    "text, message",
    [
        ("", "not JSON, or cut short"),
        (edited(2)[:500], "not JSON, or cut short"),
        ("[" * 100_000, "nested too deeply|not JSON"),
        ('{"weights": []}', "neither a refnet file"),
        (edited(0, version=2), "version 2 is newer"),
        (edited(0, outputs=[9]), "outputs must be the ids"),
        (
            edited(0, units=DOCUMENTS[0]["units"][::-1]),
            r"units\[0\].links\[0\].source must be",
        ),
        (edited(1, nodes=[{"id": 0}]), r"nodes\[0\].bias is missing"),
        (edited(2, species=[]), "each genome must be in one species"),
        (edited(2, next_link=0), "next_link"),
        (edited(3, network_type="iznn"), "network_type 'iznn'"),
        (
            edited(3).replace('"custom": false', '"custom": true'),
            "custom activation 'sigmoid'",
        ),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, message):
    path = tmp_path / "bad.json"
    path.write_text(text)
    with pytest.raises(RefnetError, match=f"bad.json: .*({message})"):
        refnet.load(path)


def test_whole_numbers_may_be_written_with_a_point():
    assert (
        from_document(json.loads(json.dumps(DOCUMENTS[1]), parse_int=float))
        == RUN.genome
    )
    with pytest.raises(RefnetError, match="inputs must be a whole number"):
        from_document({**DOCUMENTS[1], "inputs": 2.5})


def test_unreadable_files(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b"a\n\x80\x04")
    with pytest.raises(RefnetError, match="line 2: not UTF-8"):
        refnet.load(path)
    with pytest.raises(RefnetError, match="larger than the limit"):
        read_text(path, limit=3)


def places(data):
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], (dict, list)):
            yield from places(data[key])


junk = st.one_of(
    st.sampled_from(
        [None, True, [], {}, [[]], [{}], "NaN", "Infinity", "", -1, 0, 1, 2, 10**400]
    ),
    st.integers(),
    st.floats(),
    st.text(max_size=3),
)


@settings(max_examples=600)
@given(st.sampled_from(DOCUMENTS), st.data())
def test_any_damage_gives_a_working_result_or_refnets_own_error(document, data):
    document = json.loads(json.dumps(document))
    spots = list(places(document))
    parent, key = spots[data.draw(st.integers(0, len(spots) - 1))]
    if data.draw(st.integers(0, 5)):
        parent[key] = data.draw(junk)
    else:
        del parent[key]
    try:
        thing = from_document(document)
    except RefnetError as error:
        assert "\n" not in str(error)
        return
    if isinstance(thing, refnet.Population):
        thing.settings = thing.settings.changed(size=3)
        more = len(thing.history) + 2
        refnet.evolve(lambda network: 1.0, population=thing, generations=more)
        thing = thing.best
    if isinstance(thing, Tuning):
        thing.round_size = 4
        thing = refnet.tune(thing, lambda network: 1.0, thing.evaluations + 40).network
    network = refnet.decode(thing) if isinstance(thing, dict) else thing
    assert len(network.activate([0.5] * network.inputs)) == len(network.outputs)


@pytest.mark.parametrize("failure", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_last_good_file(tmp_path, monkeypatch, failure):
    def fail(descriptor):
        raise failure

    path = tmp_path / "file.json"
    refnet.save(RUN.genome, path)
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((RefnetError, KeyboardInterrupt)):
        refnet.save(RUN.population, path)
    assert refnet.load(path) == RUN.genome and os.listdir(tmp_path) == ["file.json"]


def test_saving_keeps_a_link_and_a_private_mode(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(0o600)
    link.symlink_to(real)
    refnet.save(RUN.genome, link)
    assert link.is_symlink() and refnet.load(real) == RUN.genome
    assert real.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "thing, message",
    [
        ([1], "cannot save a list"),
        ({"nodes": {}}, "expected a genome"),
        (genome_of(1, {0: node()}, [(3, 0, 1.0)]), "missing unit 3"),
    ],
)
def test_what_could_not_be_loaded_is_not_saved(tmp_path, thing, message):
    with pytest.raises(RefnetError, match=message):
        refnet.save(thing, tmp_path / "file.json")
    assert not os.listdir(tmp_path)
