"""How good a model's answers are. A score is None where it has no value.

Accuracy and R² are both 1 - missed / total, where each row adds to both sums.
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
    baseline: float | None  # of always guessing, on the held-out rows
    standard_error: float | None  # of the held-out score


class ClassScore(NamedTuple):
    rows: int  # that are of this class
    recall: float | None  # the share of those that were found
    precision: float | None  # the share of the answers with this class that were right


def score(target: Column, answers: Answers, truths: Values) -> float | None:
    """Accuracy for classes, or R² for numbers."""
    missed, total = map(add_up, losses(target, answers, truths))
    return ratio(total - missed, total)


def standard_error(
    target: Column, answers: Answers, truths: Values, groups: Sequence[Hashable]
) -> float | None:
    """That of the score, by the delta method. A group of rows is one observation."""
    missed, totals = losses(target, answers, truths)
    share = ratio(add_up(missed), add_up(totals))
    if share is None or len(set(groups)) < 2:
        return None
    excess: dict[Hashable, float] = defaultdict(float)  # over that share, by group
    for group, miss, total in zip(groups, missed, totals):
        excess[group] += miss - share * total
    # Even if no class was wrong, the next may be: the error is at least one row.
    least = 1.0 if isinstance(target, Categories) else 0.0
    spread = math.sqrt(add_up(x * x for x in excess.values()))
    return ratio(max(least, spread), add_up(totals))


def losses(
    target: Column, answers: Answers, truths: Values
) -> tuple[list[float], list[float]]:
    """For each row, what the model missed, and the total that there was to miss."""
    if isinstance(target, Categories):
        pairs = zip(answers, labels_of(target, truths))
        return [float(y != label) for y, label in pairs], [1.0] * len(truths)
    mean = Numbers.fit("", truths).mean
    gaps = [(t - float(y), t - mean) for y, t in zip(answers, truths) if t is not None]
    return [miss * miss for miss, _ in gaps], [total * total for _, total in gaps]


def class_scores(
    target: Column, answers: Answers, truths: Values
) -> dict[str, ClassScore]:
    """Recall and precision by class. A number has none."""
    if isinstance(target, Numbers):
        return {}
    labels = labels_of(target, truths)
    rows = Counter(labels)
    answered = Counter(answers)
    right = Counter(label for answer, label in zip(answers, labels) if answer == label)
    return {
        label: ClassScore(
            rows[label],
            recall=ratio(right[label], rows[label]),
            precision=ratio(right[label], answered[label]),
        )
        for label in target.categories
    }


def labels_of(target: Categories, truths: Values) -> list[str | None]:
    """None stands for a class that the training rows did not have."""
    return [None if t is None else target.categories[int(t)] for t in truths]


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole and math.isfinite(part / whole) else None
