"""Use HyperNEAT to evolve a network that points to the centre of the larger of two
boxes, in a field of 11 by 11 cells. Then test the winner on unseen placements of the
boxes, at 11 by 11 and at 33 by 33.
"""

from __future__ import annotations

import argparse
import math

from refnet.cli import evolving, options
from refnet.cli.pace import Pace
from refnet.disk import write_text
from refnet.errors import RefnetError
from refnet.files import save
from refnet.network import Network
from refnet.pictures import report
from refnet.pictures.boxes import answers_picture, weights_picture
from refnet.search.history import Generation
from refnet.search.settings import PRESETS
from refnet.tasks import boxes
from refnet.variants.hyperneat import SETTINGS, Substrate, grid

TITLE = "The larger box by HyperNEAT"
FINE_SCALE = 3  # the scale of the paper's second field, 33 by 33
GENERATIONS = 80  # Most runs reach an error of 0 by generation 65.
MAX_MEAN_DISTANCE = 1.0  # in cells. A winner within this distance solves the task.
CPPN_INPUTS = ["source x", "source y", "target x", "target y", "Δx", "Δy"]


def substrate(scale: int) -> Substrate:
    """Make the substrate for the boxes task, with an input and an output for each cell.

    Args:
        scale: How many times finer than 11 by 11 the field is. It must be odd.

    Returns:
        A `Substrate` of two layers, without biases.
    """
    field = grid(boxes.SIDE * scale, boxes.SIDE * scale)
    # Only the most active output counts. An activation that saturates would cause ties.
    return Substrate([field, field], activation="identity", biases=False)


COARSE = substrate(1)


def error(cppn: Network) -> float:
    """Score a CPPN on the 75 training placements of the boxes task.

    Args:
        cppn: A `Network` with six inputs and one output.

    Returns:
        The sum of the squared distances from the chosen cell to the centre of the large
        box. The best error is 0.
    """
    return boxes.error(COARSE.network(cppn))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_result_options(parser, "the winner's network for 11 by 11")
    parser.add_argument(
        "--cppn",
        metavar="FILE",
        help="save the winner's genome, which is a CPPN, as JSON",
    )
    evolving.add_arguments(parser, GENERATIONS)


def run(args: argparse.Namespace) -> int:
    files = [args.out, args.cppn, args.report]
    options.check_outputs(files, [args.resume])
    options.check_outputs([args.checkpoint], files)
    settings = SETTINGS
    if args.preset != "default":
        settings = PRESETS[args.preset].changed(
            activations=SETTINGS.activations,
            output_activation=SETTINGS.output_activation,
        )
    shape = COARSE.cppn_inputs, COARSE.cppn_outputs
    population = evolving.start_population(
        args, "boxes", *shape, settings.changed(minimize=True)
    )
    if not population.settings.minimize:
        raise RefnetError("minimize must be true: the score of this task is an error")
    pace = Pace(len(population.history), args.generations)

    def watch(generation: Generation) -> None:
        pace.show(generation, f"lowest error {generation.best:5g}")

    result, _ = evolving.run(args, population, error, 0, watch)
    coarse = COARSE.network(result.genome)
    if args.out:
        save(coarse, args.out)
    if args.cppn:
        save(result.genome, args.cppn)

    options.progress("testing the winner")
    fine = substrate(FINE_SCALE).network(result.genome)
    unseen = boxes.unseen_placements(1)
    finer = boxes.unseen_placements(FINE_SCALE)
    distances = {
        "training": boxes.mean_distance(coarse, boxes.TRAINING),
        "unseen": boxes.mean_distance(coarse, unseen),
        "finer": boxes.mean_distance(fine, finer),
    }
    solved = distances["unseen"] <= MAX_MEAN_DISTANCE
    hidden, links = result.network.size()
    figures = {
        "seed": result.seed,
        "solved": solved,
        "error": result.fitness,
        "generations": len(result.history),
        "evaluations": result.evaluations,
        "hidden": hidden,
        "links": links,
    }
    header = ["placements", "links", "mean distance, in cells"]
    rows = [
        make_table_row("training", coarse, distances["training"]),
        make_table_row("unseen", coarse, distances["unseen"]),
        make_table_row("unseen", fine, distances["finer"]),
    ]
    if args.report:
        parts = [
            report.table("Result", list(figures), [figures.values()]),
            report.table("Tests of the winner", header, rows),
            weights_picture(coarse),
            weights_picture(fine),
            answers_picture(coarse, unseen),
            answers_picture(fine, finer),
            *report.evolution_parts(result.history),
            report.network_part(result.genome, CPPN_INPUTS, ["weight"]),
        ]
        write_text(args.report, report.page(TITLE, args.typed, parts))
    if args.json:
        options.print_json(figures | {"distances": distances})
    else:
        print(
            f"{TITLE}: {'solved' if solved else 'not solved'} after "
            f"{len(result.history):,} generations, {result.evaluations:,} evaluations, "
            f"by a CPPN of {links} links (seed {result.seed})\n"
        )
        print(options.align_rows([header, *rows]))
    return 0 if solved else 1


def make_table_row(placements: str, network: Network, distance: float) -> list[str]:
    side = math.isqrt(network.inputs)
    _, links = network.size()
    return [f"{placements}, {side} by {side}", f"{links:,}", f"{distance:.2f}"]
