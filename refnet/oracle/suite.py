"""Generates the cases of one operation, for one profile and seed."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Callable

from refnet.errors import RefnetError
from refnet.oracle.catalog import OPERATIONS
from refnet.oracle.numbers import LARGE_Z, find_largest_z, measure_error
from refnet.oracle.profile import TOLERANCES, Json, Profile
from refnet.oracle.requests import Unsupported, is_degenerate
from refnet.oracle.section import Case
from refnet.oracle.tailoring import tailor_draft
from refnet.rng import Rng

REDRAWS = 30  # attempts to draw a random case that the implementation supports
SEEDS = 2**31  # Every language can hold the whole numbers below this.
# A draft with one of these keys has a random answer, so its request gets a seed.
RANDOM_KEYS = {"samples", "mutation", "inputs", "k"}
NUDGE = 1e-6  # about ten times the rounding error of a 32-bit float
# A threshold is nudged this many times further than a weight, because a distance adds
# up the nudges of many genes.
THRESHOLD_NUDGE = 100
# How far a nudge may move an answer. The rest of the tolerance is for real rounding.
MAX_DRIFT = TOLERANCES[32] / 3
LARGE_FOR_LOSS = 6.0  # Beyond this z, ln(1 - y) is too inaccurate in 32 bits.

Prepared = tuple[Case, Json]  # a case and its request


def make_request(case: Case, profile: Profile) -> Json:
    request = tailor_draft(case.draft, profile, case.about)
    if has_z_above(request, profile, profile.conventions["clamp"]):
        raise Unsupported("the case needs a z beyond the declared clamp")
    return request


def has_z_above(request: Json, profile: Profile, limit: float) -> bool:
    """Whether any z on the way to the answer has an absolute value above a limit."""
    if limit == math.inf or "rows" not in request:
        return False
    return find_largest_z(OPERATIONS[request["op"]].passes(request, profile)) > limit


def list_suite(
    op: str, profile: Profile, seed: int, cases: int
) -> Iterator[tuple[str, Callable[[], Prepared]]]:
    """Yield each case's name, and a function that prepares the case.

    That function raises Unsupported if the implementation cannot answer the case. A
    case depends only on its own name and the seed, so it can be run alone.
    """
    operation = OPERATIONS[op]

    def make_rng(name: str) -> Rng:
        return Rng(seed, stream=zlib.crc32(f"{op}/{name}".encode()))

    def prepare_case(name: str, draft: Json, rng: Rng) -> Prepared:
        draft = {"op": op} | draft
        about = tuple(draft.pop("about", []))
        if RANDOM_KEYS & set(draft):
            draft["seed"] = int(rng.random() * SEEDS)
        case = Case(name, draft, about)
        return case, make_request(case, profile)

    def draw_case(name: str) -> Prepared:
        rng = make_rng(name)
        for _ in range(REDRAWS):
            try:
                draft = operation.draw_case(op, profile, rng)
                case, request = prepare_case("", draft, rng)
                require_stable(request, profile)
                return case, request
            except Unsupported as unsupported:
                reason = unsupported
        raise reason

    # Degenerate cases come last. If an ordinary case has the same fault, the report
    # then shows the ordinary case.
    named = operation.list_cases(op, profile)
    for degenerate in (False, True):
        for name, draft in named.items():
            if is_degenerate(draft) == degenerate:
                yield f"{op}/{name}", partial(prepare_case, name, draft, make_rng(name))
        for number in range(0 if degenerate else math.ceil(cases / operation.cost)):
            yield f"{op}/{number + 1}", partial(draw_case, str(number + 1))


def require_stable(request: Json, profile: Profile) -> None:
    """Raise Unsupported if rounding errors could change a case's answer.

    To find out, nudge every weight, bias and threshold in both directions.
    """
    answer = OPERATIONS[request["op"]].answer
    if answer is None:
        return
    if has_z_above(request, profile, LARGE_FOR_LOSS if "loss" in request else LARGE_Z):
        raise Unsupported(
            "the case has a z so large that rounding would change the answer"
        )
    with suppress(RefnetError):  # A malformed genome has no answer to compare.
        exact = answer(request, profile)
        for size in (NUDGE, -NUDGE):
            moved = answer(nudge_numbers(request, size, Rng(0)), profile)
            if any(measure_error(moved[key], exact[key]) > MAX_DRIFT for key in exact):
                raise Unsupported("the case is too near to a tie or a threshold")


def nudge_numbers(value: Any, size: float, rng: Rng, key: str = "") -> Any:
    if isinstance(value, dict):
        return {
            name: nudge_numbers(item, size, rng, name) for name, item in value.items()
        }
    if isinstance(value, list):
        return [nudge_numbers(item, size, rng) for item in value]
    if key in ("weight", "bias"):
        return value + size * rng.within(1.0) * (1.0 + abs(value))
    return value * (1.0 + THRESHOLD_NUDGE * size) if key == "threshold" else value
