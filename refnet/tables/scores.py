"""Score a model's predictions. A score is None if it is undefined.

Accuracy and R² both have the form 1 - missed / total, where `missed` and `total` are
sums over the rows. `answers` are the predictions, and `truths` are the true values.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple, Union

from refnet.functions.basic import add_up
from refnet.tables.columns import Categories, Column, Numbers
from refnet.tables.layout import Values

Answers = Sequence[Union[str, float]]


class Scores(NamedTuple):
    measure: str  # "accuracy" or "r2"
    train: float | None
    held_out: float | None
    baseline: float | None  # The held-out score of always guessing.
    standard_error: float | None  # The standard error of the held-out score.


class ClassScore(NamedTuple):
    rows: int  # The number of rows of this class.
    recall: float | None  # The share of those rows that the model got right.
    precision: float | None  # The share of predictions of this class that were right.


def compute_score(target: Column, answers: Answers, truths: Values) -> float | None:
    """Return the accuracy for classes, or R² for numbers."""
    missed, total = map(add_up, list_losses(target, answers, truths))
    return divide_or_none(total - missed, total)


def estimate_standard_error(
    target: Column, answers: Answers, truths: Values, groups: Sequence[Hashable]
) -> float | None:
    """Estimate the standard error of the score by the delta method.

    `groups` has each row's group. The rows of a group count as one observation.
    """
    missed, totals = list_losses(target, answers, truths)
    share = divide_or_none(add_up(missed), add_up(totals))
    if share is None or len(set(groups)) < 2:
        return None
    # How much more each group missed than the overall share predicts.
    excess: dict[Hashable, float] = defaultdict(float)
    for group, miss, total in zip(groups, missed, totals):
        excess[group] += miss - share * total
    # Even if every prediction was right, the next one may be wrong. So the standard
    # error of an accuracy is at least the share of one row.
    least = 1.0 if isinstance(target, Categories) else 0.0
    spread = math.sqrt(add_up(x * x for x in excess.values()))
    return divide_or_none(max(least, spread), add_up(totals))


def list_losses(
    target: Column, answers: Answers, truths: Values
) -> tuple[list[float], list[float]]:
    """Return each row's term in the sum `missed`, and its term in the sum `total`."""
    if isinstance(target, Categories):
        pairs = zip(answers, list_true_labels(target, truths))
        return [float(y != label) for y, label in pairs], [1.0] * len(truths)
    mean = Numbers.fit("", truths).mean
    gaps = [(t - float(y), t - mean) for y, t in zip(answers, truths) if t is not None]
    return [miss * miss for miss, _ in gaps], [total * total for _, total in gaps]


def score_classes(
    target: Column, answers: Answers, truths: Values
) -> dict[str, ClassScore]:
    """Return the recall and precision of each class. A regression has no classes."""
    if isinstance(target, Numbers):
        return {}
    labels = list_true_labels(target, truths)
    rows = Counter(labels)
    answered = Counter(answers)
    right = Counter(label for answer, label in zip(answers, labels) if answer == label)
    return {
        label: ClassScore(
            rows[label],
            recall=divide_or_none(right[label], rows[label]),
            precision=divide_or_none(right[label], answered[label]),
        )
        for label in target.categories
    }


def list_true_labels(target: Categories, truths: Values) -> list[str | None]:
    """Return the true labels, with None for a class that no training row had."""
    return [None if t is None else target.categories[int(t)] for t in truths]


def divide_or_none(part: float, whole: float) -> float | None:
    return part / whole if whole and math.isfinite(part / whole) else None
