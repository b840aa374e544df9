"""The mutation of weights: the operation `mutate_weights`."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from refnet.files.fields import Fields
from refnet.oracle.drafts import DRAWS, fan, settings
from refnet.oracle.findings import (
    MANY,
    Evidence,
    Finding,
    RateFinding,
    find_lopsided,
    find_wrong_rate,
)
from refnet.oracle.mutants import (
    TAKEN,
    draw_mutation,
    list_mutation_cases,
    make_mutation,
    read_changes,
    require_kept,
)
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import Unsupported
from refnet.oracle.rules.genomes import Ends, arrow
from refnet.oracle.section import Case, Convention, Operation

RULES = """
M2 paper 4.1: Every weight is perturbed by at most `step`, or replaced by one within
    ±`weight_range`. Both draws are uniform; the sizes are ours. Biases, and the weights
    of disabled links, may be treated alike or left. Conventions: `weight_noise`,
    `weights_changed`, `weight_limit`.
M3 paper 4.1: Each weight, by its own draw, is replaced at `replace_rate`, and otherwise
    perturbed up as often as down.
W2* ours: A draw is lopsided. First weights, new links or replacements are not negative
    as often as positive, or every new link has one weight.
"""
CONVENTIONS = {
    "weight_noise": Convention("uniform gaussian", explains="M2"),
    "weights_changed": Convention("all some"),
    "weight_limit": Convention(math.inf),
}
SIGMAS = 8  # A Gaussian draw goes further once in 10^15.
MOSTLY = 0.98  # of weights must change. Not all: rounding can swallow a tiny step.
# The share of draws beyond half their size. A Gaussian may be mixed with a uniform one.
OUTER = {"uniform": [0.5], "gaussian": [0.617, 0.58, 0.54, 0.5]}


def list_weight_cases(op: str, profile: Profile) -> Iterator[Case]:
    yield from list_mutation_cases(op, profile)
    draft = partial(make_mutation, op, profile)
    # So far from 0 that a replaced weight cannot be taken for a perturbed one.
    far = math.floor(sum(reach(settings(*TAKEN[op]) | profile.settings, profile))) + 1.0
    yield Case("rates", draft(fan(range(1, 21), far, inputs=20), DRAWS // 20))
    yield Case("other-rates", draft(fan([1, 2, 3], -far), 2 * MANY, replace_rate=0.5))
    yield Case("large-weights", draft(fan([1, 2], 20.0)))
    yield Case("every-weight", draft(fan(range(1, 41), inputs=40), MANY))


def require_within_limit(request: Json, profile: Profile) -> None:
    sizes = [abs(each["weight"]) for each in request["genome"]["links"]]
    if max(sizes, default=0) >= profile.conventions["weight_limit"]:
        raise Unsupported("needs a weight beyond the declared weight_limit")


def reach(settings: Json, profile: Profile) -> tuple[float, float]:
    """How far a perturbation can go, and how far from 0 a replacement."""
    factor = SIGMAS if profile.follows("weight_noise", "gaussian") else 1
    step = factor * settings["step"] + profile.rounding
    fresh = factor * settings["weight_range"] + profile.rounding
    return step, fresh


def judge_weights(request: Json, reply: Fields, profile: Profile) -> Evidence:
    step, fresh = reach(request["settings"], profile)
    results = read_changes(request, reply, profile)
    for change in results:
        message = "more than weights and biases has changed"
        change.require(not change.counts(), "M1", message)
        require_kept(change, weights=False)
        for ends, old in change.parent.links.items():
            new = change.child.links[ends].weight
            if abs(new - old.weight) > step and abs(new) > fresh:
                legal = f"within {step:.3g} of {old.weight:g}, or {fresh:.3g} of 0"
                raise Finding("M2", f"the new weight of {arrow(ends)}", legal, new)
    evidence = Evidence("M1", "M2")
    if len(results) < MANY:
        return evidence

    old_weights = {}
    columns = {}  # the new weights of each enabled link
    for ends, link in results[0].parent.links.items():
        if link.enabled:
            old_weights[ends] = link.weight
            columns[ends] = [change.child.links[ends].weight for change in results]
    least = MOSTLY * len(results) if profile.follows("weights_changed", "all") else 1
    for ends, column in columns.items():
        moved = len(column) - column.count(old_weights[ends])
        if moved < least:
            message = f"samples in which the weight of {arrow(ends)} changed"
            raise RateFinding("M2", message, len(column), moved)
    # Only far from 0 can a replaced weight be told from a perturbed one.
    far = {ends: w for ends, w in old_weights.items() if abs(w) > step + fresh}
    if far:
        evidence.held |= {"M3", "W2"}
        for finding in judge_moves(far, columns, request["settings"], profile):
            evidence.add(finding)
    return evidence


def judge_moves(
    old: dict[Ends, float],
    columns: dict[Ends, list[float]],
    settings: Json,
    profile: Profile,
) -> Iterator[Finding | None]:
    _, fresh = reach(settings, profile)
    moved = [(w, new) for ends, w in old.items() for new in columns[ends] if new != w]
    replaced = [abs(new) <= fresh for _, new in moved]
    rate = settings["replace_rate"]
    yield find_wrong_rate(
        "M3", "weights replaced", replaced, rate, setting="replace_rate"
    )
    steps = [new - w for w, new in moved if abs(new) > fresh]
    yield find_wrong_rate(
        "M3", "perturbations that went up", [s > 0 for s in steps], 0.5
    )
    replacements = [new for _, new in moved if abs(new) <= fresh]
    yield find_lopsided("replacements", replacements)

    for name, numbers in [("step", steps), ("weight_range", replacements)]:
        outer = [abs(number) > settings[name] / 2 for number in numbers]
        rates = OUTER[profile.conventions["weight_noise"]]
        if finding := find_wrong_rate(
            "M2", f"draws beyond half of {name}", outer, *rates
        ):
            largest = float(f"{max(map(abs, numbers)):.2g}")
            finding.advice = {"settings": {name: largest}}
            yield finding
    if profile.follows("weights_changed", "all") and len(old) > 1:
        (a, first), (b, second) = list(old.items())[:2]
        pairs = list(zip(columns[a], columns[b]))
        unlike = [(abs(x) <= fresh) != (abs(y) <= fresh) for x, y in pairs]
        what = "samples in which just one of two weights was replaced"
        yield find_wrong_rate("M3", what, unlike, 2 * rate * (1 - rate))
        perturbed = [(x, y) for x, y in pairs if min(abs(x), abs(y)) > fresh]
        apart = [(x > first) != (y > second) for x, y in perturbed]
        yield find_wrong_rate(
            "M3", "samples in which two weights moved apart", apart, 0.5
        )


OPERATIONS = {
    "mutate_weights": Operation(
        list_weight_cases,
        draw_mutation,
        judge_weights,
        "M2",
        tailor=require_within_limit,
    )
}
