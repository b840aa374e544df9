"""Predicting from Python, the model's file, and fuzzing."""

import copy
import json
import math
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import refnet
from refnet import RefnetError
from refnet.files import from_document, to_document
from refnet.tables import Problem, train
from tests.helpers import ROOT, cli
from tests.tables.samples import HEADER, fruit, text_of, write

LINKS = [
    {"source": -1, "weight": 1},
    {"source": -2, "weight": 4},
    {"source": -4, "weight": 2},
]
BY_HAND = {
    "format": "refnet",
    "version": 2,
    "kind": "model",
    "names": ["id", "x", "price", "colour"],
    "named": True,
    "separator": "comma",
    "decimal": None,
    "columns": [
        {
            "type": "numbers",
            "name": "x",
            "mean": 10,
            "standard_deviation": 2,
            "marks_missing": True,
            "tail": 3,
        },
        {"type": "categories", "name": "colour", "categories": ["blue", "red"]},
    ],
    "target": {
        "type": "numbers",
        "name": "price",
        "mean": 100,
        "standard_deviation": 10,
        "marks_missing": False,
        "tail": 3,
    },
    "network": {
        "inputs": 4,
        "outputs": [0],
        "units": [{"id": 0, "bias": 0, "activation": "identity", "links": LINKS}],
    },
}


@pytest.mark.parametrize(
    ("row", "price"),
    [
        ({"x": 12, "colour": "red"}, 130),
        ({"Colour ": "RED", "other": 1, "X": "12"}, 130),
        ({"x": 12, "colour": "unheard of"}, 110),
        ({"x": None, "colour": "blue"}, 140),
        ({"x": math.nan, "colour": "blue"}, 140),
        ({"x": 18, "colour": "blue"}, 100 + 10 * (3 + math.log(2))),
        ([7, 12, 999, "red"], 130),
        ([7, 12, "red"], 130),
        ([12, "red"], 130),
        ([7, 12, 999, None], 110),
    ],
)
def test_a_model_written_by_hand(row, price):
    assert from_document(BY_HAND).predict(row) == pytest.approx(price)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"x": 12}, "no column named 'colour'"),
        ({"x": 12, "X": 13, "colour": "red"}, "two columns are named"),
        ([12], "needs 4 columns, or 3 without the target"),
        (["a", 12, "red", ""], "no names to match them by"),
        (["twelve", "red"], "'twelve' is not a number"),
        ("new.csv", "use predict_table"),
    ],
)
def test_rows_that_do_not_fit(row, message):
    with pytest.raises(RefnetError, match=message):
        from_document(BY_HAND).predict(row)


def test_names_of_inputs_and_outputs():
    model = from_document(BY_HAND)
    assert model.input_names == ["x", "x=?", "colour=blue", "colour=red"]
    assert model.output_names == ["price"]


@pytest.mark.parametrize("target", ["size", "colour", "length"])
def test_a_saved_model_gives_the_same_bits(tmp_path, target):
    model = train(Problem([HEADER, *fruit()], target, seed=1), epochs=2)
    refnet.save(model, tmp_path / "model.json")
    loaded, rows = refnet.load(tmp_path / "model.json"), [HEADER, *fruit(seed=5)]
    assert loaded.layout == model.layout
    assert refnet.parameters(loaded.network) == refnet.parameters(model.network)
    assert loaded.predict_table(rows) == model.predict_table(rows)
    assert to_document(loaded)["kind"] == "model"


NEW_ROWS = [
    ["id", "length", "colour", "version", "price"],
    ["a", 0.7, "RED", "3.10", 44],
    ["b", "?", "", "3.9", 61.5],
    ["c", 95, "pink", "4.0", ""],
    ["d", "1.5", "aa", "3.1", 50],
]


def test_models_of_version_1_predict_what_they_did():
    saved = ROOT / "tests" / "saved"
    model = refnet.load(saved / "model-1-regression.json")
    prices = [
        50.17064892532581,
        50.506607627716804,
        50.32214272171471,
        50.16086080757415,
    ]
    assert model.predict_table(NEW_ROWS) == pytest.approx(prices, rel=1e-12)
    model = from_document(to_document(refnet.load(saved / "model-1-classes.json")))
    rows = [dict(zip(NEW_ROWS[0], row)) for row in NEW_ROWS[1:]]
    first = [model.probabilities(row)["3.1"] for row in rows]
    expected = [0.48798658968297, 0.41759341986193, 0.46751903320126, 0.57702420154786]
    assert first == pytest.approx(expected, rel=1e-12)


def test_models_of_version_2_predict_what_they_did():
    model = refnet.load(ROOT / "tests/saved/model-2.json")
    rows = [["length", "colour"], ["1.500", "NA"], ["2,5", "RED"], ["-", "pink"]]
    prices = [57.96117348825111, 6.1243928162847325, 35.672108873368884]
    assert model.predict_table(rows) == pytest.approx(prices, rel=1e-12)
    assert from_document(to_document(model)).layout == model.layout


def changed(path, value):
    document = place = copy.deepcopy(BY_HAND)
    for step in path[:-1]:
        place = place[step]
    place[path[-1]] = value
    return document


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (
            ["columns", 0, "standard_deviation"],
            0,
            r"columns\[0\].standard_deviation must be above 0",
        ),
        (["columns", 0, "mean"], "NaN", r"columns\[0\].mean must be"),
        (["columns", 0, "name"], "price", "must have different names"),
        (["columns", 0, "marks_missing"], False, "with 3 inputs"),
        (["columns", 1, "categories"], ["a", "a"], "without duplicates"),
        (["decimal"], ",", "unknown decimal"),
        (["network", "recurrent"], True, "feed-forward"),
    ],
)
def test_a_damaged_model_is_refused(path, value, message):
    with pytest.raises(RefnetError, match=message):
        from_document(changed(path, value))


def paths(data):
    for step in range(len(data)) if isinstance(data, list) else data:
        yield [step]
        if isinstance(data[step], (list, dict)):
            yield from ([step, *rest] for rest in paths(data[step]))


ODD = [None, True, 0, -1, 2, 1e308, 5e-324, [], ["x"], {}]
ODD += ["NaN", "", "x", "categories", "\ud800"]


@settings(max_examples=300)
@given(st.sampled_from(list(paths(BY_HAND))), st.sampled_from(ODD))
def test_any_model_file_gives_a_number_or_an_error(path, value):
    with suppress(RefnetError):
        assert math.isfinite(from_document(changed(path, value)).predict([1e99, "red"]))


WORDS = "? 0 1 2 -1e100 1e-200 1,5 1.234 a A x colour red ' \" =1 2024-01-02 Total - id"
MORE_WORDS = ["", " ", "3 kg", "#", "# x", "10:30", "@relation", "@attribute x real"]
CELLS = st.sampled_from(WORDS.split() + MORE_WORDS) | st.text(max_size=3)
GRIDS = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(CELLS, min_size=width, max_size=width), max_size=12)
)
TEXTS = st.builds(text_of, GRIDS, st.sampled_from(",;\t |")) | st.text(
    ",;\t \n\r\"'1.a", max_size=30
)


@settings(max_examples=80)
@given(TEXTS, st.sampled_from([[], ["--header"], ["--no-header"]]), st.booleans())
def test_any_table_gives_a_result_or_one_message(tmp_path, text, header, lenient):
    table, model = (
        write(tmp_path, text),
        write(tmp_path, json.dumps(BY_HAND), "model.json"),
    )
    options = ["--task", "classes", "--categories", 1] * lenient + [
        "--epochs",
        1,
        "--seed",
        1,
    ]
    for command in [
        ["predict", model, table],
        ["train", table, "--out", model, *options],
        ["predict", model, table, "--json"],
    ]:
        status, _, err = cli(*command, *header)
        assert status in (0, 2)
        assert status == 0 or all("table.csv" in line for line in err[:-1].split("\n"))
