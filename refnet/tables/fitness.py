"""NEAT on a table: the fitness of a network, and settings that suit it."""

from __future__ import annotations

from refnet.backprop.batches import average_loss
from refnet.backprop.losses import loss_named
from refnet.errors import require_number
from refnet.functions.basic import add_up
from refnet.network import Network
from refnet.rng import Rng
from refnet.search.settings import Settings, SettingsLike, as_settings
from refnet.tables.problem import Problem

ROWS = 500  # Every network of every generation meets them all, so they set the pace.
PENALTY = 0.2  # on the summed squares of the weights, shared out among the rows,
MAX_PENALTY = 0.001  # but no more than this, so that a few rows can still be fitted
FIXED = ("minimize", "output_activation", "softmax")  # settings that the task decides


class Fitness:
    """The mean loss on a fixed sample of the rows, plus a penalty on large weights.

    Lower is better. It is a class, not a closure, so that workers can be sent it.
    """

    def __init__(self, problem: Problem, rows: int = ROWS) -> None:
        require_number("rows", rows, 1, whole=True)
        shuffled = Rng(problem.seed, 1).shuffled(problem.train_rows)
        self.samples = problem.samples(shuffled[:rows])
        self.loss = problem.loss
        self.penalty = min(MAX_PENALTY, PENALTY / len(self.samples))

    def __call__(self, network: Network) -> float:
        loss = average_loss(network, self.samples, loss_named(self.loss, network))
        weights = [link.weight for unit in network.units for link in unit.links]
        return loss + self.penalty * add_up(weight * weight for weight in weights)


def neat_settings(problem: Problem, base: SettingsLike = "default") -> Settings:
    """Outputs as the task needs them, and small weights, as the inputs are scaled."""
    softmax = problem.output == "softmax"
    return as_settings(base).changed(
        minimize=True,
        output_activation="identity" if softmax else problem.output,
        softmax=softmax,
        logistic_gain=1.0,
        activations=("tanh",),
        start_range=0.1,
        weight_range=1.0,
        step=1.0,
    )
