"""Apply a saved model to a table. Prints it as CSV, with a last column "prediction"."""

from __future__ import annotations

import argparse
import csv
import sys
from typing import Any

from refnet.cli import table_options, table_summary
from refnet.cli.options import align_rows, print_json, progress
from refnet.errors import RefnetError
from refnet.files import load
from refnet.tables.cells import any_number, preview
from refnet.tables.choices import picked
from refnet.tables.columns import Categories, Numbers
from refnet.tables.model import Model
from refnet.tables.scores import Answers, ClassScore, class_scores, score
from refnet.tables.table import Table

FAR = 10.0  # standard deviations: worth a note, as the unit may be another


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "model", metavar="MODEL", help="made by train or evolve, with --out"
    )
    table_options.add_reading_options(parser)
    parser.add_argument(
        "--probabilities", action="store_true", help="add a column for each class"
    )
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object, nothing else"
    )


def run(args: argparse.Namespace) -> int:
    model = load(args.model)
    if not isinstance(model, Model):
        raise RefnetError(
            f"{args.model}: not a table model; make one with train or evolve --out"
        )
    table = model.layout.table(
        args.table, args.header, args.separator, args.decimal, args.encoding
    )
    places = model.layout.places(table)
    rows = model.layout.read(table)
    answers = [model.answer(values) for values in rows]
    probabilities = []
    if args.probabilities:
        probabilities = [model.class_probabilities(values) for values in rows]
    notes = table_summary.table_notes(table) + surprises(model, table, places)
    overall, classes = scores_on(model, table, places, answers)
    if args.json:
        result: dict[str, Any] = {"predictions": answers}
        if probabilities:
            result["probabilities"] = probabilities
        result["score"] = overall
        result["classes"] = table_summary.classes_json(classes)
        result["notes"] = notes
        print_json(result)
        return 0

    print_table(table, places, answers, probabilities)
    if overall is not None:
        target = model.layout.target
        measure = "accuracy" if isinstance(target, Categories) else "R squared"
        notes.append(
            f"Against the table's own {target.name!r}: {measure} {overall:.3f}"
        )
        if classes:
            class_rows = table_summary.class_rows(classes)
            notes.append(align_rows([table_summary.CLASS_HEADER, *class_rows]))
    progress("\n".join(notes))
    return 0


def print_table(
    table: Table,
    places: dict[str, int],
    answers: Answers,
    probabilities: list[dict[str, float]],
) -> None:
    width = max(table.width(), max(places.values()) + 1)
    header = table.names[:width]
    if not table.named:
        for name, index in places.items():
            header[index] = name
    header = [f"{n} (given)" if n.lower() == "prediction" else n for n in header]
    if probabilities:
        header += [f"p({label})" for label in probabilities[0]]
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(as_text, [*header, "prediction"]))
    for row, cells in enumerate(zip(*table.written[:width])):
        extra = map(str, probabilities[row].values()) if probabilities else []
        writer.writerow(map(as_text, [*cells, *extra, str(answers[row])]))


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell such as =1+1."""
    formula = len(cell) > 1 and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula and any_number(cell) is None else cell


def surprises(model: Model, table: Table, places: dict[str, int]) -> list[str]:
    """Notes on cells that are unlike anything in training."""
    notes = []
    for column in model.layout.columns:
        index = places[column.name]
        pairs = zip(table.columns[index], column.read(table, index))
        if isinstance(column, Numbers):
            known = ((cell, x) for cell, x in pairs if x is not None)
            odd = [cell for cell, x in known if abs(column.scaled(x)) > FAR]
            what = "far from the training values"
        else:
            odd = [cell for cell, x in pairs if cell and x is None]
            what = "not among the model's categories"
        if odd:
            examples = preview(list(dict.fromkeys(odd)))
            notes.append(
                f"Column {column.name!r}, cells {what}: {len(odd):,} ({examples})"
            )
    return notes


def scores_on(
    model: Model, table: Table, places: dict[str, int], answers: Answers
) -> tuple[float | None, dict[str, ClassScore]]:
    """The score, and each class's, on the rows for which the table has the target."""
    target = model.layout.target
    if target.name not in places:
        return None, {}
    index = places[target.name]
    if isinstance(target, Numbers):
        truths = table.numbers(index)  # A word here must not stop the predictions.
    else:
        truths = target.read(table, index)
    rows = [row for row, cell in enumerate(table.columns[index]) if cell]
    answers = picked(answers, rows)
    truths = picked(truths, rows)
    return score(target, answers, truths), class_scores(target, answers, truths)
