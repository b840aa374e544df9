"""Several networks side by side, each with a label and its size."""

from __future__ import annotations

from collections.abc import Mapping

from refnet.pictures.drawing import draw_network
from refnet.pictures.markup import (
    FAINT,
    GREY,
    HEADING_HEIGHT,
    MARGIN,
    draw_line,
    draw_text,
    format_count,
    make_picture,
    make_tag,
    translate,
)
from refnet.pictures.sketch import TOO_LARGE, Sketch
from refnet.pictures.wiring import Captions, Drawable, Wiring

TILES_PER_ROW = 2  # With more, the weights would be too small to read.
TILE_WIDTH = 540
LABEL_HEIGHT = 24
WIDTH = 2 * MARGIN + TILES_PER_ROW * TILE_WIDTH


def gallery(
    title: str,
    networks: Mapping[str, Drawable],
    input_names: Captions = None,
    output_names: Captions = None,
) -> str:
    """Draw several networks, two in each row, with a label and a size above each.

    Args:
        title: The heading of the picture.
        networks: A dict from a label to a `Network` or a genome.
        input_names, output_names: A name for each input and for each output. By
            default only the symbols, such as `x1` and `y0`, are shown.

    Returns:
        The text of an SVG picture.
    """
    tiles = [
        draw_tile(label, Wiring(network, input_names, output_names))
        for label, network in networks.items()
    ]
    parts = []
    y: float = HEADING_HEIGHT
    for start in range(0, len(tiles), TILES_PER_ROW):
        row = tiles[start : start + TILES_PER_ROW]
        parts.append(draw_line((MARGIN, y), (WIDTH - MARGIN, y), stroke=FAINT))
        for column, (content, _) in enumerate(row):
            parts.append(translate(content, MARGIN + column * TILE_WIDTH, y))
        y += max(height for _, height in row)
    note = "Blue weights are positive and orange negative. Dashed links are disabled."
    return make_picture(title, parts, WIDTH, y, notes=[note])


def draw_tile(label: str, wiring: Wiring) -> tuple[str, float]:
    """Draw a label with a network scaled to fit under it. Also return the height."""
    hidden = format_count(len(wiring.list_ids("hidden")), "hidden unit")
    links = format_count(wiring.count_working_links(), "link")
    words = f"{label}: {hidden}, {links}"
    top = draw_text(words, 0, LABEL_HEIGHT - 8, room=TILE_WIDTH, font_weight="bold")
    sketch = Sketch(wiring)
    if not sketch.is_drawable:
        return top + draw_text(
            TOO_LARGE, 0, 1.5 * LABEL_HEIGHT, fill=GREY
        ), 3 * LABEL_HEIGHT
    body, width, height = draw_network(sketch)
    scale = min(TILE_WIDTH / width, 1.0)
    shrunk = make_tag("g", body, transform=f"scale({scale:.3f})")
    return top + translate(shrunk, 0, LABEL_HEIGHT), LABEL_HEIGHT + scale * height
