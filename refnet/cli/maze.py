"""Evolve a robot that finds its way through one of Lehman and Stanley's mazes. Novelty
search rewards a robot for ending where few other robots have ended, and not for getting
close to the goal.
"""

from __future__ import annotations

import argparse
import math
from contextlib import nullcontext

from refnet.cli import evolving, options
from refnet.cli.pace import Pace
from refnet.disk import write_text
from refnet.errors import RefnetError
from refnet.evolution.workers import process_pool
from refnet.files import load, save
from refnet.pictures import report
from refnet.pictures.charts import lines
from refnet.pictures.maze import maze_picture
from refnet.pictures.text import describe
from refnet.search.history import Generation
from refnet.search.settings import PRESETS
from refnet.tasks.maze import HARD, INPUTS, MEDIUM, OUTPUTS, Maze, Point
from refnet.variants.behaviours import Behaviour
from refnet.variants.novelty import SETTINGS, Individual, NoveltySearch

EVALUATIONS = 60_000  # This is nearly twice the paper's mean for the hard maze.


class Endings:
    """The places where robots ended, and the robot that ended nearest to the goal."""

    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self.ends: set[Point] = set()
        self.nearest: Individual | None = None
        self.distance = math.inf

    def add_robots(self, robots: list[Individual]) -> None:
        for robot in robots:
            x, y = robot.behaviour
            self.ends.add((x, y))
            if (distance := self.maze.distance((x, y))) < self.distance:
                self.nearest = robot
                self.distance = distance


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--hard",
        action="store_true",
        help="use the hard maze instead of the medium maze",
    )
    parser.add_argument(
        "--fitness",
        action="store_true",
        help="reward getting close to the goal instead of novelty, for comparison",
    )
    options.add_result_options(parser, "the winner")
    evolving.add_arguments(parser, EVALUATIONS // SETTINGS.size)


def run(args: argparse.Namespace) -> int:
    options.check_outputs([args.out, args.report], [args.resume])
    options.check_outputs([args.checkpoint], [args.out, args.report])
    maze = HARD if args.hard else MEDIUM
    method = "fitness" if args.fitness else "novelty"
    search = start_search(args, f"The {maze.name} maze by {method}")
    endings = Endings(maze)
    # A checkpoint holds only the archive and the last generation.
    endings.add_robots(search.archive + search.latest)
    run_until_stopped(args, search, endings)

    assert endings.nearest is not None
    network = endings.nearest.network
    hidden, links = network.size()
    solved = maze.is_goal(endings.nearest.behaviour)
    figures = {
        "seed": search.seed,
        "solved": solved,
        "distance": endings.distance,
        "generations": len(search.history),
        "evaluations": search.history[-1].evaluations,
        "hidden": hidden,
        "links": links,
    }
    if args.out:
        save(network, args.out)
    if args.report:
        title = "Where the robots ended"
        if args.resume:
            title += " (most robots before the checkpoint are missing)"
        parts = [
            report.table("Result", list(figures), [figures.values()]),
            maze_picture(title, maze, endings.ends, maze.path(network)),
            draw_scores(method, search.history),
            report.network_part(network, INPUTS, OUTPUTS),
        ]
        write_text(args.report, report.page(search.name, args.typed, parts))
    if args.json:
        options.print_json(figures)
    else:
        print(
            f"{search.name}: {'solved' if solved else 'not solved'} after "
            f"{figures['generations']:,} generations, "
            f"{figures['evaluations']:,} evaluations (seed {search.seed})\n"
            f"The nearest robot ended {endings.distance:.1f} units from the goal.\n"
        )
        print(describe(network, INPUTS, OUTPUTS))
    return 0 if solved else 1


def draw_scores(score: str, history: list[Generation]) -> str:
    best = [(generation.number, generation.best) for generation in history]
    mean = [(generation.number, generation.mean) for generation in history]
    return lines(score.title(), "generation", score, {"best": best, "mean": mean})


def start_search(args: argparse.Namespace, name: str) -> NoveltySearch:
    """Make a new search, or load the search that --resume names."""
    if not args.resume:
        preset = SETTINGS if args.preset == "default" else PRESETS[args.preset]
        return NoveltySearch(
            len(INPUTS),
            len(OUTPUTS),
            recurrent=True,
            settings=preset.changed(**dict(args.set)),
            seed=options.fix_seed(args),
            name=name,
        )
    search = load(args.resume)
    if not isinstance(search, NoveltySearch):
        raise RefnetError(f"{args.resume}: not a checkpoint of the maze command")
    if search.name != name:
        raise RefnetError(
            f"{args.resume}: the saved run is {search.name!r:.40}, not {name!r}"
        )
    if args.seed not in (None, search.seed):
        raise RefnetError(
            f"{args.resume}: this run has seed {search.seed}, not {args.seed}"
        )
    settings = search.population.settings
    if settings.changed(**dict(args.set)) != settings:
        raise RefnetError(
            f"{args.resume}: --set cannot change the settings of a resumed maze"
        )
    return search


def run_until_stopped(
    args: argparse.Namespace, search: NoveltySearch, endings: Endings
) -> None:
    """Run the search until it ends, or until Ctrl-C."""
    maze = endings.maze
    pace = Pace(len(search.history), args.generations)

    def watch(generation: Generation) -> None:
        endings.add_robots(search.latest)
        pace.show(generation, f"nearest robot {endings.distance:5.1f} from the goal")

    def score_nearness(end: Behaviour) -> float:
        return -maze.distance(end)

    workers = process_pool(args.workers) if args.workers > 1 else nullcontext()
    try:
        with workers as executor:
            search.run(
                maze.end,
                goal=maze.is_goal,
                generations=args.generations,
                fitness=score_nearness if args.fitness else None,
                executor=executor,
                watch=watch,
                checkpoint=args.checkpoint,
            )
    except KeyboardInterrupt:
        if endings.nearest is None:
            raise
        evolving.announce_interruption(args, len(search.history))
