"""The committed vectors, and the oracle's arithmetic beside 50-digit decimals."""

import json
from decimal import Decimal, localcontext
from functools import cache
from math import prod
from statistics import median

import pytest

from tests.helpers import ROOT
from tests.oracle.library import HELLO, Library
from tests.oracle.vectors import ANSWERS, format_file

FOLDER = ROOT / "data" / "vectors"


@cache
def read_vectors(op):
    return json.loads((FOLDER / f"{op}.json").read_text(), parse_constant=pytest.fail)


def flatten(value, path=""):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    found = {}
    for key, item in items:
        nested = isinstance(item, (dict, list)) and item
        found.update(
            flatten(item, f"{path}/{key}") if nested else {f"{path}/{key}": item or 0}
        )
    return found


def test_there_is_a_file_for_each_deterministic_operation_and_500_cases():
    assert {path.stem for path in FOLDER.iterdir()} == set(ANSWERS)
    assert sum(len(read_vectors(op)["cases"]) for op in ANSWERS) >= 500


@pytest.mark.parametrize("op", ANSWERS)
def test_the_vectors_have_not_drifted_from_the_code(op):
    fresh, kept = json.loads(format_file(op)), read_vectors(op)
    assert {**fresh, "cases": len(fresh["cases"])} == {
        **kept,
        "cases": len(kept["cases"]),
    }
    for new, old in zip(fresh["cases"], kept["cases"]):
        assert {**new, "reply": None} == {**old, "reply": None}, "run `make vectors`"
        if new["reply"] != old["reply"]:  # The last bit may differ between platforms.
            assert flatten(new["reply"]) == pytest.approx(
                flatten(old["reply"]), rel=1e-12, abs=1e-12
            )


@pytest.mark.parametrize("op", HELLO["operations"])
def test_a_small_library_can_pick_its_vectors_by_their_tags(op):
    have = {"activation:logistic", "aggregation:sum", "gain:1", "gain:4.9"}
    cases = [case for case in read_vectors(op)["cases"] if have >= set(case["needs"])]
    library = Library(
        "sums as listed", *["no bias"] * (op in ("forward", "trace", "advance"))
    )
    assert len(cases) >= 20
    for case in cases:
        reply = library(case["request"])
        if "refused" in case["reply"]:
            assert "refused" in reply
        else:
            assert flatten(reply) == pytest.approx(
                flatten(case["reply"]), rel=1e-10, abs=1e-10
            )


def sine(z):
    term, total = z, z
    for n in range(2, 300, 2):
        term *= -z * z / (n * (n + 1))
        total += term
    return total


ZERO, ONE = Decimal(0), Decimal(1)
SCALE, ALPHA = Decimal("1.0507009873554805"), Decimal("1.6732632423543772")
FORMULAS = {  # From the table in docs/spec.md.
    "logistic": lambda z: 1 / (1 + (-z).exp()),
    "tanh": lambda z: 1 - 2 / ((2 * z).exp() + 1),
    "relu": lambda z: max(z, ZERO),
    "identity": lambda z: z,
    "abs": abs,
    "clamped": lambda z: min(max(z, -ONE), ONE),
    "cube": lambda z: z**3,
    "elu": lambda z: z if z > 0 else z.exp() - 1,
    "exp": lambda z: z.exp(),
    "gauss": lambda z: (-z * z).exp(),
    "hat": lambda z: max(1 - abs(z), ZERO),
    "inv": lambda z: 1 / z if z else ZERO,
    "lelu": lambda z: z if z > 0 else z / 200,
    "log": lambda z: max(z, Decimal("1e-7")).ln(),
    "selu": lambda z: SCALE * (z if z > 0 else ALPHA * (z.exp() - 1)),
    "sin": sine,
    "softplus_fifth": lambda z: (1 + z.exp()).ln() / 5,
    "square": lambda z: z * z,
    "sum": sum,
    "product": prod,
    "max": lambda terms: max(terms, default=0),
    "min": lambda terms: min(terms, default=0),
    "maxabs": lambda terms: max(terms, key=abs, default=0),
    "median": lambda terms: median(terms or [0]),
    "mean": lambda terms: sum(terms) / len(terms) if terms else 0,
}


def compute_exact_outputs(request):
    made = request.get("genome") or request["network"]
    nodes = {node["id"]: node for node in made.get("nodes") or made["units"]}
    outputs = made["outputs"] if "units" in made else range(made["outputs"])

    def unit(id, read):
        node = nodes[id]
        links = node.get("links") or [
            link
            for link in made.get("links", [])
            if link["enabled"] and link["target"] == id
        ]
        terms = [Decimal(link["weight"]) * read(link["source"]) for link in links]
        total = Decimal(node["response"]) * FORMULAS[node["aggregation"]](terms)
        return FORMULAS[node["activation"]](
            Decimal(node["gain"]) * (Decimal(node["bias"]) + total)
        )

    def value(id):
        if id not in values:
            values[id] = unit(id, value)
        return values[id]

    state = dict.fromkeys(nodes, ZERO) if made["recurrent"] else {}
    for row in request["rows"]:
        values = {**state, **{-1 - index: Decimal(x) for index, x in enumerate(row)}}
        state = {id: unit(id, value) for id in state}
        ys = [state[id] if state else value(id) for id in outputs]
        yield (
            [y.exp() / sum(x.exp() for x in ys) for y in ys] if made["softmax"] else ys
        )


@pytest.mark.parametrize("op", ["forward", "trace", "predict"])
def test_forward_passes_agree_with_50_digits(op):
    cases = [
        case
        for case in read_vectors(op)["cases"]
        if "outputs" in case["reply"] and "non_finite" not in case["needs"]
    ]
    assert len(cases) > 80
    with localcontext() as context:
        context.prec = 50
        for case in cases:
            exact = [
                [float(y) for y in row]
                for row in compute_exact_outputs(case["request"])
            ]
            expected = pytest.approx(flatten(exact), rel=1e-13, abs=1e-13)
            assert flatten(case["reply"]["outputs"]) == expected, case["name"]
