"""Grow and prune a small network for a table, and score it on held-out rows."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from textwrap import indent

from refnet.cli import evolving, table_options, table_summary
from refnet.cli.options import parse_whole, progress
from refnet.pictures.pruned import size_chart, unused_columns, write_formulas
from refnet.pictures.text import join_names
from refnet.pruning.stages import Stage
from refnet.tables.model import Model
from refnet.tables.problem import Problem
from refnet.tables.shaping import GENERATIONS, ROWS, SETTINGS, Shaper


def add_arguments(parser: argparse.ArgumentParser) -> None:
    table_options.add_arguments(parser)
    add = parser.add_argument_group("evolution").add_argument
    add(
        "--generations",
        type=parse_whole(1),
        default=GENERATIONS,
        metavar="N",
        help="the most generations to run (default: %(default)s)",
    )
    add(
        "--sample",
        type=parse_whole(1),
        default=ROWS,
        metavar="N",
        help="the most rows that each candidate network is fitted to (default: "
        "%(default)s)",
    )
    add(
        "--set",
        type=evolving.parse_assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=f"change one of the settings {', '.join(SETTINGS)}; this option may be "
        "repeated",
    )


def run(args: argparse.Namespace) -> int:
    problem = table_options.read_problem(args)
    shaper = Shaper(problem, args.sample, **dict(args.set))
    network = None
    stages: list[Stage] = []
    try:
        for number, best in enumerate(shaper.grow_networks(args.generations), 1):
            network = best.network
            size = f"{best.hidden:,} hidden, {best.links:,} links"
            progress(f"generation {number}: validation loss {best.score:.6g}, {size}")
        network, stages = shaper.prune_network(best.network)
    except KeyboardInterrupt:
        if network is None:
            raise
        progress("Interrupted. The result is the best network so far, without pruning.")
    present_pruned_model(args, problem, Model(network, problem.layout), stages)
    return int(not stages)


def present_pruned_model(
    args: argparse.Namespace,
    problem: Problem,
    model: Model,
    stages: Sequence[Stage],
    pictures: Sequence[str] = (),
) -> None:
    """Print the usual summary, then the formulas and the columns that are not used."""
    formulas = write_formulas(model)
    unused = unused_columns(model)
    pictures = [*pictures, size_chart(stages, "validation loss")]
    fields = {"formulas": formulas, "unused_columns": unused}
    table_summary.present_model(args, problem, model, pictures, fields)
    if not args.json:
        print(f"Formulas:\n{indent(formulas, '  ')}")
        print(join_names("Columns not needed: ", unused or ["none"]))
