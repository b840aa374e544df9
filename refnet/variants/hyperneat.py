"""HyperNEAT (Stanley, D'Ambrosio and Gauci 2009): evolve the pattern of the weights.

substrate   layers of units, in which each unit has its own coordinates
CPPN        a "compositional pattern-producing network". This small network takes the
            coordinates of two units, and gives the weight of the link between them

NEAT evolves the CPPN like any other network. The substrate may be far larger than the
CPPN, and the same CPPN can also give the weights of a finer substrate.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import count

from refnet.errors import RefnetError, require_choice, require_number
from refnet.functions import ACTIVATIONS
from refnet.functions.long_tail import clamp
from refnet.neat.genome import Genome, decode
from refnet.network import Link, Network, Unit
from refnet.search.settings import PRESETS

Coordinates = Sequence[float]

THRESHOLD = 0.2  # A CPPN output that is this close to 0 makes no link.
MAX_WEIGHT = 3.0  # the weight for a CPPN output of 1 or more
MAX_LINKS = 10_000_000  # This takes about 1 GB, and allows the paper's 55 by 55 fields.
MAX_UNITS = 1_000_000  # A network file has the same limit for its inputs.

# Settings for evolving a CPPN: plain NEAT, tuned on the boxes task.
SETTINGS = PRESETS["paper"].changed(
    size=50,  # Each evaluation is expensive, because it builds a large network.
    # These functions shape the pattern: gauss and abs mirror it, and sin repeats it.
    activations=("gauss", "sin", "abs", "tanh"),
    output_activation="tanh",
    activation_rate=0.1,
    add_node_rate=0.2,  # Without hidden nodes, the pattern can only be a slope.
    add_link_rate=0.4,
    replace_rate=0.02,  # Replacing one weight changes the whole pattern.
)


class Substrate:
    """Layers of units at fixed coordinates, whose weights are given by a CPPN.

    Each layer can be linked to the next layer only. A substrate may have at most 1
    million units and 10 million possible links.

    Args:
        layers: A list of two or more layers, from the inputs to the outputs. A layer
            is a list with the coordinates of each unit, such as `grid` returns. All
            coordinates must have the same dimension, and work best between -1 and 1.
        activation: The name of the activation function of the hidden units and the
            outputs.
        biases: Whether the CPPN also gives biases. If false, every bias is 0.

    Attributes:
        cppn_inputs: How many inputs a CPPN must have. They are the coordinates of the
            source, the coordinates of the target, and source minus target.
        cppn_outputs: How many outputs a CPPN must have. There is a weight for each
            layer after the first. With `biases`, a bias for each of those layers
            follows.
    """

    def __init__(
        self,
        layers: Iterable[Iterable[Coordinates]],
        activation: str = "tanh",
        biases: bool = True,
    ) -> None:
        require_choice("activation", activation, ACTIVATIONS)
        self.layers = read_layers(layers)
        self.activation = activation
        self.biases = biases
        self.origin = [0.0] * len(self.layers[0][0])
        self.depth = len(self.layers) - 1
        self.cppn_inputs = len(make_cppn_inputs(self.origin, self.origin))
        self.cppn_outputs = 2 * self.depth if biases else self.depth

    def network(self, cppn: Network | Genome) -> Network:
        """Build the network whose weights a CPPN gives.

        A CPPN output between -0.2 and 0.2 makes no link. Beyond that, the weight grows
        linearly, and reaches its limit of ±3 at an output of ±1. A unit's bias is
        computed in the same way, for a link from the origin to the unit.

        Args:
            cppn: A feed-forward `Network` or genome that has `cppn_inputs` inputs and
                `cppn_outputs` outputs.

        Returns:
            An ordinary `Network`, which can be saved, drawn, exported and trained.
        """
        if not isinstance(cppn, Network):
            cppn = decode(cppn)
        self.require_matching_cppn(cppn)
        units = []
        first = 0  # the position in the network of the first unit of `sources`
        # As in any network, the outputs have the ids 0, 1, ... and hidden units follow.
        outputs = len(self.layers[-1])
        hidden_ids = count(outputs)
        for index, (sources, targets) in enumerate(zip(self.layers, self.layers[1:])):
            ids = count() if index == self.depth - 1 else hidden_ids
            for target in targets:
                links = []
                for position, source in enumerate(sources, first):
                    cppn_output = cppn.activate(make_cppn_inputs(source, target))[index]
                    if weight := convert_to_weight(cppn_output):
                        links.append(Link(position, weight))
                bias = self.compute_bias(cppn, index, target)
                units.append(Unit(next(ids), bias, links, self.activation))
            first += len(sources)
        return Network(len(self.layers[0]), units, list(range(first, first + outputs)))

    def compute_bias(self, cppn: Network, index: int, target: Coordinates) -> float:
        """Compute a bias as the weight of a link from the origin to the target."""
        if not self.biases:
            return 0.0
        outputs = cppn.activate(make_cppn_inputs(self.origin, target))
        return convert_to_weight(outputs[self.depth + index])

    def require_matching_cppn(self, cppn: Network) -> None:
        if cppn.recurrent:
            raise RefnetError("a CPPN must not be recurrent")
        outputs = len(cppn.outputs)
        if (cppn.inputs, outputs) != (self.cppn_inputs, self.cppn_outputs):
            raise RefnetError(
                f"this substrate needs a CPPN with inputs={self.cppn_inputs} and "
                f"outputs={self.cppn_outputs}, not {cppn.inputs} and {outputs}"
            )


def make_cppn_inputs(source: Coordinates, target: Coordinates) -> list[float]:
    """Return the source's coordinates, the target's, and their differences."""
    inputs = [*source, *target]
    for axis in range(len(source)):
        inputs.append(source[axis] - target[axis])
    return inputs


def convert_to_weight(cppn_output: float) -> float:
    """Return 0 up to the threshold, and then a weight that grows linearly."""
    excess = clamp(cppn_output, 1.0) - clamp(cppn_output, THRESHOLD)
    return MAX_WEIGHT * excess / (1.0 - THRESHOLD)


def grid(columns: int, rows: int) -> list[Coordinates]:
    """Make a layer for a `Substrate` by dividing a square into equal cells.

    The square reaches from -1 to 1 on both axes.

    Args:
        columns, rows: The number of cells along the x axis and along the y axis.

    Returns:
        A list with the centre `(x, y)` of each cell, row by row.
    """
    require_number("columns", columns, 1, whole=True)
    require_number("rows", rows, 1, whole=True)
    require_number("columns * rows", columns * rows, 1, MAX_UNITS)
    xs = [(2 * column + 1 - columns) / columns for column in range(columns)]
    ys = [(2 * row + 1 - rows) / rows for row in range(rows)]
    return [(x, y) for y in ys for x in xs]


def read_layers(layers: Iterable[Iterable[Coordinates]]) -> list[list[Coordinates]]:
    """Validate the size and the dimension of the layers, and convert them to floats."""
    try:
        given = [[list(point) for point in layer] for layer in layers]
    except TypeError:
        raise RefnetError(
            "layers must be lists of coordinates, as in [[(-1, 0), (1, 0)], [(0, 1)]]"
        ) from None
    sizes = [len(layer) for layer in given]
    if len(sizes) < 2 or 0 in sizes:
        raise RefnetError("a substrate needs at least two layers, and no empty layer")
    links = sum(sources * targets for sources, targets in zip(sizes, sizes[1:]))
    if sum(sizes) > MAX_UNITS or links > MAX_LINKS:
        raise RefnetError(
            f"the substrate has {sum(sizes):,} units and up to {links:,} links; "
            f"the limits are {MAX_UNITS:,} units and {MAX_LINKS:,} links"
        )
    dimension = len(given[0][0])
    for index, layer in enumerate(given):
        for point in layer:
            if len(point) != dimension:
                raise RefnetError(
                    f"the point {point!r:.40} in layer {index} has {len(point)} "
                    f"coordinates, but the first point of layer 0 has {dimension}"
                )
            for x in point:
                require_number(f"a coordinate in layer {index}", x, -math.inf)
    return [[list(map(float, point)) for point in layer] for layer in given]
