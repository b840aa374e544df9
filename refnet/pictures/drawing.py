"""A network or a genome drawn as SVG. `dot` gives the same drawing for Graphviz."""

from __future__ import annotations

from refnet.pictures.graphviz import dot
from refnet.pictures.markup import (
    BLUE,
    GREY,
    INK,
    MARGIN,
    ORANGE,
    PALE,
    Key,
    draw_centred_text,
    draw_text,
    estimate_width,
    format_points,
    make_line_key,
    make_picture,
    make_tag,
    make_tooltip,
    translate,
)
from refnet.pictures.placement import REMARK_HEIGHT, Curve, Placement
from refnet.pictures.sketch import DISABLED_PEN, FILLS, Pen, Sketch, describe_function
from refnet.pictures.weights import draw_weight_labels
from refnet.pictures.wiring import Captions, Drawable, Edge, Vertex, Wiring

__all__ = ["dot", "svg"]

MIN_WIDTH = 480  # for the legend and the notes
NAME_ROOM = 180
NAME_INDENT = 8  # from a vertex to its name
TURNING_ROOM = 30  # for a link that turns round after the last column
REMARK_ROOM = 90
REMARK_FONT = 10
SYMBOL_FONT = 13
MAX_TOOLTIPS = 300  # With more links, the mouse could not point at a single link.
DASHES = "4 4"


def svg(
    network_or_genome: Drawable,
    input_names: Captions = None,
    output_names: Captions = None,
) -> str:
    """Draw a network or a genome as SVG.

    Blue links have positive weights and orange links have negative weights. A wider
    link has a larger weight. A larger network is drawn with fewer labels. A network of
    more than 2,000 links, 28 columns or 64 nodes in a column is not drawn, and the
    picture only gives its size.

    Args:
        network_or_genome: The `Network` or the genome to draw. The drawing of a genome
            includes its disabled links and the units that no output depends on.
        input_names, output_names: A name for each input and for each output. By
            default only the symbols, such as `x1` and `y0`, are shown.

    Returns:
        The text of an SVG picture. It can be saved as a file, or put into an HTML page.
    """
    sketch = Sketch(Wiring(network_or_genome, input_names, output_names))
    keys = list_legend_keys(sketch) if sketch.is_drawable else []
    body, width, height = draw_network(sketch)
    notes = sketch.list_notes()
    return make_picture(
        sketch.title, [body], width, height, keys, notes, has_heading=False
    )


def draw_network(sketch: Sketch) -> tuple[str, float, float]:
    """Draw a network without legend or notes. Also return its width and height."""
    if not sketch.is_drawable:
        return "", MIN_WIDTH, MARGIN / 2
    placement = Placement(sketch)
    paths = [placement.make_curves(route) for route in placement.routes]
    parts = draw_links(sketch, paths, placement.radius)
    if sketch.shows_weights:
        parts += draw_weight_labels(sketch, paths)
    for id, slot in placement.slots.items():
        shape = draw_vertex(sketch, sketch.vertices[id], placement.radius)
        parts.append(translate(shape, slot.x, slot.y))

    indent = placement.radius + NAME_INDENT
    left, before = draw_names(placement, sketch.columns[0], -indent)
    outputs = sketch.columns[-1]
    if any(edge.source in outputs for edge in sketch.edges):
        indent += TURNING_ROOM
    right, after = draw_names(placement, outputs, indent)

    used = before + placement.width + after
    width = max(used + 2 * MARGIN, MIN_WIDTH)
    x = before + (width - used) / 2
    body = translate("\n".join(parts + left + right), x, MARGIN)
    return body, width, placement.height + 1.5 * MARGIN


def draw_names(
    placement: Placement, column: list[int], shift: float
) -> tuple[list[str], float]:
    """Write the names beside the inputs or outputs. Also return the width they need."""
    sketch = placement.sketch
    anchor = "end" if shift < 0 else "start"
    parts = []
    reach = REMARK_ROOM / 2
    for id in column:
        vertex = sketch.vertices[id]
        slot = placement.slots[id]
        name = vertex.name if vertex.name or sketch.shows_symbols else vertex.symbol
        reach = max(reach, abs(shift) + min(estimate_width(name), NAME_ROOM))
        if name:
            x = slot.x + shift
            parts.append(draw_text(name, x, slot.y, room=NAME_ROOM, text_anchor=anchor))
    return parts, reach


def draw_links(sketch: Sketch, paths: list[list[Curve]], radius: float) -> list[str]:
    """Draw the links. Those that look alike share a group, to keep the file small."""
    groups: dict[tuple[Pen, bool], list[str]] = {}
    arrowheads = []
    for edge, path in zip(sketch.edges, paths):
        pen = sketch.choose_pen(edge)
        pen = Pen(pen.colour, round(pen.width, 1), round(pen.opacity, 1) or 0.05)
        pieces = [
            f"{format_points(curve[:1])}C{format_points(curve[1:])}" for curve in path
        ]
        tip = (
            make_tooltip(describe_edge(sketch, edge))
            if len(paths) <= MAX_TOOLTIPS
            else ""
        )
        line = make_tag("path", tip, d="M" + "L".join(pieces))
        groups.setdefault((pen, edge.enabled), []).append(line)
        if sketch.measure_span(edge) <= 0:
            x, y = path[-1][0]
            arrowheads.append(draw_arrowhead(x + radius, y, pen))
    lines = [
        make_tag(
            "g",
            "".join(members),
            fill="none",
            stroke=pen.colour,
            stroke_width=pen.width,
            stroke_opacity=pen.opacity,
            stroke_dasharray=None if enabled else DASHES,
        )
        for (pen, enabled), members in groups.items()
    ]
    return lines + arrowheads


def describe_edge(sketch: Sketch, edge: Edge) -> str:
    source = sketch.vertices[edge.source].symbol
    target = sketch.vertices[edge.target].symbol
    state = "" if edge.enabled else ", disabled"
    return f"{source} → {target}: {edge.weight:.6g}{state}"


def draw_arrowhead(x: float, y: float, pen: Pen) -> str:
    """Draw an arrowhead that points left."""
    size = 2.5 + pen.width
    corners = [(x - size, y), (x + size, y - size), (x + size, y + size)]
    opacity = min(2 * pen.opacity, 1.0)  # It must show against its own line.
    return make_tag(
        "polygon", points=format_points(corners), fill=pen.colour, fill_opacity=opacity
    )


def draw_vertex(sketch: Sketch, vertex: Vertex, radius: float) -> str:
    """Draw a vertex at (0, 0), with its remarks under it."""
    facts = vertex.full_name()
    if vertex.unit:
        facts += f": bias {vertex.unit.bias:.6g}, {describe_function(vertex.unit)}"
    parts = [make_tooltip(facts), draw_circle(vertex.role, radius)]
    if sketch.shows_symbols:
        fitting = (2 * radius - 5) / estimate_width(vertex.symbol, size=1)
        colour = GREY if vertex.role == "dead end" else None
        size = min(SYMBOL_FONT, fitting)
        parts.append(draw_centred_text(vertex.symbol, 0, 0, size, fill=colour))
    for line, words in enumerate(sketch.list_remarks(vertex)):
        y = radius + REMARK_FONT + REMARK_HEIGHT * line
        remark = draw_centred_text(words, 0, y, REMARK_FONT, REMARK_ROOM, GREY)
        haloed = make_tag(
            "g", remark, stroke="white", stroke_width=3, paint_order="stroke"
        )
        parts.append(haloed)
    return "".join(parts)


def draw_circle(role: str, radius: float) -> str:
    dead = role == "dead end"
    return make_tag(
        "circle",
        r=radius,
        fill=FILLS[role],
        stroke=PALE if dead else INK,
        stroke_width=1.4,
        stroke_dasharray="3 2" if dead else None,
    )


def list_legend_keys(sketch: Sketch) -> list[Key]:
    """Explain the colours and the widths, and any other mark that is in use."""
    wedge = make_tag("polygon", points="0,0 24,-2.5 24,2.5", fill=GREY)
    keys = [
        make_line_key("positive", stroke=BLUE, stroke_width=2.5),
        make_line_key("negative", stroke=ORANGE, stroke_width=2.5),
        (wedge, f"size of weight, {sketch.scale}"),
    ]
    pens = [sketch.choose_pen(edge) for edge in sketch.edges]
    if any(pen.colour == INK for pen in pens):
        keys.append(make_line_key("0 or NaN", stroke=INK))
    if DISABLED_PEN in pens:
        keys.append(make_line_key("disabled", stroke=PALE, stroke_dasharray=DASHES))
    if any(sketch.measure_span(edge) <= 0 for edge in sketch.edges):
        pen = Pen(GREY, width=1.5, opacity=1.0)
        line, meaning = make_line_key(
            "backward link", stroke=GREY, stroke_width=pen.width
        )
        keys.append((line + draw_arrowhead(12, 0, pen), meaning))
    if any(vertex.role == "dead end" for vertex in sketch.vertices.values()):
        keys.append(
            (
                translate(draw_circle("dead end", 7), 16, 0),
                "dead end (no output depends on it)",
            )
        )
    return keys
