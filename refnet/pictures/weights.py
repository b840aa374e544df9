"""Labels that show the weight of each link, away from other links and other labels."""

from __future__ import annotations

import math

from refnet.pictures.markup import (
    SMALL_FONT,
    Point,
    draw_centred_text,
    draw_rectangle,
    estimate_width,
    format_number,
)
from refnet.pictures.placement import Curve
from refnet.pictures.sketch import Sketch

LABEL_WIDTH = 40
LABEL_HEIGHT = 14
PLACES = [step / 16 for step in (8, 7, 6, 5, 4, 9, 10, 11, 12)]  # the middle first
SAMPLES = [step / 12 for step in range(13)]  # where a curve is tested for overlap

# These distances are enough. They are measured in widths and heights of a label.
FAR_FROM_LABELS = 1.2
FAR_FROM_LINKS = 0.9
# Distance from other labels counts more than distance from links, because a label that
# covers a link can still be read.
LABEL_IMPORTANCE = 4


def draw_weight_labels(sketch: Sketch, paths: list[list[Curve]]) -> list[str]:
    """Label the enabled links. `paths` has the curves of each edge of the sketch."""
    tracks = [
        [evaluate_curve(curve, t) for curve in path for t in SAMPLES] for path in paths
    ]
    taken: list[Point] = []
    labels = []
    # Short links have the fewest possible places, so they are labelled first.
    for index in sorted(range(len(paths)), key=lambda index: len(paths[index])):
        edge = sketch.edges[index]
        if edge.enabled:
            other_tracks = tracks[:index] + tracks[index + 1 :]
            crossings = [point for track in other_tracks for point in track]
            place = choose_place(
                list_places(paths[index], sketch.measure_span(edge)), taken, crossings
            )
            taken.append(place)
            labels.append(
                draw_label(
                    format_number(edge.weight), place, sketch.choose_pen(edge).colour
                )
            )
    return labels


def list_places(path: list[Curve], span: int) -> list[Point]:
    """List the points along a link at which its label could be placed."""
    if span == 0:  # The only straight part of a loop is at its arrowhead.
        start_x, y = path[0][-1]
        end_x, _ = path[1][0]
        return [((start_x + end_x) / 2, y - LABEL_HEIGHT)]
    curves = path if span > 0 else path[1:-1]
    return [evaluate_curve(curve, t) for t in PLACES for curve in curves]


def choose_place(
    choices: list[Point], labels: list[Point], links: list[Point]
) -> Point:
    def score_place(place: Point) -> float:
        from_labels = min(measure_clearance(place, labels), FAR_FROM_LABELS)
        from_links = min(measure_clearance(place, links), FAR_FROM_LINKS)
        return LABEL_IMPORTANCE * from_labels + from_links

    return max(choices, key=score_place)


def measure_clearance(place: Point, points: list[Point]) -> float:
    """Return the distance to the nearest point, in widths and heights of a label."""
    distances = (
        math.hypot((x - place[0]) / LABEL_WIDTH, (y - place[1]) / LABEL_HEIGHT)
        for x, y in points
    )
    return min(distances, default=math.inf)


def draw_label(words: str, place: Point, colour: str) -> str:
    x, y = place
    width = estimate_width(words, SMALL_FONT) + 4
    left = x - width / 2
    top = y - LABEL_HEIGHT / 2
    patch = draw_rectangle(left, top, width, LABEL_HEIGHT, rx=5, fill="white")
    return patch + draw_centred_text(words, x, y, SMALL_FONT, fill=colour)


def evaluate_curve(curve: Curve, t: float) -> Point:
    """Return the point of a Bézier curve at `t`, which runs from 0 to 1."""
    factors = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
    x = sum(factor * point[0] for factor, point in zip(factors, curve))
    y = sum(factor * point[1] for factor, point in zip(factors, curve))
    return x, y
