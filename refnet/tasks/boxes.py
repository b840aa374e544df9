"""The boxes of Stanley, D'Ambrosio and Gauci (2009): which of two is the larger?

A square field holds a small box and one three times as wide. A network has an input
and an output for each cell, and its most active output should be the large box's
centre. On a finer field, both boxes grow with it.

cell    (column, row), from the top left
scale   how many times finer than 11 by 11 a field is. Odd, so that a box has a centre
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from refnet.functions.basic import add_up, mean
from refnet.network import Network
from refnet.rng import Rng

Cell = tuple[int, int]

SIDE = 11  # of the field, in cells
LARGE = 3  # the side of the large box
TRAINING_OFFSET = 5  # how far the large box is from the small one, in training
TEST_PLACEMENTS = 200  # enough to know a mean distance to about a fifth of a cell


class Placement(NamedTuple):
    small: Cell  # the centres of the two boxes
    large: Cell
    scale: int = 1

    def make_inputs(self) -> list[float]:
        """1 inside a box and 0 elsewhere, row by row."""
        side = SIDE * self.scale
        inputs = [0.0] * (side * side)
        for column, row in self.list_cells():
            inputs[row * side + column] = 1.0
        return inputs

    def list_cells(self) -> set[Cell]:
        return list_box_cells(self.small, self.scale) | list_box_cells(
            self.large, LARGE * self.scale
        )

    def choose_cell(self, network: Network) -> Cell:
        """The cell of the most active output, or the first of several."""
        outputs = network.activate(self.make_inputs())
        row, column = divmod(outputs.index(max(outputs)), SIDE * self.scale)
        return column, row

    def squared_distance(self, network: Network) -> int:
        column, row = self.choose_cell(network)
        return (column - self.large[0]) ** 2 + (row - self.large[1]) ** 2


def list_box_cells(centre: Cell, side: int) -> set[Cell]:
    offsets = range(-(side // 2), side // 2 + 1)
    return {(centre[0] + dx, centre[1] + dy) for dx in offsets for dy in offsets}


def list_centres(side: int, scale: int) -> range:
    """The columns, or the rows, at which a box is wholly in view."""
    margin = side * scale // 2
    return range(margin, SIDE * scale - margin)


def list_training_placements() -> list[Placement]:
    """The paper's 75: the large box is to the right of the small, below it, or both."""
    placements = []
    for row in range(1, SIDE, 2):
        for column in range(1, SIDE, 2):
            right = shift_coordinate(column)
            below = shift_coordinate(row)
            for large in [(right, row), (column, below), (right, below)]:
                placements.append(Placement((column, row), large))
    return placements


def shift_coordinate(place: int) -> int:
    """Further on, wrapped round the field, and moved wholly into view."""
    in_view = list_centres(LARGE, 1)
    wrapped = (place + TRAINING_OFFSET) % SIDE
    return min(max(wrapped, in_view[0]), in_view[-1])


TRAINING = list_training_placements()


def unseen_placements(scale: int) -> list[Placement]:
    """The boxes anywhere that they do not overlap, but never as in training."""
    rng = Rng(seed=0)  # Every winner takes the same test.
    for_small = list_centres(1, scale)
    for_large = list_centres(LARGE, scale)
    placements: list[Placement] = []
    while len(placements) < TEST_PLACEMENTS:
        small = (rng.choice(for_small), rng.choice(for_small))
        large = (rng.choice(for_large), rng.choice(for_large))
        placement = Placement(small, large, scale)
        overlap = list_box_cells(small, scale) & list_box_cells(large, LARGE * scale)
        if not overlap and placement not in TRAINING:
            placements.append(placement)
    return placements


def error(network: Network) -> float:
    """The paper's measure: the summed squared distance over the training placements."""
    return add_up(placement.squared_distance(network) for placement in TRAINING)


def mean_distance(network: Network, placements: Sequence[Placement]) -> float:
    """From the chosen cell to the large box's centre, in cells."""
    return mean([math.sqrt(p.squared_distance(network)) for p in placements])
