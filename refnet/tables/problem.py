"""Prepare a table for learning: choose the task, split the rows, fit the encoding."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from refnet.backprop.gradient import AnySample
from refnet.errors import RefnetError, require_choice, require_number
from refnet.rng import choose_seed
from refnet.tables import choices
from refnet.tables.choices import IGNORED, ClassWeights, Names, pick_rows
from refnet.tables.columns import Column, Numbers
from refnet.tables.header import guess_header
from refnet.tables.kinds import TASKS
from refnet.tables.layout import Layout, Values
from refnet.tables.model import Model
from refnet.tables.scores import (
    Answers,
    ClassScore,
    Scores,
    compute_score,
    estimate_standard_error,
    score_classes,
)
from refnet.tables.sources import Source
from refnet.tables.splits import Split
from refnet.tables.splitter import Splitter
from refnet.tables.table import Table
from refnet.tables.times import find_times

SPLITS = ["random", "last"]
HOLDOUT = 0.25
# A user who gives a larger share probably means the share to train on.
MAX_HOLDOUT = 0.9
# A table with fewer rows is probably a truth table, in which every row is needed.
MIN_ROWS_TO_SPLIT = 10


class Problem:
    """A table that is ready for `tables.train` or `tables.evolve`.

    The constructor reads the table, guesses the kind of each column, holds out some
    rows, and fits the encoding to the training rows. The keywords are the options of
    the `train` command. A column is given by its name, or by its number, which starts
    at 1. If a guess is unclear, `RefnetError` names the cell and the option that
    decides it.

    Args:
        source: The path of a file, a list of rows, a list of dicts, a dict of columns
            or a data frame. A file is delimited text or ARFF, and may be compressed
            with gzip.
        target: The column to predict. The default is the last column.
        seed: The seed of the split and of the training. The default is a random seed.
        task: `"classes"` or `"regression"`. The default is to guess from the target.
        holdout: The share of the rows to hold out for scoring, from 0 to 0.9. The
            default is 0.25, or 0 if fewer than 10 rows have a target.
        split: `"random"` holds out random rows, and `"last"` holds out the latest rows.
            The default is `"last"` if the table is sorted by a date or time column, and
            otherwise `"random"`.
        class_weights: How much a row of each class counts in the loss. Give a dict from
            label to weight, or `"balanced"` for the same total weight in every class.
            The default weight is 1.
        ignore: The columns to leave out. Give one column, a list of columns, or a
            string with commas between the columns.
        numbers, categories: The columns to read as numbers, and the columns to read as
            categories, in the same forms as `ignore`. The kinds of the other columns
            are guessed.
        header: Whether the first row has the column names. The default is to guess.
        separator: What separates the cells in a file: `"tab"`, `"semicolon"`, `"bar"`,
            `"comma"`, `"space"` or `"double-space"`. The default is to guess.
        decimal: The decimal mark, `"point"` or `"comma"`. The default is to guess.
        encoding: The text encoding of a file, such as `"cp1252"`.
        missing: A value that means a missing value in any column, such as -999, or a
            list of such values. Empty cells, `?`, `NA` and the like need not be given.

    Attributes:
        seed: The seed that is used.
        task: `"classes"` or `"regression"`.
        split: `"random"` or `"last"`.
        train_rows, held_out_rows: The indices of the training rows and of the held-out
            rows. The first row of data has the index 0.
        left_out: A dict from the name of each unused column to the reason.
        inputs, outputs: How many inputs and outputs a network for this table needs.
        layout: The columns of the table, and their encodings.
    """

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
        header_test = partial(guess_header, name=target)
        self.table = table = Table(
            source, header, separator, decimal, encoding, codes, header_test
        )
        if table.count_columns() < 2:
            raise RefnetError(
                f"{table.source}: the table has only one column, but needs a target "
                "and at least one input; separate the cells by commas, semicolons, "
                "tabs, bars or spaces"
            )

        # Decide the kind of each column.
        index = (
            table.count_columns() - 1 if target is None else table.find_column(target)
        )
        options = {"numbers": numbers, "categories": categories, IGNORED: ignore}
        given = choices.collect_given_kinds(table, options)
        if given.get(index) == IGNORED:
            raise RefnetError(
                f"{table.names[index]!r} is the target, so it cannot be ignored; "
                "choose another target with --target"
            )
        require_choice("task", task or "classes", TASKS)
        kinds = choices.choose_kinds(table, index, task, given)
        self.task = "regression" if kinds.pop(index) == "numbers" else "classes"
        used = {i: kind for i, kind in kinds.items() if kind in TASKS.values()}
        self.left_out = {table.names[i]: kinds[i] for i in kinds if i not in used}

        # Choose the rows to hold out.
        self.time_column, times = find_times(table, index)
        self.split = split or ("last" if times else "random")
        require_choice("split", self.split, SPLITS)
        is_numeric = not table.find_words(index) and any(table.read_numbers(index))
        targets = table.read_values(index, is_numeric or self.task == "regression")
        self.splitter = Splitter(
            [table.read_values(i, kind == "numbers") for i, kind in used.items()],
            targets,
            self.seed,
            stratified=self.task == "classes",
            ordered=self.split == "last",
            times=times,
        )
        rows = [row for row, value in enumerate(targets) if value is not None]
        if holdout is None:
            holdout = HOLDOUT if len(rows) >= MIN_ROWS_TO_SPLIT else 0.0
        share = float(require_number("holdout", holdout, 0, MAX_HOLDOUT))
        self.train_rows, self.held_out_rows = self.splitter.hold_out(rows, share)

        # Fit the encoding to the training rows only.
        stated = {*given, *(i for i, kind in table.declared.items() if kind)}
        exact = bool(task) or index in stated
        goal = choices.fit_target(table, index, self.train_rows, self.task, exact)
        columns = self.fit_inputs(used, stated)
        names = table.names[: table.count_columns()]
        self.layout = Layout(
            names, table.named, columns, goal, table.describe_dialect()
        )
        self.values = self.layout.read(table)
        self.truths = goal.read(table, index)
        truths = pick_rows(self.truths, self.train_rows)
        self.class_weights = choices.weigh_classes(goal, truths, class_weights)

        self.inputs = len(self.layout.list_input_names())
        self.outputs = len(self.layout.list_output_names())
        self.loss = "squared"
        self.output = "identity"
        if self.task == "classes":
            self.loss = "cross_entropy"
            self.output = "softmax" if self.outputs > 1 else "logistic"

    def fit_inputs(self, kinds: dict[int, str], stated: set[int]) -> list[Column]:
        """Fit the encoding of each input column. Leave out the constant columns."""
        table, rows = self.table, self.train_rows
        columns = []
        for i, kind in kinds.items():
            column = choices.fit_input(table, i, rows, kind, self.task, i in stated)
            if len(set(pick_rows(column.read(table, i), rows))) > 1:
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
        """Split the training rows for validation, by the rule that held rows out.

        The result has up to `count` splits. Each split is a list of rows to fit and a
        list of rows to validate on. No row is validated on twice. A tiny table or a
        complete truth table has no splits, because it needs every row for fitting.
        """
        cases = [self.values[row] for row in self.train_rows]
        combinations = math.prod(len(set(column)) for column in zip(*cases))
        is_complete = len(cases) == len(set(cases)) == combinations
        is_truth_table = is_complete and self.task == "classes" and len(cases[0]) > 1
        if is_truth_table or len(self.values) < MIN_ROWS_TO_SPLIT:
            return []
        return self.splitter.make_folds(self.train_rows, count)

    def make_samples(self, rows: Iterable[int]) -> list[AnySample]:
        """Encode rows as samples for backprop, with class weights if there are any."""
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

    def guess_target(self) -> str | float:
        """Return the best answer without inputs: the commonest class, or the mean."""
        target = self.layout.target
        if isinstance(target, Numbers):
            return target.mean
        counts = Counter(pick_rows(self.truths, self.train_rows))
        commonest = max(range(len(target.categories)), key=counts.__getitem__)
        return target.categories[commonest]

    def compare_predictions(
        self, model: Model, rows: Sequence[int]
    ) -> tuple[Column, Answers, Values]:
        """Return the target column, and the predicted and true values of the rows."""
        answers = [model.compute_prediction(self.values[row]) for row in rows]
        return self.layout.target, answers, pick_rows(self.truths, rows)

    def score(self, model: Model, rows: Sequence[int]) -> float | None:
        """Return the accuracy or R² on the given rows, or None if it is undefined."""
        return compute_score(*self.compare_predictions(model, rows))

    def scores(self, model: Model) -> Scores:
        """Score a model on the training rows and on the held-out rows.

        Args:
            model: A model that was fitted to this problem.

        Returns:
            A named tuple. `measure` is `"accuracy"` or `"r2"`. `train` and `held_out`
            are the model's scores. `baseline` is the held-out score of always guessing
            the commonest class or the mean. `standard_error` is the standard error of
            `held_out`. A score is None if it is undefined, as when no rows are held
            out.
        """
        target, answers, truths = self.compare_predictions(model, self.held_out_rows)
        groups = self.splitter.find_observations(self.held_out_rows)
        return Scores(
            "r2" if self.task == "regression" else "accuracy",
            self.score(model, self.train_rows),
            compute_score(target, answers, truths),
            compute_score(target, [self.guess_target()] * len(truths), truths),
            estimate_standard_error(target, answers, truths, groups),
        )

    def class_scores(self, model: Model) -> dict[str, ClassScore]:
        """Score a model on each class separately.

        The scores are for the held-out rows, or for the training rows if no rows are
        held out.

        Args:
            model: A model that was fitted to this problem.

        Returns:
            A dict from each label to a named tuple. `rows` is the number of rows of the
            class. `recall` is the share of those rows that the model got right.
            `precision` is the share of the predictions of the class that were right. A
            share of no rows is None. The dict is empty for a regression.
        """
        return score_classes(
            *self.compare_predictions(model, self.held_out_rows or self.train_rows)
        )
