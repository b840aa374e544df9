"""Report how a table was read and how its model scored, as text, JSON or HTML."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from textwrap import indent
from typing import Any, NamedTuple

from refnet.cli.options import align_rows, print_json, progress
from refnet.disk import write_text
from refnet.files import save
from refnet.pictures import report
from refnet.pictures.markup import format_count, spell_controls
from refnet.tables.cells import quote_cells
from refnet.tables.columns import Categories, Numbers
from refnet.tables.model import Model
from refnet.tables.problem import Problem
from refnet.tables.scores import ClassScore, Scores
from refnet.tables.table import Table

MEASURES = {"accuracy": "accuracy", "r2": "R squared"}
CLASS_HEADER = ["class", "rows", "recall", "precision"]
# After this many columns, the summary only counts the columns of numbers, so that it
# fits on a screen.
COLUMNS_SHOWN = 40
NAME_WIDTH = 30  # A longer column name is cut to this many characters.


class ColumnNote(NamedTuple):
    name: str
    use: str  # "numbers", "categories", "target" or "left out"
    detail: str


def print_reading(problem: Problem) -> None:
    notes = describe_columns(problem)
    listed = [
        note
        for i, note in enumerate(notes)
        if i < COLUMNS_SHOWN or note.use != "numbers"
    ]
    names = [spell_controls(note.name[:NAME_WIDTH]) for note in listed]
    width = max(map(len, names))
    print("\n".join(describe_reading(problem)))
    for name, note in zip(names, listed):
        print(f"  {name:{width}}  {note.use:10}  {note.detail}")
    if len(listed) < len(notes):
        print(f"  and {len(notes) - len(listed):,} more columns of numbers")
    print(describe_task(problem), describe_split(problem), sep="\n", flush=True)


def describe_format(table: Table) -> list[str]:
    rows = format_count(len(table.lines), "row")
    size = f"{rows} of {format_count(table.count_columns(), 'column')}"
    header = "a header" if table.named else "no header"
    how = f"with {header}, separated by {table.separator}s"
    if any(table.choose_mark(index) == "," for index in table.parsed):
        how += ", with decimal commas"
    notes = [f"Read {size}, {how}."]
    for line, cells in table.titles:
        notes.append(f"Skipped line {line} as a title: {quote_cells(cells)}")
    return notes


def describe_reading(problem: Problem) -> list[str]:
    notes = describe_format(problem.table)
    skipped = len(problem.values) - len(problem.train_rows) - len(problem.held_out_rows)
    if skipped:
        notes.append(f"Rows skipped because they have no target: {skipped:,}.")
    return notes


def describe_task(problem: Problem) -> str:
    task = "regression" if problem.task == "regression" else "classification"
    held_out = f"{len(problem.held_out_rows):,}" if problem.held_out_rows else "none"
    return (
        f"Task: {task} of {problem.layout.target.name!r}. Training on "
        f"{len(problem.train_rows):,} rows and holding out {held_out}, "
        f"with seed {problem.seed}."
    )


def describe_split(problem: Problem) -> str:
    """Say which split was used, and why."""
    name = problem.time_column
    order = "the table is not sorted by a date or time column"
    if name:
        order = f"the table is sorted by {name!r}"
    how = "the latest rows" if problem.split == "last" else "random rows"
    is_default = (problem.split == "last") == bool(name)
    note = f"Split: {how} are held out, because {order if is_default else 'you asked'}."
    rows = problem.train_rows + problem.held_out_rows
    copies = len(rows) - len(set(problem.splitter.find_groups(rows)))
    return (
        f"{note} Duplicate rows, kept with their originals: {copies:,}."
        if copies
        else note
    )


def describe_columns(problem: Problem) -> list[ColumnNote]:
    layout = problem.layout
    used = {column.name: column for column in [*layout.columns, layout.target]}
    notes = []
    for index, name in enumerate(layout.names):
        column = used.get(name)
        if column is None:
            note = ColumnNote(name, "left out", problem.left_out[name])
        elif isinstance(column, Numbers):
            note = ColumnNote(name, "numbers", describe_numbers(problem.table, index))
        else:
            detail = describe_categories(column, problem.table, index)
            note = ColumnNote(name, "categories", detail)
        notes.append(note._replace(use="target") if column is layout.target else note)
    return notes


def describe_numbers(table: Table, index: int) -> str:
    known = [value for value in table.read_numbers(index) if value is not None]
    detail = spell_controls(
        f"from {min(known):g} to {max(known):g} {table.units[index]}".strip()
    )
    missing = len(table.lines) - len(known)
    return f"{detail}; missing: {missing:,}" if missing else detail


def describe_categories(column: Categories, table: Table, index: int) -> str:
    labels = [category or "(missing)" for category in column.categories]
    detail = f"{len(labels):,}: {quote_cells(labels, 5)}"
    positions = column.read(table, index)
    if None in positions:
        detail += f"; rows in none of these categories: {positions.count(None):,}"
    merged = [
        cell
        for cell, position in dict(zip(table.columns[index], positions)).items()
        if position is not None and column.categories[int(position)] not in (cell, "")
    ]
    if merged:
        detail += f"; read as other spellings of these: {quote_cells(merged)}"
    return detail


def format_score(score: float | None, error: float | None = None) -> str:
    """Format a score, with its standard error if there is one.

    If the standard error is 0.01 or more, a third decimal would mean nothing.
    """
    if score is None or error is None:
        return "undefined" if score is None else f"{score:.3f}"
    decimals = 2 if error >= 0.01 else 3
    return f"{score:.{decimals}f} ± {error:.{decimals}f}"


def tabulate_scores(problem: Problem, scores: Scores) -> list[tuple[str, str]]:
    measure = MEASURES[scores.measure]
    guess = problem.guess_target()
    always = repr(guess) if isinstance(guess, str) else f"the mean, {guess:g}"
    held_out = f"{measure} on the held-out rows"
    rows = [
        (f"{measure} on the training rows", format_score(scores.train)),
        (
            f"{held_out}, ± its standard error",
            format_score(scores.held_out, scores.standard_error),
        ),
        (f"{held_out}, always guessing {always}", format_score(scores.baseline)),
    ]
    return rows if problem.held_out_rows else rows[:1]


def tabulate_classes(classes: dict[str, ClassScore]) -> list[list[str]]:
    return [
        [
            quote_cells([label]),
            f"{rows:,}",
            format_score(recall),
            format_score(precision),
        ]
        for label, (rows, recall, precision) in classes.items()
    ]


def classes_to_json(classes: dict[str, ClassScore]) -> dict[str, Any]:
    return {label: score._asdict() for label, score in classes.items()}


def write_classes_title(problem: Problem) -> str:
    return f"Classes, on the {'held-out' if problem.held_out_rows else 'training'} rows"


def present_model(
    args: argparse.Namespace,
    problem: Problem,
    model: Model,
    parts: Sequence[str],
    fields: dict[str, Any] | None = None,
) -> None:
    """Save the model, score it, and write the report and the summary.

    The command adds its own `parts` to the HTML report, and `fields` to the JSON.
    """
    if args.out:
        save(model, args.out)
    scores = problem.scores(model)
    classes = problem.class_scores(model)
    if args.report:
        write_report(args, problem, model, scores, classes, parts)
    if args.json:
        print_json(summary_to_json(problem, model, scores, classes) | (fields or {}))
        return
    hidden, links = model.network.size()
    print(
        f"Network: {format_count(problem.inputs, 'input')}, "
        f"{format_count(hidden, 'hidden unit')}, {format_count(links, 'link')}."
    )
    for label, value in tabulate_scores(problem, scores):
        print(f"{value:>15}  {label}")
    if classes:
        print(f"{write_classes_title(problem)}:")
        print(indent(align_rows([CLASS_HEADER, *tabulate_classes(classes)]), "  "))
    if not args.out:
        progress("Add --out FILE to save the model.")


def summary_to_json(
    problem: Problem, model: Model, scores: Scores, classes: dict[str, ClassScore]
) -> dict[str, Any]:
    hidden, links = model.network.size()
    return {
        "seed": problem.seed,
        "task": problem.task,
        "target": problem.layout.target.name,
        "header": problem.table.named,
        "notes": describe_reading(problem),
        "columns": [note._asdict() for note in describe_columns(problem)],
        "train_rows": len(problem.train_rows),
        "held_out_rows": len(problem.held_out_rows),
        "split": problem.split,
        "split_reason": describe_split(problem),
        "measure": scores.measure,
        "train_score": scores.train,
        "held_out_score": scores.held_out,
        "standard_error": scores.standard_error,
        "baseline_score": scores.baseline,
        "classes": classes_to_json(classes),
        "hidden": hidden,
        "links": links,
    }


def write_report(
    args: argparse.Namespace,
    problem: Problem,
    model: Model,
    scores: Scores,
    classes: dict[str, ClassScore],
    parts: Sequence[str],
) -> None:
    page = [
        report.table("Scores", ["measure", "score"], tabulate_scores(problem, scores))
    ]
    if classes:
        title = write_classes_title(problem)
        page.append(report.table(title, CLASS_HEADER, tabulate_classes(classes)))
    notes = [
        [note]
        for note in [
            *describe_reading(problem),
            describe_task(problem),
            describe_split(problem),
        ]
    ]
    page += [
        *parts,
        report.network_part(model.network, model.input_names, model.output_names),
        report.table("The table", ["how it was read"], notes),
        report.table("Columns", ["name", "use", "detail"], describe_columns(problem)),
    ]
    write_text(args.report, report.page(f"A model of {args.table}", args.typed, page))
