"""Define the options that the table commands share, and build a `Problem` from them."""

from __future__ import annotations

import argparse
from typing import Callable

from refnet.cli.options import add_result_options, check_outputs, fix_seed
from refnet.cli.table_reading import print_reading
from refnet.tables.choices import ClassWeights
from refnet.tables.kinds import TASKS
from refnet.tables.marks import MARKS
from refnet.tables.problem import HOLDOUT, SPLITS, Problem
from refnet.tables.rows import SEPARATORS


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "table",
        metavar="TABLE",
        help="a file of CSV, other delimited text or ARFF, which may be compressed as "
        ".gz",
    )
    add = parser.add_argument_group("table format (guessed by default)").add_argument
    add(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first row has the column names",
    )
    add(
        "--separator",
        type=make_name_parser(SEPARATORS),
        choices=SEPARATORS,
        help="what separates the cells",
    )
    add(
        "--decimal",
        type=make_name_parser(MARKS),
        choices=MARKS,
        help="the decimal mark, as in 1.5 or 1,5",
    )
    parser.add_argument(
        "--encoding",
        default="utf-8",
        metavar="NAME",
        help="the table's text encoding, such as cp1252 or utf-16 (default: utf-8)",
    )


def make_name_parser(characters: dict[str, str]) -> Callable[[str], str]:
    """Make an argparse type that turns a character, or its name, into the name."""
    names = {character: name for name, character in characters.items()}
    names["\\t"] = "tab"
    return lambda text: names.get(text, text.lower().removesuffix("s"))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_reading_options(parser)
    add_result_options(parser, "the model")
    add = parser.add_argument_group(
        "columns (give a name, or a number from 1)"
    ).add_argument
    add(
        "--target",
        metavar="COLUMN",
        help="the column to predict (default: the last column)",
    )
    add(
        "--task",
        type=str.lower,
        choices=TASKS,
        help="whether to predict classes or a number (default: guess)",
    )
    for name, use in [
        ("ignore", "leave these columns out"),
        ("numbers", "read these columns as numbers"),
        ("categories", "read these columns as categories"),
    ]:
        add(f"--{name}", action="append", default=[], metavar="A,B", help=use)
    parser.add_argument(
        "--missing",
        action="append",
        default=[],
        metavar="CODE",
        help="a value that means a missing value, as in --missing=-999; this option "
        "may be repeated",
    )
    parser.add_argument(
        "--holdout",
        type=float,
        metavar="SHARE",
        help=f"the share of the rows to hold out for scoring (default: {HOLDOUT})",
    )
    parser.add_argument(
        "--split",
        type=str.lower,
        choices=SPLITS,
        help="which rows to hold out (default: last if the table is sorted by time, "
        "otherwise random)",
    )
    parser.add_argument(
        "--class-weights",
        type=parse_class_weights,
        metavar="A=5,B=2",
        help='how much a row of each class counts in the loss; "balanced" gives '
        "every class the same total weight (default: 1 for each row)",
    )


def parse_class_weights(text: str) -> ClassWeights:
    if text.lower() == "balanced":
        return "balanced"
    weights = {}
    for part in text.split(","):
        label, _, weight = part.rpartition("=")
        try:
            weights[label.strip()] = float(weight)
        except ValueError:
            raise argparse.ArgumentTypeError(
                f'must be "balanced" or weights like A=5,B=2, not {text!r}'
            ) from None
    return weights


def read_problem(args: argparse.Namespace) -> Problem:
    """Check the options, read the table, and print how the table was understood."""
    check_outputs([args.out, args.report], [args.table])
    fix_seed(args)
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
