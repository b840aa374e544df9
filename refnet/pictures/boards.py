"""Tic-tac-toe boards, each with the output that a network gave for it."""

from __future__ import annotations

from collections.abc import Sequence

from refnet.pictures.markup import (
    BLUE,
    GREY,
    MARGIN,
    ORANGE,
    PALE,
    SMALL_FONT,
    Point,
    arrange_tiles,
    draw_centred_text,
    draw_line,
    make_picture,
    make_tag,
    make_tooltip,
    translate,
)
from refnet.tasks.tictactoe import find_winning_lines

SQUARE = 22
SIDE = 3 * SQUARE
MARK = 6  # from the middle of an X or an O to its edge
TILE_WIDTH = SIDE + 22
TILE_HEIGHT = SIDE + 38
BOARDS_PER_ROW = 12
MAX_BOARDS = 4 * BOARDS_PER_ROW  # enough to see what the boards have in common
WIDTH = 2 * MARGIN + BOARDS_PER_ROW * TILE_WIDTH
HIGHLIGHT = "#ffe9a8"


def boards(title: str, outputs: Sequence[tuple[str, float]]) -> str:
    """Draw tic-tac-toe boards, each with a network's output under it.

    The lines with which X has won are highlighted. Only the first 48 boards are drawn.

    Args:
        title: The heading of the picture.
        outputs: A list of `(board, output)`. A board is a string of nine letters, row
            by row: `x`, `o`, or `b` for a blank square.

    Returns:
        The text of an SVG picture.
    """
    shown = outputs[:MAX_BOARDS]
    tiles = [draw_board(board, output) for board, output in shown]
    parts, height = arrange_tiles(tiles, BOARDS_PER_ROW, TILE_WIDTH, TILE_HEIGHT)

    note = "There are no boards to show."
    if shown:
        note = (
            "The number under a board is the network's output. An output above 0.5 "
            "says that X has won. X's winning lines are yellow."
        )
    if len(shown) < len(outputs):
        note += f" These are the first {len(shown)} of {len(outputs)}."
    return make_picture(title, parts, WIDTH, height, notes=[note])


def draw_board(board: str, output: float) -> str:
    parts = [make_tooltip(board)]
    for first, _, last in find_winning_lines("x", board):
        line = draw_line(find_centre(first), find_centre(last), stroke=HIGHLIGHT)
        parts.append(
            make_tag("g", line, stroke_width=SQUARE - 4, stroke_linecap="round")
        )
    for at in (SQUARE, 2 * SQUARE):
        parts.append(draw_line((at, 0), (at, SIDE), stroke=PALE))
        parts.append(draw_line((0, at), (SIDE, at), stroke=PALE))
    cross = draw_line((-MARK, -MARK), (MARK, MARK))
    cross += draw_line((-MARK, MARK), (MARK, -MARK))
    marks = {
        "x": make_tag("g", cross, stroke=BLUE, stroke_width=2),
        "o": make_tag("circle", r=MARK, fill="none", stroke=ORANGE, stroke_width=2),
    }
    for square, letter in enumerate(board):
        if letter in marks:
            parts.append(translate(marks[letter], *find_centre(square)))
    label = draw_centred_text(
        f"{output:.3f}", SIDE / 2, SIDE + 13, SMALL_FONT, fill=GREY
    )
    return "".join(parts) + label


def find_centre(square: int) -> Point:
    row, column = divmod(square, 3)
    return SQUARE * (column + 0.5), SQUARE * (row + 0.5)
