"""NEAT and backpropagation in plain Python, and an oracle for other implementations."""

from refnet.backprop.layers import layered
from refnet.backprop.training import Epoch, gradient, mean_loss, train
from refnet.errors import RefnetError
from refnet.evolution.evolve import Result, evolve
from refnet.evolution.tune import tune
from refnet.files import load, save
from refnet.functions.own import add_activation
from refnet.neat.genome import Genome, decode, write_back
from refnet.network import Link, Network, Unit
from refnet.parameters import parameters, set_parameters
from refnet.pruning.stages import Stage, prune
from refnet.reporting import report
from refnet.search.history import Generation
from refnet.search.population import Population
from refnet.search.settings import PRESETS, Settings
from refnet.search.tuning import Round
from refnet.watching import progress

__version__ = "0.3.0"

__all__ = [
    "PRESETS",
    "Epoch",
    "Generation",
    "Genome",
    "Link",
    "Network",
    "Population",
    "RefnetError",
    "Result",
    "Round",
    "Settings",
    "Stage",
    "Unit",
    "add_activation",
    "decode",
    "evolve",
    "gradient",
    "layered",
    "load",
    "mean_loss",
    "parameters",
    "progress",
    "prune",
    "report",
    "save",
    "set_parameters",
    "train",
    "tune",
    "write_back",
]
