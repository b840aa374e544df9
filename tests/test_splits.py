from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refnet import RefnetError
from refnet.tables.splits import (
    ends_split,
    group_split,
    k_fold,
    ordered_split,
    random_split,
    stratified_split,
)

SPLITS = {
    "random": random_split,
    "ends": lambda rows, size, seed: ends_split(rows, size),
    "stratified": lambda rows, size, seed: stratified_split(
        rows, [r % 3 for r in rows], size, seed
    ),
    "groups of one": lambda rows, size, seed: group_split(rows, rows, size, seed),
    "ordered": lambda rows, size, seed: ordered_split(rows, rows, size),
}


@pytest.mark.parametrize("split", SPLITS.values(), ids=SPLITS)
@given(rows=st.lists(st.integers(), unique=True), seed=st.integers(0), data=st.data())
def test_parts_are_disjoint_whole_exact_and_repeatable(split, rows, seed, data):
    size, before = data.draw(st.integers(0, len(rows))), list(rows)
    training, test = split(rows, size, seed)
    assert len(training) == size and sorted(training + test) == sorted(rows)
    assert split(rows, size, seed) == (training, test) and rows == before


@given(
    labels=st.lists(st.sampled_from("aaabbc"), min_size=1),
    seed=st.integers(0),
    data=st.data(),
)
def test_stratified_parts_keep_the_class_shares(labels, seed, data):
    size = data.draw(st.integers(0, len(labels)))
    training = Counter(stratified_split(labels, labels, size, seed)[0])
    for label, count in Counter(labels).items():
        assert abs(training[label] - size * count / len(labels)) < 1


@given(
    rows=st.lists(st.integers(), unique=True, min_size=2),
    seed=st.integers(0),
    data=st.data(),
)
def test_each_row_is_tested_in_one_fold(rows, seed, data):
    k, before = data.draw(st.integers(2, len(rows))), list(rows)
    folds = k_fold(rows, k, seed)
    assert len(folds) == k and folds == k_fold(rows, k, seed) and rows == before
    assert sorted(row for _, test in folds for row in test) == sorted(rows)
    for training, test in folds:
        assert sorted(training + test) == sorted(rows)
        assert abs(len(test) - len(rows) / k) < 1


@given(groups=st.lists(st.integers(0, 9)), seed=st.integers(0), data=st.data())
def test_a_group_stays_on_one_side(groups, seed, data):
    size = data.draw(st.integers(0, len(set(groups))))
    rows = range(len(groups))
    training, test = group_split(rows, groups, size, seed)
    assert sorted(training + test) == list(rows)
    trained = {groups[row] for row in training}
    assert len(trained) == size and trained.isdisjoint(groups[row] for row in test)
    assert group_split(rows, groups, size, seed) == (training, test)


@given(times=st.lists(st.integers(0, 9)), data=st.data())
def test_every_training_row_is_earlier_than_every_test_row(times, data):
    size = data.draw(st.integers(0, len(times)))
    training, test = ordered_split(range(len(times)), times, size)
    assert sorted(training + test) == list(range(len(times)))
    assert all(times[early] < times[late] for early in training for late in test)
    allowed = [sum(time < cut for time in times) for cut in range(11)]
    assert abs(len(training) - size) == min(abs(other - size) for other in allowed)


def test_of_two_cuts_equally_near_the_earlier_is_taken():
    assert ordered_split("abcd", [3, 2, 2, 1], 2) == (["d"], ["a", "b", "c"])


def test_the_ends():
    assert ends_split(range(7), 3) == ([0, 1, 6], [2, 3, 4, 5])


@pytest.mark.parametrize("name", ["random", "stratified", "groups of one"])
def test_every_row_has_the_same_chance(name):
    chosen = Counter(
        row for seed in range(1500) for row in SPLITS[name](range(6), 2, seed)[0]
    )
    assert chosen == pytest.approx(dict.fromkeys(range(6), 500), rel=0.12)


@pytest.mark.parametrize(
    "call, message",
    [
        *[
            (lambda s=s: s([1, 2], 3, 0), "size, for 2 .* not 3")
            for s in SPLITS.values()
        ],
        (lambda: k_fold([1, 2], 3), "k, for 2 rows"),
        (lambda: stratified_split([1, 2], "a", 1), "2 rows but 1 labels"),
        (lambda: group_split([1, 2], "a", 1), "2 rows but 1 groups"),
        (lambda: ordered_split([1, 2], [0], 1), "2 rows but 1 times"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(RefnetError, match=message):
        call()
