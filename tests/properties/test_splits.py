"""What is true of every split of rows into a training part and a test part."""

import math
from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refnet.tables import splits
from tests.properties.strategies import examples, seeds

usual = examples(1 / 2)
repeated = examples(1 / 6)  # for a test that runs once for each kind of split

SPLITS = {
    "random": splits.random_split,
    "ends": lambda rows, size, seed: splits.ends_split(rows, size),
    "stratified": lambda rows, size, seed: splits.stratified_split(
        rows, [row % 3 for row in rows], size, seed
    ),
    "groups of one": lambda rows, size, seed: splits.group_split(
        rows, rows, size, seed
    ),
    "ordered": lambda rows, size, seed: splits.ordered_split(rows, rows, size),
}
every_split = pytest.mark.parametrize("split", SPLITS.values(), ids=SPLITS)


@st.composite
def tables(draw, least=0):
    """Distinct rows in a random order, and a number from `least` to their count."""
    count = draw(st.integers(least, 40))
    rows = Random(draw(seeds)).sample(range(1000), count)
    return rows, draw(st.integers(least, count))


@st.composite
def columns(draw):
    """Labels, groups or times that repeat, and a training size."""
    values = draw(st.lists(st.integers(0, 9), min_size=1))
    return values, draw(st.integers(0, len(values)))


@every_split
@repeated
@given(tables(), seeds)
def test_every_row_is_in_exactly_one_part(split, table, seed):
    rows, size = table
    training, test = split(rows, size, seed)
    assert sorted(training + test) == sorted(rows)


@every_split
@repeated
@given(tables(), seeds)
def test_the_training_part_has_the_size_that_was_asked_for(split, table, seed):
    rows, size = table
    training, _ = split(rows, size, seed)
    assert len(training) == size


@every_split
@repeated
@given(tables(), seeds)
def test_both_parts_keep_the_order_of_the_rows(split, table, seed):
    rows, size = table
    for part in split(rows, size, seed):
        assert part == sorted(part, key=rows.index)


@pytest.mark.parametrize("split", [*SPLITS.values(), splits.k_fold], ids=[*SPLITS, "k"])
@repeated
@given(tables(least=2), seeds)
def test_the_same_seed_gives_the_same_split(split, table, seed):
    rows, size = table
    assert split(rows, size, seed) == split(rows, size, seed)


@pytest.mark.parametrize("split", [*SPLITS.values(), splits.k_fold], ids=[*SPLITS, "k"])
@repeated
@given(tables(least=2), seeds)
def test_splitting_does_not_change_the_callers_rows(split, table, seed):
    rows, size = table
    before = list(rows)
    split(rows, size, seed)
    assert rows == before


@usual
@given(tables())
def test_a_split_by_ends_tests_on_the_middle_rows(table):
    rows, size = table
    _, test = splits.ends_split(rows, size)
    assert test == rows[math.ceil(size / 2) : len(rows) - math.floor(size / 2)]


@usual
@given(columns(), seeds)
def test_a_stratified_split_keeps_each_labels_share_to_within_one_row(column, seed):
    labels, size = column
    training, _ = splits.stratified_split(labels, labels, size, seed)
    for label, count in Counter(labels).items():
        assert abs(training.count(label) - size * count / len(labels)) < 1


@usual
@given(columns(), seeds)
def test_a_group_split_trains_on_whole_groups(column, seed):
    groups, size = column
    size = min(size, len(set(groups)))
    training, test = splits.group_split(groups, groups, size, seed)
    assert sorted(training + test) == sorted(groups)
    assert len(set(training)) == size
    assert set(training).isdisjoint(test)


@usual
@given(columns())
def test_in_an_ordered_split_every_training_row_is_before_every_test_row(column):
    times, size = column
    training, test = splits.ordered_split(times, times, size)
    assert sorted(training + test) == sorted(times)
    assert all(early < late for early in training for late in test)


@usual
@given(columns())
def test_an_ordered_split_is_as_near_to_the_size_as_equal_times_allow(column):
    times, size = column
    training, _ = splits.ordered_split(times, times, size)
    allowed = [sum(time < cut for time in times) for cut in range(11)]
    assert abs(len(training) - size) == min(abs(other - size) for other in allowed)


@usual
@given(tables(least=2), seeds)
def test_each_row_is_tested_in_one_fold_and_trains_in_all_the_others(table, seed):
    rows, k = table
    folds = splits.k_fold(rows, k, seed)
    assert Counter(row for _, test in folds for row in test) == dict.fromkeys(rows, 1)
    for training, test in folds:
        assert sorted(training + test) == sorted(rows)


@usual
@given(tables(least=2), seeds)
def test_there_are_k_folds_whose_sizes_differ_by_at_most_one(table, seed):
    rows, k = table
    sizes = [len(test) for _, test in splits.k_fold(rows, k, seed)]
    assert len(sizes) == k
    assert max(sizes) - min(sizes) <= 1
