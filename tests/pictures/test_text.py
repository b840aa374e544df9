import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import refnet
from refnet.pictures.text import describe, trace
from tests.pictures.shapes import genome, genomes

FUNCTIONS = {
    "logistic": lambda z: (1 + math.tanh(z / 2)) / 2,
    "sum": lambda *terms: sum(terms),
    "product": lambda *terms: math.prod(terms),
}


def test_a_genome_in_full():
    links = [(-2, 1, -2), (-1, 1, 3), (1, 0, 1.5), (-2, 0, 9, False), (1, 2, 0.25)]
    assert describe(genome(2, 1, 2, links), ["age", "a\nb"], ["ill"]).splitlines() == [
        "Feed-forward genome: 2 inputs, 1 hidden unit, 1 output, 3 links; "
        "also 1 disabled link and 1 dead end.",
        "Inputs: x1 (age), x2 (a\\nb)",
        "Outputs: y0 (ill)",
        "",
        "h1 = logistic(0.5 + 3*x1 - 2*x2)",
        "y0 = logistic(0.5 + 1.5*h1)",
        "h2 = logistic(0.5 + 0.25*h1)  # a dead end",
        "",
        "Disabled links: x2 -> y0 (9)",
    ]


@given(
    genomes(st.sampled_from([-1.5, -0.25, 0.0, 0.75, 2.0])),
    st.sampled_from([1.0, 2.5]),
    st.sampled_from([1.0, -0.5]),
    st.sampled_from(["sum", "product"]),
)
def test_the_formulas_and_the_trace_are_true_when_run_as_python(
    genes, gain, response, how
):
    for node in genes["nodes"].values():
        node.update(gain=gain, response=response, aggregation=how)
    network = refnet.decode(genes)
    inputs = [0.5 - i for i in range(network.inputs)]
    formulas = describe(genes).split("\n\n")[1].replace("'", "_before")
    scope = {**FUNCTIONS, **{f"x{i}": x for i, x in enumerate(inputs, 1)}}
    symbols = re.findall(r"^\w+", formulas, re.MULTILINE)
    for _ in range(2):
        scope.update({f"{symbol}_before": scope.get(symbol, 0.0) for symbol in symbols})
        exec(formulas, scope)
        *_, output = blocks = trace(network, inputs).split("\n\n")
        for symbol, value in re.findall(r"(y\d+) = ([^,]+)", output):
            assert float(value) == pytest.approx(scope[symbol], abs=1e-5)
        for block in blocks[1:-1]:
            *_, numbers, z = block.rsplit("\n", 1)[0].split(" = ")
            assert eval(f"({numbers})", scope) == pytest.approx(
                float(z), rel=1e-4, abs=1e-4
            )


def test_softmax_is_a_last_step():
    network = refnet.layered([1, 2], output="softmax", weight_range=0)
    assert describe(network).endswith("outputs = softmax(y0, y1)")
    assert trace(network, [1.0]).endswith("Output, after softmax: y0 = 0.5, y1 = 0.5")


def test_long_formulas_are_wrapped_and_whole():
    text = describe(refnet.layered([50, 9, 1], seed=1))
    assert text.count("*") == 50 * 9 + 9
    assert max(map(len, text.splitlines())) <= 88


def test_a_network_too_large_to_list_gets_its_summary():
    assert describe(refnet.layered([50, 99, 1], seed=1)).splitlines() == [
        "Feed-forward network: 50 inputs, 99 hidden units, 1 output, 5,049 links.",
        "The network is too large to list.",
    ]
