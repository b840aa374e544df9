"""Evolve a network for XOR. By default NEAT chooses the units and links, an evolution
strategy tunes their weights, and the goal is a fitness of 3.9 out of 4. With --preset
paper, NEAT runs alone with the paper's settings. The fitness is then the paper's, which
is at most 16, and the goal is to have all four outputs on the right side of 0.5.
"""

from __future__ import annotations

import argparse

from refnet.cli import experiment
from refnet.evolution.evolve import Result
from refnet.network import Network
from refnet.pictures.report import planes_part
from refnet.search.settings import PRESETS
from refnet.tasks import xor


def add_arguments(parser: argparse.ArgumentParser) -> None:
    experiment.add_arguments(parser, generations=300)


def run(args: argparse.Namespace) -> int:
    paper = args.preset == "paper"
    task = experiment.Experiment(
        title="XOR",
        task="xor",
        input_names=["a", "b"],
        output_name="a xor b",
        recurrent=False,
        fitness=xor.paper_fitness if paper else xor.fitness,
        goal=xor.is_all_correct if paper else xor.GOAL,
        settings=PRESETS[args.preset],
        published=4755,
        demonstration=make_truth_table,
        picture=draw_planes,
    )
    return experiment.run(args, task)


def make_truth_table(network: Network) -> list[list[str]]:
    rows = [
        [f"{a:g}", f"{b:g}", f"{expected:g}", f"{network.activate([a, b])[0]:.6f}"]
        for (a, b), expected in xor.CASES
    ]
    return [["a", "b", "expected", "actual"], *rows]


def draw_planes(result: Result) -> str:
    return planes_part(result.champions, xor.CASES, ["a", "b"])
