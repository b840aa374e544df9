"""Judges of properties, where the paper leaves the exact numbers open."""

from __future__ import annotations

import math
from statistics import fmean

from refnet.files.fields import LARGEST_WHOLE, Fields
from refnet.oracle.judges.findings import Finding, counted
from refnet.oracle.profile import Json, Profile


def quotas(groups: list[list[float]], floor: float, profile: Profile) -> list[float] | None:
    """Each species' exact share, with fitness measured from `floor`. None if all are on it."""
    shares, total = [fmean(group) - floor for group in groups], sum(map(len, groups))
    if not any(shares):
        return None
    exact = [total * share / math.fsum(shares) for share in shares]
    if profile.follows("offspring", "halfway"):
        return [(quota + len(group)) / 2 for quota, group in zip(exact, groups)]
    return exact


def offspring(request: Json, reply: Fields, profile: Profile) -> None:
    groups, total = request["fitnesses"], request["total"]
    counts = counted(reply.wholes("counts", -LARGEST_WHOLE), len(groups), "counts")
    if sum(counts) != total:
        raise Finding("O1", "the counts do not add up to the total", total, sum(counts))
    if min(counts) < 0:
        raise Finding("O1", "a count is negative", actual=counts)
    # Rounding moves each count by under 1, or up to the minimum. One species may take up all that.
    slack = len(groups) * max(1, profile.conventions["min_offspring"])
    lowest = min(map(min, groups))
    shifted = quotas(groups, lowest, profile)
    if lowest < 0:  # No floor is canonical, so only the order is judged.
        if shifted and max(shifted) - min(shifted) > 4 * slack:
            best, worst = shifted.index(max(shifted)), shifted.index(min(shifted))
            if counts[best] <= counts[worst] + 1:
                message = f"species {best} is far fitter than species {worst}"
                raise Finding("O3", message, f"more offspring for species {best}", counts)
    elif plain := quotas(groups, 0.0, profile):
        # With equal fitness everywhere, measuring from the lowest leaves nothing to go by.
        choices = [plain, shifted or [float(len(group)) for group in groups]]
        if not any(all(abs(c - q) <= slack for c, q in zip(counts, each)) for each in choices):
            message = f"a count is more than {slack:g} from its quota"
            raise Finding("O2", message, [round(quota, 1) for quota in plain], counts)


def next_threshold(request: Json, reply: Fields, profile: Profile) -> None:
    old, new = request["threshold"], reply.number("threshold")
    surplus = request["species"] - request["target"]
    if not 0 < new < math.inf or (new > old) - (new < old) != (surplus > 0) - (surplus < 0):
        way = "above" if surplus > 0 else "positive and below" if surplus < 0 else "still"
        raise Finding("S4", "the next threshold", f"{way} {old:g}", new)
