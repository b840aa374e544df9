"""The link genes of two parents and their child, as in figure 4 of the NEAT paper."""

from __future__ import annotations

import math

from refnet.neat.genome import Genome, LinkGene, validate
from refnet.pictures.markup import (
    FAINT,
    GREY,
    HEADING_HEIGHT,
    INK,
    MARGIN,
    PALE,
    SMALL_FONT,
    draw_centred_text,
    draw_line,
    draw_rectangle,
    draw_text,
    format_number,
    make_patch_key,
    make_picture,
    translate,
)
from refnet.pictures.wiring import make_symbol

TITLE = "Crossover: genes lined up by innovation number"
GENES_PER_ROW = 13
MAX_GENES = 8 * GENES_PER_ROW  # More rows would not fit on two screens.
MIN_WIDTH = 480
NAME_WIDTH = 64
GENE_WIDTH = 76
GENE_HEIGHT = 46
HEADER_HEIGHT = 34  # for the innovation number, and the kind of gene

# The tops of the rows, under the header.
FIRST_Y = HEADER_HEIGHT
SECOND_Y = FIRST_Y + GENE_HEIGHT + 4
RULE_Y = SECOND_Y + GENE_HEIGHT + 8
CHILD_Y = RULE_Y + 8
BAND_HEIGHT = CHILD_Y + GENE_HEIGHT + 14

FIRST_FILL = "#cfe5f3"
SECOND_FILL = "#f9dcc5"
EITHER_FILL = FAINT
NEW_FILL = "white"


def alignment(first: Genome, second: Genome, child: Genome) -> str:
    """Draw the link genes of two parents and their child, by innovation number.

    Each column is labelled as matching, disjoint, excess or new. A gene of the child
    has the colour of the parent whose weight it has. More than 104 columns are not
    drawn, and the picture then only gives their number.

    Args:
        first, second: The genomes of the two parents.
        child: The genome of the child.

    Returns:
        The text of an SVG picture.
    """
    for genome in (first, second, child):
        validate(genome)
    numbers = sorted({*first["links"], *second["links"], *child["links"]})
    if len(numbers) > MAX_GENES:
        note = f"There are {len(numbers):,} genes, which is too many to draw."
        return make_picture(TITLE, [], MIN_WIDTH, HEADING_HEIGHT, notes=[note])

    across = min(len(numbers), GENES_PER_ROW)
    width = max(2 * MARGIN + NAME_WIDTH + across * GENE_WIDTH, MIN_WIDTH)
    parts = []
    for index, number in enumerate(numbers):
        band, column = divmod(index, GENES_PER_ROW)
        y = HEADING_HEIGHT + band * BAND_HEIGHT
        if column == 0:
            parts.append(translate(draw_row_names(), MARGIN, y))
        x = MARGIN + NAME_WIDTH + column * GENE_WIDTH
        parts.append(translate(draw_gene_column(number, first, second, child), x, y))
    height = HEADING_HEIGHT + BAND_HEIGHT * math.ceil(len(numbers) / GENES_PER_ROW)

    meanings = {
        FIRST_FILL: "from parent 1",
        SECOND_FILL: "from parent 2",
        EITHER_FILL: "equal in both parents",
        NEW_FILL: "new or mutated",
    }
    used = {
        choose_child_fill(number, first, second, child) for number in child["links"]
    }
    keys = [
        make_patch_key(meaning, fill=fill, stroke=GREY)
        for fill, meaning in meanings.items()
        if fill in used
    ]
    return make_picture(TITLE, parts, width, height, keys)


def draw_row_names() -> str:
    rows = {"parent 1": FIRST_Y, "parent 2": SECOND_Y, "child": CHILD_Y}
    return "".join(draw_text(name, 0, y + GENE_HEIGHT / 2) for name, y in rows.items())


def draw_gene_column(number: int, first: Genome, second: Genome, child: Genome) -> str:
    middle = GENE_WIDTH / 2
    parts = [
        draw_text(str(number), middle, 8, text_anchor="middle", font_weight="bold"),
        draw_centred_text(
            classify_gene(number, first, second), middle, 23, SMALL_FONT, fill=GREY
        ),
        draw_line((0, RULE_Y), (GENE_WIDTH, RULE_Y), stroke=PALE),
    ]
    rows = [(first, FIRST_Y, FIRST_FILL), (second, SECOND_Y, SECOND_FILL)]
    if number in child["links"]:
        rows.append((child, CHILD_Y, choose_child_fill(number, first, second, child)))
    for genome, y, fill in rows:
        if number in genome["links"]:
            box = draw_gene(genome["links"][number], genome["outputs"], fill)
            parts.append(translate(box, 0, y))
    return "".join(parts)


def classify_gene(number: int, first: Genome, second: Genome) -> str:
    """Return the term that section 3.2 of the NEAT paper uses for a gene."""
    lacking = [parent for parent in (first, second) if number not in parent["links"]]
    if not lacking:
        return "matching"
    if len(lacking) == 2:
        return "new"
    return "excess" if number > max(lacking[0]["links"], default=-1) else "disjoint"


def choose_child_fill(number: int, first: Genome, second: Genome, child: Genome) -> str:
    """Colour a gene of the child by the parent that has the same weight."""
    weight = child["links"][number]["weight"]
    fills = [
        fill
        for parent, fill in [(first, FIRST_FILL), (second, SECOND_FILL)]
        if number in parent["links"] and parent["links"][number]["weight"] == weight
    ]
    if len(fills) == 2:
        return EITHER_FILL
    return fills[0] if fills else NEW_FILL


def draw_gene(gene: LinkGene, outputs: int, fill: str) -> str:
    source = make_symbol(gene["source"], is_output=gene["source"] < outputs)
    target = make_symbol(gene["target"], is_output=gene["target"] < outputs)
    lines = [f"{source}→{target}", format_number(gene["weight"])]
    if not gene["enabled"]:
        lines.append("disabled")
    dashes = None if gene["enabled"] else "3 2"
    room = GENE_WIDTH - 4
    box = draw_rectangle(
        2, 0, room, GENE_HEIGHT, rx=4, fill=fill, stroke=GREY, stroke_dasharray=dashes
    )
    colour = INK if gene["enabled"] else GREY
    for row, words in enumerate(lines):
        y = GENE_HEIGHT / 2 + (SMALL_FONT + 2) * (row - (len(lines) - 1) / 2)
        box += draw_centred_text(words, GENE_WIDTH / 2, y, SMALL_FONT, room, colour)
    return box
