"""Several networks side by side, each with a label and its size."""

from __future__ import annotations

from collections.abc import Mapping

from refnet.pictures.drawing import figure
from refnet.pictures.markup import (
    FAINT,
    GREY,
    HEADING_HEIGHT,
    MARGIN,
    format_count,
    heading,
    moved,
    picture,
    segment,
    tag,
    text,
)
from refnet.pictures.sketch import TOO_LARGE, Sketch
from refnet.pictures.wiring import Captions, Drawable, Wiring

ACROSS = 2  # With more, the weights would be too small to read.
TILE_WIDTH = 540
LABEL_HEIGHT = 24
WIDTH = 2 * MARGIN + ACROSS * TILE_WIDTH


def gallery(
    title: str,
    networks: Mapping[str, Drawable],
    input_names: Captions = None,
    output_names: Captions = None,
) -> str:
    tiles = [
        tile(label, Wiring(thing, input_names, output_names))
        for label, thing in networks.items()
    ]
    parts = [heading(title, WIDTH)]
    y: float = HEADING_HEIGHT
    for start in range(0, len(tiles), ACROSS):
        row = tiles[start : start + ACROSS]
        parts.append(segment((MARGIN, y), (WIDTH - MARGIN, y), stroke=FAINT))
        for column, (content, _) in enumerate(row):
            parts.append(moved(content, MARGIN + column * TILE_WIDTH, y))
        y += max(height for _, height in row)
    note = "Blue links are positive, orange ones negative, and dashed ones disabled."
    return picture(title, "\n".join(parts), WIDTH, y, notes=[note])


def tile(label: str, wiring: Wiring) -> tuple[str, float]:
    """A drawing, shrunk to fit under its label, and the height of the two."""
    hidden = format_count(len(wiring.with_role("hidden")), "hidden unit")
    links = format_count(wiring.working_links(), "link")
    words = f"{label}: {hidden}, {links}"
    top = text(words, 0, LABEL_HEIGHT - 8, room=TILE_WIDTH, font_weight="bold")
    sketch = Sketch(wiring)
    if not sketch.drawable:
        return top + text(TOO_LARGE, 0, 1.5 * LABEL_HEIGHT, fill=GREY), 3 * LABEL_HEIGHT
    body, width, height = figure(sketch)
    scale = min(TILE_WIDTH / width, 1.0)
    shrunk = tag("g", body, transform=f"scale({scale:.3f})")
    return top + moved(shrunk, 0, LABEL_HEIGHT), LABEL_HEIGHT + scale * height
