"""A small network for a table.

NEAT's mutations propose shapes, L-BFGS fits their weights, and validation rows choose
among them. The winner is pruned, and then fitted to all the training rows. Nothing here
looks at a held-out row.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from copy import copy
from typing import Any

from refnet.backprop.training import mean_loss, train
from refnet.errors import require_choice, require_number
from refnet.neat.genome import Genome, express, list_hidden_nodes, node_gene, write_back
from refnet.neat.innovation import Innovations
from refnet.neat.mutation import add_node, list_possible_sources, put_link
from refnet.neat.settings import NeatSettings
from refnet.neat.start import list_layered_links
from refnet.network import Network, input_ids
from refnet.parameters import copy_network
from refnet.pruning.stages import Stage, prune
from refnet.rng import Rng
from refnet.tables.model import Model
from refnet.tables.problem import Problem

GENERATIONS = 10
ROWS = 600  # Every step of every fit meets them all, so they set the pace.
LAST_ROWS = 4  # times as many, for the one last fit
NEW_UNITS = 2  # in each child
EPOCHS = 25  # to fit a shape,
REFIT_EPOCHS = 12  # and to refit it after a cut
DECAY = 1.3  # shared out among the rows
PATIENCE = 2  # generations that do not gain
GAIN = 0.005  # of the loss of guessing.
PRICE = 0.022  # Twice the links must gain this much of it,
LUCK = 4  # and any links this many rows' loss, which chance seldom gives.
TRUST = 0.2  # The fitted rows' share in a stage's loss, as a few others mislead.
# NEAT's settings that count here. `size` is the number of children in a generation.
SETTINGS = {
    "size": 2,
    "activations": ("tanh", "relu"),
    "max_hidden": 100,
    "weight_range": 0.3,
}


def evolve(
    problem: Problem, generations: int = GENERATIONS, rows: int = ROWS, **settings: Any
) -> Model:
    """Grow and prune a network for the training rows, and give it as a model.

    It stops after at most `generations`, and fits each shape to at most `rows` rows.
    `settings` may be `size`, `activations`, `max_hidden` and `weight_range`.
    """
    shaper = Shaper(problem, rows, **settings)
    *_, winner = shaper.grow(generations)
    network, _ = shaper.shrink(winner.network)
    return problem.model(network)


class Shaper:
    """Holds the samples that fit a network, and those that validate it."""

    def __init__(self, problem: Problem, rows: int = ROWS, /, **settings: Any) -> None:
        require_number("rows", rows, 1, whole=True)
        for name in settings:
            require_choice("setting for a table", name, SETTINGS)
        chosen: dict[str, Any] = {**SETTINGS, **settings}
        self.settings = NeatSettings(**chosen, logistic_gain=1.0)
        self.problem = problem
        self.rng = Rng(problem.seed, 1)
        # A truth table has no splits, as it needs every row, and it has no noise.
        splits = problem.validation_splits()
        self.is_exact = not splits
        self.fit_rows, others = splits[0] if splits else [problem.train_rows] * 2
        self.samples = self.draw_samples(self.fit_rows, rows)
        self.validation = self.draw_samples(others, rows)
        self.all_samples = self.draw_samples(problem.train_rows, LAST_ROWS * rows)

    def draw_samples(self, rows: list[int], most: int) -> list[Any]:
        return self.problem.samples(self.rng.shuffled(rows)[:most])

    def hide_validation(self) -> Problem:
        """The problem for a network that will be pruned: it must not see those rows."""
        part = copy(self.problem)
        rows = set(self.fit_rows)
        if part.task == "classes":  # Each class needs a row, however rare it is.
            rows.update({part.truths[row]: row for row in part.train_rows}.values())
        part.train_rows = sorted(rows)
        return part

    def fit_options(self, samples: list[Any]) -> dict[str, Any]:
        decay = 0.0 if self.is_exact else DECAY / len(samples)
        return {"loss": self.problem.loss, "optimizer": "lbfgs", "decay": decay}

    def fit(self, genome: Genome) -> tuple[Stage, Genome]:
        """The fitted network with its validation loss, and its genome."""
        network = express(genome)
        train(network, self.samples, EPOCHS, **self.fit_options(self.samples))
        loss = mean_loss(network, self.validation, self.problem.loss)
        return Stage(*network.size(), loss, network), write_back(genome, network)

    def grow(self, generations: int) -> Iterator[Stage]:
        """After each generation, the best network so far. The first is linear."""
        require_number("generations", generations, 1, whole=True)
        blank = blank_genome(self.problem)
        guess, _ = self.fit(blank)
        best, parent = self.fit(self.add_links(blank))
        yield best
        stalled = 0
        for _ in range(generations - 1):
            children = [self.breed(parent) for _ in range(self.settings.size)]
            champion, parent = min(map(self.fit, children), key=lambda c: c[0].score)
            stalled += 1
            if champion.score < best.score - GAIN * guess.score:
                best, stalled = champion, 0
            yield best
            if stalled == PATIENCE:
                return

    def breed(self, genome: Genome) -> Genome:
        """Split a few links by new units."""
        for _ in range(NEW_UNITS):
            genome = add_node(
                genome, self.settings, self.rng, innovations_after(genome)
            )
        return self.add_links(genome)

    def add_links(self, genome: Genome) -> Genome:
        """Link each hidden unit to every input and output. Pruning will undo most."""
        innovations = innovations_after(genome)
        inputs = input_ids(genome["inputs"])
        outputs = list(range(genome["outputs"]))
        wanted = set(list_layered_links(inputs, list_hidden_nodes(genome), outputs))
        for target in sorted(genome["nodes"]):
            for source in list_possible_sources(genome, target):
                if (source, target) in wanted:
                    weight = self.rng.within(self.settings.weight_range)
                    genome = put_link(genome, source, target, weight, innovations)
        return genome

    def shrink(self, network: Network) -> tuple[Network, list[Stage]]:
        """A pruned copy, fitted to all the training rows, and the stages of pruning."""
        stages = prune(
            copy_network(network),
            self.samples,
            validation=self.validation,
            epochs=REFIT_EPOCHS,
            **self.fit_options(self.samples),
        )
        price = PRICE * stages[-1].score  # The last stage has no links: it guesses.
        luck = LUCK * min(stage.score for stage in stages) / len(self.validation)

        def cost(stage: Stage) -> float:
            size_cost = luck + price * math.log2(1 + stage.links)
            fitted = mean_loss(stage.network, self.samples, self.problem.loss)
            loss = TRUST * fitted + (1 - TRUST) * stage.score
            return loss + (size_cost if stage.links else 0.0)

        winner = copy_network(min(stages, key=cost).network)
        train(winner, self.all_samples, EPOCHS, **self.fit_options(self.all_samples))
        return winner, stages


def blank_genome(problem: Problem) -> Genome:
    """The outputs that the task needs, and no links."""
    softmax = problem.output == "softmax"
    output = node_gene(0.0, "identity" if softmax else problem.output)
    return {
        "inputs": problem.inputs,
        "outputs": problem.outputs,
        "recurrent": False,
        "softmax": softmax,
        "nodes": dict.fromkeys(range(problem.outputs), output),
        "links": {},
    }


def innovations_after(genome: Genome) -> Innovations:
    """Numbers for new genes. No two genomes cross, so they need not share numbers."""
    return Innovations(max(genome["nodes"]) + 1, max(genome["links"], default=0) + 1)
