"""The cases for one operation, profile and seed that can fairly be put."""

from __future__ import annotations

import math
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, Callable

from refnet.errors import RefnetError
from refnet.oracle.catalog import OPERATIONS
from refnet.oracle.numbers import LARGE, error_of, find_peak
from refnet.oracle.profile import TOLERANCES, Json, Profile
from refnet.oracle.requests import Unsupported, is_degenerate
from refnet.oracle.section import Case
from refnet.oracle.tailoring import tailor
from refnet.rng import Rng

REDRAWS = 30  # of a case that cannot be put
SEEDS = 2**31  # Every language has whole numbers below this.
SEEDED = {"samples", "mutation", "inputs", "k"}  # Such a draft has a random answer.
NUDGE = 1e-6  # about ten times the rounding of 32 bits
THRESHOLD_NUDGE = 100  # times that, since a distance adds up the nudges of many genes
STILL = TOLERANCES[32] / 3  # A nudged answer must leave room for real rounding.
LARGE_FOR_LOSS = 6.0  # Beyond this, ln(1 - y) has lost too many of its 32 bits.

Prepared = tuple[Case, Json]  # and its request


def request_of(case: Case, profile: Profile) -> Json:
    request = tailor(case.draft, profile, case.about)
    if exceeds(request, profile, profile.conventions["clamp"]):
        raise Unsupported("needs a z beyond the declared clamp")
    return request


def exceeds(request: Json, profile: Profile, limit: float) -> bool:
    """Whether any |z| on the way to the answer is beyond a limit."""
    if limit == math.inf or "rows" not in request:
        return False
    return find_peak(OPERATIONS[request["op"]].passes(request, profile)) > limit


def list_suite(
    op: str, profile: Profile, seed: int, cases: int
) -> Iterator[tuple[str, Callable[[], Prepared]]]:
    """Each case's name, and a function that prepares it or raises Unsupported.

    A case depends on its own name and the seed alone, so it can be run by itself.
    """
    operation = OPERATIONS[op]

    def generator(name: str) -> Rng:
        return Rng(seed, stream=zlib.crc32(name.encode()))

    def prepare(case: Case, rng: Rng) -> Prepared:
        draft = {"op": op} | case.draft
        if SEEDED & set(draft):
            draft["seed"] = int(rng.random() * SEEDS)
        case = case._replace(draft=draft)
        return case, request_of(case, profile)

    def draw(name: str) -> Prepared:
        rng = generator(name)
        for _ in range(REDRAWS):
            try:
                case, request = prepare(
                    Case(name, operation.draw_case(op, profile, rng)), rng
                )
                require_stable(request, profile)
                return case, request
            except Unsupported as unsupported:
                reason = unsupported
        raise reason

    # Degenerate cases come last, so that an ordinary one shows a fault that both have.
    named = list(operation.list_cases(op, profile))
    for degenerate in (False, True):
        for case in named:
            if is_degenerate(case.draft) == degenerate:
                name = f"{op}/{case.name}"
                yield name, partial(prepare, case, generator(name))
        for number in range(0 if degenerate else math.ceil(cases / operation.cost)):
            yield f"{op}/{number + 1}", partial(draw, f"{op}/{number + 1}")


def require_stable(request: Json, profile: Profile) -> None:
    """Nudge every weight, bias and threshold both ways: the answer must hold still."""
    answer = OPERATIONS[request["op"]].answer
    if answer is None:
        return
    if exceeds(request, profile, LARGE_FOR_LOSS if "loss" in request else LARGE):
        raise Unsupported("a z is too large for rounding to be harmless")
    with suppress(RefnetError):  # No nudge mends a malformed genome.
        exact = answer(request, profile)
        for size in (NUDGE, -NUDGE):
            moved = answer(nudge(request, size, Rng(0)), profile)
            if any(error_of(moved[key], exact[key]) > STILL for key in exact):
                raise Unsupported("too near a tie or a threshold")


def nudge(value: Any, size: float, rng: Rng, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: nudge(item, size, rng, name) for name, item in value.items()}
    if isinstance(value, list):
        return [nudge(item, size, rng) for item in value]
    if key in ("weight", "bias"):
        return value + size * rng.within(1.0) * (1.0 + abs(value))
    return value * (1.0 + THRESHOLD_NUDGE * size) if key == "threshold" else value
