"""Tables and rows that come from Python: lists, dicts, data frames and series."""

import math

import pytest

from refnet import RefnetError, tables
from tests.tables.samples import HEADER, fruit


class Series:
    """Like pandas': it has labels, but iterating gives its values."""

    def __init__(self, labels, values):
        self.values = dict(zip(labels, values))
        self.keys = self.values.keys
        self.get = self.values.get

    def __iter__(self):
        return iter(self.values.values())


class Frame:
    """Like pandas': iterating gives the labels of its columns."""

    def __init__(self, rows, columns):
        self.rows = rows
        self.columns = columns

    def __getitem__(self, label):
        return Series(
            range(len(self.rows)), [r[self.columns.index(label)] for r in self.rows]
        )

    def __iter__(self):
        return iter(self.columns)


FORMS = {
    "frame": Frame,
    "dicts": lambda rows, names: [dict(zip(names, row)) for row in rows],
    "series": lambda rows, names: [Series(names, row) for row in rows],
    "dict of lists": lambda rows, names: dict(zip(names, zip(*rows))),
    "dict of dicts": lambda rows, names: {
        name: dict(enumerate(column)) for name, column in zip(names, zip(*rows))
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_labelled_tables_are_read_by_their_labels(form):
    plain = tables.Problem([HEADER, *fruit()], seed=1)
    problem = tables.Problem(FORMS[form](fruit(), HEADER), seed=1)
    assert (problem.layout, problem.values) == (plain.layout, plain.values)
    model = tables.train(problem, epochs=15)
    new = fruit(4, seed=3)
    backwards = FORMS[form]([row[::-1] for row in new], HEADER[::-1])
    assert model.predict_table(backwards) == [row[-1] for row in new]
    assert model.predict(Series(HEADER[::-1], new[0][::-1])) == new[0][-1]


def test_a_label_may_be_a_number():
    frame = Frame([[0.5 * i, 0.1 * i, 0.2 * i] for i in range(5)], [0, 1, 2])
    assert tables.Problem(frame, 1).truths[1] == 0.1


def test_an_absent_key_or_a_nan_is_a_missing_value():
    rows = [{"x": 1.5, "y": 1}, {"y": 2}, {"y": 4, "x": math.nan}]
    assert tables.Problem(rows).values == [(1.5,), (None,), (None,)]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (3, "must be a file or rows"),
        (["a,b", "1,2"], "each row of a table must be a list"),
        ([{"a": 1}, [2]], "either all .* have labels, or none"),
        ({"a": [1, 2], "b": [3]}, "the same length"),
        (Frame([[1, 2]], ["a", "a"]), "have the same label"),
    ],
)
def test_other_values_get_a_message(source, message):
    with pytest.raises(RefnetError, match=message):
        tables.Problem(source)


def test_one_row_is_read_by_the_same_rules_as_a_file():
    rows = [[x * 7.5, "yes" if x > 10 else "no"] for x in range(1, 21)]
    model = tables.train(tables.Problem([["income", "rich"], *rows], seed=1), epochs=1)
    assert model.probabilities({"income": "30,5"}) == model.probabilities([30.5])
    assert model.probabilities([1.234]) != model.probabilities([1234])
    with pytest.raises(RefnetError, match="'30,000' can be read in two ways"):
        model.predict({"income": "30,000"})
