"""The guesses about columns, the encoding, and what the default recipe can learn."""

import itertools
import math
import random
import re
import statistics

import pytest

from refnet import RefnetError
from refnet.files import to_document
from refnet.tables import Problem, evolve, train
from refnet.tables.columns import Categories, Numbers
from refnet.tables.scores import compute_score, estimate_standard_error, score_classes
from tests.tables.samples import HEADER, fruit


def with_column(cells, name="extra", **options):
    rows = [[cell, *row[1:]] for cell, row in zip(cells, fruit(len(cells)))]
    return Problem([[name, *HEADER[1:]], *rows], seed=1, **options)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("Sample no.", range(1, 41), "numbers the rows"),
        ("", [i * i for i in range(40)], "looks like an id"),
        ("Unnamed: 0", [*range(10)] * 4, "looks like an id"),
        ("rownames", range(3, 400, 10), "looks like an id"),
        ("PassengerId", range(7, 4000, 100), "looks like an id"),
        ("extra", [f"note {i} here" for i in range(40)], "id or free text"),
        (
            "extra",
            [f"PC {i}" if i % 3 else i * 97 for i in range(90)],
            "id or free text",
        ),
        ("extra", [f"2024-01-{i % 9 + 1:02}" for i in range(40)], "dates"),
        ("extra", [f"{i % 9 + 1}/2/2024 10:30" for i in range(40)], "dates"),
        ("extra", [0.1] * 40, "the same in every training row"),
        ("extra", ["?"] * 40, "empty"),
        ("extra", [f"note {i % 35}" for i in range(40)], "id or free text"),
        ("extra", list("abcdefgh"), "id or free text"),
    ],
)
def test_useless_columns_are_left_out(name, cells, reason):
    assert reason in with_column(list(cells), name).left_out[name or "column 1"]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("year", range(1980, 2020), Numbers),
        ("age", random.Random(1).sample(range(20, 60), 40), Numbers),
        ("NO", [i * 37 % 101 for i in range(40)], Numbers),
        ("shop id", [1, 2, 3, 4] * 10, Numbers),
        ("ticket", [*(f"PC {i}" for i in range(12)), *range(20)] * 3, Categories),
        ("bid", range(5, 205, 5), Numbers),
        ("start", [f"{8 + i % 9}:{i:02}" for i in range(40)], Numbers),
        ("", ["north", "south"] * 20, Categories),
        ("index", [i / 7 for i in range(40)], Numbers),
        ("extra", [1.5, "?", 2, "NA", "", 3, "n/a", "-"] * 5, Numbers),
        ("doors", [2, 3, 4, "5more"] * 10, Categories),
        (
            "code",
            [f"{2000 + i % 8}{'WIN' if i % 3 else 'LOSS'}" for i in range(48)],
            Categories,
        ),
        ("sign", ["+", "-", "-"] * 14, Categories),
        ("age", ["10-19", "20-29", "30-39"] * 14, Categories),
    ],
)
def test_useful_columns_are_kept(name, cells, kind):
    column = with_column(list(cells), name).layout.columns[0]
    assert (column.name, type(column)) == (name or "column 1", kind)


@pytest.mark.parametrize(
    "cells",
    [
        range(1, 41),
        range(20, 60),
        random.Random(1).sample(range(40), 40),
        random.Random(1).sample(range(5000, 5120), 120),
    ],
)
@pytest.mark.parametrize("name", ["day", "X"])
def test_a_column_that_may_be_an_index_is_asked_about(cells, name):
    with pytest.raises(RefnetError, match=f"'{name}'.* --ignore 1 .* --numbers 1"):
        with_column(cells, name)
    assert with_column(cells, name, numbers=1).layout.columns[0].name == name
    alone = [[name, "y"], *([day, day * 0.5] for day in cells)]
    assert Problem(alone).inputs == 1


def test_an_index_without_a_header_is_left_out_or_asked_about():
    rows = [row[1:] for row in fruit()]
    assert "column 1" in Problem([[i, *row] for i, row in enumerate(rows)]).left_out
    with pytest.raises(RefnetError, match="may only number the rows"):
        Problem([[i * i, *row] for i, row in enumerate(rows)])


@pytest.mark.parametrize("stray", ["abc", "1O", "#DIV/0!", "inf", "3 kg", "1.2.3"])
@pytest.mark.parametrize("usual", [[0, 1] * 20, [i / 3 for i in range(40)]])
def test_a_stray_word_is_reported_with_its_line(usual, stray):
    cells = [*usual[:7], stray, *usual[8:]]
    with pytest.raises(RefnetError, match=f"line 9, column 'extra': '{stray}'"):
        with_column(cells)
    assert with_column(cells, ignore="EXTRA").left_out == {
        "extra": "it is ignored, as you asked"
    }
    assert isinstance(with_column(cells, categories=[1]).layout.columns[0], Categories)


def test_a_common_word_among_measurements_is_reported_too():
    with pytest.raises(RefnetError, match="line 3, column 'extra': 'unknown'"):
        with_column([1.5, "unknown", 2.5, "unknown", "unknown", 3.5] * 7)


@pytest.mark.parametrize(
    ("form", "unit"),
    [("{} kg", "kg"), ("{}%", "%"), ("-${}", "$"), ("EUR {}", "EUR"), ("{} m²", "m²")],
)
def test_numbers_that_share_a_unit_are_numbers(form, unit):
    problem = with_column(["NA", *(form.format(i + 0.5) for i in range(39))])
    assert problem.layout.columns[0].unit == unit
    assert [abs(values[0]) for values in problem.values[1:3]] == [0.5, 1.5]


@pytest.mark.parametrize("stray", ["500 g", "unknown", "7.5"])
def test_a_cell_without_the_unit_is_reported(stray):
    cells = [stray if i == 7 else f"{i}.5 kg" for i in range(40)]
    with pytest.raises(RefnetError, match=f"line 9, column 'extra': '{stray}' .* unit"):
        with_column(cells)


def test_one_message_lists_every_column_that_is_unclear():
    rows = [[i + 1, i / 3, i / 7, i / 9] for i in range(40)]
    rows[5][1] = rows[6][3] = "oops"
    with pytest.raises(RefnetError) as refusal:
        Problem([["day", "a", "b", "y"], *rows])
    assert re.findall("column '(.*?)'", str(refusal.value)) == ["day", "a", "y"]


def with_target(cells, **options):
    return Problem([["x", "y"], *([i / 7, y] for i, y in enumerate(cells))], **options)


LEVELS = [10 + i / 2 for i in range(41)]  # The nearest half spans 10, from either end.


@pytest.mark.parametrize("code", [-999, 9999, 40.5])
def test_a_code_for_a_missing_target_is_asked_about(code):
    cells = [code, *LEVELS, f"{code:.2f}"]
    with pytest.raises(
        RefnetError, match=f"line 2, .* --missing={code} if .* --numbers 2"
    ):
        with_target(cells)
    assert with_target(cells, missing=code).truths == [None, *LEVELS, None]
    assert with_target(cells, numbers="y").truths == [code, *LEVELS, code]


def test_the_only_negative_value_needs_a_smaller_gap():
    # The ten nearest values span 4.5.
    with pytest.raises(RefnetError, match="--missing=-1 if"):
        with_target([-1, -1, *(level - 6 for level in LEVELS)])


@pytest.mark.parametrize(
    "cells",
    [
        [0.5, 0.5, *LEVELS],
        [-1, -1, *(level - 7 for level in LEVELS)],
        [-6, -6, *(level - 11 for level in LEVELS)],
        [39.5, 39.5, *LEVELS],
        [-999, *LEVELS],
        [0] * 40 + [1000 + level for level in LEVELS],
        [1] * 5 + [2] * 60 + LEVELS,
    ],
)
def test_other_extreme_targets_are_real(cells):
    assert with_target(cells).truths == cells


@pytest.mark.parametrize(
    ("cells", "task"),
    [
        ([1, 2, 3] * 10, "classes"),
        ([0.5, 1.5] * 15, "classes"),
        ([0.5, 1.5, 2.5] * 10, "regression"),
        (list(range(15)) * 2, "regression"),
        ([10, 20, 40, 80], "regression"),
    ],
)
def test_the_task_is_guessed(cells, task):
    rows = [["x", "y"], *([i * 0.37, cell] for i, cell in enumerate(cells))]
    assert Problem(rows, seed=1).task == task
    assert Problem(rows, seed=1, task="regression").task == "regression"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "sise"}, "no column 'sise'; give one of 'name'"),
        ({"target": 6}, "a number from 1 to 5"),
        ({"target": "name"}, "too many classes"),
        ({"task": "regression"}, "line 2, column 'size': 'small' is not a number"),
        ({"numbers": "colour"}, "line 2, column 'colour': 'red' is not a number"),
        ({"ignore": "size"}, "is the target"),
        ({"ignore": "length,colour,weight"}, "no column is left"),
        ({"ignore": "length", "numbers": 2}, "is named in two of --ignore"),
        ({"class_weights": {"huge": 2}}, "given for 'huge', but .* no such class"),
        ({"class_weights": {"big": 0}}, "the weight of 'big' must be"),
        ({"class_weights": "equal"}, "choose from balanced"),
        (
            {"class_weights": "balanced", "target": "length"},
            "need a target with classes",
        ),
        ({"split": "first"}, "unknown split"),
        ({"holdout": 25}, "holdout must be"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(RefnetError, match=message):
        Problem([HEADER, *fruit()], **options)


def test_spellings_are_merged_but_short_codes_are_not():
    cells = ["Red", "red", "red", "red.", "1", "1", "1.0", "", ""]
    cells += ["M", "M", "m", "é", "e\u0301"]
    assert Categories.fit("", cells).categories == ["", "1", "M", "red", "e\u0301"]
    assert Categories.fit("", ["AA", "Aa", "aa"] * 4).categories == ["AA", "Aa", "aa"]


@pytest.mark.parametrize(
    ("labels", "options"),
    [
        (["3.1", "3.10", "3.9"], {}),
        (["3.1", "3.10", "3.9"], {"task": "classes"}),
        (["01", "1", "1.0"], {"task": "classes"}),
        (["Polish", "polish", "wax"], {"categories": "y"}),
    ],
)
def test_classes_stay_distinct(labels, options):
    rows = [["x", "y"], *([i % 3 + i / 100, labels[i % 3]] for i in range(45))]
    model = train(Problem(rows, seed=1, **options), epochs=60)
    assert [model.predict([x + 0.2]) for x in range(3)] == labels


def test_numbers_are_standardised_and_missing_values_marked():
    column = Numbers.fit("x", [2.0, 4.0, None, 9.0])
    assert column.encode(9.0) == pytest.approx([4 / statistics.pstdev([2, 4, 9]), 0])
    assert column.encode(None) == [0, 1]


def test_one_outlier_does_not_flatten_the_rest():
    column = with_column([1e9, *(i / 10 for i in range(39))], holdout=0).layout.columns[
        0
    ]
    assert column.encode(3.8)[0] - column.encode(0.0)[0] > 2
    assert column.encode(1e9)[0] < 25


def test_scores_by_hand():
    assert (
        compute_score(Categories("", ["a", "b"]), ["a", "a", "b", "b"], [0, 1, 1, None])
        == 0.5
    )
    assert compute_score(Numbers("", 0, 1), [1.0, 2.0, 4.0], [1.0, 2.0, 3.0]) == 0.5
    assert compute_score(Numbers("", 0, 1), [1.0, 2.0], [3.0, 3.0]) is None


def test_the_standard_error_of_accuracy_by_hand():
    def error(answers, groups):
        return estimate_standard_error(
            Categories("", ["a", "b"]), answers, [0] * 100, groups
        )

    answers = ["a"] * 80 + ["b"] * 20
    assert error(answers, range(100)) == pytest.approx(math.sqrt(0.8 * 0.2 / 100))
    fours = [row // 4 for row in range(100)]
    assert error(answers, fours) == pytest.approx(math.sqrt(0.8 * 0.2 / 25))
    assert error(["a"] * 100, range(100)) == 0.01
    assert error(answers, [0] * 100) is None


def test_the_standard_error_of_r_squared_is_its_spread_over_samples():
    rng = random.Random(1)
    scores, errors = [], []
    for _ in range(200):
        answers = [rng.gauss(0, 2) for _ in range(100)]
        sample = Numbers("", 0, 1), answers, [y + rng.gauss(0, 1) for y in answers]
        scores.append(compute_score(*sample))
        errors.append(estimate_standard_error(*sample, range(100)))
    assert statistics.mean(errors) == pytest.approx(statistics.stdev(scores), rel=0.15)


def test_recall_and_precision_by_hand():
    target = Categories("", ["a", "b", "c"])
    assert score_classes(target, list("aaab"), [0, 1, None, 1]) == {
        "a": (1, 1.0, 1 / 3),
        "b": (2, 0.5, 1.0),
        "c": (0, None, None),
    }


def test_rows_without_a_target_are_skipped_and_classes_keep_their_shares():
    rows = [[i * 0.37, "a" if i < 32 else "b" if i < 40 else "?"] for i in range(44)]
    problem = Problem(rows, seed=3)
    assert sorted(problem.train_rows + problem.held_out_rows) == list(range(40))
    assert (len(problem.held_out_rows), problem.guess_target()) == (10, "a")
    assert problem.scores(train(problem, epochs=1)).baseline == 0.8


@pytest.mark.parametrize("target", ["size", "length"])
def test_held_out_rows_do_not_affect_the_model(target):
    rows = fruit()
    before = Problem([HEADER, *rows], target, seed=1)
    for row in before.held_out_rows:
        rows[row][1:4] = [f"77.{row}", "pink", "?"]
    after = Problem([HEADER, *rows], target, seed=1)
    assert to_document(train(after, epochs=3)) == to_document(train(before, epochs=3))
    assert to_document(evolve(after, 2)) == to_document(evolve(before, 2))


def make_rows(count, width, rule):
    rng = random.Random(0)
    inputs = [[rng.gauss(0, 1) for _ in range(width)] for _ in range(count)]
    return [[*x, rule(x)] for x in inputs]


@pytest.mark.parametrize(
    ("rows", "least"),
    [
        (make_rows(300, 3, lambda x: "ab"[x[0] * x[1] > 0]), 0.85),
        (
            sorted(
                make_rows(200, 2, lambda x: "abc"[(x[0] > 0) + (x[0] > 1)]),
                key=lambda r: r[2],
            ),
            0.85,
        ),
        (make_rows(200, 2, lambda x: 1e6 + 1e3 * (x[0] + math.sin(x[1]))), 0.95),
    ],
)
def test_backprop_learns(rows, least):
    problem = Problem(rows, seed=1)
    assert problem.scores(train(problem, epochs=20)).held_out >= least


@pytest.mark.parametrize("bits", [2, 4])
def test_a_truth_table_is_learnt_whole(bits):
    cases = list(itertools.product([0, 1], repeat=bits))
    parities = [["even", "odd"][sum(case) % 2] for case in cases]
    rows = [[*case, parity] for case, parity in zip(cases, parities)]
    model = train(Problem(rows, seed=1, holdout=0), epochs=100)
    assert [model.predict(case) for case in cases] == parities


def held_out_scores(rows, epochs):
    problem = Problem(rows, seed=1)
    return problem.scores(train(problem, hidden=[8], epochs=epochs))


def test_a_curve_is_not_taken_for_noise():
    rows = [[i / 20, math.sin(i / 16)] for i in range(120)]
    problem = Problem(rows, seed=1)
    assert problem.scores(train(problem, epochs=45)).held_out > 0.9


def epochs_run(rows, **options):
    epochs = []
    train(
        Problem(rows, seed=1), [8], watch=lambda *seen: epochs.append(seen), **options
    )
    assert epochs[-1][:2] == (len(epochs), len(epochs))
    return len(epochs)


def test_training_continues_only_while_validation_improves():
    rows = make_rows(800, 2, lambda x: x[0] - x[1])
    assert epochs_run(rows, epochs=6) == 6
    assert epochs_run(rows, rate=1e-3) > epochs_run(rows, rate=1e-9)


@pytest.mark.slow
def test_sharp_peaks_among_irrelevant_columns_are_learnt():
    rows = make_rows(3000, 6, lambda x: 3 * x[0])
    for i, row in enumerate(rows):
        row.insert(0, i % 24)
        row[-1] += {7: 15, 8: 40, 9: 15, 17: 40, 18: 30}.get(i % 24, 0)
    problem = Problem(rows, seed=1)
    assert problem.scores(train(problem)).held_out > 0.8


@pytest.mark.parametrize(("count", "links"), [(999, 32 + 32), (1000, 16 + 256 + 16)])
def test_a_large_table_gets_two_layers(count, links):
    problem = Problem(make_rows(count, 1, lambda x: x[0]), holdout=0)
    assert train(problem, epochs=1).network.size() == (32, links)


def test_many_categories_are_learnt():
    rows = [[f"shop {i % 20}", 10 + 3.5 * (i % 20)] for i in range(120)]
    assert held_out_scores(rows, 45).held_out > 0.95


def test_many_categories_do_not_outweigh_the_numbers():
    rows = make_rows(200, 2, lambda x: x[0] - x[1])
    rows = [[f"town {i % 40}", *row] for i, row in enumerate(rows)]
    assert held_out_scores(rows, 24).held_out > 0.95


@pytest.mark.parametrize("count", [16, 100])
def test_pure_noise_ends_as_the_guess(count):
    noise = random.Random(5)
    scores = held_out_scores(make_rows(count, 6, lambda _: noise.gauss(0, 1)), 90)
    assert scores.held_out == pytest.approx(scores.baseline, abs=0.05)


@pytest.mark.parametrize(
    ("weights", "probability"),
    [(None, 0.1), ("balanced", 0.5), ({"RARE": 3}, 0.25), ({"usual": 1 / 27}, 0.75)],
)
def test_class_weights_change_the_probabilities(weights, probability):
    rows = [[i // 50 + 0.5, "usual" if i % 10 else "rare"] for i in range(100)]
    problem = Problem(rows, seed=1, holdout=0, class_weights=weights, header=False)
    model = train(problem, hidden=[], epochs=120)
    assert model.probabilities([1])["rare"] == pytest.approx(probability, abs=0.04)
