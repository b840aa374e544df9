"""Splits of the rows 0 to count - 1. The rows of each part may be in any order."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from functools import partial

from refnet.files.fields import Fields
from refnet.oracle.drafts import DRAWS, draw_whole
from refnet.oracle.findings import Evidence, Finding, require_count
from refnet.oracle.profile import Json, Profile
from refnet.oracle.section import Cases, Operation
from refnet.rng import Rng
from refnet.tables.splits import ends_split

RULES = """
T1 standard: A split puts each row in either the training part or the test part, never
    in both. The training part has `size` rows, unless T6 or T7 says otherwise.
T2 standard: In a random split, each row has the same chance of being a training row.
T3 ours: A split by ends trains on the first `ceil(size / 2)` rows and the last
    `floor(size / 2)` rows.
T4 standard: A stratified split keeps each label's share to within one row. That share
    is `size * rows with the label / all rows`.
T5 standard: In `k` folds, each row is a test row exactly once, and the sizes of the
    test parts differ by at most one. The rows may be shuffled or not.
T6 standard: A group split keeps all the rows of a group in the same part. The training
    part has `size` groups, and each group has the same chance of being in it.
T7 standard: In an ordered split, every training row is earlier than every test row.
    Among the sizes that this allows, the training part has one that is nearest to
    `size`.
"""
SPLIT_CASES: dict[str, Cases] = {
    "random_split": {
        "one-of-two": {"count": 2, "size": 1, "samples": 10},
        "chances": {"count": 4, "size": 3, "samples": DRAWS},
        "chances-of-one": {"count": 3, "size": 1, "samples": DRAWS // 5},
    },
    "ends_split": {
        name: {"count": 5, "size": size}
        for name, size in {"even": 2, "odd": 3, "one": 1, "none": 0, "all": 5}.items()
    },
    "stratified_split": {
        "rare-label": {"labels": [0] * 16 + [1] * 4, "size": 10, "samples": 50},
        "uneven-shares": {"labels": [0, 1, 2] * 5, "size": 7, "samples": 20},
    },
    "k_fold": {
        "even": {"count": 6, "k": 3},
        "uneven": {"count": 11, "k": 4},
        "leave-one-out": {"count": 4, "k": 4},
    },
    "group_split": {
        "chances": {"groups": [7, 3, 7, 7, 5, 3], "size": 1, "samples": 500}
    },
    "ordered_split": {
        "unsorted": {"times": [3, 10, 2, 9], "size": 2},
        "equal-times": {"times": [1, 2, 2, 2, 3], "size": 2},
    },
}


def draw_split(op: str, profile: Profile, rng: Rng) -> Json:
    count = draw_whole(rng, 6, 40)
    if op == "k_fold":
        return {"count": count, "k": draw_whole(rng, 2, 6)}
    size = draw_whole(rng, 3, count - 3)
    if op == "stratified_split":
        # Each label occurs at least twice, so that both parts can have it.
        labels = [0, 1, 2] * 2 + [rng.choice([0, 0, 0, 1, 2]) for _ in range(count - 6)]
        return {"labels": rng.shuffled(labels), "size": size, "samples": 5}
    marks = rng.shuffled(
        [0, 1, 2] + [draw_whole(rng, 0, count // 2) for _ in range(count - 3)]
    )
    if op == "group_split":
        return {
            "groups": marks,
            "size": draw_whole(rng, 1, len(set(marks)) - 1),
            "samples": 5,
        }
    if op == "ordered_split":
        return {"times": marks, "size": size}
    if op == "random_split":
        return {"count": count, "size": size, "samples": 5}
    return {"count": count, "size": size}


def read_training(split: Fields, count: int, size: int | None) -> list[int]:
    """Require T1 of a split, and return its training rows."""
    train = split.wholes("train")
    if sorted(train + split.wholes("test")) != list(range(count)):
        raise Finding("T1", "a row is in both parts, or in neither", actual=split.data)
    if size is not None and len(train) != size:
        raise Finding("T1", "the number of training rows is wrong", size, len(train))
    return sorted(train)


def read_samples(
    request: Json, reply: Fields, count: int, size: int | None
) -> list[list[int]]:
    splits = require_count(reply.objects("splits"), request["samples"], "splits")
    return [read_training(split, count, size) for split in splits]


def judge_random_split(request: Json, reply: Fields, profile: Profile) -> Evidence:
    count, size = request["count"], request["size"]
    parts = read_samples(request, reply, count, size)
    return judge_chances("T2", "row", range(count), parts, size)


def judge_chances(
    rule: str,
    noun: str,
    items: Collection[int],
    training_parts: Sequence[Collection[int]],
    size: int,
) -> Evidence:
    """Judge whether each row or group is in the training part equally often."""
    evidence = Evidence("T1", rule)
    for item in items:
        chosen = [item in part for part in training_parts]
        what = f"splits that train on {noun} {item}"
        evidence.judge_rate(rule, what, chosen, size / len(items))
    return evidence


def compute_ends(request: Json, profile: Profile) -> Json:
    train, test = ends_split(range(request["count"]), request["size"])
    return {"train": train, "test": test}


def judge_ends_split(request: Json, reply: Fields, profile: Profile) -> Evidence:
    actual = read_training(reply, request["count"], request["size"])
    expected = compute_ends(request, profile)["train"]
    if actual != expected:
        raise Finding("T3", "the training rows are wrong", expected, actual)
    return Evidence("T1", "T3")


def judge_stratified_split(request: Json, reply: Fields, profile: Profile) -> Evidence:
    labels = request["labels"]
    for part in read_samples(request, reply, len(labels), request["size"]):
        for label in sorted(set(labels)):
            quota = labels.count(label) * request["size"] / len(labels)
            taken = [labels[row] for row in part].count(label)
            if abs(taken - quota) > 1:
                message = f"the number of training rows with label {label} is wrong"
                raise Finding("T4", message, f"within 1 of {quota:.3g}", taken)
    return Evidence("T1", "T4")


def judge_k_fold(request: Json, reply: Fields, profile: Profile) -> Evidence:
    rows = range(request["count"])
    tests = []
    for split in require_count(reply.objects("splits"), request["k"], "splits"):
        tests.append(sorted(set(rows) - set(read_training(split, len(rows), None))))
    if sorted(row for test in tests for row in test) != list(rows):
        raise Finding("T5", "a row is not tested exactly once", actual=tests)
    if max(map(len, tests)) - min(map(len, tests)) > 1:
        raise Finding("T5", "the test parts differ by more than one row", actual=tests)
    return Evidence("T1", "T5")


def judge_group_split(request: Json, reply: Fields, profile: Profile) -> Evidence:
    groups, size = request["groups"], request["size"]
    parts = read_samples(request, reply, len(groups), None)
    trained = [{groups[row] for row in part} for part in parts]
    for part, chosen in zip(parts, trained):
        whole_groups = [row for row, group in enumerate(groups) if group in chosen]
        if part != whole_groups:
            raise Finding("T6", "a group has rows in both parts", whole_groups, part)
        if len(chosen) != size:
            raise Finding(
                "T6", "the number of training groups is wrong", size, len(chosen)
            )
    return judge_chances("T6", "group", set(groups), trained, size)


def judge_ordered_split(request: Json, reply: Fields, profile: Profile) -> Evidence:
    times, size = request["times"], request["size"]
    part = read_training(reply, len(times), None)
    last = max((times[row] for row in part), default=-math.inf)
    earliest = [row for row, time in enumerate(times) if time <= last]
    if part != earliest:
        raise Finding(
            "T7", "a test row is no later than a training row", earliest, part
        )
    allowed = [sum(time < cut for time in times) for cut in [*times, math.inf]]
    nearest = min(allowed, key=lambda count: abs(count - size))
    if abs(len(part) - size) > abs(nearest - size):
        raise Finding("T7", "the number of training rows is wrong", nearest, len(part))
    return Evidence("T1", "T7")


split_operation = partial(Operation, lambda op, _: SPLIT_CASES[op], draw_split)
OPERATIONS = {
    "random_split": split_operation(judge_random_split, "T1"),
    "ends_split": split_operation(judge_ends_split, "T3", answer=compute_ends),
    "stratified_split": split_operation(judge_stratified_split, "T4"),
    "k_fold": split_operation(judge_k_fold, "T5"),
    "group_split": split_operation(judge_group_split, "T6"),
    "ordered_split": split_operation(judge_ordered_split, "T7"),
}
