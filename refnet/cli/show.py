"""Describe or draw a saved network, genome, population or table model, or a network
that neat-python exported. With --input, show how each unit computes its value.
"""

from __future__ import annotations

import argparse
from typing import Any, cast

from refnet.cli.options import check_outputs, print_json, progress
from refnet.disk import write_text
from refnet.errors import RefnetError
from refnet.files import load
from refnet.files.fields import number_to_json
from refnet.files.networks import network_to_json
from refnet.neat.genome import express
from refnet.network import Network
from refnet.pictures.drawing import dot, svg
from refnet.pictures.markup import format_count
from refnet.pictures.text import describe, trace
from refnet.pictures.wiring import Captions, Drawable
from refnet.search.population import Population
from refnet.tables.model import Model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="the JSON file to show")
    add(
        "--input",
        type=parse_numbers,
        action="append",
        default=[],
        metavar="X,Y,...",
        help="show the calculation for these inputs; repeat the option to run a "
        "recurrent network for several steps",
    )
    add("--svg", metavar="FILE", help="draw the network as SVG")
    add("--dot", metavar="FILE", help="draw the network for Graphviz")
    add("--json", action="store_true", help="print only one JSON object")


def parse_numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"must be numbers such as 0,1.5, not {text!r}"
        ) from None


def run(args: argparse.Namespace) -> int:
    check_outputs([args.svg, args.dot], [args.file])
    saved = load(args.file)
    drawable, input_names, output_names = find_drawable(saved, args.file)
    network = drawable if isinstance(drawable, Network) else express(drawable)
    for inputs in args.input:
        if len(inputs) != network.inputs:
            takes = format_count(network.inputs, "input")
            raise RefnetError(
                f"{args.file}: the network takes {takes}, but --input has {len(inputs)}"
            )
    for path, draw in [(args.svg, svg), (args.dot, dot)]:
        if path is not None:
            write_text(path, draw(drawable, input_names, output_names))
            progress(f"wrote {path}")

    if args.json:
        hidden, links = network.size()
        print_json(
            {
                "hidden": hidden,
                "links": links,
                "input_names": input_names,
                "output_names": output_names,
                "run": run_to_json(saved) if isinstance(saved, Population) else None,
                "network": network_to_json(network),
                "steps": [step_to_json(network, inputs) for inputs in args.input],
            }
        )
        return 0
    if isinstance(saved, Population):
        print(describe_run(saved), end="\n\n")
    elif isinstance(saved, Model):
        print(
            "This is a table model. Its network takes scaled and encoded numbers.\n"
            "To apply the model to the rows of a table, use the predict command.\n"
        )
    print(describe(drawable, input_names, output_names))
    for step, inputs in enumerate(args.input, 1):
        print(f"\nStep {step}" if network.recurrent else "")
        print(trace(network, inputs, input_names, output_names))
    return 0


def find_drawable(saved: Any, path: str) -> tuple[Drawable, Captions, Captions]:
    """Return the network or genome in a file, with its input and output names."""
    if isinstance(saved, Model):
        return saved.network, saved.input_names, saved.output_names
    if isinstance(saved, (Network, dict)):
        return cast(Drawable, saved), None, None
    if not isinstance(saved, Population):
        raise RefnetError(
            f"{path}: holds a {type(saved).__name__}, "
            "but this command needs a network, genome, population or table model"
        )
    if saved.best is None:
        raise RefnetError(
            f"{path}: this population has not been scored, so it has no best genome"
        )
    return saved.best, None, None


def describe_run(population: Population) -> str:
    last = population.history[-1]
    genomes = format_count(len(population.genomes), "genome")
    generations = format_count(last.number, "generation")
    evaluations = format_count(last.evaluations, "evaluation")
    return (
        f"A population of {genomes} in {len(population.species)} species, "
        f"from seed {population.seed}, after {generations} and {evaluations}.\n"
        "The best genome so far is shown below. "
        f"It has fitness {population.best_fitness:g}."
    )


def run_to_json(population: Population) -> dict[str, Any]:
    return {
        "seed": population.seed,
        "genomes": len(population.genomes),
        "species": len(population.species),
        "generations": len(population.history),
        "evaluations": population.history[-1].evaluations,
        "fitness": number_to_json(population.best_fitness),
    }


def step_to_json(network: Network, inputs: list[float]) -> dict[str, Any]:
    outputs = network.activate(inputs)
    return {
        "inputs": [number_to_json(number) for number in inputs],
        "units": [
            {"id": unit.id, "z": number_to_json(unit.z), "value": number_to_json(value)}
            for unit, value in zip(network.units, network.values[network.inputs :])
        ],
        "outputs": [number_to_json(number) for number in outputs],
    }
