"""A table made ready to learn from: the task, the split, and the encoding."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Union

from refnet.backprop.gradient import AnySample
from refnet.errors import RefnetError, require_choice, require_number
from refnet.functions.basic import add_up
from refnet.network import Network
from refnet.rng import choose_seed
from refnet.tables.cells import Lookup, preview
from refnet.tables.choices import (
    IGNORED,
    Names,
    fit_inputs,
    fit_target,
    given_kinds,
    input_kinds,
    picked,
)
from refnet.tables.columns import Numbers
from refnet.tables.kinds import guess_task
from refnet.tables.layout import Layout
from refnet.tables.model import Model
from refnet.tables.scores import ClassScore, Scores, class_scores, score
from refnet.tables.sources import Source
from refnet.tables.splits import Split
from refnet.tables.splitter import Splitter
from refnet.tables.table import Table
from refnet.tables.times import find_times

ClassWeights = Union[str, Mapping[Any, float], None]  # "balanced", or by label
TASKS = ["classes", "regression"]
SPLITS = ["random", "last"]
HOLDOUT = 0.25
MAX_HOLDOUT = 0.9  # More is likely a slip for the share to train on.
MAX_WEIGHT = 1_000_000  # of a class: enough to balance one row against all others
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
    ) -> None:
        self.seed = choose_seed(seed)
        self.table = table = Table(source, header, separator, decimal)
        if table.width() < 2:
            raise RefnetError(
                f"{table.source}: has only one column, and needs an input beside the "
                "target; separate cells by commas, semicolons, tabs, bars or spaces"
            )
        index = table.width() - 1 if target is None else table.find(target)
        given = given_kinds(table, numbers, categories, ignore)
        kind = given.get(index) or table.declared.get(index)
        if kind == IGNORED:
            raise RefnetError(
                f"{table.names[index]!r} is the target; choose another with --target"
            )
        if task is None and kind:
            task = "regression" if kind == "numbers" else "classes"
        self.task = guess_task(table, index) if task is None else task
        require_choice("task", self.task, TASKS)

        targets = self.read_targets(index)
        rows = [row for row, target in enumerate(targets) if target is not None]
        if len(rows) < 2:
            raise RefnetError(
                f"{table.source}: the target, {table.names[index]!r}, "
                "has fewer than two values"
            )
        if holdout is None:
            holdout = HOLDOUT if len(rows) >= MIN_SPLIT else 0.0
        holdout = float(require_number("holdout", holdout, 0, MAX_HOLDOUT))
        kinds = input_kinds(table, index, given)
        self.time_column, times = find_times(table, index)
        self.split = split or ("last" if times else "random")
        require_choice("split", self.split, SPLITS)
        readers = {"numbers": table.numbers, "categories": table.keys}
        inputs = [readers[kind](i) for i, kind in kinds.items() if kind in readers]
        cases = list(zip(*inputs)) or [()] * len(targets)
        stratified = self.task == "classes"
        ordered = self.split == "last"
        self.splitter = Splitter(cases, targets, self.seed, stratified, ordered, times)
        self.train_rows, self.held_out_rows = self.splitter.hold_out(rows, holdout)
        rows = self.train_rows
        goal = fit_target(table, index, rows, self.task, exact=task is not None)
        columns, self.left_out = fit_inputs(table, kinds, rows, self.task, given)
        names = table.names[: table.width()]
        self.layout = Layout(names, table.named, columns, goal, table.dialect())
        self.values = self.layout.read(table)
        self.truths = goal.read(table, index)
        self.class_weights = self.weights_by_class(class_weights)

        self.inputs = len(self.layout.input_names())
        self.outputs = len(self.layout.output_names())
        self.loss = "squared"
        self.output = "identity"
        if self.task == "classes":
            self.loss = "cross_entropy"
            self.output = "softmax" if self.outputs > 1 else "logistic"

    def read_targets(self, index: int) -> Sequence[float | str | None]:
        """Each row's number, or what the spellings of its class share, or None."""
        table = self.table
        numeric = not table.words(index) and any(table.numbers(index))
        if numeric or self.task == "regression":
            return Numbers("", 0.0, 1.0).read(table, index)
        return [key or None for key in table.keys(index)]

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

    def weights_by_class(self, given: ClassWeights) -> list[float]:
        """A weight for each class, so that the training rows' mean weight is 1."""
        target = self.layout.target
        if given is None:
            return []
        if isinstance(target, Numbers):
            raise RefnetError("class weights need classes, and the target is a number")
        by_truth = Counter(picked(self.truths, self.train_rows))
        counts = [by_truth[position] for position in range(len(target.categories))]
        if isinstance(given, Mapping):
            weights = weights_in_order(target.categories, given)
        else:
            require_choice("class weights", given, ["balanced"])
            weights = [1 / count for count in counts]
        total = add_up(count * weight for count, weight in zip(counts, weights))
        return [weight * sum(counts) / total for weight in weights]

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

    def score(self, model: Model, rows: Sequence[int]) -> float | None:
        answers = [model.answer(self.values[row]) for row in rows]
        return score(self.layout.target, answers, picked(self.truths, rows))

    def scores(self, model: Model) -> Scores:
        truths = picked(self.truths, self.held_out_rows)
        return Scores(
            "r2" if self.task == "regression" else "accuracy",
            self.score(model, self.train_rows),
            self.score(model, self.held_out_rows),
            score(self.layout.target, [self.guess()] * len(truths), truths),
        )

    def class_scores(self, model: Model) -> dict[str, ClassScore]:
        """On the held-out rows or, if there are none, on the training rows."""
        if self.task == "regression":
            return {}
        rows = self.held_out_rows or self.train_rows
        answers = [model.answer(self.values[row]) for row in rows]
        return class_scores(self.layout.target, answers, picked(self.truths, rows))


def weights_in_order(classes: list[str], given: Mapping[Any, float]) -> list[float]:
    """A class that is not named has the weight 1."""
    lookup = Lookup(classes)
    weights = [1.0] * len(classes)
    for label, weight in given.items():
        position = lookup.find(str(label))
        if position is None:
            raise RefnetError(
                f"the training rows have no class {label!r} to weigh; "
                f"they have {preview(classes)}"
            )
        require_number(f"the weight of {label!r}", weight, 1 / MAX_WEIGHT, MAX_WEIGHT)
        weights[position] = float(weight)
    return weights
