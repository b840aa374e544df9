"""A table as people save it gives the same cells, or a message that names the cause."""

import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from refnet import RefnetError
from refnet.tables import Problem
from refnet.tables.cells import parse_hours, parse_number
from refnet.tables.table import Table
from tests.tables.samples import HEADER, fruit, text_of, write


def decimal_commas(text):
    return text.replace(".", ",")


def with_units(rows, length, weight, separator=","):
    rows = [
        r
        if r == HEADER
        else [r[0], length.format(r[1]), r[2], weight.format(r[3]), r[4]]
        for r in rows
    ]
    return text_of(rows, separator)


FORMS = {
    "plain": text_of,
    "semicolons": lambda r: text_of(r, ";"),
    "decimal commas": lambda r: decimal_commas(text_of(r, ";")),
    "tabs": lambda r: text_of(r, "\t"),
    "tabs and decimal commas": lambda r: decimal_commas(text_of(r, "\t")),
    "bars": lambda r: text_of(r, " | "),
    "aligned": lambda r: text_of([[c.rjust(9) for c in row] for row in r], ""),
    "aligned with decimal commas": lambda r: decimal_commas(text_of(r, "   ")),
    "spaces after commas": lambda r: text_of(r, ", "),
    "double quotes": lambda r: text_of([[f'"{c}"' for c in row] for row in r]),
    "single quotes": lambda r: text_of([[f"'{c}'" for c in row] for row in r]),
    "quoted decimal commas": lambda r: text_of(
        [[decimal_commas(f'"{c}"') for c in x] for x in r]
    ),
    "BOM and CRLF": lambda r: "\ufeff" + text_of(r).replace("\n", "\r\n"),
    "CR": lambda r: text_of(r).replace("\n", "\r"),
    "blank rows": lambda r: "\n" + text_of(r).replace("\n", "\n \n") + ",,,,\n",
    "no final newline": lambda r: text_of(r).rstrip(),
    "separators at the ends": lambda r: text_of(r).replace("\n", ",\n"),
    "the same but for line 1": lambda r: (
        text_of(r[:1]) + text_of(r[1:]).replace("\n", ",\n")
    ),
    "separators at the end of one row": lambda r: text_of(r).rstrip() + ",,\n",
    "title": lambda r: "Fruit, as weighed\n" + text_of(r),
    "padded title": lambda r: "Fruit,,,,\n,,,,\n" + text_of(r),
    "comments": lambda r: "# made by hand\n" * 300 + "# as ever\n" + text_of(r),
    "spaces, then a tab": lambda r: "".join(
        "   ".join([*row[:4], ""]) + f'\t"{row[4]}"\n' for row in r
    ),
    "units": lambda r: with_units(r, "{} kg", "${}"),
    "units and decimal commas": lambda r: decimal_commas(
        with_units(r, "{}%", "{}\xa0€", ";")
    ),
    "Excel's separator line": lambda r: "sep=;\n" + text_of(r, ";"),
}


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(tmp_path, form, named):
    data = fruit()
    path = write(tmp_path, FORMS[form]([HEADER] * named + data))
    problem = Problem(path, seed=1)
    assert problem.layout.names == (
        HEADER if named else [f"column {n}" for n in range(1, 6)]
    )
    colours = ["blue", "green", "red"]
    expected = [(float(row[1]), colours.index(row[2]), float(row[3])) for row in data]
    assert problem.values == expected
    assert problem.truths == [["big", "small"].index(row[4]) for row in data]
    # `predict`, which knows the columns, must read the same values.
    assert problem.layout.read(problem.layout.read_table(path)) == expected


@pytest.mark.parametrize(
    ("cell", "mark", "value"),
    [
        (".28", ".", 0.28),
        ("02208", ".", 2208),
        ("-1.5E+3", ".", -1500),
        ("−2", ".", -2),
        ("１２", ".", 12),
        ("1,234.5", ".", 1234.5),
        ("1.234,5", ",", 1234.5),
        ("1\u00a0234,5", ",", 1234.5),
        *[
            (c, ".", None)
            for c in ["1,5", "0,125", "1_0", "inf", "1e999", "10²", "1 2", "-", ""]
        ],
    ],
)
def test_numbers(cell, mark, value):
    assert parse_number(cell, mark) == value


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a,b\n1.234,x\n2.345,y\n", [1.234, 2.345]),
        ("a;b\n1.234;0,5\n2.345;1,5\n", [1234, 2345]),
        ("a;b\n1.234;0.5\n2.345;1.5\n", [1.234, 2.345]),
        ("a\tb\n1,234\t0,5\n2,345\t1,5\n", [1.234, 2.345]),
        ("a;b\n1,5;0.5\n2,345;1.5\n", [1.5, 2.345]),
        ('a,b\n"1,234",0.5\n"2,345",1.5\n', [1234, 2345]),
    ],
)
def test_other_cells_settle_the_decimal_mark(tmp_path, text, values):
    assert Table(write(tmp_path, text)).read_numbers(0) == values


@pytest.mark.parametrize(
    "text",
    [
        "a;b\n1.234;x\n2.345;y\n",
        "a\tb\n1,234\tx\n2,345\ty\n",
        'a,b\n1.234,"1,2"\n2.345,"3,4"\n',
        "a;b\n1,234;1.2\n2,345;1.3\n",
    ],
)
def test_an_ambiguous_mark_is_asked_for(tmp_path, text):
    path = write(tmp_path, text)
    with pytest.raises(
        RefnetError, match="line 2, column 'a': '1.234' can be read in two ways"
    ):
        Table(path, header=True).read_numbers(0)
    readings = {
        Table(path, True, decimal=mark).read_numbers(0)[0]
        for mark in ["point", "comma"]
    }
    assert readings == {1.234, 1234}


@pytest.mark.parametrize(
    ("first", "body", "named"),
    [
        ("colour,size\n", "red,big\nblue,small\n", True),
        ("red,small\n", "red,big\nblue,small\n", False),
        ("pink,small\n", "red,big\nblue,small\n", False),
        (",x,y\n", "0,1.5,a\n1,2.5,b\n", True),
        ("?,2.5,a\n", "0,1.5,a\n1,2.5,b\n", False),
        ("oops,2.5,a\n", "0,1.5,a\n1,2.5,b\n", None),
        ("0,1,2\n", "5,1.5,0\n1,2.5,1\n", None),
        ("400,450,kind\n", "5,1.5,a\n1,2.5,b\n", None),
    ],
)
def test_the_header_is_guessed_or_asked_for(tmp_path, first, body, named):
    path = write(tmp_path, first + body * 12)
    if named is None:
        with pytest.raises(
            RefnetError, match="line 1: cannot tell .* --header or --no-header"
        ):
            Table(path)
        assert [len(Table(path, header).lines) for header in (True, False)] == [24, 25]
    else:
        assert Table(path).named is named


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no data"),
        ("a,b\n", "there is a header but no rows"),
        ("a b c\n1 2 3\n\n4 5\n6 7 8\n", "line 4: the header has 3 cells.* has 2"),
        ("1,7,2,9\n1,5,3\n4,5,6\n6,7,8\n", "line 1: most rows have 3 cells"),
        ("a,b\nkg,cm\n1,2\n3,4\n", "line 2: this row is a second header"),
        (
            "a,b,c\n,Answer,Answer\n" + "1,no,tea\n2,yes,ale\n" * 10,
            "line 2: this row is a second",
        ),
        ('a,b\n1,"x\n2,y\n3,z\n', 'line 2: a cell that opens with "'),
        ("'a','b'\n'1' ,'x'\n", "line 2: a cell that opens with '.* no space after"),
        ("a,b\n1,x\na,b\n2,y\n", "line 3: this row is a second header"),
        (
            "a,b\nx,1\ny,2\nTotal,3\n",
            "line 4, column 'a': 'Total' seems to begin a row of totals",
        ),
        ("a,b\n1,\0\n", "line 2: found a NUL.* --encoding"),
        ("a,b\n1," + "x" * 200_000, "line 2: a cell is too long"),
    ],
    ids=lambda text: text[:20].replace("\0", ""),
)
def test_damage_is_named(tmp_path, text, message):
    with pytest.raises(RefnetError, match=message):
        Table(write(tmp_path, text))


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("separator", "written"),
    [
        (",", "a;b"),
        (",", '"a;b"'),
        (",", "a|b"),
        (",", "flat 1 floor 2"),
        (";", "Smith, J, Jr"),
        ("\t", "a, b; c"),
        ("   ", "dark blue"),
    ],
)
def test_another_separator_within_cells(tmp_path, separator, written, named):
    data = [["x", "y", "z"]] * named + [[f"{i}.5", written, "7"] for i in range(5)]
    data[-1][1] = "one" if separator.isspace() else written
    read = Table(write(tmp_path, text_of(data, separator)))
    assert [column[0] for column in read.columns] == ["0.5", written.strip('"'), "7"]


def test_lines_are_counted_through_quoted_breaks(tmp_path):
    read = Table(write(tmp_path, 'a,b\n1,"x,\n""y"""\n\n2,z\n'))
    assert (read.lines, read.columns[1]) == ([2, 5], ['x,\n"y"', "z"])


def test_repeated_and_empty_names_are_made_distinct():
    assert Table([["x", "x", ""], [1, 2, 3]], True).names == [
        "x",
        "x (column 2)",
        "column 3",
    ]


@pytest.mark.parametrize(
    "text",
    ["," * 20_000 + "1", "\n" * 2_000_000 + "1", "1" * 1_000_001],
    ids=["columns", "lines", "line"],
)
def test_limits(tmp_path, text):
    with pytest.raises(RefnetError, match="limit"):
        Table(write(tmp_path, text), separator="comma")


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("08:30", 8.5),
        ("23:00:36", 23.01),
        ("12:15 am", 0.25),
        ("12:15 PM", 12.25),
        ("2:30 p.m.", 14.5),
        ("45:30", None),
        ("2:1", None),
    ],
)
def test_times_of_day(cell, value):
    assert parse_hours(cell) == pytest.approx(value)


@given(st.lists(st.text("ab'\", ", min_size=1), min_size=1, max_size=5))
def test_what_csv_writes_is_read_back(tmp_path, notes):
    notes = [f"{note}b".strip() for note in notes]
    text = io.StringIO()
    csv.writer(text).writerows([i + 0.5, note, 7] for i, note in enumerate(notes))
    read = Table(write(tmp_path, text.getvalue()), False, "comma")
    assert read.columns[1] == notes


def test_single_quotes_may_hold_the_separator(tmp_path):
    read = Table(write(tmp_path, "1,'a, b'\n2,'it''s'\n3,rock 'n' roll\n"), False)
    assert read.columns[1] == ["a, b", "it's", "rock 'n' roll"]


TREES = [["4.4", "7.5", "oak"], ["1.2", "6.6", "elm"], ["8.5", "5.7", "oak"]]
NUMBERED = [[3 * i + 1, *row] for i, row in enumerate(TREES)]
ARFF = """% A comment, with commas, and it's long
@RELATION trees

@attribute width NUMERIC
@attribute 'depth' real
@attribute kind{oak, elm}
@data
4.4, 7.5, oak % the first, and oldest
% between
1.2 6.6\t'elm'
8.5,5.7,"oak"
"""


@pytest.mark.parametrize(
    "text",
    [
        ARFF,
        "# width depth kind\n" + text_of(TREES, " "),
        "# in metres\n# width,depth,kind\n" + text_of(TREES),
        "# all in metres\nwidth depth kind\n" + text_of(TREES, " "),
        '"width" "depth" "kind"\n' + text_of(NUMBERED, " "),
        "width\tdepth\tkind\n" + text_of(NUMBERED, "\t"),
        '"","width","depth","kind"\n' + text_of(NUMBERED),
    ],
)
@pytest.mark.parametrize("name", ["table.txt", "table.txt.gz", "table.xls"])
def test_what_weka_numpy_and_r_write(tmp_path, text, name):
    data = gzip.compress(text.encode()) if name.endswith(".gz") else text.encode()
    (tmp_path / name).write_bytes(data)
    problem = Problem(tmp_path / name)
    assert problem.layout.list_input_names() == ["width", "depth"]
    assert problem.values == [(4.4, 7.5), (1.2, 6.6), (8.5, 5.7)]
    assert problem.truths == [1, 0, 1]


@pytest.mark.parametrize("name", ["#", "# of rooms"])
def test_a_name_may_start_as_a_comment_does(tmp_path, name):
    table = Table(write(tmp_path, f"{name},depth,kind\n" + text_of(TREES)))
    assert table.names == [name, "depth", "kind"]


def test_padded_titles_above_a_header_are_skipped(tmp_path):
    titles = "Trees,,\nMeasured:,in May,\n"
    table = Table(write(tmp_path, titles + "width,depth,kind\n" + text_of(TREES)))
    assert (table.names, table.lines) == (["width", "depth", "kind"], [4, 5, 6])


def test_a_header_that_lacks_a_name_does_not_cost_a_column(tmp_path):
    with pytest.raises(RefnetError, match="line 2: the header has 2 cells"):
        Table(write(tmp_path, "width,depth\n" + text_of(TREES)))


def test_arff_declares_the_kinds(tmp_path):
    head = "@relation r\n@attribute 'a b' {1,2}\n@attribute y integer\n@data\n"
    problem = Problem(write(tmp_path, head + "1,0\n2,1\n?,1\n"))
    assert problem.layout.list_input_names() == ["a b=?", "a b=1", "a b=2"]
    assert problem.task == "regression"


def test_arff_has_wekas_quotes_and_only_one_missing_value(tmp_path):
    head = "@relation r\n@attribute x real\n@attribute y {NA,'5% \\'a\\', b'}\n@data\n"
    problem = Problem(write(tmp_path, head + "1,NA\n2,'5% \\'a\\', b'\n3,?\n"))
    assert problem.layout.target.categories == ["5% 'a', b", "NA"]
    assert problem.truths == [1, 0, None]


@pytest.mark.parametrize("remarks", [0, 1, 3, 4])
def test_rows_may_leave_off_empty_last_cells(tmp_path, remarks):
    rows = [[i, 2.5 * i, "seen"][: 3 if i < remarks else 2] for i in range(5)]
    table = Table(write(tmp_path, [["a", "b", "remark"], *rows]))
    assert (table.names, table.read_numbers(1)) == (
        ["a", "b", "remark"],
        [0, 2.5, 5, 7.5, 10],
    )
    assert table.columns[2] == ["seen"] * remarks + [""] * (5 - remarks)


def test_the_targets_name_settles_an_ambiguous_header(tmp_path):
    path = write(tmp_path, [["width", 2015, 2], *(row[:2] + [7] for row in TREES)])
    assert Problem(path, "2015").truths == [7.5, 6.6, 5.7]
    with pytest.raises(RefnetError, match="cannot tell"):
        Problem(path, "2")  # It may be the column's number.


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", ["t.csv", "t.csv.gz"])
def test_another_encoding_is_asked_for_and_read(tmp_path, encoding, name):
    data = "drink,°C\nthé,1.5\ncafé,2.5\n".encode(encoding)
    (tmp_path / name).write_bytes(gzip.compress(data) if ".gz" in name else data)
    with pytest.raises(RefnetError, match="line 1: not UTF-8 text; give --encoding"):
        Table(tmp_path / name)
    table = Table(tmp_path / name, encoding=encoding)
    assert (table.names, table.columns[0]) == (["drink", "°C"], ["thé", "café"])


@pytest.mark.parametrize("encoding", ["cp", "hex", "undefined"])
def test_an_unknown_encoding_gets_a_message(tmp_path, encoding):
    with pytest.raises(RefnetError, match=f"unknown encoding '{encoding}'"):
        Table(write(tmp_path, TREES), encoding=encoding)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("t.arff", ARFF.encode() + b"{0 1.5}\n", "line 12: .* a sparse ARFF row"),
        ("t.arff", ARFF.encode() + b"1,2\n", "line 12: the header has 3 cells"),
        ("t.arff", ARFF.encode() + b"1,2,oak,{3}\n", "line 12: .* has a weight"),
        ("t.arff", b"@relation r\n1,2\n", "needs @attribute lines"),
        ("t.csv.gz", gzip.compress(b"1,2\n")[:-9], "cannot be read: Compressed file"),
        ("t.csv.gz", gzip.compress(b"\xff,2\n"), "line 1: not UTF-8 text"),
        (
            "t.xlsx",
            b"PK\x03\x04\xff",
            "t.xlsx: this is a .* workbook; save its sheet as CSV",
        ),
    ],
    ids=range(7),
)
def test_other_formats_get_a_message(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(RefnetError, match=message):
        Table(tmp_path / name)
