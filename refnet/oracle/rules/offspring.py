"""How many offspring each species gets. The paper does not say how to round."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from statistics import fmean

from refnet.files.fields import Fields
from refnet.oracle.drafts import draw_whole
from refnet.oracle.findings import Evidence, Finding, require_count
from refnet.oracle.profile import Json, Profile
from refnet.oracle.section import Cases, Convention, Operation
from refnet.rng import Rng

RULES = """
O1 ours: The offspring counts add up to the size of the population, however many species
    there are. Each count is a whole number, and is not negative.
O2 paper 3.3: The number of a species' offspring is proportional to its mean fitness.
    That mean is the sum of its members' fitnesses, each divided once by the size of the
    species. The exact proportional number is the species' quota. Fitness may be
    measured from 0 or from the lowest fitness in the population. If all fitnesses are
    equal, any counts are allowed. Any way of rounding is allowed: a count may differ
    from its quota by as much as the number of species. Conventions: `offspring`,
    `min_offspring`.
O3 ours: A much fitter species gets more offspring, even if fitnesses are negative.
    Fitness may be measured from any baseline. Convention: `fitness`.
"""
CONVENTIONS = {
    "fitness": Convention("any non_negative"),
    "offspring": Convention("quota halfway rank", explains="O2"),
    "min_offspring": Convention(0.0),
}
# A lead of this many times the room for rounding must show with any baseline.
FAR = 4


def list_offspring_cases(op: str, profile: Profile) -> Cases:
    fitnesses = {
        "one-species": [[1.0, 2.0, 3.0]],
        "twice-as-fit": [[2.0] * 30, [1.0] * 30],
        "sizes-differ": [[3.0] * 50, [2.0] * 10],
        "small-but-fit": [[1.0] * 50, [4.0] * 10],
        "mean-not-best": [[1.0] * 29 + [31.0], [4.0] * 30],
        "far-ahead": [[16.0] * 30, [1.5] * 30, [1.0] * 30],
        "thirds": [[1.0] * 34, [1.0] * 33, [1.0] * 33],
        "all-zero": [[0.0] * 10, [0.0] * 20],
        "all-negative": [[-1.0] * 30, [-9.0] * 30],
        "mixed-signs": [[-4.0] * 30, [4.0] * 30],
        "many-species": [[1.0 + index / 16] for index in range(150)],
        "small-fitness": [[3 / 1024] * 30, [0.0] + [1 / 1024] * 29],
        "large-population": [[3.0] * 600, [0.0] + [1.0] * 399],
    }
    return {name: {"fitnesses": groups} for name, groups in fitnesses.items()}


def draw_offspring(op: str, profile: Profile, rng: Rng) -> Json:
    floor = rng.choice([0, 0, 0, -10])
    groups = []
    for _ in range(draw_whole(rng, 2, 5)):
        level = floor + draw_whole(rng, 0, 8)
        size = draw_whole(rng, 5, 50)
        groups.append([level + draw_whole(rng, 1, 16) / 16 for _ in range(size)])
    return {"fitnesses": groups}


def tailor_total(request: Json, profile: Profile) -> None:
    request["total"] = sum(map(len, request["fitnesses"]))


def list_quotas(
    groups: list[list[float]], floors: Iterable[float], profile: Profile
) -> list[list[float]]:
    """List the species' exact quotas, once for each allowed way to compute them.

    Each floor is a baseline from which fitness may be measured.
    """
    means = [fmean(group) for group in groups]
    ways = [[max(mean - floor, 0.0) for mean in means] for floor in floors]
    # Either the species or their members are ranked.
    if profile.follows("offspring", "rank"):
        everyone = sorted(fitness for group in groups for fitness in group)
        ranks = [find_rank(mean, sorted(means)) for mean in means]
        ways = [ranks, [rank - 1 for rank in ranks]]
        ways.append([fmean(find_rank(x, everyone) for x in group) for group in groups])
    size = sum(map(len, groups))
    tables = []
    for earnings in ways:
        total = math.fsum(earnings) or 1.0
        quotas = [size * (earned / total) for earned in earnings]
        if profile.follows("offspring", "halfway"):
            quotas = [(quota + len(group)) / 2 for quota, group in zip(quotas, groups)]
        tables.append(quotas)
    return tables


def find_rank(value: float, ordered: list[float]) -> float:
    """Return a value's rank, counted from 1.

    Equal values get the mean of their ranks.
    """
    return (bisect_left(ordered, value) + bisect_right(ordered, value) + 1) / 2


def compute_rounding_room(species: int, profile: Profile) -> float:
    """Return how far a count may be from its quota.

    Each count is rounded by less than 1, or raised to the minimum. One species may
    absorb all these differences.
    """
    return float(species * max(1, profile.conventions["min_offspring"]))


def judge_offspring(request: Json, reply: Fields, profile: Profile) -> Evidence:
    groups = request["fitnesses"]
    counts = require_count(reply.numbers("counts"), len(groups), "counts")
    if not all(count >= 0 and count.is_integer() for count in counts):
        raise Finding("O1", "a count is negative, or not whole", actual=counts)
    counts = [round(count) for count in counts]
    if sum(counts) != request["total"]:
        message = "the counts do not add up to the total"
        raise Finding("O1", message, request["total"], sum(counts))
    lowest = min(map(min, groups))
    # Measured from the lowest, every fitness is 0.
    if lowest == max(map(max, groups)):
        return Evidence("O1")

    room = compute_rounding_room(len(groups), profile)
    tables = list_quotas(groups, [0.0, lowest], profile)
    if lowest < 0 and not profile.follows("offspring", "rank"):
        # There is no standard baseline for negative fitness, so only the order is
        # judged.
        plain = profile.with_declaration({"conventions": {"offspring": "quota"}})
        [shifted] = list_quotas(groups, [lowest], plain)
        aims = counts
        # Undoing the halving doubles the rounding error.
        if profile.follows("offspring", "halfway"):
            aims = [2 * count - len(group) for count, group in zip(counts, groups)]
            room *= 2
        best = shifted.index(max(shifted))
        worst = shifted.index(min(shifted))
        far_fitter = shifted[best] - shifted[worst] > FAR * room
        if far_fitter and aims[best] <= aims[worst] + 1:
            message = (
                f"species {best} is much fitter than species {worst}, but does not "
                "get clearly more offspring"
            )
            raise Finding("O3", message, f"more offspring for species {best}", counts)
        return Evidence("O1", "O3")
    for exact in tables:
        if all(abs(count - quota) <= room for count, quota in zip(counts, exact)):
            return Evidence("O1", "O2")
    message = "a count is further from its quota than rounding can explain"
    raise Finding("O2", message, [round(quota, 1) for quota in tables[0]], counts)


OPERATIONS = {
    "offspring": Operation(
        list_offspring_cases, draw_offspring, judge_offspring, "O1", tailor=tailor_total
    )
}
