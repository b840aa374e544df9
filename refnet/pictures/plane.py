"""The output of a network that has two inputs, as colours over the plane of inputs."""

from __future__ import annotations

import copy
import math
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from refnet.errors import RefnetError
from refnet.neat.genome import decode
from refnet.network import Network
from refnet.pictures.markup import (
    GREY,
    INK,
    MARGIN,
    Key,
    arrange_tiles,
    draw_centred_text,
    draw_rectangle,
    format_count,
    format_number,
    make_patch_key,
    make_picture,
    make_tag,
    make_tooltip,
)
from refnet.pictures.wiring import Captions, Drawable, Wiring

Cases = Sequence[tuple[Sequence[float], float]]  # two inputs, and the expected output
Field = list[list[float]]  # the output in each cell, row by row from the top

CELLS = 56  # along each side
CELL = 3  # the side of a cell
SIDE = CELLS * CELL
LABEL_HEIGHT = 20
TILE_WIDTH = SIDE + 14
TILE_HEIGHT = SIDE + LABEL_HEIGHT + 10
MIN_COLUMNS = 3  # The legend and the notes need the width of this many planes.
MAX_COLUMNS = 6
OVERHANG = 0.25  # the share of the cases' range that is added on each side

# From orange through white to blue. The number of shades is even, so that orange meets
# blue exactly at the middle of the scale.
SHADES = [
    "#e07b2e",
    "#e6924f",
    "#eca974",
    "#f2c19a",
    "#f7d8bf",
    "#fcefe4",
    "#e6f1f8",
    "#c3ddee",
    "#9fc9e3",
    "#7ab4d8",
    "#559fcd",
    "#2f8ac1",
]


class Interval(NamedTuple):
    low: float
    high: float

    def interpolate(self, fraction: float) -> float:
        return self.low * (1 - fraction) + self.high * fraction

    def to_fraction(self, number: float) -> float:
        # The numbers are halved so that the difference of two huge ones stays finite.
        return (number / 2 - self.low / 2) / (self.high / 2 - self.low / 2)

    def __str__(self) -> str:
        return f"from {format_number(self.low)} to {format_number(self.high)}"


def planes(
    networks: Mapping[str, Drawable],
    cases: Cases = (),
    input_names: Captions = None,
    output: int = 0,
) -> str:
    """Draw the output of networks as colours over the plane of their two inputs.

    All networks share one colour scale. Each axis extends beyond the cases by a quarter
    of their range on both sides. Without cases, that range is 0 to 1. A recurrent
    network is shown at its first step after a reset, and its state is not changed.

    Args:
        networks: A dict from a label to a `Network` or a genome that has two inputs.
        cases: Pairs of two inputs and the expected output, such as `([0, 1], 1)`.
            Each case is drawn as a dot in the colour of its expected output.
        input_names: A name for each of the two inputs.
        output: The index of the output to draw.

    Returns:
        The text of an SVG picture.
    """
    x_range = choose_axis_range([inputs[0] for inputs, _ in cases])
    y_range = choose_axis_range([inputs[1] for inputs, _ in cases])
    names = ["x1", "x2"]
    fields = {}
    recurrent = False
    for label, drawable in networks.items():
        wiring = Wiring(drawable, input_names)
        require_plane(wiring, output)
        names = [wiring.vertices[id].full_name() for id in wiring.inputs]
        recurrent |= wiring.recurrent
        fields[label] = compute_field(drawable, x_range, y_range, output)
    outputs = [number for field in fields.values() for row in field for number in row]
    scale = choose_colour_scale(outputs + [expected for _, expected in cases])

    title = "The output over the plane of the two inputs"
    width = 2 * MARGIN + TILE_WIDTH * min(max(len(fields), MIN_COLUMNS), MAX_COLUMNS)
    tiles = []
    for label, field in fields.items():
        tile = draw_field(field, scale) + draw_cases(cases, x_range, y_range, scale)
        label_y = SIDE + LABEL_HEIGHT / 2 + 2
        tiles.append(tile + draw_centred_text(label, SIDE / 2, label_y, room=SIDE))
    parts, height = arrange_tiles(tiles, MAX_COLUMNS, TILE_WIDTH, TILE_HEIGHT)

    notes = [f"Horizontal: {names[0]}, {x_range}. Vertical: {names[1]}, {y_range}."]
    if cases:
        notes.append("Each dot is a case, in the colour of its expected output.")
    if recurrent:
        notes.append("A recurrent network is shown at its first step after a reset.")
    keys = list_legend_keys(scale, outputs)
    return make_picture(title, parts, width, height, keys, notes)


def require_plane(wiring: Wiring, output: int) -> None:
    if len(wiring.inputs) != 2:
        raise RefnetError(f"a plane needs 2 inputs, not {len(wiring.inputs)}")
    if output not in range(len(wiring.outputs)):
        has = format_count(len(wiring.outputs), "output")
        raise RefnetError(f"there is no output {output}: the network has {has}")


def choose_axis_range(numbers: list[float]) -> Interval:
    low = min(numbers, default=0.0)
    high = max(numbers, default=1.0)
    overhang = OVERHANG * (high - low or 1.0)
    return Interval(low - overhang, high + overhang)


def choose_colour_scale(numbers: list[float]) -> Interval:
    """Return 0 to 1, widened to the next whole numbers that include all the numbers.

    The outputs of a tanh then get -1 to 1, with 0 in the middle.
    """
    finite = [0.0, 1.0, *filter(math.isfinite, numbers)]
    return Interval(float(math.floor(min(finite))), float(math.ceil(max(finite))))


def compute_field(
    drawable: Drawable, x_range: Interval, y_range: Interval, output: int
) -> Field:
    # The network is copied so that the caller's recurrent network keeps its state.
    network = (
        copy.deepcopy(drawable) if isinstance(drawable, Network) else decode(drawable)
    )

    def compute_output(row: int, column: int) -> float:
        x = x_range.interpolate((column + 0.5) / CELLS)
        y = y_range.interpolate(1 - (row + 0.5) / CELLS)
        network.reset()
        return network.activate([x, y])[output]

    cells = range(CELLS)
    return [[compute_output(row, column) for column in cells] for row in cells]


def choose_shade(number: float, scale: Interval) -> str:
    if not math.isfinite(number):
        return GREY
    index = int(scale.to_fraction(number) * len(SHADES))
    return SHADES[min(index, len(SHADES) - 1)]


def draw_field(field: Field, scale: Interval) -> str:
    """Draw one path for each shade, with a stroke for each run of cells in a row."""
    strokes: dict[str, str] = {}
    for y, row in enumerate(field):
        x = 0
        for colour, run in groupby(choose_shade(number, scale) for number in row):
            length = len(list(run))
            strokes[colour] = strokes.get(colour, "") + f"M{x},{y}h{length}"
            x += length
    paths = "".join(
        make_tag("path", d=d, stroke=colour) for colour, d in strokes.items()
    )
    transform = f"scale({CELL}) translate(0,0.5)"
    return make_tag("g", paths, transform=transform, shape_rendering="crispEdges")


def draw_cases(
    cases: Cases, x_range: Interval, y_range: Interval, scale: Interval
) -> str:
    parts = []
    for (x, y), expected in cases:
        dot = make_tag(
            "circle",
            make_tooltip(f"{x:g}, {y:g} should give {expected:g}"),
            cx=SIDE * x_range.to_fraction(x),
            cy=SIDE * (1 - y_range.to_fraction(y)),
            r=7,
            fill=choose_shade(expected, scale),
            stroke=INK,
            stroke_width=1.5,
        )
        parts.append(dot)
    return "".join(parts)


def list_legend_keys(scale: Interval, outputs: list[float]) -> list[Key]:
    middle = len(SHADES) // 2
    boundary = draw_rectangle(0, -6, 12, 12, fill=SHADES[middle - 1])
    boundary += draw_rectangle(12, -6, 12, 12, fill=SHADES[middle])
    keys = [
        make_patch_key(format_number(scale.low), fill=SHADES[0]),
        (boundary, format_number(scale.interpolate(0.5))),
        make_patch_key(format_number(scale.high), fill=SHADES[-1]),
    ]
    if not all(map(math.isfinite, outputs)):
        keys.append(make_patch_key("infinite or NaN", fill=GREY))
    return keys
