"""No false alarm: refnet passes, and so does each convention once it is declared."""

import math
import random
import sys

import pytest

from refnet.oracle import catalog, check
from refnet.oracle.reference import answer_request
from tests.helpers import cli
from tests.oracle.library import HELLO, Library
from tests.oracle.tampering import has_formula, tamper

LIMITS = [n for n, c in catalog.CONVENTIONS.items() if not isinstance(c.values, str)]
BACKPROP = "loss gradient train"
SPECIES = "distance speciate"


@pytest.mark.slow
def test_refnet_passes_every_case_through_its_own_process():
    status, out, _ = cli("check", "--", sys.executable, "-m", "refnet", "serve")
    assert status == 0, out
    # One line: no warning, and no rule that was not checked.
    [summary] = out.splitlines()
    assert ": 0 faults, 0 departures, 0 warnings; " in summary


def test_a_second_implementation_passes():
    report = check(Library(), seed=1, only=HELLO["operations"])
    assert report.ok and report.passed > 350, report


@pytest.mark.slow
def test_a_typical_small_library_runs_most_of_the_suite():
    """One sigmoid, a bias input, no response, 32 bits, and constants for settings."""
    fixed = {
        "c1": 1,
        "c2": 1,
        "c3": 0.4,
        "small_genome": 20,
        "threshold": 3,
        "step": 0.5,
    }
    hello = {
        "protocol": 1,
        "precision": 32,
        "operations": answer_request({"op": "hello"})["operations"],
        "activations": {"logistic": 4.9},
        "conventions": {"bias": "input"},
        "settings": fixed,
    }
    library = Library("32 bits", "no bias", "sums as listed")

    def adapter(request):
        if request["op"] == "hello":
            return hello
        assert (
            fixed.items()
            >= {
                k: v for k, v in request.get("settings", {}).items() if k in fixed
            }.items()
        )
        if request["op"] in ("forward", "trace", "advance"):
            kinds = {
                (n["activation"], n["gain"], n["response"])
                for n in request["genome"]["nodes"]
            }
            assert kinds == {("logistic", 4.9, 1)}
            assert {row[-1] for row in request["rows"]} == {1}
            return library(request)
        return answer_request(request)

    report = check(adapter, cases=10)
    assert report.ok, report
    assert report.passed > 3 * report.unsupported


def test_32_bits_pass_only_at_their_own_tolerance():
    only = ["forward/one-link", "trace", "gradient", "train"]
    assert check(Library("32 bits", precision=32), only=only).ok
    assert not check(Library("32 bits"), only=["gradient/one-unit"]).ok


def edit_links(change):
    draw = random.Random(1)

    def edit(request, reply):
        parents = request.get("genomes") or [request.get("genome")]
        for child in reply["genomes"]:
            for index, link in enumerate(child["links"]):
                change(
                    link,
                    [
                        parent["links"][index % len(parent["links"])]
                        for parent in parents
                    ],
                    draw,
                )

    return edit


def blend(link, genes, draw):
    link["weight"] = (genes[0]["weight"] + genes[1]["weight"]) / 2


def mutate_by_gaussian(link, genes, draw):
    replaced = draw.random() < 0.1
    link["weight"] = (
        draw.gauss(0, 0.5) if replaced else draw.gauss(genes[0]["weight"], 0.25)
    )


def mutate_only_some(link, genes, draw):
    if draw.random() < 0.5:
        link["weight"] = genes[0]["weight"]


def move_halfway(request, reply):
    counts = [
        (n + len(group)) // 2 for n, group in zip(reply["counts"], request["fitnesses"])
    ]
    reply["counts"] = [request["total"] - sum(counts[1:]), *counts[1:]]


def give_at_least_eight(request, reply):
    counts = [max(8, count) for count in reply["counts"]]
    reply["counts"] = [request["total"] - sum(counts[1:]), *counts[1:]]


def wrap_library(quirk):
    return lambda conventions: Library(quirk, conventions=conventions)


def wrap_refnet(edit=None, settings=None):
    return lambda conventions: tamper(edit, settings, conventions=conventions)


CONVENTIONS = [
    ({"clamp": 4}, wrap_library("clamp at 4"), "forward predict"),
    ({"recurrence": "sequential"}, wrap_library("sequential"), "trace"),
    ({"recurrence": "delayed"}, wrap_library("delayed"), "trace"),
    ({"integration": "exponential"}, wrap_library("exponential"), "advance"),
    ({"excess": "disjoint"}, wrap_library("one coefficient"), SPECIES),
    ({"weight_difference": "sum"}, wrap_library("summed weights"), SPECIES),
    ({"weight_difference": "over_n"}, wrap_library("over n"), SPECIES),
    ({"distance_genes": "all"}, wrap_library("enabled flags add"), SPECIES),
    ({"placement": "nearest"}, wrap_library("nearest"), "speciate"),
    ({"representative": "closest"}, wrap_library("closest represents"), "speciate"),
    ({"squared_error": "whole"}, wrap_library("whole"), BACKPROP),
    ({"over_outputs": "mean"}, wrap_library("mean over outputs"), BACKPROP),
    ({"over_outputs": "mean_if_squared"}, wrap_library("mean if squared"), BACKPROP),
    ({"over_rows": "sum"}, wrap_library("sum over rows"), BACKPROP),
    ({"decayed": "all"}, wrap_library("biases decay"), "train"),
    ({"adam_epsilon": "raw"}, wrap_library("raw epsilon"), "train"),
    (
        {"genes": "ends"},
        wrap_refnet(edit_links(lambda g, *_: g.pop("innovation"))),
        "add_node/chain",
    ),
    (
        {"inheritance": "blend"},
        wrap_refnet(edit_links(blend)),
        "crossover/disabled-in-other",
    ),
    (
        {"weight_noise": "gaussian"},
        wrap_refnet(edit_links(mutate_by_gaussian)),
        "mutate_weights/rates",
    ),
    (
        {"weights_changed": "some"},
        wrap_refnet(edit_links(mutate_only_some)),
        "mutate_weights/rates",
    ),
    (
        {"weight_limit": 1},
        wrap_refnet(
            edit_links(lambda link, *_: link.update(weight=min(link["weight"], 1)))
        ),
        "mutate_weights/one-link mutate_weights/chain",
    ),
    (
        {"link_search": "one_try"},
        wrap_refnet(settings={"add_link_rate": 0.3}),
        "mutate/high-rates",
    ),
    (
        {"offspring": "halfway"},
        wrap_refnet(move_halfway),
        "offspring/sizes-differ offspring/far-ahead",
    ),
    ({"min_offspring": 8}, wrap_refnet(give_at_least_eight), "offspring/far-ahead"),
]


@pytest.mark.parametrize(
    ("declared", "make", "only"), CONVENTIONS, ids=lambda v: f"{v!s:.36}"
)
@pytest.mark.usefixtures("no_shrinking")
def test_a_convention_passes_once_it_is_declared(declared, make, only):
    assert check(make(declared), only=only.split(), cases=6)
    undeclared = check(make({}), only=only.split(), cases=3 * ("distance" in only))
    assert undeclared.failed
    # The oracle does not guess the value of a limit.
    if declared.keys().isdisjoint(LIMITS):
        hints = [each["declare"] for each in undeclared.to_json()["failures"]]
        assert ({"conventions": declared} in hints) == has_formula(declared), undeclared


def test_two_conventions_are_suggested_together_if_both_are_needed():
    report = check(Library("whole", "mean over outputs"), only=["loss"], cases=0)
    both = {"squared_error": "whole", "over_outputs": "mean"}
    assert next(iter(report.failures)).hint == {"conventions": both}


def test_a_rate_is_whatever_the_implementation_declares():
    rate = {"stay_disabled_rate": 0.5}
    adapter, only = tamper(settings=rate), ["crossover/disabled-in-fitter"]
    hello = {**answer_request({"op": "hello"}), "settings": rate}
    assert check(lambda r: hello if r["op"] == "hello" else adapter(r), only=only)
    [failure] = check(adapter, only=only).to_json()["failures"]
    suggested = failure["declare"]["settings"]["stay_disabled_rate"]
    assert (failure["rule"], suggested) == ("X3", pytest.approx(0.5, abs=0.02))


@pytest.mark.parametrize(
    ("library", "only", "hint"),
    [
        (Library("32 bits"), "gradient", {"precision": 32}),
        (Library("half steps"), "train", None),
        (Library("no decay"), "train", None),
        (Library("divides by shorter"), "distance", None),
    ],
)
def test_a_hint_is_given_only_if_it_holds(library, only, hint):
    report = check(library, only=[only], cases=0)
    assert report.to_json()["failures"][0]["declare"] == hint, report


def test_new_genes_may_have_any_numbers():
    def far_counters(request):
        return answer_request({**request, "next_node": 5000, "next_link": 9000})

    assert check(far_counters, only=["add_node", "add_link", "innovation"], cases=3)


@pytest.mark.parametrize("rounding", [math.floor, round])
def test_offspring_may_be_rounded_in_any_way(rounding):
    def edit(request, reply):
        lowest = min(map(min, request["fitnesses"]))
        shares = [
            sum(group) / len(group) - lowest + 1e-9 for group in request["fitnesses"]
        ]
        counts = [rounding(request["total"] * share / sum(shares)) for share in shares]
        counts[counts.index(max(counts))] += request["total"] - sum(counts)
        reply["counts"] = counts

    report = check(tamper(edit), only=["offspring"])
    assert report.ok, report
