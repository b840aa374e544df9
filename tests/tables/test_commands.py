"""train, evolve and predict, as a user runs them."""

import csv
import io
import itertools
import json
import os
import subprocess
import sys

import pytest

from refnet import Network, load, parameters, tables
from tests.helpers import ROOT, cli
from tests.tables.samples import HEADER, fruit, text_of, write

QUICK = {"train": ["--epochs", 15], "evolve": ["--generations", 3]}


def fit(folder, rows, *options, command="train"):
    table, model = write(folder, rows, "train.csv"), folder / "model.json"
    outcome = cli(
        command, table, "--seed", 1, "--out", model, *QUICK[command], *options
    )
    assert outcome.status == 0, outcome.err
    return model, outcome


def predict(model, content, *options):
    outcome = cli("predict", model, write(model.parent, content), *options)
    assert outcome.status == 0, outcome.err
    return list(csv.reader(io.StringIO(outcome.out))), outcome.err


def test_train_says_what_it_took_the_table_to_be(tmp_path):
    rows = [HEADER, *fruit(), ["last", "1", "red", "2", "?"]]
    out = " ".join(fit(tmp_path, "My fruit\n" + text_of(rows))[1].out.split())
    for words in [
        "41 rows of 5 columns, with a header, separated by commas",
        "Skipped line 1 as a title: 'My fruit'",
        "Rows skipped because they have no target: 1",
        "name left out it looks like an id",
        "length numbers",
        "colour categories 3: 'blue', 'green', 'red'",
        "classification of 'size'. Training on 30 rows and holding out 10, with seed 1",
        "Split: random rows are held out, because the table is not sorted by a date",
        "sorted by a date or time column.",
        "1.00 ± 0.10 accuracy on the held-out rows, ± its standard error 0.500",
        "class rows recall precision 'big' 5 1.000 1.000 'small' 5 1.000 1.000",
    ]:
        assert words in out


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ([], "the latest rows are held out, because the table is sorted by 'day'."),
        (["--split", "random"], "random rows are held out, because you asked."),
    ],
)
def test_the_split_is_named_with_its_reason(tmp_path, options, note):
    rows = [[f"2024-02-{i + 1:02}", *row[1:]] for i, row in enumerate(fruit(28))]
    _, outcome = fit(tmp_path, [["day", *HEADER[1:]], *rows, rows[-1]], *options)
    copies = "Duplicate rows, kept with their originals: 1."
    assert f"Split: {note} {copies}" in outcome.out


def test_the_model_remembers_units_and_codes(tmp_path):
    rows = [[f"{i}.5 °C" if i % 5 else -999, 3 * i] for i in range(40)]
    model, _ = fit(tmp_path, [["heat", "y"], *rows], "--missing=-999")
    path = tmp_path / "new.csv"
    path.write_text("heat\n7.5 °C\n-999\n", encoding="cp1252")
    out = cli("predict", model, path, "--encoding", "cp1252").out
    answers = [load(model).predict([heat]) for heat in (7.5, None)]
    assert out == "heat,prediction\n7.5 °C,{}\n-999,{}\n".format(*answers)
    refusal = cli("predict", model, write(tmp_path, "heat,y\n7.5 °F,1\n"))
    assert "'7.5 °F' must be in '°C'" in refusal.err


@pytest.mark.parametrize("command", QUICK)
def test_json_and_report(tmp_path, command):
    page = tmp_path / "run.html"
    _, outcome = fit(
        tmp_path, [HEADER, *fruit()], "--json", "--report", page, command=command
    )
    result = json.loads(outcome.out)
    assert (result["held_out_score"], result["baseline_score"]) == (1.0, 0.5)
    assert (result["split"], result["standard_error"]) == ("random", 0.1)
    assert result["classes"]["big"] == {"rows": 5, "recall": 1.0, "precision": 1.0}
    html = page.read_text(encoding="utf-8")
    assert (
        "--seed 1" in html
        and ("Error by epoch" if command == "train" else "Score against size") in html
    )


@pytest.mark.parametrize("trained_with_header", [True, False])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("width", [4, 5])
@pytest.mark.parametrize("count", [1, 6])
def test_predict_with_or_without_names_and_target(
    tmp_path, trained_with_header, header, width, count
):
    model, _ = fit(tmp_path, [HEADER] * trained_with_header + fruit())
    new = fruit(count, seed=9)
    rows, _ = predict(model, [row[:width] for row in [HEADER] * header + new])
    assert rows[0][-1] == "prediction"
    assert rows[1:] == [[*row[:width], row[4]] for row in new]


def test_predict_matches_by_name_and_notes_surprises(tmp_path):
    model, _ = fit(tmp_path, [HEADER, *fruit()])
    text = "WEIGHT;prediction;Colour;length;size\n"
    text += "100;a;pink;8,5;big\n100;b;red;900;small\n"
    rows, err = predict(model, text, "--probabilities")
    assert rows[0] == [
        *["WEIGHT", "prediction (given)", "Colour", "length", "size"],
        *["p(big)", "p(small)", "prediction"],
    ]
    assert [row[-1] for row in rows[1:]] == ["big", "big"]
    assert float(rows[1][5]) > 0.5 and float(rows[1][5]) + float(
        rows[1][6]
    ) == pytest.approx(1)
    assert "categories: 1 ('pink')" in err and "training values: 1 ('900')" in err
    assert "accuracy 0.500" in err


def test_predict_answers_in_the_users_units(tmp_path):
    model, _ = fit(tmp_path, [["x", "y"], *([x, -5000 - 20 * x] for x in range(60))])
    rows, _ = predict(model, "x\n10\n45\n")
    assert [float(row[1]) for row in rows[1:]] == pytest.approx([-5200, -5900], abs=30)
    refusal = cli("predict", model, write(tmp_path, "x\n10,5\n45,5\n"))
    assert refusal.status == 2 and "line 1: the header has 1" in refusal.err
    assert len(predict(model, "x\n10,5\n45,5\n", "--separator", ";")[0]) == 3


@pytest.mark.parametrize("separator", ["\t", ";"])
def test_predict_reads_a_table_as_train_read_its_own(tmp_path, separator):
    rows = [["km", "price"], *([f"{km}.500", f"{km},5"] for km in range(10, 150, 3))]
    options = ["--decimal", "comma", "--epochs", 90]
    model, _ = fit(tmp_path, text_of(rows, separator), *options)
    for text, price in [
        (f"km{separator}note\n100.000{separator}a\n", 100),
        ("km\n100.000\n", 100),
        ("km\n50000,5\n60000,5\n", 50),
        ("note,km\na,50000.5\n", 50),
    ]:
        assert float(predict(model, text)[0][1][-1]) == pytest.approx(price, rel=0.1)
    loaded = load(model)
    for unlike in ["note,km\na,100.125\n", "note\tkm\n0.5\t100.125\n"]:
        (answer,) = loaded.predict_table(write(tmp_path, unlike))
        assert answer == loaded.predict([100.125])
    assert loaded.predict(["100.125"]) == loaded.predict([100_125])
    assert loaded.predict([100.125]) == loaded.predict(["100,125"])


def test_a_separator_that_had_to_be_given_is_remembered(tmp_path):
    rows = [[f"{i % 2},5,7", i % 3, "ab"[i % 2]] for i in range(30)]
    model, _ = fit(tmp_path, text_of(rows, ";"), "--separator", ";")
    new = [row[:2] for row in rows[:2]]
    assert [row[-1] for row in predict(model, text_of(new, ";"))[0][1:]] == ["a", "b"]
    quoted = text_of([[f'"{cell}"' for cell in row] for row in new])
    assert [row[-1] for row in predict(model, quoted)[0][1:]] == ["a", "b"]


def test_class_weights(tmp_path):
    rows = [[i // 20 + 0.5, "usual" if i % 4 else "rare"] for i in range(40)]
    options = ["--json", "--epochs", 60, "--class-weights"]
    for weights, recall in [("rare=1", 0), ("rare=30, usual=1", 1)]:
        result = json.loads(fit(tmp_path, rows, *options, weights)[1].out)
        assert result["classes"]["rare"]["recall"] == recall


@pytest.mark.parametrize(("passes", "kept"), [(10, False), (45, True)])
def test_ctrl_c_keeps_the_last_whole_epoch(tmp_path, monkeypatch, passes, kept):
    table = write(tmp_path, [HEADER, *fruit()])
    seen = []
    tables.train(
        tables.Problem(table, seed=1),
        epochs=3,
        watch=lambda epoch, epochs, model: seen.append(parameters(model.network)),
    )
    activate = Network.activate
    calls = itertools.count()

    def interrupted(network, inputs):
        # The first trial makes 36 passes, and the second trial resets the weights.
        if next(calls) == passes:
            raise KeyboardInterrupt
        return activate(network, inputs)

    monkeypatch.setattr(Network, "activate", interrupted)
    model = write(tmp_path, "an earlier model", "model.json")
    outcome = cli("train", table, "--seed", 1, "--epochs", 3, "--out", model)
    assert outcome.status == 1
    if kept:
        assert "after epoch 1" in outcome.err
        assert parameters(load(model).network) == seen[0]
    else:
        assert model.read_text() == "an earlier model"


@pytest.mark.parametrize("command", QUICK)
def test_hostile_text_stays_text(tmp_path, command):
    labels = {"big": "=1+1", "small": '"<b>&"""'}
    rows = [["@id", '"<b>&"""', "\x1b[31m", "-w", "=SUM(A1)"]]
    rows += [[*row[:3], -1 - i % 7, labels[row[4]]] for i, row in enumerate(fruit())]
    page = tmp_path / "run.html"
    model, outcome = fit(tmp_path, rows, "--report", page, command=command)
    html = page.read_text(encoding="utf-8")
    assert "<b>" not in html and "&lt;b&gt;&amp;" in html
    assert "\x1b" not in outcome.out + html
    out, _ = predict(model, rows[:3])
    assert out[0] == ["'@id", '<b>&"', "\x1b[31m", "'-w", "'=SUM(A1)", "prediction"]
    assert [row[3:] for row in out[1:]] == [
        ["-1", '<b>&"', '<b>&"'],
        ["-2", "'=1+1", "'=1+1"],
    ]


def test_labels_survive_an_ascii_locale(tmp_path):
    model, _ = fit(tmp_path, text_of(fruit()).replace("small", "größe"))
    command = [
        sys.executable,
        "-m",
        "refnet",
        "predict",
        model,
        write(tmp_path, "a,1,red,5\n"),
    ]
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        command, cwd=ROOT, env=environment, capture_output=True, check=True
    )
    assert done.stdout.decode().split()[-1] == "a,1,red,5,größe"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["train", "table.csv", "--out", "table.csv"], "already uses it"),
        (["evolve", "table.csv", "--report", "table.csv"], "already uses it"),
        (["evolve", "table.csv", "--set", "minimize=false"], "choose from size"),
        (["train", "table.csv", "--class-weights", "big"], "like A=5,B=2"),
        (["train", "table.csv", "--rate", "0"], "rate must be"),
        (["train", "absent.csv"], "absent.csv: cannot be read"),
        (["predict", "table.csv", "table.csv"], "not JSON"),
    ],
)
def test_bad_usage_loses_nothing(tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    table = write(tmp_path, fruit())
    outcome = cli(*words)
    assert outcome.status == 2 and message in outcome.err
    assert table.read_text() == text_of(fruit())
