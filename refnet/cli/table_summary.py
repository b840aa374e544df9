"""Present a table model and its scores, as text, JSON or HTML."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from textwrap import indent
from typing import Any

from refnet.cli.options import align_rows, print_json, progress
from refnet.cli.table_reading import (
    describe_columns,
    describe_reading,
    describe_split,
    describe_task,
)
from refnet.disk import write_text
from refnet.files import save
from refnet.pictures import report
from refnet.pictures.markup import format_count
from refnet.tables.cells import quote_cells
from refnet.tables.model import Model
from refnet.tables.problem import Problem
from refnet.tables.scores import ClassScore, Scores

MEASURES = {"accuracy": "accuracy", "r2": "R squared"}
CLASS_HEADER = ["class", "rows", "recall", "precision"]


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
