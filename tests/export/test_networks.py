import itertools
import math
import re

import pytest

import refnet
from refnet import Link, Network, RefnetError, Unit
from refnet.export import source_code
from refnet.functions import ACTIVATIONS, AGGREGATIONS, BUILT_IN
from refnet.rng import Rng
from tests.export.running import RUNNERS, close_to, each_language, output_of
from tests.helpers import ROOT, cli

STEPS = 20
EXAMPLE = ROOT / "data" / "worked-example.json"
NAMES = [
    '"; /* */ //',
    "line\nbreak\r\u2028",
    "ends with \\",
    "??/",
    "</script>",
    "$body ${x} `",
    "é 名 😀 \0 \ud800 \u202e",
]


def evolved(seed):
    """The largest of a short run that rewards size."""
    settings = refnet.PRESETS["paper"].changed(
        size=6, add_node_rate=0.5, add_link_rate=0.8, softmax=seed % 3 == 0
    )
    if seed % 4 >= 2:
        settings = settings.changed(
            activations=list(BUILT_IN), aggregations=list(AGGREGATIONS)
        )
    return refnet.evolve(
        lambda network: sum(network.size()),
        inputs=1 + seed % 5,
        outputs=2 + seed % 2 if settings.softmax else 1 + seed % 7 // 4,
        recurrent=seed % 2 == 1,
        generations=8,
        settings=settings,
        seed=seed,
    ).network


def layered(seed):
    activation = list(BUILT_IN)[seed % len(BUILT_IN)]
    sizes = [1 + seed % 7, *[2 + seed % 11] * (seed % 3), 2 + seed % 2]
    output = ["softmax", "identity", "logistic", activation][seed % 4]
    return refnet.layered(sizes, seed=seed, activation=activation, output=output)


def steps_for(network, seed):
    rng = Rng(seed)
    count = STEPS if network.recurrent else 3
    calls = [
        ["activate", [rng.within(2.0) for _ in range(network.inputs)]]
        for _ in range(count)
    ]
    return [*calls, ["reset"], *calls[:2]] if network.recurrent else calls


def assert_agreement(pairs, language, folder):
    work = [(source_code(network, language), job) for network, job in pairs]
    for (network, job), answers in zip(pairs, RUNNERS[language](work, folder)):
        network.reset()
        expected = [getattr(network, name)(*arguments) for name, *arguments in job]
        assert answers == [close_to(outputs) for outputs in expected]


@pytest.fixture(scope="module")
def two_hundred():
    networks = [*map(evolved, range(128)), *map(layered, range(72))]
    return [(net, steps_for(net, seed)) for seed, net in enumerate(networks)]


@pytest.mark.slow
@each_language
def test_200_networks_agree_with_activate(language, two_hundred, tmp_path):
    assert_agreement(two_hundred, language, tmp_path)


@pytest.mark.parametrize("compiler", ["avr-gcc", "avr-g++"])
def test_every_function_builds_for_a_microcontroller(compiler, tmp_path):
    kinds = zip(BUILT_IN, itertools.cycle(AGGREGATIONS))
    units = [
        Unit(id, 0.5, [Link(0, 1.0), Link(1, 1.0)], activation, aggregation=aggregation)
        for id, (activation, aggregation) in enumerate(kinds)
    ]
    network = Network(1, units, list(range(1, len(units) + 1)), True, softmax=True)
    main = "int main(void) { reset(); return 0; }\n"
    (tmp_path / "main.c").write_text(source_code(network, "c") + main)
    output_of([compiler, "-mmcu=atmega328p", "-Wall", "-Os", "main.c", "-lm"], tmp_path)
    assert (tmp_path / "a.out").exists()


@each_language
def test_every_function_agrees_at_its_edges(language, tmp_path):
    edges = [0.0, 1e-8, 0.5, 1.0, 1.5, 60.0, 61.0, 800.0, 1e200, math.inf, math.nan]
    units = [Unit(id, 0.0, [Link(0, 1.0)], name) for id, name in enumerate(BUILT_IN)]
    activations = Network(1, units, list(range(1, 1 + len(units))))
    singles = [["activate", [sign * z]] for z in edges for sign in (1, -1)]

    units = []
    for name in AGGREGATIONS:
        for count in range(5):
            links = [Link(source, 2.0) for source in range(count)]
            units.append(Unit(len(units), 0.5, links, "identity", -3, 0.25, name))
    aggregations = Network(4, units, list(range(4, 4 + len(units))))
    rows = [[1, -4, 0.5, 2], [3, -3, 10, 9], [-math.inf, math.inf, math.inf, 0]]
    rows += [[math.nan if i == j else 1.0 for i in range(4)] for j in range(4)]
    fours = [["activate", row] for row in rows]
    assert_agreement(
        [(activations, singles), (aggregations, fours)], language, tmp_path
    )


@each_language
def test_odd_networks_agree_too(language, tmp_path):
    reader = Unit(0, 0.1, [Link(0, 1.0)])
    wild = [
        Unit(id, -weight, [Link(0, weight)], "tanh", response=-1.0)
        for id, weight in enumerate([math.inf, -math.inf, math.nan, 5e-324, -0.0])
    ]
    networks = [
        Network(2, [Unit(0, 0.5, [])], [2]),  # reads no input
        Network(2, [Unit(0, 0.5, [])], [2], recurrent=True),
        Network(1, [Unit(1, 0.0, [Link(0, 1.0)], "sin"), reader], [2]),  # a dead end
        Network(1, wild, [1, 2, 3, 4, 5]),
        refnet.layered([2, 3], seed=1, output="softmax", weight_range=1000),
        refnet.layered([4000, 1], seed=1),  # too long a sum for one expression
    ]
    assert_agreement([(n, steps_for(n, 1)[-1:]) for n in networks], language, tmp_path)


@each_language
def test_the_worked_example_gives_the_published_number(language, tmp_path):
    status, code, err = cli("export", EXAMPLE, "--to", language)
    assert (status, err) == (0, "")
    ((answer,),) = RUNNERS[language]([(code, [["activate", [0, 1]]])], tmp_path)
    assert answer == pytest.approx([0.102938], abs=5e-7)
    assert len(code.splitlines()) < 30


@each_language
def test_names_stay_comments(language, tmp_path):
    network = refnet.layered([len(NAMES)] * 2, seed=1)
    code = source_code(network, language, NAMES, NAMES)
    assert len(code.splitlines()) == len(source_code(network, language).splitlines())
    assert code.count("é 名 😀") == 2
    assert language != "js" or "</script" not in code
    inputs = [0.5] * len(NAMES)
    answers = RUNNERS[language]([(code, [["activate", inputs]])], tmp_path)
    assert answers == [[close_to(network.activate(inputs))]]


def test_copies_of_a_recurrent_network_keep_apart():
    counter = Unit(0, 0.0, [Link(0, 1.0), Link(1, 1.0)], "identity")
    module = {}
    exec(source_code(Network(1, [counter], [1], recurrent=True), "python"), module)
    one = [0.0] * module["UNITS"]
    other = [0.0] * module["UNITS"]
    totals = [module["step"](state, [1.0]) for state in (one, one, other, one)]
    assert totals == [[1], [2], [1], [3]]
    with pytest.raises(ValueError, match="takes 1 inputs, not 2"):
        module["activate"]([1.0, 2.0])


def test_c_uses_no_heap_and_only_the_maths_library(two_hundred):
    code = "".join(source_code(network, "c") for network, _ in two_hundred)
    assert set(re.findall("#include.*", code)) == {"#include <math.h>"}
    assert "alloc" not in code


def test_a_population_gives_its_best_and_out_takes_the_file(tmp_path):
    population = refnet.Population(2, 1, seed=1, settings={"size": 4})
    best = population.ask()[2]
    population.tell([0, 0, 1, 0])
    refnet.save(population, tmp_path / "run.json")
    done = cli("export", tmp_path / "run.json", "--to", "C", "--out", tmp_path / "n.c")
    assert (done.status, done.out) == (0, "")
    assert (tmp_path / "n.c").read_text() == source_code(best, "c")


def test_a_users_own_activation_is_refused_by_name(monkeypatch):
    monkeypatch.setitem(ACTIVATIONS, "cosine", math.cos)
    with pytest.raises(RefnetError, match="cannot export the activation 'cosine'"):
        source_code(refnet.layered([1, 1, 1], activation="cosine"), "js")


@pytest.mark.parametrize(
    ("thing", "language", "cause"),
    [
        ("winner.json", "c", "cannot export a str"),
        (refnet.layered([1, 1]), "rust", "language 'rust'; choose from c, js, python"),
        (Network(1, [Unit(0, 0, []), Unit(0, 0, [])], [2]), "c", "a unique id"),
    ],
)
def test_bad_arguments_are_refused(thing, language, cause):
    with pytest.raises(RefnetError, match=cause):
        source_code(thing, language)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([EXAMPLE], "--to"),
        ([EXAMPLE, "--to", "c", "--name", "2 go"], "the name must start with a letter"),
        (["absent.json", "--to", "c"], "absent.json: cannot be read"),
        ([EXAMPLE, "--to", "c", "--out", EXAMPLE], "already uses it"),
    ],
)
def test_bad_usage_gets_one_line(words, cause):
    status, out, err = cli("export", *words)
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err
