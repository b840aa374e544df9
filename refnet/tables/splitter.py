"""Split a table's rows by one rule, both for holding out and for validation.

A case is the tuple of a row's input values. A group is a set of rows that must stay on
the same side of a split. A group is identified by the index of its first row.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from refnet.tables.choices import pick_rows
from refnet.tables.splits import (
    Split,
    group_split,
    k_fold,
    ordered_split,
    split_by_groups,
    stratified_split,
)

# If chance would give a case in fewer rows than this, its repeats are copies.
MIN_EXPECTED_ROWS = 0.1
# Errors that are close in time are similar. So the standard error of a split by time
# treats the rows as this many observations.
TIME_SPANS = 10


@dataclass
class Splitter:
    """Splits rows, which are given as indices into `columns`, `targets` and `times`.

    A split depends only on the rows that it divides.
    """

    columns: Sequence[Sequence[Hashable]]  # The input columns.
    targets: Sequence[Hashable]
    seed: int
    stratified: bool  # Whether the targets are classes, which must keep their shares.
    ordered: bool  # Whether the latest rows are the test rows.
    times: Sequence[float] = ()  # The column of times that the table is sorted by.

    def hold_out(self, rows: Sequence[int], share: float) -> Split[int]:
        """Split the rows, so that about `share` of them are test rows."""
        if self.ordered:
            return ordered_split(
                rows, self.get_times(rows), choose_training_size(rows, share)
            )
        groups = self.find_groups(rows)
        distinct = list(dict.fromkeys(groups))
        size = choose_training_size(distinct, share)
        if self.stratified:
            labels = pick_rows(self.targets, distinct)
            training, _ = stratified_split(distinct, labels, size, self.seed)
            return split_by_groups(rows, groups, training)
        return group_split(rows, groups, size, self.seed)

    def make_folds(self, rows: Sequence[int], count: int) -> list[Split[int]]:
        """Make up to `count` splits, in which no row is a test row twice."""
        if self.ordered:
            return make_ordered_folds(rows, self.get_times(rows), count)
        groups = self.find_groups(rows)
        distinct = list(dict.fromkeys(groups))
        folds = k_fold(distinct, count, self.seed) if len(distinct) >= count else []
        return [split_by_groups(rows, groups, training) for training, _ in folds]

    def find_observations(self, rows: Sequence[int]) -> list[int]:
        """Return an id for each row. Rows with the same id count as one observation.

        In a split by time, those are the rows of one time span. Otherwise they are
        copies of one row.
        """
        if self.ordered:
            return [place * TIME_SPANS // len(rows) for place in range(len(rows))]
        return pick_rows(self.find_groups(range(len(self.targets))), rows)

    def get_times(self, rows: Sequence[int]) -> Sequence[float]:
        """Return the rows' times. The default time is the index of the first copy."""
        return pick_rows(self.times, rows) if self.times else self.find_groups(rows)

    def find_groups(self, rows: Sequence[int]) -> list[int]:
        """Return each row's group: the index of its first copy, or else its own index.

        Rows with the same case are not copies if their targets differ. They are also
        not copies if the case is likely to repeat by chance, as in a table of a few
        categorical columns.
        """
        columns = [pick_rows(column, rows) for column in self.columns]
        by_case = defaultdict(list)
        for row, case in zip(rows, zip(*columns)):
            by_case[case].append(row)
        counts = [Counter(column) for column in columns]
        firsts = {}
        for case, equal in by_case.items():
            if len(equal) > 1 and len(set(pick_rows(self.targets, equal))) == 1:
                shares = [count[x] / len(rows) for count, x in zip(counts, case)]
                if len(rows) * math.prod(shares) < MIN_EXPECTED_ROWS:
                    firsts.update(dict.fromkeys(equal, equal[0]))
        return [firsts.get(row, row) for row in rows]


def choose_training_size(items: Sequence[int], test_share: float) -> int:
    """Return the training size. It is at least two, as one row teaches nothing."""
    return min(len(items), max(2, round(len(items) * (1 - test_share))))


def make_ordered_folds(
    rows: Sequence[int], times: Sequence[float], count: int
) -> list[Split[int]]:
    """Cut the rows into count + 1 time spans, and test each span but the first.

    The training rows of a span are all the earlier rows. The split that tests the
    latest span comes first, because it has the most training rows.
    """
    sizes = [len(rows) * spans // (count + 1) for spans in range(count + 1, 0, -1)]
    starts = [ordered_split(rows, times, size)[0] for size in sizes]
    return [
        (training, sorted(set(longer) - set(training)))
        for longer, training in zip(starts, starts[1:])
        if 0 < len(training) < len(longer)
    ]
