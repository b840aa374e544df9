"""What the commands that run NEAT share: settings, workers, checkpoints and Ctrl-C."""

from __future__ import annotations

import argparse
import json
import warnings
from contextlib import ExitStack
from typing import Any, Callable

from refnet.cli.options import fix_seed, parse_whole, progress
from refnet.errors import RefnetError
from refnet.evolution.evolve import Result, evolve, make_result
from refnet.evolution.scoring import Fitness
from refnet.evolution.winner import Goal, Verdict
from refnet.files import load
from refnet.search.history import Generation
from refnet.search.population import Population
from refnet.search.settings import PRESETS, Settings


def add_arguments(parser: argparse.ArgumentParser, generations: int) -> None:
    add = parser.add_argument_group("evolution").add_argument
    add(
        "--preset",
        choices=PRESETS,
        default="default",
        help="paper runs the paper's NEAT alone",
    )
    add(
        "--set",
        type=parse_assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change one setting, such as size=300; may be repeated",
    )
    add(
        "--generations",
        type=parse_whole(1),
        default=generations,
        metavar="N",
        help="stop after this many generations in all (default: %(default)s)",
    )
    add(
        "--workers",
        type=parse_whole(1, 1024),
        default=1,
        metavar="N",
        help="the number of processes that score networks",
    )
    add(
        "--checkpoint",
        metavar="FILE",
        help="save the run every 10 s, at its end and on Ctrl-C",
    )
    add(
        "--resume",
        metavar="FILE",
        help="resume a checkpoint; add --checkpoint to keep saving",
    )


def parse_assignment(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise argparse.ArgumentTypeError(f"must look like size=300, not {text!r}")
    name = name.lower().replace("-", "_")
    if name in ("activations", "aggregations"):
        return name, [part.strip() for part in value.lower().split(",")]
    try:
        return name, json.loads(value.lower())
    except ValueError:
        try:
            return name, float(value)  # such as .5, which JSON lacks
        except ValueError:
            return name, value.lower()


def start_population(
    args: argparse.Namespace,
    task: str,
    inputs: int,
    outputs: int,
    base: Settings,
    recurrent: bool = False,
) -> Population:
    """The population to run: new, from `base` and --set, or the one in --resume."""
    if args.resume:
        population = load_saved_run(args)
    else:
        population = Population(
            inputs,
            outputs,
            recurrent=recurrent,
            settings=base.changed(**dict(args.set)),
            seed=fix_seed(args),
        )
    if args.preset != "default":  # A preset may change the fitness function too.
        task += f" --preset {args.preset}"
    plain = population.settings.is_plain_neat()
    if args.resume and population.task is None and plain != base.is_plain_neat():
        raise RefnetError(f"{args.resume}: give the --preset that it was made with")
    if population.task not in (None, task):
        raise RefnetError(f"{args.resume}: a run of another task, {population.task!r}")
    genome = population.genomes[0]
    if (genome["inputs"], genome["outputs"]) != (inputs, outputs):
        fault = "a run of another task, with networks of another shape"
        raise RefnetError(f"{args.resume}: {fault}")
    population.task = task
    return population


def name_search(settings: Settings) -> str:
    return "the paper's algorithm" if settings.is_plain_neat() else "the default search"


def load_saved_run(args: argparse.Namespace) -> Population:
    """The population in --resume. Its seed becomes the command's."""
    population = load(args.resume)
    if not isinstance(population, Population):
        raise RefnetError(
            f"{args.resume}: not a checkpoint; make one with --checkpoint"
        )
    if args.seed not in (None, population.seed):
        raise RefnetError(
            f"{args.resume}: this run has seed {population.seed}, not {args.seed}"
        )
    args.seed = population.seed
    return population


def run(
    args: argparse.Namespace,
    population: Population,
    fitness: Fitness,
    goal: Goal,
    watch: Callable[[Generation], object] | None = progress,
) -> tuple[Result, bool]:
    """Evolve the population. Return the result, and whether Ctrl-C ended the run."""
    earlier = population.rounds
    try:
        with ExitStack() as stack:
            stack.enter_context(warnings.catch_warnings())
            warnings.showwarning = lambda message, *_, **__: progress(message)
            executor = None
            if args.workers > 1:
                from refnet.evolution.workers import process_pool  # It loads slowly.

                executor = stack.enter_context(process_pool(args.workers))
            result = evolve(
                fitness,
                goal=goal,
                generations=args.generations,
                deterministic=True,  # as every built-in task is
                settings=dict(args.set),
                executor=executor,
                watch=watch,
                checkpoint=args.checkpoint,
                population=population,
            )
    except KeyboardInterrupt:
        if population.rounds == earlier:
            raise
        announce_interruption(args, len(population.history))
        leader = population.get_leader()
        verdict = Verdict(leader, leader.estimate_score(), bool(population.winner))
        return make_result(population, verdict, population.evaluations), True
    return result, False


def announce_interruption(args: argparse.Namespace, generation: int) -> None:
    hint = f"; resume with --resume {args.checkpoint}" if args.checkpoint else ""
    progress(f"interrupted in generation {generation}{hint}")
