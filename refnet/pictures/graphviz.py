"""A network or a genome in DOT: https://graphviz.org/doc/info/lang.html"""

from __future__ import annotations

import textwrap

from refnet.pictures.markup import (
    GREY,
    INK,
    PALE,
    format_number,
    shorten_text,
    spell_controls,
)
from refnet.pictures.sketch import FILLS, Sketch
from refnet.pictures.wiring import Captions, Drawable, Edge, Vertex, Wiring

NAME_ROOM = 600
NOTE_LETTERS = 90  # the longest line of a note
FONT = 'fontname="Helvetica", fontsize=11'

# These are in inches. Tall columns are further apart, so that links are not too steep.
INCHES_PER_ROW = 0.15
MIN_COLUMN_DISTANCE = 0.5
MAX_COLUMN_DISTANCE = 4


def dot(
    network_or_genome: Drawable,
    input_names: Captions = None,
    output_names: Captions = None,
) -> str:
    """Write a network or a genome in DOT, the language of Graphviz.

    The drawing has the same content and the same size limits as `svg` has, but Graphviz
    chooses the positions. The name of each DOT node is the id of its input or unit.

    Args:
        network_or_genome: The `Network` or the genome to draw.
        input_names, output_names: A name for each input and for each output. By
            default only the symbols, such as `x1` and `y0`, are shown.

    Returns:
        The text of a DOT file.
    """
    sketch = Sketch(Wiring(network_or_genome, input_names, output_names))
    notes = sketch.list_notes()
    statements = [f'graph [bgcolor=white, pad=0.2, {FONT}, fontcolor="{GREY}"]']
    if sketch.is_drawable:
        statements += list_statements(sketch)
        notes += [
            "Blue links have positive weights, and orange links have negative weights.",
            f"A wider link has a larger weight, {sketch.scale}.",
            "A dashed link is disabled. No output depends on a dashed unit.",
        ]
    lines = [line for note in notes for line in textwrap.wrap(note, NOTE_LETTERS)]
    statements.append(f"graph [label={quote_label(['', *lines])}]")
    return "digraph refnet {\n" + "".join(f"  {s}\n" for s in statements) + "}\n"


def list_statements(sketch: Sketch) -> list[str]:
    across = sketch.rows * INCHES_PER_ROW
    across = min(max(across, MIN_COLUMN_DISTANCE), MAX_COLUMN_DISTANCE)
    down = 0.2 if sketch.shows_symbols else 0.05
    lines = [
        f"graph [rankdir=LR, ranksep={across:.1f}, nodesep={down}]",
        f'node [style="filled,rounded", shape=box, width=0.4, height=0.2, {FONT}]',
        f"edge [arrowsize=0.6, {FONT}]",
    ]
    ranks = ["min"] + ["same"] * (len(sketch.columns) - 2) + ["max"]
    for rank, column in zip(ranks, sketch.columns):
        lines.append(f"{{ rank={rank}")
        for id in column:
            lines.append(
                f"  {id} [{format_vertex_attributes(sketch, sketch.vertices[id])}]"
            )
        if rank != "same" and len(column) > 1:
            # Invisible edges keep the inputs and the outputs in their order.
            lines.append(f"  {' -> '.join(map(str, column))} [style=invis]")
        lines.append("}")
    for edge in sketch.edges:
        lines.append(
            f"{edge.source} -> {edge.target} [{format_edge_attributes(sketch, edge)}]"
        )
    return lines


def format_vertex_attributes(sketch: Sketch, vertex: Vertex) -> str:
    name = shorten_text(vertex.full_name(), NAME_ROOM)
    label = "label=" + quote_label([name, *sketch.list_remarks(vertex)])
    if vertex.role == "dead end":
        return f'{label}, style="dashed,rounded", color="{PALE}", fontcolor="{GREY}"'
    return f'{label}, fillcolor="{FILLS[vertex.role]}", color="{INK}"'


def format_edge_attributes(sketch: Sketch, edge: Edge) -> str:
    colour, width, opacity = sketch.choose_pen(edge)
    look = f'color="{colour}{round(255 * opacity):02x}", penwidth={width:.1f}'
    if not edge.enabled:
        look += ", style=dashed"
    elif sketch.shows_weights:
        look += f', label="{format_number(edge.weight)}", fontcolor="{colour}"'
    if sketch.measure_span(edge) <= 0:
        look += ", constraint=false"
    elif not sketch.shows_symbols:
        look += ", dir=none"
    return look


def quote_label(lines: list[str]) -> str:
    r"""Quote a label. Unescaped, \N would become the node's name and &lt; a <."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return (
        '"'
        + "\\n".join(spell_controls(line).translate(escapes) for line in lines)
        + '"'
    )
