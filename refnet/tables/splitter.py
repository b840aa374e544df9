"""One rule that splits a table's rows, both for holding out and for validation.

case    the values of a row's inputs
group   rows that must stay on one side of a split, known by the first of them
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from refnet.tables.choices import picked
from refnet.tables.splits import (
    Split,
    group_split,
    k_fold,
    ordered_split,
    parts_by_group,
    stratified_split,
)

UNLIKELY = 0.1  # rows. A case that is expected less often does not recur by chance.
SPANS = 10  # of time. Errors that are close in time are alike, so they count as one.


@dataclass
class Splitter:
    """Rows are indices into these lists. A split looks at no rows but its own."""

    columns: Sequence[Sequence[Hashable]]  # the inputs
    targets: Sequence[Hashable]
    seed: int
    stratified: bool  # whether the targets are classes, which keep their shares
    ordered: bool  # whether the last rows are the test rows
    times: Sequence[float] = ()  # of the column that the table is in the order of

    def hold_out(self, rows: Sequence[int], share: float) -> Split[int]:
        """Training rows, and about `share` of the rows as test rows."""
        if self.ordered:
            return ordered_split(rows, self.times_of(rows), training_size(rows, share))
        groups = self.find_groups(rows)
        distinct = list(dict.fromkeys(groups))
        size = training_size(distinct, share)
        if self.stratified:
            labels = picked(self.targets, distinct)
            training, _ = stratified_split(distinct, labels, size, self.seed)
            return parts_by_group(rows, groups, training)
        return group_split(rows, groups, size, self.seed)

    def make_folds(self, rows: Sequence[int], count: int) -> list[Split[int]]:
        """Up to `count` splits, in which no row is a test row twice."""
        if self.ordered:
            return ordered_folds(rows, self.times_of(rows), count)
        groups = self.find_groups(rows)
        distinct = list(dict.fromkeys(groups))
        folds = k_fold(distinct, count, self.seed) if len(distinct) >= count else []
        return [parts_by_group(rows, groups, training) for training, _ in folds]

    def find_observations(self, rows: Sequence[int]) -> list[int]:
        """For each row, what it counts as one with: its copies, or its span of time."""
        if self.ordered:
            return [place * SPANS // len(rows) for place in range(len(rows))]
        return picked(self.find_groups(range(len(self.targets))), rows)

    def times_of(self, rows: Sequence[int]) -> Sequence[float]:
        """Without a column of times, a row's time is the place of its first copy."""
        return picked(self.times, rows) if self.times else self.find_groups(rows)

    def find_groups(self, rows: Sequence[int]) -> list[int]:
        """For each row, the first row that it is a copy of, or else the row itself.

        Rows with one case are separate observations if their targets differ, or if
        the case is likely to recur, as in a table of a few categorical columns.
        """
        columns = [picked(column, rows) for column in self.columns]
        by_case = defaultdict(list)
        for row, case in zip(rows, zip(*columns)):
            by_case[case].append(row)
        counts = [Counter(column) for column in columns]
        firsts = {}
        for case, equal in by_case.items():
            if len(equal) > 1 and len(set(picked(self.targets, equal))) == 1:
                shares = [count[x] / len(rows) for count, x in zip(counts, case)]
                if len(rows) * math.prod(shares) < UNLIKELY:
                    firsts.update(dict.fromkeys(equal, equal[0]))
        return [firsts.get(row, row) for row in rows]


def training_size(items: Sequence[int], test_share: float) -> int:
    """At least two, as nothing can be learnt from one."""
    return min(len(items), max(2, round(len(items) * (1 - test_share))))


def ordered_folds(
    rows: Sequence[int], times: Sequence[float], count: int
) -> list[Split[int]]:
    """The rows in count + 1 spans of time. Each span is tested after all before it.

    The latest span comes first, since it has the most rows to train on.
    """
    sizes = [len(rows) * spans // (count + 1) for spans in range(count + 1, 0, -1)]
    starts = [ordered_split(rows, times, size)[0] for size in sizes]
    return [
        (training, sorted(set(longer) - set(training)))
        for longer, training in zip(starts, starts[1:])
        if 0 < len(training) < len(longer)
    ]
