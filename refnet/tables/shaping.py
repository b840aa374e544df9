"""Grow and prune a small network for a table.

NEAT's mutations propose topologies, L-BFGS fits their weights, and the loss on
validation rows chooses among them. The best network is pruned, and is then fitted to
the training and validation rows together. Nothing here uses a held-out row.

The baseline loss is the loss of a network without links, which always guesses.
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
# The most rows in a fit. Each step of L-BFGS uses all of them, so they decide the time.
ROWS = 600
FINAL_ROWS_FACTOR = 4  # The final fit uses this many times more rows.
NEW_UNITS = 2  # The hidden units that each child gains.
EPOCHS = 25  # The epochs to fit a new topology.
REFIT_EPOCHS = 12  # The epochs to refit a network after links were removed.
DECAY = 1.3  # The weight decay is this number divided by the number of rows.
PATIENCE = 2  # Growth stops after this many generations without a gain.
MIN_GAIN = 0.005  # A gain must be larger than this share of the baseline loss.
# Doubling the links must lower the loss by this share of the baseline loss.
SIZE_PENALTY = 0.022
# A network with any links must also save the loss of this many validation rows. Chance
# alone rarely saves that much.
CHANCE_ROWS = 4
# The weight of the training loss when a stage of pruning is chosen. The validation loss
# alone can mislead, because it comes from few rows.
TRAINING_LOSS_SHARE = 0.2
# The NEAT settings that apply here. `size` is the number of children in a generation.
SETTINGS = {
    "size": 2,
    "activations": ("tanh", "relu"),
    "max_hidden": 100,
    "weight_range": 0.3,
}


def evolve(
    problem: Problem, generations: int = GENERATIONS, rows: int = ROWS, **settings: Any
) -> Model:
    """Grow and prune a small network for a table's training rows.

    The first network is linear. Each later generation adds hidden units, and fits the
    weights by L-BFGS. The network with the best validation loss is then pruned. The
    held-out rows are not used.

    Args:
        problem: The table. Its seed is also the seed of the search.
        generations: The most generations to run. Growth stops earlier after two
            generations without a gain.
        rows: The most rows that each candidate network is fitted to. The final fit uses
            up to four times as many.
        settings: Any of four keywords. `size` is the number of children in a generation
            (default 2). `activations` lists the activations of hidden units (default
            `("tanh", "relu")`). `max_hidden` is the most hidden units (default 100),
            and 0 gives a linear model. `weight_range` is the largest absolute weight of
            a new link (default 0.3).

    Returns:
        The fitted model.
    """
    shaper = Shaper(problem, rows, **settings)
    *_, winner = shaper.grow_networks(generations)
    network, _ = shaper.prune_network(winner.network)
    return Model(network, problem.layout)


class Shaper:
    """Grows and prunes networks for one table, with fixed samples for validation."""

    def __init__(self, problem: Problem, rows: int = ROWS, /, **settings: Any) -> None:
        require_number("rows", rows, 1, whole=True)
        for name in settings:
            require_choice("setting for a table", name, SETTINGS)
        chosen: dict[str, Any] = {**SETTINGS, **settings}
        self.settings = NeatSettings(**chosen, logistic_gain=1.0)
        self.problem = problem
        self.rng = Rng(problem.seed, 1)
        # A truth table or a tiny table has no splits, because it needs every row. Such
        # a table is assumed to have no noise.
        splits = problem.validation_splits()
        self.is_exact = not splits
        self.fit_rows, others = splits[0] if splits else [problem.train_rows] * 2
        self.samples = self.draw_samples(self.fit_rows, rows)
        self.validation = self.draw_samples(others, rows)
        self.all_samples = self.draw_samples(
            problem.train_rows, FINAL_ROWS_FACTOR * rows
        )

    def draw_samples(self, rows: list[int], most: int) -> list[Any]:
        return self.problem.make_samples(self.rng.shuffled(rows)[:most])

    def hide_validation_rows(self) -> Problem:
        """Return a copy of the problem without the validation rows.

        A network that will be pruned trains on this copy, so that the validation rows
        can judge the stages of pruning fairly.
        """
        part = copy(self.problem)
        rows = set(self.fit_rows)
        if part.task == "classes":  # Each class needs a row, even a rare class.
            rows.update({part.truths[row]: row for row in part.train_rows}.values())
        part.train_rows = sorted(rows)
        return part

    def make_fit_options(self, samples: list[Any]) -> dict[str, Any]:
        decay = 0.0 if self.is_exact else DECAY / len(samples)
        return {"loss": self.problem.loss, "optimizer": "lbfgs", "decay": decay}

    def fit(self, genome: Genome) -> tuple[Stage, Genome]:
        """Fit a genome's weights. Return the validated network and the new genome."""
        network = express(genome)
        train(network, self.samples, EPOCHS, **self.make_fit_options(self.samples))
        loss = mean_loss(network, self.validation, self.problem.loss)
        return Stage(*network.size(), loss, network), write_back(genome, network)

    def grow_networks(self, generations: int) -> Iterator[Stage]:
        """Yield the best network so far after each generation. The first is linear."""
        require_number("generations", generations, 1, whole=True)
        blank = make_blank_genome(self.problem)
        guess, _ = self.fit(blank)
        best, parent = self.fit(self.add_links(blank))
        yield best
        stalled = 0
        for _ in range(generations - 1):
            children = [self.breed_child(parent) for _ in range(self.settings.size)]
            champion, parent = min(map(self.fit, children), key=lambda c: c[0].score)
            stalled += 1
            if champion.score < best.score - MIN_GAIN * guess.score:
                best, stalled = champion, 0
            yield best
            if stalled == PATIENCE:
                return

    def breed_child(self, genome: Genome) -> Genome:
        """Make a child, in which new hidden units split a few of the parent's links."""
        for _ in range(NEW_UNITS):
            genome = add_node(
                genome, self.settings, self.rng, start_innovations(genome)
            )
        return self.add_links(genome)

    def add_links(self, genome: Genome) -> Genome:
        """Link each hidden unit to every input and output, for pruning to thin out.

        Without hidden units, every input is linked to every output.
        """
        innovations = start_innovations(genome)
        inputs = input_ids(genome["inputs"])
        outputs = list(range(genome["outputs"]))
        wanted = set(list_layered_links(inputs, list_hidden_nodes(genome), outputs))
        for target in sorted(genome["nodes"]):
            for source in list_possible_sources(genome, target):
                if (source, target) in wanted:
                    weight = self.rng.within(self.settings.weight_range)
                    genome = put_link(genome, source, target, weight, innovations)
        return genome

    def prune_network(self, network: Network) -> tuple[Network, list[Stage]]:
        """Prune a copy of a network. Return the refitted copy and all the stages."""
        stages = prune(
            copy_network(network),
            self.samples,
            validation=self.validation,
            epochs=REFIT_EPOCHS,
            **self.make_fit_options(self.samples),
        )
        # The last stage has no links, so its score is the baseline loss.
        penalty = SIZE_PENALTY * stages[-1].score
        chance = (
            CHANCE_ROWS * min(stage.score for stage in stages) / len(self.validation)
        )

        def compute_cost(stage: Stage) -> float:
            size_cost = chance + penalty * math.log2(1 + stage.links)
            fitted = mean_loss(stage.network, self.samples, self.problem.loss)
            loss = (
                TRAINING_LOSS_SHARE * fitted + (1 - TRAINING_LOSS_SHARE) * stage.score
            )
            return loss + (size_cost if stage.links else 0.0)

        winner = copy_network(min(stages, key=compute_cost).network)
        train(
            winner, self.all_samples, EPOCHS, **self.make_fit_options(self.all_samples)
        )
        return winner, stages


def make_blank_genome(problem: Problem) -> Genome:
    """Make a genome with the outputs that the task needs, and no links."""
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


def start_innovations(genome: Genome) -> Innovations:
    """Start numbering new genes after the genome's highest numbers.

    There is no crossover here, so different genomes need not agree on their numbers.
    """
    return Innovations(max(genome["nodes"]) + 1, max(genome["links"], default=0) + 1)
