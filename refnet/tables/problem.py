"""A table made ready to learn from: the task, the split, and the encoding."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from refnet.backprop.gradient import AnySample
from refnet.errors import RefnetError, require_choice, require_number
from refnet.network import Network
from refnet.rng import choose_seed
from refnet.tables import choices
from refnet.tables.choices import IGNORED, ClassWeights, Names, picked
from refnet.tables.columns import Column, Numbers
from refnet.tables.header import unlike_the_rest
from refnet.tables.kinds import TASKS
from refnet.tables.layout import Layout, Values
from refnet.tables.model import Model
from refnet.tables.scores import (
    Answers,
    ClassScore,
    Scores,
    class_scores,
    score,
    standard_error,
)
from refnet.tables.sources import Source
from refnet.tables.splits import Split
from refnet.tables.splitter import Splitter
from refnet.tables.table import Table
from refnet.tables.times import find_times

SPLITS = ["random", "last"]
HOLDOUT = 0.25
MAX_HOLDOUT = 0.9  # More is likely a slip for the share to train on.
MIN_SPLIT = 10  # rows. Fewer are likely a truth table, where every row is needed.


class Problem:
    """Takes a file, a data frame or rows. The options are those of `refnet train`."""

    def __init__(
        self,
        source: Source,
        target: str | int | None = None,
        *,
        seed: int | None = None,
        task: str | None = None,
        holdout: float | None = None,
        split: str | None = None,
        class_weights: ClassWeights = None,
        ignore: Names = (),
        numbers: Names = (),
        categories: Names = (),
        header: bool | None = None,
        separator: str | None = None,
        decimal: str | None = None,
        encoding: str = "utf-8",
        missing: str | float | Sequence[str | float] = (),
    ) -> None:
        self.seed = choose_seed(seed)
        codes = missing if isinstance(missing, (list, tuple)) else [missing]
        judge = partial(unlike_the_rest, name=target)
        self.table = table = Table(
            source, header, separator, decimal, encoding, codes, judge
        )
        if table.width() < 2:
            raise RefnetError(
                f"{table.source}: has only one column, and needs an input beside the "
                "target; separate cells by commas, semicolons, tabs, bars or spaces"
            )

        # What each column is.
        index = table.width() - 1 if target is None else table.find(target)
        options = {"numbers": numbers, "categories": categories, IGNORED: ignore}
        given = choices.given_kinds(table, options)
        if given.get(index) == IGNORED:
            raise RefnetError(
                f"{table.names[index]!r} is the target; choose another with --target"
            )
        require_choice("task", task or "classes", TASKS)
        kinds = choices.choose_kinds(table, index, task, given)
        self.task = "regression" if kinds.pop(index) == "numbers" else "classes"
        used = {i: kind for i, kind in kinds.items() if kind in TASKS.values()}
        self.left_out = {table.names[i]: kinds[i] for i in kinds if i not in used}

        # Which rows are held out.
        self.time_column, times = find_times(table, index)
        self.split = split or ("last" if times else "random")
        require_choice("split", self.split, SPLITS)
        is_numeric = not table.words(index) and any(table.numbers(index))
        targets = table.values(index, is_numeric or self.task == "regression")
        self.splitter = Splitter(
            [table.values(i, kind == "numbers") for i, kind in used.items()],
            targets,
            self.seed,
            stratified=self.task == "classes",
            ordered=self.split == "last",
            times=times,
        )
        rows = [row for row, value in enumerate(targets) if value is not None]
        if holdout is None:
            holdout = HOLDOUT if len(rows) >= MIN_SPLIT else 0.0
        share = float(require_number("holdout", holdout, 0, MAX_HOLDOUT))
        self.train_rows, self.held_out_rows = self.splitter.hold_out(rows, share)

        # The encoding, from the training rows alone.
        stated = {*given, *(i for i, kind in table.declared.items() if kind)}
        exact = bool(task) or index in stated
        goal = choices.fit_target(table, index, self.train_rows, self.task, exact)
        columns = self.fit_inputs(used, stated)
        names = table.names[: table.width()]
        self.layout = Layout(names, table.named, columns, goal, table.dialect())
        self.values = self.layout.read(table)
        self.truths = goal.read(table, index)
        truths = picked(self.truths, self.train_rows)
        self.class_weights = choices.weigh_classes(goal, truths, class_weights)

        self.inputs = len(self.layout.input_names())
        self.outputs = len(self.layout.output_names())
        self.loss = "squared"
        self.output = "identity"
        if self.task == "classes":
            self.loss = "cross_entropy"
            self.output = "softmax" if self.outputs > 1 else "logistic"

    def fit_inputs(self, kinds: dict[int, str], stated: set[int]) -> list[Column]:
        """The columns that feed the network. One that never varies is left out."""
        table, rows = self.table, self.train_rows
        columns = []
        for i, kind in kinds.items():
            column = choices.fit_input(table, i, rows, kind, self.task, i in stated)
            if len(set(picked(column.read(table, i), rows))) > 1:
                columns.append(column)
            else:
                self.left_out[column.name] = "it is the same in every training row"
        if not columns:
            name, reason = next(iter(self.left_out.items()))
            raise RefnetError(
                f"{table.source}: no column is left to learn from ({name!r}: {reason});"
                " see --numbers, --categories and --separator"
            )
        return columns

    def validation_splits(self, count: int = 5) -> list[Split[int]]:
        """Up to `count` splits of the training rows, by the rule that held rows out.

        Each is a list of rows to fit and a list of rows to validate on, for `samples`
        and `score`. No row is validated on twice. A tiny table or a whole truth table
        has no splits, as every row is needed.
        """
        cases = [self.values[row] for row in self.train_rows]
        combinations = math.prod(len(set(column)) for column in zip(*cases))
        is_complete = len(cases) == len(set(cases)) == combinations
        is_truth_table = is_complete and self.task == "classes" and len(cases[0]) > 1
        if is_truth_table or len(self.values) < MIN_SPLIT:
            return []
        return self.splitter.make_folds(self.train_rows, count)

    def samples(self, rows: Iterable[int]) -> list[AnySample]:
        """These rows, encoded, and with their class's weight if classes have any."""
        samples: list[AnySample] = []
        for row in rows:
            truth = self.truths[row]
            if truth is None:
                continue
            inputs = self.layout.encode(self.values[row])
            targets = self.layout.encode_target(truth)
            if self.class_weights:
                samples.append((inputs, targets, self.class_weights[int(truth)]))
            else:
                samples.append((inputs, targets))
        return samples

    def model(self, network: Network) -> Model:
        return Model(network, self.layout)

    def guess(self) -> str | float:
        """The best answer without inputs: the commonest class, or the mean."""
        target = self.layout.target
        if isinstance(target, Numbers):
            return target.mean
        counts = Counter(picked(self.truths, self.train_rows))
        commonest = max(range(len(target.categories)), key=counts.__getitem__)
        return target.categories[commonest]

    def compare(
        self, model: Model, rows: Sequence[int]
    ) -> tuple[Column, Answers, Values]:
        """What a score needs: the target, and these rows' answers and truths."""
        answers = [model.answer(self.values[row]) for row in rows]
        return self.layout.target, answers, picked(self.truths, rows)

    def score(self, model: Model, rows: Sequence[int]) -> float | None:
        return score(*self.compare(model, rows))

    def scores(self, model: Model) -> Scores:
        target, answers, truths = self.compare(model, self.held_out_rows)
        groups = self.splitter.find_observations(self.held_out_rows)
        return Scores(
            "r2" if self.task == "regression" else "accuracy",
            self.score(model, self.train_rows),
            score(target, answers, truths),
            score(target, [self.guess()] * len(truths), truths),
            standard_error(target, answers, truths, groups),
        )

    def class_scores(self, model: Model) -> dict[str, ClassScore]:
        """On the held-out rows or, if there are none, on the training rows."""
        return class_scores(*self.compare(model, self.held_out_rows or self.train_rows))
