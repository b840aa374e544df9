"""The mutation of weights: the operation `mutate_weights`."""

from __future__ import annotations

import math
from functools import partial

from refnet.files.fields import Fields
from refnet.oracle.drafts import DRAWS, make_fan, make_settings
from refnet.oracle.findings import (
    MANY_SAMPLES,
    Evidence,
    Finding,
    RateFinding,
)
from refnet.oracle.mutants import (
    MUTATION_SETTINGS,
    draw_mutation,
    list_mutation_cases,
    make_mutation,
    read_changes,
    require_kept,
)
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import Unsupported
from refnet.oracle.rules.genomes import Ends, format_ends
from refnet.oracle.section import Cases, Convention, Operation

RULES = """
M2 paper 4.1: Every weight is either perturbed by at most `step`, or replaced by a new
    weight within ±`weight_range`. Both random numbers are uniform; their sizes are our
    choice. Biases, and the weights of disabled links, may be mutated in the same way or
    left unchanged. Conventions: `weight_noise`, `weights_changed`, `weight_limit`.
M3 paper 4.1: Each weight is replaced with the chance `replace_rate`, independently of
    the other weights. Otherwise it is perturbed, upward as often as downward.
W2* ours: Random weights are not symmetric around 0. The weights of the first
    generation, of new links or of replacements are not negative as often as positive,
    or every new link has the same weight.
"""
CONVENTIONS = {
    "weight_noise": Convention("uniform gaussian", explains="M2"),
    "weights_changed": Convention("all some"),
    "weight_limit": Convention(math.inf),
}
# A Gaussian number exceeds this many deviations once in 10^15 draws.
SIGMAS = 8
# This share of the weights must change. It is below 1 because rounding can cancel a
# tiny step.
MIN_CHANGED = 0.98
# The allowed shares of random numbers that are larger than half of their setting.
# Gaussian noise may be mixed with uniform noise, so it has several.
OUTER_SHARES = {"uniform": [0.5], "gaussian": [0.617, 0.58, 0.54, 0.5]}


def list_weight_cases(op: str, profile: Profile) -> Cases:
    draft = partial(make_mutation, op, profile)
    # At this distance from 0, a replaced weight cannot be mistaken for a perturbed one.
    far = (
        math.floor(
            sum(
                compute_reach(
                    make_settings(*MUTATION_SETTINGS[op]) | profile.settings, profile
                )
            )
        )
        + 1.0
    )
    return list_mutation_cases(op, profile) | {
        "rates": draft(make_fan(range(1, 21), far, inputs=20), DRAWS // 20),
        "other-rates": draft(
            make_fan([1, 2, 3], -far), 2 * MANY_SAMPLES, replace_rate=0.5
        ),
        "large-weights": draft(make_fan([1, 2], 20.0)),
        "every-weight": draft(make_fan(range(1, 41), inputs=40), MANY_SAMPLES),
    }


def require_within_limit(request: Json, profile: Profile) -> None:
    sizes = [abs(each["weight"]) for each in request["genome"]["links"]]
    if max(sizes, default=0) >= profile.conventions["weight_limit"]:
        raise Unsupported("the case needs a weight beyond the declared weight_limit")


def compute_reach(settings: Json, profile: Profile) -> tuple[float, float]:
    """Return the largest possible sizes of a perturbation and of a replacement."""
    factor = SIGMAS if profile.follows("weight_noise", "gaussian") else 1
    step = factor * settings["step"] + profile.rounding
    fresh = factor * settings["weight_range"] + profile.rounding
    return step, fresh


def judge_weights(request: Json, reply: Fields, profile: Profile) -> Evidence:
    step, fresh = compute_reach(request["settings"], profile)
    results = read_changes(request, reply, profile)
    for change in results:
        message = "the mutation changed more than the weights and biases"
        change.require(not change.count_kinds(), "M1", message)
        require_kept(change, weights=False)
        for ends, old in change.parent.links.items():
            new = change.child.links[ends].weight
            if abs(new - old.weight) > step and abs(new) > fresh:
                legal = (
                    f"within {step:.3g} of {old.weight:g}, or within {fresh:.3g} of 0"
                )
                raise Finding(
                    "M2",
                    f"the new weight of {format_ends(ends)} is out of range",
                    legal,
                    new,
                )
    evidence = Evidence("M1", "M2")
    if len(results) < MANY_SAMPLES:
        return evidence

    old_weights = {}
    columns = {}  # the new weights of each enabled link
    for ends, link in results[0].parent.links.items():
        if link.enabled:
            old_weights[ends] = link.weight
            columns[ends] = [change.child.links[ends].weight for change in results]
    least = (
        MIN_CHANGED * len(results) if profile.follows("weights_changed", "all") else 1
    )
    for ends, column in columns.items():
        moved = len(column) - column.count(old_weights[ends])
        if moved < least:
            message = f"the weight of {format_ends(ends)} changed in too few samples"
            raise RateFinding("M2", message, len(column), moved)
    # A replaced weight can be told from a perturbed weight only if the old one is far
    # from 0.
    far = {ends: w for ends, w in old_weights.items() if abs(w) > step + fresh}
    if far:
        evidence.held |= {"M3", "W2"}
        judge_moves(far, columns, request["settings"], profile, evidence)
    return evidence


def judge_moves(
    old: dict[Ends, float],
    columns: dict[Ends, list[float]],
    settings: Json,
    profile: Profile,
    evidence: Evidence,
) -> None:
    """Judge how often weights are replaced, and how the new weights are distributed."""
    _, fresh = compute_reach(settings, profile)
    moved = [(w, new) for ends, w in old.items() for new in columns[ends] if new != w]
    replaced = [abs(new) <= fresh for _, new in moved]
    rate = settings["replace_rate"]
    evidence.judge_rate(
        "M3", "replaced weights", replaced, rate, setting="replace_rate"
    )
    steps = [new - w for w, new in moved if abs(new) > fresh]
    evidence.judge_rate("M3", "upward perturbations", [s > 0 for s in steps], 0.5)
    replacements = [new for _, new in moved if abs(new) <= fresh]
    evidence.judge_signs("replacements", replacements)

    rates = OUTER_SHARES[profile.conventions["weight_noise"]]
    for name, numbers in [("step", steps), ("weight_range", replacements)]:
        outer = [abs(number) > settings[name] / 2 for number in numbers]
        largest = float(f"{max(map(abs, numbers), default=0):.2g}")
        what = f"random numbers that are larger than half of {name}"
        evidence.judge_rate(
            "M2", what, outer, *rates, advice={"settings": {name: largest}}
        )
    if profile.follows("weights_changed", "all") and len(old) > 1:
        (a, first), (b, second) = list(old.items())[:2]
        pairs = list(zip(columns[a], columns[b]))
        unlike = [(abs(x) <= fresh) != (abs(y) <= fresh) for x, y in pairs]
        what = "samples in which exactly one of two weights was replaced"
        evidence.judge_rate("M3", what, unlike, 2 * rate * (1 - rate))
        perturbed = [(x, y) for x, y in pairs if min(abs(x), abs(y)) > fresh]
        apart = [(x > first) != (y > second) for x, y in perturbed]
        what = "samples in which two weights moved in opposite directions"
        evidence.judge_rate("M3", what, apart, 0.5)


OPERATIONS = {
    "mutate_weights": Operation(
        list_weight_cases,
        draw_mutation,
        judge_weights,
        "M2",
        tailor=require_within_limit,
    )
}
