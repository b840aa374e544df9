import csv
import math

import pytest

import refnet
from refnet import tables
from refnet.export import source_code
from refnet.rng import Rng
from refnet.tables.columns import Categories
from tests.export.running import RUNNERS, STRICT, close_to, each_language, output_of
from tests.helpers import ROOT, cli

HEADER = ['size "cm" */', "colour\\", "weight ??/", "answer"]
COLOURS = ["red", "Dark Green", 'b"l\\ue </script> ??/', "é名", None]
LABELS = {2: ["no", 'y"es\\'], 3: ["__proto__", "é??/", "$x */"]}
# Each row has the columns that the model uses. In C a cell is a number or a text.
TYPED_ROWS = [
    *([1.5, colour, 20.0] for colour in COLOURS),
    [None, "RED", None],  # The last column had no missing value in training.
    [1e9, "dark green", -1e9],  # far out in the tails
    [0.0, "unseen", 0.0],
]
SPELLED_ROWS = [["NA", " dark GREEN ", ""], [math.nan, "n/a", 1], [1, math.nan, 1]]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """For two classes, three, and a number."""
    folder = tmp_path_factory.mktemp("models")
    rng = Rng(1)
    for classes in (2, 3, None):
        rows = [HEADER]
        for index in range(60):
            size = None if index % 9 == 0 else rng.within(3)
            weight = 20 + rng.within(9)
            answer = LABELS[classes][index % 5 % classes] if classes else 7 * weight
            rows.append([size, COLOURS[index % 5], weight, answer])
        table = folder / f"{classes}.csv"
        with open(table, "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        out = folder / f"{classes}.json"
        assert cli("train", table, "--epochs", 8, "--seed", 1, "--out", out).status == 0
    return [folder / f"{classes}.json" for classes in (2, 3, None)]


@each_language
def test_an_exported_model_gives_predicts_answers(language, models, tmp_path):
    rows = list(TYPED_ROWS)
    if language != "c":
        rows += SPELLED_ROWS
        rows.append([*TYPED_ROWS[0], "with the target"])
        rows.append(dict(zip(HEADER[2::-1], TYPED_ROWS[1][::-1])))
    assert_same_answers(models, rows, language, tmp_path)


@each_language
def test_an_exported_model_of_version_1_gives_predicts_answers(language, tmp_path):
    classes = ROOT / "tests/saved/model-1-classes.json"
    rows = [[0.7, "RED", 44], [None, None, 61.5], [95, "pink", None], [9, "aa", 70]]
    assert_same_answers([classes], rows, language, tmp_path)
    regression = ROOT / "tests/saved/model-1-regression.json"
    rows = [[0.7, "RED", "3.1"], [None, None, "3.9"], [95, "AA", "4"]]
    assert_same_answers([regression], rows, language, tmp_path)


@each_language
def test_a_code_for_missing_values_is_remembered(language, tmp_path):
    rows = [[i / 2 if i % 4 else -999, ["1", "2.0", "x"][i % 3], i] for i in range(30)]
    problem = tables.Problem(rows, seed=1, missing=-999, categories=2)
    refnet.save(tables.train(problem, epochs=2), tmp_path / "model.json")
    rows = [[-999, "1"], [3, "2.0"]] + [[3, 1.0], [3, 2]] * (language != "c")
    assert_same_answers([tmp_path / "model.json"], rows, language, tmp_path)


@each_language
@pytest.mark.parametrize("kept", [["colour\\=red", "weight ??/"], ['size "cm" */=?']])
def test_only_the_columns_in_use_are_needed(language, kept, models, tmp_path):
    model = refnet.load(models[2])
    idle = {at for at, name in enumerate(model.input_names) if name not in kept}
    for unit in model.network.units:
        unit.links = [link for link in unit.links if link.source not in idle]
    places = [i for i, name in enumerate(HEADER) if name in "".join(kept)]
    job = [["predict", [row[i] for i in places]] for row in TYPED_ROWS]
    code = source_code(model, language)
    assert f"INPUTS = {len(kept)}" in code and "Dark Green" not in code
    expected = [close_to(model.predict(row)) for row in TYPED_ROWS]
    assert RUNNERS[language]([(code, job)], tmp_path) == [expected]


@pytest.mark.parametrize("language", ["js", "python"])
def test_a_name_begins_every_name_in_a_module(language, models, tmp_path):
    code = cli("export", models[1], "--to", language, "--name", "fruit").out
    answers = RUNNERS[language]([(code, [["fruit_predict", TYPED_ROWS[0]]])], tmp_path)
    assert answers == [[refnet.load(models[1]).predict(TYPED_ROWS[0])]]


SHARED_PROGRAM = """
int main(void) {
    const a_Cell row[A_COLUMNS] = {{1.5, NULL}, {0, "red"}, {NAN, NULL}};
    const c_Cell other[C_COLUMNS] = {{1.5, NULL}, {0, "red"}, {20, NULL}};
    return a_predict(row) == b_labels[0] || c_predict(other) < 0;
}
"""


@pytest.mark.parametrize(
    "compiler",
    [
        ["avr-gcc", "-mmcu=atmega2560", "-Os", *STRICT],
        ["avr-g++", "-mmcu=atmega2560", "-Os", *STRICT[1:], "-std=c++11"],
        ["g++", *STRICT[1:], "-std=c++11"],
    ],
    ids=lambda command: command[0],
)
def test_named_models_share_a_program_in_c_and_cpp(compiler, models, tmp_path):
    files = dict(zip("abcd", [*models, ROOT / "tests/saved/network-1.json"]))
    for name, path in files.items():
        cli(
            "export", path, "--to", "c", "--name", name, "--out", tmp_path / f"{name}.c"
        )
    includes = "".join(f'#include "{name}.c"\n' for name in files)
    (tmp_path / "main.c").write_text(includes + SHARED_PROGRAM)
    output_of([*compiler, "main.c", "-o", "main", "-lm"], tmp_path)
    assert (tmp_path / "main").exists()


def assert_same_answers(paths, rows, language, folder):
    work = []
    expected = []
    for path in paths:
        model = refnet.load(path)
        job = [["predict", row] for row in rows]
        if isinstance(model.layout.target, Categories):
            job += [["probabilities", row] for row in rows]
        work.append((cli("export", path, "--to", language).out, job))
        answers = [getattr(model, name)(row) for name, row in job]
        assert len(set(map(repr, answers[-len(rows) :]))) > 1
        if language == "c":
            answers = [[*x.values()] if isinstance(x, dict) else x for x in answers]
        expected.append([close_to(answer) for answer in answers])
    assert RUNNERS[language](work, folder) == expected


def exported_predict(path):
    module = {}
    exec(source_code(refnet.load(path), "python"), module)
    return module["predict"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["1.234", "red", 1], "'1.234' is not a plain number"),
        ([float("inf"), "red", 1], "inf is not a plain number"),
        ([1, "red"], "a row needs 3 cells"),
    ],
)
def test_an_unreadable_row_is_refused(row, cause, models):
    with pytest.raises(ValueError, match=cause):
        exported_predict(models[0])(row)
