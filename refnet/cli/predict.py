"""Apply a saved model to a table, and print it as CSV with a column "prediction"."""

from __future__ import annotations

import argparse
import csv
import sys
from typing import Any

from refnet.cli import table_options, table_reading, table_summary
from refnet.cli.options import align_rows, print_json, progress
from refnet.errors import RefnetError
from refnet.files import load
from refnet.tables.cells import parse_any_number, quote_cells
from refnet.tables.choices import pick_rows
from refnet.tables.columns import Categories, Numbers
from refnet.tables.model import Model
from refnet.tables.scores import Answers, ClassScore, compute_score, score_classes
from refnet.tables.table import Table

# A number this many standard deviations from the mean gets a note, because it may be in
# a different unit.
FAR_DEVIATIONS = 10.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="a model that train or evolve saved with --out"
    )
    table_options.add_reading_options(parser)
    parser.add_argument(
        "--probabilities",
        action="store_true",
        help="add a column with the probability of each class",
    )
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object and nothing else"
    )


def run(args: argparse.Namespace) -> int:
    model = load(args.model)
    if not isinstance(model, Model):
        raise RefnetError(
            f"{args.model}: this file is not a table model; to make a model, run train "
            "or evolve with --out"
        )
    layout = model.narrow_layout()
    table = layout.read_table(
        args.table, args.header, args.separator, args.decimal, args.encoding
    )
    places = layout.locate_columns(table)
    rows = layout.read(table)
    answers = [model.compute_prediction(values) for values in rows]
    probabilities = []
    if args.probabilities:
        probabilities = [model.compute_probabilities(values) for values in rows]
    notes = table_reading.describe_format(table)
    notes += describe_unusual_cells(model, table, places)
    overall, classes = score_predictions(model, table, places, answers)
    if args.json:
        result: dict[str, Any] = {"predictions": answers}
        if probabilities:
            result["probabilities"] = probabilities
        result["score"] = overall
        result["classes"] = table_summary.classes_to_json(classes)
        result["notes"] = notes
        print_json(result)
        return 0

    print_table(table, places, answers, probabilities)
    if overall is not None:
        target = model.layout.target
        measure = "accuracy" if isinstance(target, Categories) else "R squared"
        notes.append(
            f"Compared with the table's column {target.name!r}: {measure} {overall:.3f}"
        )
        if classes:
            class_rows = table_summary.tabulate_classes(classes)
            notes.append(align_rows([table_summary.CLASS_HEADER, *class_rows]))
    progress("\n".join(notes))
    return 0


def print_table(
    table: Table,
    places: dict[str, int],
    answers: Answers,
    probabilities: list[dict[str, float]],
) -> None:
    width = max(table.count_columns(), max(places.values(), default=0) + 1)
    header = table.names[:width]
    if not table.named:
        for name, index in places.items():
            header[index] = name
    header = [f"{n} (given)" if n.lower() == "prediction" else n for n in header]
    if probabilities:
        header += [f"p({label})" for label in probabilities[0]]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(escape_formula, [*header, "prediction"]))
    for row, cells in enumerate(zip(*table.written[:width])):
        extra = map(str, probabilities[row].values()) if probabilities else []
        writer.writerow(map(escape_formula, [*cells, *extra, str(answers[row])]))


def escape_formula(cell: str) -> str:
    """Put an apostrophe before a cell that a spreadsheet would run, such as =1+1."""
    formula = len(cell) > 1 and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula and parse_any_number(cell) is None else cell


def describe_unusual_cells(
    model: Model, table: Table, places: dict[str, int]
) -> list[str]:
    """Return notes about cells that are unlike anything in the training rows."""
    notes = []
    for column in model.layout.columns:
        if column.name not in places:
            continue
        index = places[column.name]
        pairs = zip(table.columns[index], column.read(table, index))
        if isinstance(column, Numbers):
            known = ((cell, x) for cell, x in pairs if x is not None)
            odd = [
                cell for cell, x in known if abs(column.standardise(x)) > FAR_DEVIATIONS
            ]
            what = "far from the training values"
        else:
            odd = [cell for cell, x in pairs if cell and x is None]
            what = "not among the model's categories"
        if odd:
            examples = quote_cells(list(dict.fromkeys(odd)))
            notes.append(
                f"Column {column.name!r}, cells {what}: {len(odd):,} ({examples})"
            )
    return notes


def score_predictions(
    model: Model, table: Table, places: dict[str, int], answers: Answers
) -> tuple[float | None, dict[str, ClassScore]]:
    """Return the overall score and the class scores, on the rows that have a target."""
    target = model.layout.target
    if target.name not in places:
        return None, {}
    index = places[target.name]
    if isinstance(target, Numbers):
        # A word in the target column must not stop the predictions, so do not check it.
        truths = table.read_numbers(index)
    else:
        truths = target.read(table, index)
    rows = [row for row, cell in enumerate(table.columns[index]) if cell]
    compared = target, pick_rows(answers, rows), pick_rows(truths, rows)
    return compute_score(*compared), score_classes(*compared)
