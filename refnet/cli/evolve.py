"""Fit a table with NEAT, and score the model on rows that it has not seen."""

from __future__ import annotations

import argparse
import math

from refnet.cli import evolving, table_options, table_summary
from refnet.cli.options import check_outputs, fix_seed, progress, whole
from refnet.errors import RefnetError
from refnet.neat.genome import express
from refnet.pictures import report
from refnet.search.population import Population
from refnet.search.settings import Settings
from refnet.tables.fitness import FIXED, ROWS, Fitness, neat_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    table_options.add_arguments(parser)
    evolving.add_arguments(parser, generations=100)
    parser.add_argument(
        "--sample",
        type=whole(1),
        default=ROWS,
        metavar="N",
        help="the most rows that a network is scored on (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    check_outputs([args.out, args.report], [args.table, args.resume])
    check_outputs([args.checkpoint], [args.table, args.out, args.report])
    for name, _ in args.set:
        if name in FIXED:
            raise RefnetError(f"{name} follows from the table, and cannot be set")
    saved = (
        evolving.saved_run(args) if args.resume else None
    )  # Its seed splits the rows.
    fix_seed(args)
    problem = table_options.read_problem(args)
    fitness = Fitness(problem, args.sample)
    settings = neat_settings(problem, args.preset)
    population = evolving.start(
        args, "evolve", problem.inputs, problem.outputs, settings
    )
    if saved and not is_run_of(saved, fitness, settings):
        fault = "a run on another table, or with other table options"
        raise RefnetError(f"{args.resume}: {fault}")
    search = evolving.search_name(population.settings.changed(**dict(args.set)))
    progress(f"A table, by {search}")
    result, interrupted = evolving.run(args, population, fitness, None)
    pictures = report.evolution_parts(result.history) if args.report else []
    table_summary.finish(args, problem, problem.model(result.network), pictures)
    return int(interrupted)


def is_run_of(population: Population, fitness: Fitness, settings: Settings) -> bool:
    for name in FIXED:
        if getattr(population.settings, name) != getattr(settings, name):
            return False
    best = population.best
    if best is None or population.task is None:  # Version 1 encoded tables otherwise.
        return True
    return math.isclose(fitness(express(best)), population.best_fitness)
