"""Tables: reading, encoding and splitting them, and the models fitted to them.

reading    sources, cells, rows, arff, header, sheet, marks, table
encoding   kinds, columns, choices, layout
splitting  splits, times, splitter
fitting    model, scores, problem; then recipe for backprop, and shaping for evolve
"""

from refnet.tables.model import Model
from refnet.tables.problem import Problem
from refnet.tables.recipe import train
from refnet.tables.shaping import evolve

__all__ = ["Model", "Problem", "evolve", "train"]
