"""What a drawing of a network shows: its columns, its labels and its colours.

The SVG drawing and the Graphviz drawing both start from a `Sketch`.

span    how many columns to the right a link goes. A backward link has 0 or less
remark  a line of small text under a unit
"""

from __future__ import annotations

import math
from collections import Counter
from typing import NamedTuple

from refnet.neat.genome import order_nodes
from refnet.network import Unit
from refnet.pictures.markup import BLUE, INK, ORANGE, PALE, format_number
from refnet.pictures.wiring import Edge, Vertex, Wiring, index_incoming_weights


class Extent(NamedTuple):
    """The size of a drawing, or a limit for that size."""

    columns: int
    rows: int
    links: int

    def is_within(self, limit: Extent) -> bool:
        return all(size <= most for size, most in zip(self, limit))


# The largest drawings that show weights, that show symbols, and that are drawn at all.
LIMIT_FOR_WEIGHTS = Extent(columns=8, rows=10, links=24)
LIMIT_FOR_SYMBOLS = Extent(columns=12, rows=10, links=120)
LIMIT_FOR_DRAWING = Extent(columns=28, rows=64, links=2000)
TOO_LARGE = "The network is too large to draw."

# The largest 5% of the weights all get the widest line. Otherwise one huge weight would
# make all other lines equally thin.
WIDEST_QUANTILE = 0.95
MANY_LINKS = 600  # With this many links or more, small weights are drawn faintest.
DEAD_END_OPACITY = 0.4
FILLS = {
    "input": "#eef1f4",
    "hidden": "white",
    "dead end": "white",
    "output": "#ffe9a8",
}


class Pen(NamedTuple):
    """How the line of a link looks."""

    colour: str
    width: float
    opacity: float


DISABLED_PEN = Pen(PALE, width=1.2, opacity=1.0)


class Sketch:
    """The content of a drawing, without any positions.

    `columns` has the ids of the vertices in each column, from left to right.
    """

    def __init__(self, wiring: Wiring) -> None:
        self.vertices = wiring.vertices
        # The largest weights come last, so that they are drawn on top.
        self.edges = sorted(wiring.edges, key=measure_strength)
        self.columns = assign_columns(wiring)
        self.column_of = {
            id: index for index, column in enumerate(self.columns) for id in column
        }
        self.rows = max(map(len, self.columns))

        extent = Extent(len(self.columns), self.rows, len(self.edges))
        self.shows_weights = extent.is_within(LIMIT_FOR_WEIGHTS)
        self.shows_symbols = extent.is_within(LIMIT_FOR_SYMBOLS)
        # A link counts once, and once more for each column that it crosses.
        segments = sum(1 + self.count_columns_passed(edge) for edge in self.edges)
        self.is_drawable = extent._replace(links=segments).is_within(LIMIT_FOR_DRAWING)

        sizes = [
            size for size in map(measure_strength, self.edges) if 0 < size < math.inf
        ]
        self.widest = sizes[int(len(sizes) * WIDEST_QUANTILE)] if sizes else 1.0
        self.scale = f"up to {format_number(self.widest)}"
        if sizes and sizes[-1] > self.widest:
            self.scale += " or more"

        outputs = {id: wiring.units[id] for id in wiring.outputs}
        hidden = {id: unit for id, unit in wiring.units.items() if id not in outputs}
        self.usual_output = find_usual_function(outputs)
        self.usual_hidden = find_usual_function(hidden or outputs)
        self.title = wiring.summary()

    def measure_span(self, edge: Edge) -> int:
        return self.column_of[edge.target] - self.column_of[edge.source]

    def count_columns_passed(self, edge: Edge) -> int:
        """Count the columns that a link crosses. A backward link counts its ends."""
        return abs(self.measure_span(edge) - 1)

    def choose_pen(self, edge: Edge) -> Pen:
        """Choose a line that is wider and more opaque for a larger weight."""
        if not edge.enabled:
            return DISABLED_PEN
        size = min(measure_strength(edge) / self.widest, 1.0)
        if self.shows_symbols:
            width = interpolate(1.0, 4.5, size)
            opacity = interpolate(0.6, 0.95, size)
        else:  # Among many links, small weights must fade so that large ones show.
            crowding = min(len(self.edges) / MANY_LINKS, 1.0)
            thinnest = interpolate(0.8, 0.5, crowding)
            thickest = interpolate(3.2, 1.7, crowding)
            faintest = interpolate(0.45, 0.1, crowding)
            width = interpolate(thinnest, thickest, size)
            opacity = interpolate(faintest, 0.9, size * size)
        if self.vertices[edge.target].role == "dead end":
            opacity *= DEAD_END_OPACITY
        return Pen(choose_colour(edge.weight), width, opacity)

    def is_unusual(self, vertex: Vertex) -> bool:
        """Whether a unit's function differs from the commonest one for its role."""
        usual = self.usual_output if vertex.role == "output" else self.usual_hidden
        return vertex.unit is not None and describe_function(vertex.unit) != usual

    def list_remarks(self, vertex: Vertex) -> list[str]:
        """List the text under a unit: its bias, and its function if that is unusual."""
        words = []
        if vertex.unit and self.shows_symbols:
            words.append(f"bias {format_number(vertex.unit.bias)}")
        if vertex.unit and self.is_unusual(vertex):
            words += describe_function(vertex.unit).split(", ")
        return words

    def list_notes(self) -> list[str]:
        """List the lines of text under the drawing."""
        if not self.is_drawable:
            return [self.title, TOO_LARGE]
        note = f"Hidden units: {self.usual_hidden}. Outputs: {self.usual_output}."
        if self.usual_hidden == self.usual_output:
            note = f"Units: {self.usual_output}."
        if any(map(self.is_unusual, self.vertices.values())):
            note += " Exceptions are labelled."
        return [self.title, note]


def assign_columns(wiring: Wiring) -> list[list[int]]:
    """Put the inputs in the first column and the outputs in the last.

    The column of a hidden unit is given by the longest path of hidden units before it.
    """
    hidden = set(wiring.units) - set(wiring.outputs)
    inner = [e for e in wiring.edges if e.source in hidden and e.target in hidden]
    sources = index_incoming_weights(hidden, inner)
    depths: dict[int, int] = {}
    for id in order_nodes(hidden, sources, recurrent=True):
        # A source with no depth yet is part of a cycle. Its link is drawn backwards.
        earlier = [depths[source] for source in sources[id] if source in depths]
        depths[id] = 1 + max(earlier) if earlier else 0
    columns: list[list[int]] = [[] for _ in set(depths.values())]
    for id in sorted(hidden):
        columns[depths[id]].append(id)
    return [wiring.inputs, *columns, wiring.outputs]


def measure_strength(edge: Edge) -> float:
    """Rank a link by the size of its weight. NaN ranks highest, to be easy to find."""
    if not edge.enabled:
        return -1.0
    return math.inf if math.isnan(edge.weight) else abs(edge.weight)


def choose_colour(weight: float) -> str:
    if weight > 0:
        return BLUE
    return ORANGE if weight < 0 else INK


def interpolate(start: float, end: float, fraction: float) -> float:
    return start + (end - start) * fraction


def find_usual_function(units: dict[int, Unit]) -> str:
    return Counter(map(describe_function, units.values())).most_common(1)[0][0]


def describe_function(unit: Unit) -> str:
    """Describe a unit without its bias and links, as in "logistic, gain 5"."""
    words = [unit.activation]
    if unit.aggregation != "sum":
        words.append(unit.aggregation)
    if unit.gain != 1:
        words.append(f"gain {unit.gain:.3g}")
    if unit.response != 1:
        words.append(f"response {unit.response:.3g}")
    return ", ".join(words)
