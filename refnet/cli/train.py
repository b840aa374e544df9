"""Fit a network to a table by backprop, and score it on held-out rows."""

from __future__ import annotations

import argparse
import math

from refnet.cli import evolve, table_options, table_summary
from refnet.cli.options import parse_whole, progress, show_status
from refnet.parameters import parameters, set_parameters
from refnet.pictures import charts
from refnet.tables import recipe
from refnet.tables.model import Model
from refnet.tables.problem import Problem
from refnet.tables.shaping import Shaper

# The number of points on each curve of the report. Each point takes a pass over the
# rows.
POINTS = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    table_options.add_arguments(parser)
    add = parser.add_argument_group("backprop").add_argument
    add(
        "--hidden",
        type=parse_sizes,
        metavar="N,N",
        help="the number of units in each hidden layer, or 0 for no hidden layer "
        "(default: 32, or 16,16 for 1,000 training rows or more)",
    )
    add(
        "--epochs",
        type=parse_whole(1),
        metavar="N",
        help="the number of passes over the rows (default: chosen from the size of "
        "the table and the validation loss)",
    )
    add(
        "--rate",
        type=float,
        metavar="R",
        help=f"Adam's learning rate (default: {recipe.RATE})",
    )
    add(
        "--prune",
        action="store_true",
        help="prune the trained network, and print it as formulas",
    )


def parse_sizes(text: str) -> list[int]:
    if text == "0":
        return []
    return [parse_whole(1)(part.strip()) for part in text.split(",")]


def run(args: argparse.Namespace) -> int:
    problem = table_options.read_problem(args)
    watch = Progress(problem, with_curves=bool(args.report))
    interrupted = False
    shaper = Shaper(problem) if args.prune else None
    seen = shaper.hide_validation_rows() if shaper else problem
    try:
        model = recipe.train(seen, args.hidden, args.epochs, args.rate, watch)
        if shaper:
            show_status("pruning")
            network, stages = shaper.prune_network(model.network)
    except KeyboardInterrupt:
        if watch.model is None:
            raise
        model = watch.model
        set_parameters(model.network, watch.weights)
        interrupted = True
    finally:
        show_status("")
    if interrupted:
        progress(f"Interrupted after epoch {watch.epoch:,}.")
    pictures = []
    if watch.curves:
        error = "share of rows wrong" if problem.task == "classes" else "1 - R squared"
        pictures.append(charts.lines("Error by epoch", "epoch", error, watch.curves))
    if shaper and not interrupted:
        evolve.present_pruned_model(
            args, problem, Model(network, problem.layout), stages, pictures
        )
    else:
        table_summary.present_model(args, problem, model, pictures)
    return int(interrupted)


class Progress:
    """A watch that shows the epoch, and records what the report and Ctrl-C need."""

    def __init__(self, problem: Problem, with_curves: bool) -> None:
        self.problem = problem
        self.with_curves = with_curves
        self.curves: dict[str, list[tuple[float, float]]] = {}
        self.epoch = 0
        self.model: Model | None = None
        self.weights: list[float] = []  # The weights after the last complete epoch.

    def __call__(self, epoch: int, epochs: int, model: Model) -> None:
        self.weights = parameters(model.network)
        self.epoch = epoch
        self.model = model
        if epoch in (1, epochs) or epoch % math.ceil(epochs / POINTS) == 0:
            show_status(f"epoch {epoch:,} of {epochs:,}")
            if self.with_curves:
                self.add_points(model)

    def add_points(self, model: Model) -> None:
        problem = self.problem
        parts = {"train": problem.train_rows, "held out": problem.held_out_rows}
        for curve, rows in parts.items():
            score = problem.score(model, rows)
            if score is not None:
                self.curves.setdefault(curve, []).append((self.epoch, 1.0 - score))
