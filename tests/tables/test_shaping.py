"""evolve and train --prune, on tables whose rules are known."""

import json
import math
import random
import re

import pytest

from refnet import load, parameters, tables
from refnet.tables.shaping import Shaper
from tests.helpers import cli
from tests.tables.samples import HEADER, fruit, write

COMMANDS = [["evolve"], ["train", "--prune", "--epochs", 9, "--hidden", 4]]


def make_rows(count, width, rule):
    rng = random.Random(0)
    inputs = [[round(rng.gauss(0, 1), 4) for _ in range(width)] for _ in range(count)]
    return [[*x, rule(x)] for x in inputs]


def test_four_columns_of_thirty_keep_four_links():
    rows = make_rows(200, 30, lambda x: x[1] + x[5] - x[11] + x[20])
    problem = tables.Problem(rows, seed=1)
    model = tables.evolve(problem)
    (output,) = model.network.units
    assert {link.source for link in output.links} == {1, 5, 11, 20}
    assert problem.scores(model).held_out > 0.99


def test_a_nonlinear_table_gets_hidden_units_unless_they_are_forbidden():
    rows = make_rows(200, 2, lambda x: "ab"[x[0] * x[1] > 0])
    problem = tables.Problem(rows, seed=1)
    assert problem.scores(tables.evolve(problem, generations=3)).held_out > 0.85
    assert tables.evolve(problem, 2, max_hidden=0).network.size()[0] == 0


def test_a_seed_repeats_the_run():
    problem = tables.Problem(make_rows(60, 1, lambda x: abs(x[0])), seed=1)
    first, second = (tables.evolve(problem, 2, rows=30).network for _ in range(2))
    assert first.size()[0] > 0 and parameters(first) == parameters(second)


def test_pure_noise_keeps_no_link():
    noise = random.Random(1)
    problem = tables.Problem(make_rows(120, 6, lambda _: noise.gauss(0, 1)), seed=1)
    assert tables.evolve(problem).network.size() == (0, 0)


def test_a_truth_table_is_fitted_whole():
    rows = [[0, 0, "no"], [0, 1, "yes"], [1, 0, "yes"], [1, 1, "no"]]
    problem = tables.Problem(rows, seed=1, header=False)
    assert problem.scores(tables.evolve(problem)).train == 1


def test_a_network_to_be_pruned_sees_every_class_but_not_the_validation_rows():
    rows = make_rows(50, 2, lambda x: "ab"[x[0] > 0])
    validated = tables.Problem(rows, seed=1, holdout=0).validation_splits()[0][1]
    rows[validated[0]][-1] = "rare"
    part = Shaper(tables.Problem(rows, seed=1, holdout=0)).hide_validation_rows()
    assert validated[0] in part.train_rows and len(part.train_rows) <= 43


@pytest.mark.parametrize("words", COMMANDS)
def test_the_printed_formulas_give_the_models_prediction(tmp_path, words):
    rows = make_rows(120, 3, lambda x: round(50 + 9 * abs(x[0]) - 5 * x[2], 3))
    table, path = write(tmp_path, [["a", "b", "c", "y"], *rows]), tmp_path / "m.json"
    outcome = cli(*words, table, "--seed", 1, "--json", "--out", path)
    answer = json.loads(outcome.out)
    assert answer["unused_columns"] == ["b"] and answer["hidden"] > 0

    def soft(x, t):
        return x if abs(x) <= t else math.copysign(t + math.log(1 + abs(x) - t), x)

    names = {"a": -1.5, "c": 40, "soft": soft, "tanh": math.tanh, "identity": float}
    names["relu"] = lambda z: max(z, 0)
    formulas = answer["formulas"].partition("\nsoft(")[0]
    exec(re.sub(r"\[(\w)\]", r"scaled_\1", formulas), names)
    assert names["y"] == pytest.approx(load(path).predict([-1.5, 0, 40]), rel=1e-4)


@pytest.mark.parametrize("words", COMMANDS)
def test_the_unneeded_columns_are_listed_and_the_stages_drawn(tmp_path, words):
    table, page = write(tmp_path, [HEADER, *fruit()]), tmp_path / "page.html"
    out = cli(*words, table, "--seed", 1, "--report", page).out
    assert "*[length]" in out and "Columns not needed: colour, weight\n" in out
    assert "Score against size" in page.read_text()


@pytest.mark.parametrize("words", COMMANDS)
def test_ctrl_c_during_pruning_keeps_the_whole_network(tmp_path, monkeypatch, words):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Shaper, "prune_network", interrupt)
    table, path = write(tmp_path, [HEADER, *fruit()]), tmp_path / "model.json"
    outcome = cli(*words, table, "--seed", 1, "--out", path)
    assert outcome.status == 1 and "Interrupted" in outcome.err
    assert load(path).network.size()[1] >= 5


def test_a_new_table_may_leave_out_the_columns_that_are_not_needed(tmp_path):
    rows = make_rows(80, 5, lambda x: 3 * x[1])
    table = write(tmp_path, "\n".join(",".join(map(str, r)) for r in ["abcdey", *rows]))
    path = tmp_path / "model.json"
    done = cli("evolve", table, "--generations", 1, "--seed", 1, "--out", path)
    assert "Columns not needed: a, c, d, e" in done.out
    model = load(path)
    whole = model.predict([9, 0.5, 9, 9, 9])
    assert whole == pytest.approx(1.5, abs=0.1)
    assert model.predict({"b": 0.5}) == whole
    answer = cli("predict", path, write(tmp_path, "b\n0.5\n"), "--json")
    assert json.loads(answer.out)["predictions"] == [whole]
    assert "no column named 'b'" in cli("predict", path, write(tmp_path, "a\n1\n")).err
