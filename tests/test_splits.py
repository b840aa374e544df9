from collections import Counter

import pytest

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


def test_of_two_cuts_equally_near_the_earlier_is_taken():
    assert ordered_split("abcd", [3, 2, 2, 1], 2) == (["d"], ["a", "b", "c"])


def test_rows_that_all_have_one_time_may_all_be_test_rows():
    assert ordered_split("abcd", [7, 7, 7, 7], 2) == ([], ["a", "b", "c", "d"])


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
        (lambda: k_fold([1, 2, 3], 2.5), "2.5"),
        (lambda: random_split([1, 2], 1.5), "1.5"),
        (lambda: stratified_split([1, 2], "a", 1), "2 rows but 1 labels"),
        (lambda: group_split([1, 2], "a", 1), "2 rows but 1 groups"),
        (lambda: ordered_split([1, 2], [0], 1), "2 rows but 1 times"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(RefnetError, match=message):
        call()
