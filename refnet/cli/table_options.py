"""The options that the table commands share, and the problem that they describe."""

from __future__ import annotations

import argparse
from typing import Callable

from refnet.cli.options import add_result_options
from refnet.cli.table_summary import print_reading
from refnet.tables.choices import ClassWeights
from refnet.tables.kinds import TASKS
from refnet.tables.marks import MARKS
from refnet.tables.problem import HOLDOUT, SPLITS, Problem
from refnet.tables.rows import SEPARATORS


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "table", metavar="TABLE", help="CSV, other delimited text or ARFF; may be .gz"
    )
    add = parser.add_argument_group("reading the table (default: guess)").add_argument
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="the first row has names, or not",
    )
    add(
        "--separator",
        type=named_in(SEPARATORS),
        choices=SEPARATORS,
        help="between cells",
    )
    add("--decimal", type=named_in(MARKS), choices=MARKS, help="the mark in 1.5 or 1,5")
    parser.add_argument(
        "--encoding",
        default="utf-8",
        metavar="NAME",
        help="of the table, such as cp1252 or utf-16 (default: utf-8)",
    )


def named_in(characters: dict[str, str]) -> Callable[[str], str]:
    """An option's type: a character's name, for which the character may be typed."""
    names = {character: name for name, character in characters.items()}
    names["\\t"] = "tab"
    return lambda text: names.get(text, text.lower().removesuffix("s"))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_reading_options(parser)
    add_result_options(parser, "the model")
    add = parser.add_argument_group("columns, by name or by number from 1").add_argument
    add("--target", metavar="COLUMN", help="the one to predict (default: the last)")
    add(
        "--task",
        type=str.lower,
        choices=TASKS,
        help="what the target is (default: guess)",
    )
    for name, use in [
        ("ignore", "leave these out"),
        ("numbers", "take these as numbers"),
        ("categories", "take these as categories"),
    ]:
        add(f"--{name}", action="append", default=[], metavar="A,B", help=use)
    parser.add_argument(
        "--missing",
        action="append",
        default=[],
        metavar="CODE",
        help="a cell that stands for a missing value, as in --missing=-999",
    )
    parser.add_argument(
        "--holdout",
        type=float,
        metavar="SHARE",
        help=f"of the rows, to score on (default: {HOLDOUT})",
    )
    parser.add_argument(
        "--split",
        type=str.lower,
        choices=SPLITS,
        help="which rows to hold out (default: last, if they are in the order of time)",
    )
    parser.add_argument(
        "--class-weights",
        type=class_weights,
        metavar="A=5,B=2",
        help='how much a row of each class counts, or "balanced" (default: 1)',
    )


def class_weights(text: str) -> ClassWeights:
    if text.lower() == "balanced":
        return "balanced"
    weights = {}
    for part in text.split(","):
        label, _, weight = part.rpartition("=")
        try:
            weights[label.strip()] = float(weight)
        except ValueError:
            raise argparse.ArgumentTypeError(
                f'must be "balanced", or like A=5,B=2, not {text!r}'
            ) from None
    return weights


def read_problem(args: argparse.Namespace) -> Problem:
    """Read the table, and say at once what it was taken to be."""
    problem = Problem(
        args.table,
        args.target,
        seed=args.seed,
        task=args.task,
        holdout=args.holdout,
        split=args.split,
        class_weights=args.class_weights,
        ignore=args.ignore,
        numbers=args.numbers,
        categories=args.categories,
        header=args.header,
        separator=args.separator,
        decimal=args.decimal,
        encoding=args.encoding,
        missing=args.missing,
    )
    if not args.json:
        print_reading(problem)
    return problem
