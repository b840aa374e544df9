"""Evolve a controller that balances two poles on a cart for 100,000 steps, as in the
NEAT paper. Without velocities the network is recurrent, and must also balance the poles
from 200 of 625 other starts. With --preset paper the network is recurrent in both
tasks, as in the original NEAT.
"""

from __future__ import annotations

import argparse

from refnet.cli import experiment
from refnet.errors import RefnetError
from refnet.evolution.evolve import Result
from refnet.network import Network
from refnet.pictures.cart import cart
from refnet.search.settings import PRESETS
from refnet.tasks import poles
from refnet.tasks.poles_study import FULL, NO_VELOCITIES, SETUPS

INPUTS = [
    "cart",
    "cart speed",
    "long pole",
    "long pole speed",
    "short pole",
    "short pole speed",
]
GENERATIONS = 1000  # The paper counts a longer run as failed (section 5.2).
KEEP = "refnet-poles-study.json"
STEPS_PER_ROW = 200  # of the winner's demonstration: 4 seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--no-velocities", action="store_true", help="show only the positions"
    )
    experiment.add_arguments(parser, GENERATIONS)
    add = parser.add_argument_group("the paper's tables").add_argument
    add(
        "--study",
        action="store_true",
        help="repeat the paper's tables 1 to 3; by default on all cores, from seed 1, "
        "and with as many runs as the paper made",
    )
    add("--keep", metavar="FILE", help=f"keep the study's runs here (default: {KEEP})")
    parser.set_defaults(preset=None, workers=None)  # They depend on --study.


def run(args: argparse.Namespace) -> int:
    if args.study:
        from refnet.cli import poles_study  # Imported late, to start quickly.

        return poles_study.run(args, KEEP if args.keep is None else args.keep)
    if args.keep is not None:
        raise RefnetError("--keep needs --study; for one run, use --checkpoint")
    args.preset = args.preset or "default"
    args.workers = args.workers or 1
    task = define_without_velocities if args.no_velocities else define_with_velocities
    return experiment.run(args, task(args.preset))


def define_with_velocities(preset: str) -> experiment.Experiment:
    return experiment.Experiment(
        title="Two poles",
        task="poles",
        input_names=INPUTS,
        output_name="force",
        recurrent=preset == "paper",  # The original NEAT steps all units together.
        fitness=poles.steps_balanced,
        goal=poles.GOAL,
        settings=PRESETS[preset],
        published=SETUPS[FULL].evaluations,
        demonstration=tabulate_first_seconds,
        picture=draw_motion,
    )


def define_without_velocities(preset: str) -> experiment.Experiment:
    setup = SETUPS[NO_VELOCITIES]
    changes = setup.changes if preset == "paper" else {}
    return experiment.Experiment(
        title="Two poles, no velocities",
        task="poles --no-velocities",
        input_names=INPUTS[::2],
        output_name="force",
        recurrent=True,
        fitness=poles.damping_fitness,
        goal=poles.generalizes,
        settings=PRESETS[preset].changed(**changes),
        published=setup.evaluations,
        demonstration=tabulate_first_seconds,
        picture=draw_motion,
    )


def tabulate_first_seconds(network: Network) -> list[list[str]]:
    states = [poles.START, *poles.episode(network, poles.SHORT_EPISODE)]
    rows = [["second", "cart, m", "long pole, rad", "short pole, rad"]]
    for step in range(0, len(states), STEPS_PER_ROW):
        x, _, theta1, _, theta2, _ = states[step]
        second = step * 2 * poles.DT
        rows.append([f"{second:g}", f"{x:.4f}", f"{theta1:.4f}", f"{theta2:.4f}"])
    return rows


def draw_motion(result: Result) -> str:
    return cart(poles.episode(result.network, poles.SHORT_EPISODE))
