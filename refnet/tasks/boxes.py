"""The boxes task of Stanley, D'Ambrosio and Gauci (2009): find the larger box.

A square field holds a small box, and a large box that is three times as wide. A network
has an input and an output for each cell. Its most active output should be the centre of
the large box. In a finer field, both boxes cover more cells.

cell        (column, row), counted from the top left
placement   the positions of the two boxes
scale       how many times finer than 11 by 11 a field is. The scale is odd, so that
            each box has a centre cell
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
TRAINING_OFFSET = 5  # how many cells the large box is from the small box
TEST_PLACEMENTS = 200  # This measures a mean distance to about a fifth of a cell.


class Placement(NamedTuple):
    small: Cell  # the centres of the two boxes
    large: Cell
    scale: int = 1

    def make_inputs(self) -> list[float]:
        """Return 1 for each cell inside a box and 0 for the rest, row by row."""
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
        """Return the cell of the most active output. In a tie, the first one wins."""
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
    """List the columns, or rows, at which a box lies completely inside the field."""
    margin = side * scale // 2
    return range(margin, SIDE * scale - margin)


def list_training_placements() -> list[Placement]:
    """List the paper's 75 placements. The large box is to the right, below, or both."""
    placements = []
    for row in range(1, SIDE, 2):
        for column in range(1, SIDE, 2):
            right = shift_coordinate(column)
            below = shift_coordinate(row)
            for large in [(right, row), (column, below), (right, below)]:
                placements.append(Placement((column, row), large))
    return placements


def shift_coordinate(place: int) -> int:
    """Add the offset, wrap round the field, and move the large box fully inside."""
    in_view = list_centres(LARGE, 1)
    wrapped = (place + TRAINING_OFFSET) % SIDE
    return min(max(wrapped, in_view[0]), in_view[-1])


TRAINING = list_training_placements()


def unseen_placements(scale: int) -> list[Placement]:
    """Make random placements of the two boxes, for testing a network.

    The boxes never overlap, and no placement is one of the training placements. Every
    call with the same scale gives the same placements.

    Args:
        scale: How many times finer than 11 by 11 the field is. It must be odd.

    Returns:
        A list of 200 `Placement`.
    """
    rng = Rng(seed=0)  # Every network gets the same test.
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
    """Sum the squared distances over the training placements, as the paper does."""
    return add_up(placement.squared_distance(network) for placement in TRAINING)


def mean_distance(network: Network, placements: Sequence[Placement]) -> float:
    """Average the distance from the chosen cell to the large box's centre, in cells."""
    return mean([math.sqrt(p.squared_distance(network)) for p in placements])
