"""Read a table, encode and split its rows, and fit a model to them.

`Problem` is the place to start reading. The modules are grouped by step:

    reading    sources, cells, rows, arff, header, sheet, marks, table
    encoding   kinds, columns, choices, layout
    splitting  splits, times, splitter
    fitting    model, scores, problem, recipe (`train`), shaping (`evolve`)
"""

from refnet.tables.model import Model
from refnet.tables.problem import Problem
from refnet.tables.recipe import train
from refnet.tables.shaping import evolve

__all__ = ["Model", "Problem", "evolve", "train"]
