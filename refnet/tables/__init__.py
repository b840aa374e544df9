"""Tables: reading, encoding and splitting them, and the models fitted to them.

reading    sources, cells, rows, arff, header, sheet, marks, table
encoding   kinds, columns, choices, layout
splitting  splits, times, splitter
fitting    model, scores, problem; then recipe for backprop, and fitness for NEAT
"""

from refnet.tables.fitness import Fitness, neat_settings
from refnet.tables.model import Model
from refnet.tables.problem import Problem
from refnet.tables.recipe import train

__all__ = ["Fitness", "Model", "Problem", "neat_settings", "train"]
