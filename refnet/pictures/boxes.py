"""Pictures for the boxes task: a network's weights, and the cells that it chooses."""

from __future__ import annotations

import math
from collections.abc import Sequence

from refnet.network import Network
from refnet.pictures import markup
from refnet.pictures.markup import (
    BLUE,
    FAINT,
    GREEN,
    INK,
    MARGIN,
    ORANGE,
    Key,
    make_tag,
)
from refnet.tasks.boxes import SIDE, Cell, Placement

WIDTH = 560
PANEL = 165  # the side of a field, in pixels
PANELS = 3
SPACING = (WIDTH - 2 * MARGIN - PANELS * PANEL) / (PANELS - 1)
CAPTION_HEIGHT = 26
# The positions of the three outputs whose weights are drawn.
TARGETS = [(0.23, 0.23), (0.5, 0.5), (0.77, 0.5)]  # as shares of the field's side


def weights_picture(network: Network) -> str:
    """Draw the weights into three outputs of a network for the boxes task.

    Each weight is drawn at the cell of the input that it comes from.

    Args:
        network: A `Network` with an input and an output for each cell of a square
            field, and with no hidden units.

    Returns:
        The text of an SVG picture.
    """
    side = math.isqrt(network.inputs)
    targets = [(int(x * side), int(y * side)) for x, y in TARGETS]
    units = [network.units[row * side + column] for column, row in targets]
    sizes = [abs(link.weight) for unit in units for link in unit.links]
    largest = max(sizes, default=0.0)
    panels = []
    for target, unit in zip(targets, units):
        marks = ""
        for link in unit.links:
            row, column = divmod(link.source, side)
            colour = BLUE if link.weight > 0 else ORANGE
            opacity = abs(link.weight) / largest
            marks += draw_cell((column, row), side, fill=colour, fill_opacity=opacity)
        marks += draw_cell(target, side, fill="none", stroke=INK, stroke_width=2)
        panels.append((marks, f"output at column {target[0]}, row {target[1]}"))
    keys = [
        markup.make_patch_key("positive", fill=BLUE),
        markup.make_patch_key("negative", fill=ORANGE),
        markup.make_patch_key("the output's own cell", fill="none", stroke=INK),
    ]
    return draw_panels(
        f"Weights into three outputs, in a field of {side} by {side}", panels, keys
    )


def answers_picture(network: Network, placements: Sequence[Placement]) -> str:
    """Draw three placements of the boxes, and the cell that a network chooses in each.

    Args:
        network: A `Network` with an input and an output for each cell of the field.
        placements: A list from `unseen_placements`. The first three are drawn.

    Returns:
        The text of an SVG picture.
    """
    side = SIDE * placements[0].scale
    panels = []
    for placement in placements[:PANELS]:
        cells = sorted(placement.list_cells())
        marks = "".join(draw_cell(cell, side, fill=markup.PALE) for cell in cells)
        marks += draw_cell(placement.choose_cell(network), side, fill=GREEN, stroke=INK)
        distance = math.sqrt(placement.squared_distance(network))
        panels.append((marks, f"distance to the centre: {distance:.2g}"))
    keys = [
        markup.make_patch_key("the boxes", fill=markup.PALE),
        markup.make_patch_key("the most active output", fill=GREEN, stroke=INK),
    ]
    return draw_panels(
        f"Unseen placements in a field of {side} by {side}", panels, keys
    )


def draw_cell(cell: Cell, side: int, **paint: object) -> str:
    size = PANEL / side
    return markup.draw_rectangle(cell[0] * size, cell[1] * size, size, size, **paint)


def draw_panels(title: str, panels: list[tuple[str, str]], keys: list[Key]) -> str:
    """Draw fields side by side. A panel is the SVG of its cells, and its caption."""
    border = markup.draw_rectangle(0, 0, PANEL, PANEL, fill="none", stroke=FAINT)
    tiles = []
    for marks, words in panels:
        cells = make_tag("g", marks, shape_rendering="crispEdges")
        caption = markup.draw_centred_text(words, PANEL / 2, PANEL + CAPTION_HEIGHT / 2)
        tiles.append(border + cells + caption)
    tile_height = PANEL + CAPTION_HEIGHT
    parts, height = markup.arrange_tiles(tiles, PANELS, PANEL + SPACING, tile_height)
    return markup.make_picture(title, parts, WIDTH, height, keys)
