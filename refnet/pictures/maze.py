"""A maze seen from above, with the places where robots ended and one robot's path."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from refnet.pictures import markup
from refnet.pictures.markup import BLUE, GREEN, INK, MARGIN, ORANGE, Point, make_tag
from refnet.tasks.maze import GOAL_RADIUS, Maze

WIDTH = 560
MAX_HEIGHT = 400  # of the maze itself


def maze_picture(
    title: str, maze: Maze, ends: Iterable[Point], path: Sequence[Point]
) -> str:
    """Draw a maze, the places where robots ended, and the path of one robot.

    Args:
        title: The heading of the picture.
        maze: The maze, such as `refnet.tasks.maze.HARD`.
        ends: The point `(x, y)` at which each robot ended.
        path: The points that one robot visited, as `maze.path(network)` gives them.

    Returns:
        The text of an SVG picture.
    """
    corners = [(wall.x, wall.y) for wall in maze.walls]
    left, top = min(corners)
    right, bottom = max(corners)
    scale = min((WIDTH - 2 * MARGIN) / (right - left), MAX_HEIGHT / (bottom - top))
    indent = (WIDTH - scale * (right - left)) / 2

    def to_pixel(x: float, y: float) -> Point:
        return indent + scale * (x - left), markup.HEADING_HEIGHT + scale * (y - top)

    # Robots that end at the same rounded position share a dot, to keep the file small.
    places = sorted({(round(x), round(y)) for x, y in ends})
    parts = [
        draw_dots(to_pixel(x, y) for x, y in places),
    ]
    for wall in maze.walls:
        start = to_pixel(wall.x, wall.y)
        end = to_pixel(wall.x + wall.dx, wall.y + wall.dy)
        parts.append(markup.draw_line(start, end, stroke=INK, stroke_width=2))
    line = markup.format_points(to_pixel(x, y) for x, y in path)
    parts.append(
        make_tag("polyline", points=line, fill="none", stroke=ORANGE, stroke_width=2)
    )
    parts.append(draw_disc(to_pixel(*maze.start), scale * GOAL_RADIUS, INK))
    parts.append(draw_disc(to_pixel(*maze.goal), scale * GOAL_RADIUS, GREEN))

    whose = "the winner's" if maze.is_goal(path[-1]) else "the nearest robot's"
    keys = [
        (draw_disc((18, 0), 6, INK), "start"),
        (draw_disc((18, 0), 6, GREEN), "goal"),
        (draw_dots([(6, 2), (13, -3), (20, 1)]), "where robots ended"),
        markup.make_line_key(f"{whose} path", stroke=ORANGE, stroke_width=2),
    ]
    height = to_pixel(right, bottom)[1] + MARGIN / 2
    return markup.make_picture(title, parts, WIDTH, height, keys)


def draw_dots(centres: Iterable[Point]) -> str:
    """Draw dots as strokes of length 0 with round ends, to keep the file small."""
    strokes = "".join(f"M{round(x)},{round(y)}h0" for x, y in centres)
    return make_tag(
        "path", d=strokes, stroke=BLUE, stroke_width=2.5, stroke_linecap="round"
    )


def draw_disc(centre: Point, radius: float, colour: str) -> str:
    return make_tag("circle", cx=centre[0], cy=centre[1], r=radius, fill=colour)
