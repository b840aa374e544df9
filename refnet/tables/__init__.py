"""Tables: reading, encoding and splitting them, and the models that are fitted to them.

Read in this order: cells, rows, header, table (reading); kinds, columns, layout (encoding);
model, problem, then recipe for backprop and fitness for NEAT.
"""

from refnet.tables.fitness import Fitness, neat_settings
from refnet.tables.model import Model
from refnet.tables.problem import Problem
from refnet.tables.recipe import train

__all__ = ["Fitness", "Model", "Problem", "neat_settings", "train"]
