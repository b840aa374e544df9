"""The compatibility distance: c1 * E / N + c2 * D / N + c3 * W (equation 1)."""

from __future__ import annotations

import math
from itertools import combinations
from typing import Any

from refnet.oracle.drafts import (
    draw_genome,
    draw_large_genome,
    draw_relative,
    draw_whole,
    make_fan,
    make_settings,
)
from refnet.oracle.numbers import make_number_judge
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import list_genomes
from refnet.oracle.section import BASIC, SHAPE, Candidate, Cases, Convention, Operation
from refnet.rng import Rng

RULES = """
D1 paper 3.3: `W` is the mean absolute weight difference of the matching genes. If no
    genes match, `W` is 0, which is our choice. Convention: `weight_difference`.
D2 paper 3.3: `E` is the number of excess genes in both genomes, and `D` is the number
    of disjoint genes. Convention: `excess`.
D3 paper 3.3: `N` is the number of link genes in the longer genome, or 1 if that number
    is 0 or below `small_genome`. If your implementation always divides, declare
    `small_genome` as 0. If it never divides, declare 1000000.
D4 paper 3.3: A disabled gene counts in the distance like any other gene. Convention:
    `distance_genes`.
"""
CONVENTIONS = {
    "distance_genes": Convention("links all"),
    "excess": Convention("apart disjoint", explains="D"),
    "weight_difference": Convention("mean sum over_n", explains="D R12"),
}
GUESSES: list[tuple[str, Json]] = [("D", {"settings": {"c1": 1, "c2": 1, "c3": 0.4}})]
GUESSES += [("D", {"settings": {"small_genome": n}}) for n in (0, 20, 1_000_000)]
DISTANCE = ("c1", "c2", "c3", "small_genome")

Weights = dict[Any, float]  # by innovation number, or by ends


def list_distance_cases(op: str, profile: Profile) -> Cases:
    def make_draft(a: Json, b: Json, **changes: float) -> Json:
        values = make_settings(*DISTANCE, c1=2.0, c2=0.75) | changes
        return {"genomes": [a, b], "settings": values}

    cases = {
        "one-weight": make_draft(make_fan([1]), make_fan([1], -1.0)),
        "two-weights": make_draft(make_fan([1, 2]), make_fan([1, 2], -1.0)),
        "same-genome": make_draft(make_fan([1, 2]), make_fan([1, 2])),
        "excess-in-first": make_draft(make_fan([1, 2]), make_fan([1])),
        "excess-in-second": make_draft(make_fan([1]), make_fan([1, 2])),
        "disjoint": make_draft(make_fan([1, 2, 3]), make_fan([1, 3])),
        "disjoint-in-both": make_draft(make_fan([1, 4]), make_fan([2, 3, 4], 1.0)),
        "no-match": make_draft(make_fan([1]), make_fan([2])),
        "one-empty": make_draft(make_fan([]), make_fan([1, 2])),
        "both-empty": make_draft(make_fan([]), make_fan([])),
        # If the numbers were sorted as text, 10 would come before 2 and 9.
        "two-digits": make_draft(
            make_fan([2, 10], inputs=11), make_fan([10], -1.0, inputs=11)
        ),
        "excess-of-two-digits": make_draft(
            make_fan([9], inputs=11), make_fan([9, 10], inputs=11)
        ),
        "unsorted": make_draft(make_fan([3, 1]), make_fan([2, 1])),
        "far-apart": make_draft(make_fan([1, 2], 40.0), make_fan([1, 2], -25.0)),
        "disabled": make_draft(make_fan([1, 2], enabled=False), make_fan([1], -1.0)),
        "always-divided": make_draft(
            make_fan([1, 2, 3]), make_fan([1]), small_genome=0
        ),
    }
    for size in (19, 20, 21):
        longer = make_fan(range(1, size + 1), inputs=size)
        cases[f"{size}-genes"] = make_draft(longer, make_fan([1, 3], 1.0, inputs=size))
    rng = Rng(1)
    large = draw_large_genome(rng)
    for number in range(1, 4):
        cases[f"hundred-genes-{number}"] = make_draft(
            draw_relative(rng, large), draw_relative(rng, large)
        )
    return cases


def draw_distance(op: str, profile: Profile, rng: Rng, count: int = 2) -> Json:
    most = rng.choice([2, 4, 6]) if count == 2 else 2
    ancestor = draw_genome(rng, profile, most=most)
    values = {name: draw_whole(rng, 1, 8) / 4 for name in ("c1", "c2", "c3")}
    return {
        "genomes": [draw_relative(rng, ancestor) for _ in range(count)],
        "settings": {**values, "small_genome": rng.choice([0, 20])},
    }


def tailor_distance(request: Json, profile: Profile) -> None:
    """Remove the differences whose effect the declared conventions leave open."""
    settings = request["settings"]
    if profile.follows("excess", "disjoint"):
        settings["c1"] = settings["c2"] = profile.settings.get("c1", settings["c2"])
    if profile.follows("distance_genes", "all"):
        genomes = list_genomes(request)
        nodes = {node["id"]: node for genome in genomes for node in genome["nodes"]}
        for genome in genomes:
            genome["nodes"] = [nodes[id] | {"bias": 0.0} for id in sorted(nodes)]
            genome["links"] = [each | {"enabled": True} for each in genome["links"]]
    if "representatives" in request and profile.follows("representative", "closest"):
        request["genomes"] = request["representatives"] + request["genomes"]


def measure_distance(a: Weights, b: Weights, settings: Json, profile: Profile) -> float:
    c1, c2, c3 = settings["c1"], settings["c2"], settings["c3"]
    matching = a.keys() & b.keys()
    unmatched = c2 * (len(a) + len(b) - 2 * len(matching))
    if c1 != c2:
        last = min(max(a, default=-1), max(b, default=-1))
        unmatched += (c1 - c2) * sum(n > last for n in a.keys() ^ b.keys())
    longest = max(len(a), len(b), 1)
    n = 1 if longest < settings["small_genome"] else longest
    divisors = {"mean": len(matching) or 1, "sum": 1, "over_n": n}
    divisor = divisors[profile.conventions["weight_difference"]]
    difference = math.fsum([abs(a[key] - b[key]) / divisor for key in matching])
    return float(unmatched / n + c3 * difference)


def list_weights(genomes: list[Json]) -> list[Weights]:
    return [{e["innovation"]: e["weight"] for e in each["links"]} for each in genomes]


def compute_distance(request: Json, profile: Profile) -> Json:
    a, b = list_weights(request["genomes"])
    return {"distance": measure_distance(a, b, request["settings"], profile)}


def list_distance_traits(request: Json, profile: Profile) -> list[Candidate]:
    genomes = list_genomes(request)
    numbers = list_weights(genomes)
    pairs = list(combinations(numbers, 2))
    unmatched = any(a.keys() != b.keys() for a, b in pairs)
    differs = any(a[number] != b[number] for a, b in pairs for number in a.keys() & b)
    apart = any(not a.keys() & b for a, b in pairs)
    divided = max(map(len, numbers)) >= max(2, request["settings"]["small_genome"])
    enabled = all(link["enabled"] for genome in genomes for link in genome["links"])
    return [
        (SHAPE, "D4", "", not enabled),
        (SHAPE, "D3", "", unmatched and divided),
        (SHAPE, "D2", "no matching gene", unmatched and apart),
        (SHAPE, "D1", "no matching gene", apart),
        (SHAPE, "D1", "beside unmatched genes", unmatched and differs),
        (SHAPE, "D2", "", unmatched),
        (BASIC, "D1", "", True),
    ]


OPERATIONS = {
    "distance": Operation(
        list_distance_cases,
        draw_distance,
        make_number_judge(compute_distance),
        "D1",
        "distances",
        compute_distance,
        tailor_distance,
        list_distance_traits,
    )
}
