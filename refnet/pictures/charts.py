"""Line charts and stacked area charts, as SVG."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from itertools import cycle

from refnet.pictures.axes import HEIGHT, WIDTH, Plot
from refnet.pictures.markup import (
    COLOURS,
    Point,
    format_count,
    format_points,
    make_line_key,
    make_picture,
    make_tag,
    make_tooltip,
)

Stack = tuple[int, dict[int, int]]  # an x, and the size of each band at that x, by id

# Dash patterns, which tell the lines apart when a chart is printed without colour.
PATTERNS = [None, "7 3", "2 3", "9 3 2 3", "13 4"]
MAX_DOTTED = 25  # Up to this many points get dots, or a single point would not show.
MAX_DASHED = 200  # A line of more points is solid, because dashes would blur it.
MAX_SECTIONS = 400  # of one line. This is about one section for each pixel.
MAX_STACKS = 300  # of one chart. A stack is then one or two pixels wide.
MAX_CORNERS = 3000  # along the tops of all bands together, to keep the file small


def lines(
    title: str, x_label: str, y_label: str, series: Mapping[str, Sequence[Point]]
) -> str:
    """Draw a line chart.

    A line of more than 400 points is divided into at most 400 sections, and the lowest
    and the highest point of each section are drawn, so no spike is lost. Points that
    are infinite or NaN are left out, and a note under the chart counts them.

    Args:
        title: The heading of the chart.
        x_label, y_label: The labels of the horizontal and the vertical axis.
        series: A dict with an entry for each line. The key is the name in the
            legend, and the value is a list of `(x, y)` points.

    Returns:
        The text of an SVG picture.
    """
    curves = {}
    dropped = 0
    for name, points in series.items():
        floats = [(float(x), float(y)) for x, y in points]
        finite = [point for point in floats if all(map(math.isfinite, point))]
        curves[name] = thin_points(finite)
        dropped += len(points) - len(finite)
    plot = Plot([point for points in curves.values() for point in points])
    parts = plot.draw_y_axis(y_label) + plot.draw_x_axis(x_label)
    keys = []
    for name, colour, pattern in zip(curves, cycle(COLOURS), cycle(PATTERNS)):
        pixels = plot.to_pixels(curves[name])
        stroke: dict[str, object] = {"stroke": colour, "stroke_width": 1.5}
        if len(pixels) <= MAX_DASHED:
            stroke.update(stroke_width=2, stroke_dasharray=pattern)
        keys.append(make_line_key(name, **stroke))
        stroke.update(fill="none", stroke_linejoin="round")
        parts.append(make_tag("polyline", "", points=format_points(pixels), **stroke))
        if len(pixels) <= MAX_DOTTED:
            parts += [
                make_tag("circle", cx=x, cy=y, r=3, fill=colour) for x, y in pixels
            ]
    notes = []
    if dropped:
        notes.append(f"Not drawn: {format_count(dropped, 'point')} at infinity or NaN.")
    if not any(curves.values()):
        notes.append("There are no points to draw.")
    return make_picture(title, parts, WIDTH, HEIGHT, keys, notes)


def thin_points(points: list[Point]) -> list[Point]:
    """Keep both ends, and the lowest and the highest point of each section."""
    if len(points) <= MAX_SECTIONS:
        return points
    heights = [y for _, y in points]
    length = math.ceil(len(points) / MAX_SECTIONS)
    kept = {0, len(points) - 1}
    for start in range(0, len(points), length):
        section = heights[start : start + length]
        kept.add(start + section.index(min(section)))
        kept.add(start + section.index(max(section)))
    return [points[index] for index in sorted(kept)]


def draw_bands(
    title: str, x_label: str, y_label: str, noun: str, stacks: Sequence[Stack]
) -> str:
    """Draw a stacked area chart, whose bands may begin and end at any x."""
    most = max((len(sizes) for _, sizes in stacks), default=0)
    total = len({id for _, sizes in stacks for id in sizes})
    notes = [
        f"Each band is one {noun}: {total:,} in all, and at most {most:,} at a time."
    ]
    excess = max(len(stacks) / MAX_STACKS, len(stacks) * most / MAX_CORNERS)
    if excess > 1:
        every = math.ceil(excess)
        stacks = [*stacks[:-1:every], stacks[-1]]
        notes.append(f"Only one {x_label} in every {every:,} is drawn.")
    if len(stacks) == 1:  # With only one x, the bands would have no width.
        x, sizes = stacks[0]
        stacks = [(x - 1, sizes), (x, sizes)]
    shapes = outline_bands(stacks)
    plot = Plot([point for outline in shapes.values() for point in outline])
    polygons = []
    for id, colour in zip(shapes, cycle(COLOURS)):
        corners = format_points(plot.to_pixels(shapes[id]))
        tip = make_tooltip(f"{noun} {id}")
        polygons.append(make_tag("polygon", tip, points=corners, fill=colour))
    body = "\n".join(polygons)
    group = make_tag("g", body, stroke="white", stroke_width=0.4, fill_opacity=0.85)
    parts = [*plot.draw_y_axis(y_label), *plot.draw_x_axis(x_label), group]
    return make_picture(title, parts, WIDTH, HEIGHT, notes=notes)


def outline_bands(stacks: Sequence[Stack]) -> dict[int, list[Point]]:
    """List the corners of each band: along its bottom, and back along its top."""
    bottoms: dict[int, list[Point]] = {}
    tops: dict[int, list[Point]] = {}
    for index, (x, sizes) in enumerate(stacks):
        # A band has size 0 at the x before it appears, and at the x after it ends.
        around = stacks[max(index - 1, 0) : index + 2]
        height = 0
        for id in sorted({id for _, nearby in around for id in nearby}):
            bottoms.setdefault(id, []).append((x, height))
            height += sizes.get(id, 0)
            tops.setdefault(id, []).append((x, height))
    return {id: bottoms[id] + tops[id][::-1] for id in bottoms}
