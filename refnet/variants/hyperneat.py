"""HyperNEAT (Stanley, D'Ambrosio and Gauci 2009): evolve the pattern of the weights.

substrate   layers of units, each at its own coordinates
CPPN        a small evolved network, a "compositional pattern-producing network".
            Asked about the coordinates of two units, it gives the weight between them

NEAT evolves the CPPN as it would any network. The substrate may be far larger, and the
same CPPN can fill a finer one.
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

THRESHOLD = 0.2  # An answer this near to 0 makes no link.
MAX_WEIGHT = 3.0  # what an answer of 1 or more makes
MAX_LINKS = 10_000_000  # About 1 GB, and room for the paper's two fields of 55 by 55.
MAX_UNITS = 1_000_000  # as many as a network file may have inputs

# Plain NEAT, tuned on the boxes.
SETTINGS = PRESETS["paper"].changed(
    size=50,  # Filling a substrate makes each evaluation dear.
    # A CPPN's functions shape its pattern: gauss and abs mirror it, sin repeats it.
    activations=("gauss", "sin", "abs", "tanh"),
    output_activation="tanh",
    activation_rate=0.1,
    add_node_rate=0.2,  # With no hidden node, the pattern is a mere slope.
    add_link_rate=0.4,
    replace_rate=0.02,  # One new weight redraws the whole pattern.
)


class Substrate:
    """Layers of coordinates, from the inputs to the outputs. Each feeds the next.

    Its CPPN has `cppn_inputs` inputs, for a `question`. It has `cppn_outputs` outputs:
    a weight for each layer after the first and then, if wanted, a bias for each.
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
        """An ordinary network, with the weights that the CPPN gives."""
        if not isinstance(cppn, Network):
            cppn = decode(cppn)
        self.require_matching_cppn(cppn)
        units = []
        first = 0  # the position of the first source
        # As in any network, the outputs have the ids 0, 1, ... and hidden units follow.
        outputs = len(self.layers[-1])
        hidden_ids = count(outputs)
        for index, (sources, targets) in enumerate(zip(self.layers, self.layers[1:])):
            ids = count() if index == self.depth - 1 else hidden_ids
            for target in targets:
                links = []
                for position, source in enumerate(sources, first):
                    answer = cppn.activate(make_cppn_inputs(source, target))[index]
                    if weight := convert_to_weight(answer):
                        links.append(Link(position, weight))
                bias = self.compute_bias(cppn, index, target)
                units.append(Unit(next(ids), bias, links, self.activation))
            first += len(sources)
        return Network(len(self.layers[0]), units, list(range(first, first + outputs)))

    def compute_bias(self, cppn: Network, index: int, target: Coordinates) -> float:
        """A bias is asked for as the weight of a link from the origin."""
        if not self.biases:
            return 0.0
        answers = cppn.activate(make_cppn_inputs(self.origin, target))
        return convert_to_weight(answers[self.depth + index])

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
    """The source's coordinates, the target's, and their differences."""
    inputs = [*source, *target]
    for axis in range(len(source)):
        inputs.append(source[axis] - target[axis])
    return inputs


def convert_to_weight(answer: float) -> float:
    """0 up to the threshold, and from there growing evenly to the largest weight."""
    excess = clamp(answer, 1.0) - clamp(answer, THRESHOLD)
    return MAX_WEIGHT * excess / (1.0 - THRESHOLD)


def grid(columns: int, rows: int) -> list[Coordinates]:
    """The centres (x, y) of the cells of a square from -1 to 1, row by row."""
    require_number("columns", columns, 1, whole=True)
    require_number("rows", rows, 1, whole=True)
    require_number("columns * rows", columns * rows, 1, MAX_UNITS)
    xs = [(2 * column + 1 - columns) / columns for column in range(columns)]
    ys = [(2 * row + 1 - rows) / rows for row in range(rows)]
    return [(x, y) for y in ys for x in xs]


def read_layers(layers: Iterable[Iterable[Coordinates]]) -> list[list[Coordinates]]:
    """The layers as lists of floats, if they are of one dimension and not too large."""
    try:
        given = [[list(point) for point in layer] for layer in layers]
    except TypeError:
        raise RefnetError(
            "layers must be lists of coordinates, as in [[(-1, 0), (1, 0)], [(0, 1)]]"
        ) from None
    sizes = [len(layer) for layer in given]
    if len(sizes) < 2 or 0 in sizes:
        raise RefnetError("a substrate needs two layers or more, and none may be empty")
    links = sum(sources * targets for sources, targets in zip(sizes, sizes[1:]))
    if sum(sizes) > MAX_UNITS or links > MAX_LINKS:
        raise RefnetError(
            f"the substrate has {sum(sizes):,} units and up to {links:,} links; "
            f"the limits are {MAX_UNITS:,} and {MAX_LINKS:,}"
        )
    dimension = len(given[0][0])
    for index, layer in enumerate(given):
        for point in layer:
            if len(point) != dimension:
                raise RefnetError(
                    f"coordinates of mixed dimension: {point!r:.40} in layer {index} "
                    f"has {len(point)}, but the first have {dimension}"
                )
            for x in point:
                require_number(f"a coordinate in layer {index}", x, -math.inf)
    return [[list(map(float, point)) for point in layer] for layer in given]
