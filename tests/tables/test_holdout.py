"""Which rows are held out or validated on, and that nothing of them leaks."""

import random
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refnet.files import to_document
from refnet.tables import Problem, train

HEADER = ["when", "a", "b", "c", "y"]
START = datetime(1999, 11, 20, 9)


@st.composite
def problems(draw):
    """Rows with copies among them, perhaps with dates, and options for a Problem."""
    rng = random.Random(draw(st.integers(0, 999)))
    dated = draw(st.booleans())
    task = draw(st.sampled_from(["classes", "regression"]))
    rows = []
    for i in range(draw(st.integers(20, 40))):
        when = str(START + timedelta(days=i // 2)) if dated else ""
        row = [when, rng.random(), rng.random(), rng.random(), i % 2]
        rows += [row] * rng.randint(1, 3)
    if not dated:
        rng.shuffle(rows)
    split = draw(st.sampled_from([None, "random", "last"]))
    return rows, {"seed": rng.randrange(999), "task": task, "split": split}


@given(problems())
def test_no_row_is_lost_and_no_copy_or_later_row_is_trained_on(drawn):
    rows, options = drawn
    problem = Problem([HEADER, *rows], **options)
    held_out = (problem.train_rows, problem.held_out_rows)
    assert sorted(sum(held_out, [])) == list(range(len(rows)))
    folds = problem.validation_splits()
    validated = [row for _, test in folds for row in test]
    assert len(folds) == 5 and len(set(validated)) == len(validated)
    assert {row for fold in folds for row in sum(fold, [])} == set(problem.train_rows)
    for training, test in [held_out, *folds]:
        assert test and {rows[r][1] for r in training}.isdisjoint(
            rows[r][1] for r in test
        )
        if rows[0][0] and options["split"] != "random":
            assert max(rows[r][0] for r in training) < min(rows[r][0] for r in test)


@settings(max_examples=25)
@given(problems())
def test_changing_held_out_rows_changes_nothing_in_the_model(drawn):
    rows, options = drawn
    before = Problem([HEADER, *rows], **options)
    for row in before.held_out_rows:
        when, a, _, _, y = rows[row]
        # The split depends on the rows' classes, so only a numeric target may change.
        rows[row] = [when, 100 * a, None, -a, y if before.task == "classes" else a]
    after = Problem([HEADER, *rows], **options)
    models = [train(problem, hidden=[2], epochs=3) for problem in (before, after)]
    assert to_document(models[0]) == to_document(models[1])


def shares_a_row(rows):
    problem = Problem(rows, seed=1, header=False)
    trained = [rows[row] for row in problem.train_rows]
    return any(rows[row] in trained for row in problem.held_out_rows)


@pytest.mark.parametrize(("cases", "by_chance"), [(39, True), (41, False)])
def test_equal_rows_are_copies_only_if_chance_would_not_repeat_them(cases, by_chance):
    # With independent columns, each case would be expected in 4 / cases rows.
    rows = [[i + 0.5, i * i + 0.5, "ab"[i % 2]] for i in range(cases)] * 4
    assert shares_a_row(rows) is by_chance


def test_equal_cases_with_other_targets_are_separate_observations():
    towns = [[f"town {i}", f"code {i}", i + 0.5] for i in range(30)]
    assert shares_a_row([[*town, answer] for town in towns for answer in "aab"])


def held_out_days(days, format, name="when"):
    rows = [[(START + timedelta(day)).strftime(format), day / 7, day] for day in days]
    problem = Problem([[name, "x", "y"], *rows], seed=1)
    return sorted(days[row] for row in problem.held_out_rows)


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize(
    "format",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%Y-%m-%dT%H:%M:%S+01:00"]
    + ["%d-%b-%y", "%B %d, %Y %I:%M %p"],
)
def test_the_latest_dates_are_held_out(format, step):
    assert held_out_days(range(80)[::step], format) == list(range(60, 80))


@pytest.mark.parametrize(
    ("name", "format", "days", "is_time"),
    [
        ("when", "%H:%M", 1 / 128, True),
        ("when", "%Y-%m", 31, True),
        ("Year", "%Y", 366, True),
        ("built", "%Y", 366, False),
    ],
)
def test_other_columns_of_time(name, format, days, is_time):
    days = [days * i for i in range(40)]
    assert (held_out_days(days, format, name) == days[30:]) is is_time


@pytest.mark.parametrize(("misplaced", "in_order"), [(1, True), (3, False)])
def test_a_few_rows_may_be_out_of_order(misplaced, in_order):
    days = list(range(80))
    days[30:30] = [days.pop() for _ in range(misplaced)]
    assert (held_out_days(days, "%Y-%m-%d") == list(range(60, 80))) is in_order


def test_a_row_without_a_date_stays_with_the_row_above():
    rows = [[f"2024-01-{i + 1:02}" * (i % 3 > 0), i / 7, i] for i in range(20)]
    assert Problem([["when", "x", "y"], *rows]).held_out_rows == [*range(14, 20)]


def test_without_dates_the_last_rows_can_be_asked_for():
    rows = [[i / 7, i] for i in range(20)]
    assert Problem(rows, split="last").held_out_rows == [*range(15, 20)]
