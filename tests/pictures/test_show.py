import json

import pytest

import refnet
from refnet.tasks import xor
from refnet.variants.continuous import Continuous
from tests.helpers import ROOT, cli
from tests.pictures.shapes import genome, words

EXAMPLE = ROOT / "data" / "worked-example.json"
PUBLISHED = {"0,0": 0.997282, "0,1": 0.102938, "1,0": 0.999958, "1,1": 0.880797}


@pytest.fixture
def saved(tmp_path):
    def save(thing):
        refnet.save(thing, tmp_path / "saved.json")
        return tmp_path / "saved.json"

    return save


def test_the_worked_example_step_by_step():
    assert cli("show", EXAMPLE, "--input", "0,1").out.splitlines()[4:] == [
        "Input: x1 = 0, x2 = 1",
        "",
        "   z = 5 * (1.181 + 0.833*x1 - 1.614*x2)",
        "     = 5 * (1.181 + 0.833*0 - 1.614*1)",
        "     = -2.165",
        "  y0 = logistic(-2.165) = 0.102938",
        "",
        "Output: y0 = 0.102938",
    ]


def test_the_worked_example_gives_the_published_numbers():
    result = json.loads(
        cli("show", EXAMPLE, "--json", *(f"--input={x}" for x in PUBLISHED)).out
    )
    assert [round(step["outputs"][0], 6) for step in result["steps"]] == list(
        PUBLISHED.values()
    )
    assert result["steps"][1]["units"][0]["z"] == pytest.approx(-2.165)
    assert (result["hidden"], result["links"], result["run"]) == (0, 2, None)
    assert round(xor.fitness(refnet.decode(refnet.load(EXAMPLE))), 6) == 1.424905


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("-1,0.5", [-1, 0.5]),
        ("-.5, -1e-3", [-0.5, -0.001]),
        ("-inf,nan", ["-Infinity", "NaN"]),
    ],
)
def test_inputs_may_be_negative_or_not_finite(typed, read):
    result = json.loads(cli("show", "--input", typed, EXAMPLE, "--json").out)
    assert result["steps"][0]["inputs"] == read


def test_each_input_steps_a_recurrent_network(saved):
    counter = genome(1, 1, 0, [(-1, 0, 1.0), (0, 0, 2.0)], recurrent=True)
    counter["nodes"][0].update(activation="identity")
    first, second = cli("show", saved(counter), "--input", 1, "--input", -1).out.split(
        "Step 2"
    )
    assert "Output: y0 = 1.5" in first
    assert "= 0.5 + 1*(-1) + 2*1.5\n" in second and "Output: y0 = 2.5" in second


def test_drawings_are_written(tmp_path):
    status, out, _ = cli(
        "show", EXAMPLE, "--svg", tmp_path / "s", "--dot", tmp_path / "d", "--json"
    )
    assert (status, json.loads(out)["links"]) == (0, 2)
    assert "−1.614" in words((tmp_path / "s").read_text(encoding="utf-8"))
    assert (tmp_path / "d").read_text().startswith("digraph")


def test_a_population_shows_its_run_and_its_best(saved):
    population = refnet.Population(2, 1, seed=7, settings={"size": 10})
    assert "has not been scored" in cli("show", saved(population)).err
    best = population.ask()[3]
    population.tell([0, 0, 0, 2.5, 0, 0, 0, 0, 0, 0])
    out = cli("show", saved(population)).out
    assert (
        "seed 7, after 1 generation and 10 evaluations" in out and "fitness 2.5." in out
    )
    result = json.loads(cli("show", saved(population), "--json", "--input", "1,0").out)
    assert (result["run"]["fitness"], result["run"]["generations"]) == (2.5, 1)
    assert result["steps"][0]["outputs"] == best.activate([1, 0])


def test_a_table_model_shows_its_columns(tmp_path):
    table, model, drawing = (tmp_path / name for name in ("t.csv", "m.json", "m.svg"))
    table.write_text(
        "a<b>&,=1+1\n" + "".join(f"{i % 7}.5,{i % 5}.25\n" for i in range(30))
    )
    assert cli("train", table, "--epochs", 1, "--seed", 1, "--out", model).status == 0
    assert "Inputs: x1 (a<b>&)\n" in cli("show", model, "--svg", drawing).out
    assert "a<b>&" in words(drawing.read_text(encoding="utf-8"))


def test_a_neat_python_export(tmp_path):
    kinds = {"activation": {"name": "sigmoid"}, "aggregation": {"name": "sum"}}
    export = {
        "format_version": "1.0",
        "network_type": "feedforward",
        "topology": {"input_keys": [-1], "output_keys": [0]},
        "nodes": [{"id": 0, "type": "output", "bias": 0.25, "response": 1.0, **kinds}],
        "connections": [{"from": -1, "to": 0, "weight": -2.0}],
    }
    (tmp_path / "export.json").write_text(json.dumps(export))
    assert (
        "y0 = logistic(5 * (0.25 - 2*x1))" in cli("show", tmp_path / "export.json").out
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--input", "1", "--svg", "new.svg"], "takes 2 inputs, but --input has 1"),
        (["--input", "1,x"], "must be numbers such as 0,1.5, not '1,x'"),
        (["--svg", "saved.json"], "saved.json: this command already uses it"),
        (["--svg", "a", "--dot", "a"], "a: this command already uses it"),
        (["--svg", "a", "--dot", "no/b"], "its folder does not exist"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(
    options, cause, saved, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    path = saved(refnet.layered([2, 1], seed=1))
    before = path.read_bytes()
    status, out, err = cli("show", path.name, *options)
    assert (status, out, err.count("\n")) == (2, "", 1) and cause in err
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before


@pytest.mark.parametrize("command", [["show"], ["export", "--to", "c"]])
def test_a_file_of_another_kind_gets_one_line(command, tmp_path):
    path = tmp_path / "leaky.json"
    refnet.save(Continuous(refnet.layered([1, 1], seed=1), 0.5), path)
    status, out, err = cli(*command, path)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "leaky.json: holds a Continuous" in err
