"""A network or a genome in DOT: https://graphviz.org/doc/info/lang.html"""

from __future__ import annotations

import textwrap

from refnet.pictures.markup import GREY, INK, PALE, short, shortened, spell_controls
from refnet.pictures.sketch import FILLS, Sketch
from refnet.pictures.wiring import Captions, Drawable, Edge, Vertex, Wiring

NAME_ROOM = 600
NOTE_LETTERS = 90  # in a line
FONT_LOOK = 'fontname="Helvetica", fontsize=11'

# In inches. Tall columns stand further apart, or their links would be too steep.
INCHES_PER_ROW = 0.15
MIN_COLUMN_DISTANCE = 0.5
MAX_COLUMN_DISTANCE = 4


def dot(
    network_or_genome: Drawable,
    input_names: Captions = None,
    output_names: Captions = None,
) -> str:
    """What `svg` draws, for Graphviz to lay out. Nodes go by their ids."""
    sketch = Sketch(Wiring(network_or_genome, input_names, output_names))
    notes = sketch.notes()
    statements = [f'graph [bgcolor=white, pad=0.2, {FONT_LOOK}, fontcolor="{GREY}"]']
    if sketch.drawable:
        statements += network_statements(sketch)
        notes += [
            f"Blue is positive, orange negative, and wider is larger, {sketch.scale}.",
            "Dashed: a disabled link or a dead end.",
        ]
    lines = [line for note in notes for line in textwrap.wrap(note, NOTE_LETTERS)]
    statements.append(f"graph [label={quoted(['', *lines])}]")
    return "digraph refnet {\n" + "".join(f"  {s}\n" for s in statements) + "}\n"


def network_statements(sketch: Sketch) -> list[str]:
    across = sketch.rows * INCHES_PER_ROW
    across = min(max(across, MIN_COLUMN_DISTANCE), MAX_COLUMN_DISTANCE)
    down = 0.2 if sketch.shows_symbols else 0.05
    lines = [
        f"graph [rankdir=LR, ranksep={across:.1f}, nodesep={down}]",
        f'node [style="filled,rounded", shape=box, width=0.4, height=0.2, {FONT_LOOK}]',
        f"edge [arrowsize=0.6, {FONT_LOOK}]",
    ]
    ranks = ["min"] + ["same"] * (len(sketch.columns) - 2) + ["max"]
    for rank, column in zip(ranks, sketch.columns):
        lines.append(f"{{ rank={rank}")
        for id in column:
            lines.append(f"  {id} [{vertex_look(sketch, sketch.vertices[id])}]")
        if rank != "same" and len(column) > 1:  # Or Graphviz would shuffle them.
            lines.append(f"  {' -> '.join(map(str, column))} [style=invis]")
        lines.append("}")
    for edge in sketch.edges:
        lines.append(f"{edge.source} -> {edge.target} [{edge_look(sketch, edge)}]")
    return lines


def vertex_look(sketch: Sketch, vertex: Vertex) -> str:
    name = shortened(vertex.full_name(), NAME_ROOM)
    label = "label=" + quoted([name, *sketch.remarks(vertex)])
    if vertex.role == "dead end":
        return f'{label}, style="dashed,rounded", color="{PALE}", fontcolor="{GREY}"'
    return f'{label}, fillcolor="{FILLS[vertex.role]}", color="{INK}"'


def edge_look(sketch: Sketch, edge: Edge) -> str:
    colour, width, opacity = sketch.pen(edge)
    look = f'color="{colour}{round(255 * opacity):02x}", penwidth={width:.1f}'
    if not edge.enabled:
        look += ", style=dashed"
    elif sketch.shows_weights:
        look += f', label="{short(edge.weight)}", fontcolor="{colour}"'
    if sketch.span(edge) <= 0:
        look += ", constraint=false"
    elif not sketch.shows_symbols:
        look += ", dir=none"
    return look


def quoted(lines: list[str]) -> str:
    r"""A label. Graphviz would read \N as the node's name, and &lt; as <."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return (
        '"'
        + "\\n".join(spell_controls(line).translate(escapes) for line in lines)
        + '"'
    )
