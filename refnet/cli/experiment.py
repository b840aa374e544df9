"""Running one of NEAT's classic experiments, once or over many seeds."""

from __future__ import annotations

import argparse
from statistics import fmean, median
from typing import Callable, NamedTuple

from refnet.cli import evolving, options
from refnet.cli.options import align_rows, parse_whole, print_json, progress
from refnet.disk import write_text
from refnet.errors import RefnetError
from refnet.evolution.evolve import Result
from refnet.evolution.scoring import Fitness
from refnet.evolution.winner import Goal
from refnet.files import save
from refnet.network import Network
from refnet.pictures import report
from refnet.pictures.text import describe
from refnet.reporting import list_figures, list_parts
from refnet.search.history import Generation
from refnet.search.settings import Settings

# with their formats
SUMMED_UP = {"evaluations": ",.0f", "hidden": ".1f", "links": ".1f"}


class Experiment(NamedTuple):
    title: str
    task: str  # the command's name for the task, which a checkpoint records
    input_names: list[str]
    output_name: str
    recurrent: bool
    fitness: Fitness
    goal: Goal
    settings: Settings
    published: int  # the paper's mean number of evaluations
    demonstration: Callable[[Network], list[list[str]]]  # a table, with its header
    picture: Callable[[Result], str]  # what only this experiment's report shows


def add_arguments(parser: argparse.ArgumentParser, generations: int) -> None:
    options.add_result_options(parser, "the winner")
    parser.add_argument(
        "--runs",
        type=parse_whole(1),
        metavar="N",
        help="run N seeds, starting at --seed, and print a summary",
    )
    evolving.add_arguments(parser, generations)


def run(args: argparse.Namespace, experiment: Experiment) -> int:
    if not args.runs:
        return run_once(args, experiment)
    for name in ("out", "report", "checkpoint", "resume"):
        if getattr(args, name):
            raise RefnetError(
                f"--{name} is for one run, and cannot be used with --runs"
            )
    return run_many(args, experiment)


def run_once(args: argparse.Namespace, experiment: Experiment) -> int:
    options.check_outputs([args.out, args.report], [args.resume])
    options.check_outputs([args.checkpoint], [args.out, args.report])
    result, _ = evolve_task(args, experiment, progress)
    if args.out:
        save(result.network, args.out)
    title = make_title(experiment, result.population.settings)
    if args.report:
        parts = list_report_parts(experiment, result)
        write_text(args.report, report.page(title, args.typed, parts))
    if args.json:
        print_json(list_figures(result))
    else:
        print(
            f"{title}: {name_outcome(result)} "
            f"after {len(result.history):,} generations, "
            f"{result.evaluations:,} evaluations, with fitness {result.fitness:.6g}, "
            f"found by {result.found_by} (seed {result.seed})\n"
        )
        print(
            describe(result.network, experiment.input_names, [experiment.output_name])
        )
        print(f"\n{align_rows(experiment.demonstration(result.network))}")
    return 0 if result.solved else 1


def list_report_parts(experiment: Experiment, result: Result) -> list[str]:
    names = experiment.input_names, [experiment.output_name]
    header, *rows = experiment.demonstration(result.network)
    at_work = [report.table("The winner at work", header, rows)]
    return list_parts(result, *names, own=[*at_work, experiment.picture(result)])


def evolve_task(
    args: argparse.Namespace,
    experiment: Experiment,
    watch: Callable[[Generation], object] | None,
) -> tuple[Result, bool]:
    population = evolving.start_population(
        args,
        experiment.task,
        len(experiment.input_names),
        1,
        experiment.settings,
        experiment.recurrent,
    )
    if watch is not None:
        progress(make_title(experiment, population.settings.changed(**dict(args.set))))
    return evolving.run(args, population, experiment.fitness, experiment.goal, watch)


def make_title(experiment: Experiment, settings: Settings) -> str:
    return f"{experiment.title}, by {evolving.name_search(settings)}"


def name_outcome(result: Result) -> str:
    return "solved" if result.solved else "not solved"


def run_many(args: argparse.Namespace, experiment: Experiment) -> int:
    first = options.fix_seed(args)
    title = make_title(experiment, experiment.settings.changed(**dict(args.set)))
    progress(title)
    runs = []
    for seed in range(first, first + args.runs):
        args.seed = seed
        try:
            result, interrupted = evolve_task(args, experiment, None)
        except KeyboardInterrupt:
            interrupted = True
        if interrupted:
            break
        runs.append(list_figures(result))
        calls = f"{result.evaluations:,} evaluations"
        progress(f"seed {result.seed}: {name_outcome(result)} after {calls}")
    if not runs:
        raise KeyboardInterrupt

    solved = sum(run["solved"] for run in runs)
    # A run that fails counts too, with all the evaluations that it spent.
    sums = {name: summarize_numbers([run[name] for run in runs]) for name in SUMMED_UP}
    published = experiment.published
    if args.json:
        print_json(
            {"solved": solved, **sums, "paper_evaluations": published, "runs": runs}
        )
    else:
        seeds = f"seeds {first} to {first + len(runs) - 1}"
        print(f"{title}: {solved} of {len(runs)} solved ({seeds})\n")
        rows = [["", "mean", "median", "min", "max"]]
        for name, style in SUMMED_UP.items():
            rows.append([name] + [format(x, style) for x in sums[name].values()])
        print(align_rows(rows))
        if args.preset == "paper":
            ratio = sums["evaluations"]["mean"] / published
            theirs = f"The paper's mean is {published:,} evaluations"
            print(f"\n{theirs}; ours is {ratio:.2f} times that.")
    return 0 if solved == args.runs else 1


def summarize_numbers(numbers: list[int]) -> dict[str, float]:
    return {
        "mean": fmean(numbers),
        "median": median(numbers),
        "min": min(numbers),
        "max": max(numbers),
    }
