"""Writing each weight on its link, clear of other links and other numbers."""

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
SAMPLES = [step / 12 for step in range(13)]  # the points that stand for a curve

# Distances, in sizes of a label, beyond which more room is of no use.
FAR_FROM_LABELS = 1.2
FAR_FROM_LINKS = 0.9
LABEL_IMPORTANCE = 4  # A label on a label cannot be read; one on a link still can.


def draw_weight_labels(sketch: Sketch, paths: list[list[Curve]]) -> list[str]:
    """`paths` has the curves of each of the sketch's edges."""
    tracks = [
        [evaluate_curve(curve, t) for curve in path for t in SAMPLES] for path in paths
    ]
    taken: list[Point] = []
    labels = []
    # Short links have the fewest places to choose from, so they choose first.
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
    if span == 0:  # A loop has no straight stretch but that by its arrowhead.
        start_x, y = path[0][-1]
        end_x, _ = path[1][0]
        return [((start_x + end_x) / 2, y - LABEL_HEIGHT)]
    stretches = path if span > 0 else path[1:-1]
    return [evaluate_curve(curve, t) for t in PLACES for curve in stretches]


def choose_place(
    choices: list[Point], labels: list[Point], links: list[Point]
) -> Point:
    def score_place(place: Point) -> float:
        from_labels = min(measure_clearance(place, labels), FAR_FROM_LABELS)
        from_links = min(measure_clearance(place, links), FAR_FROM_LINKS)
        return LABEL_IMPORTANCE * from_labels + from_links

    return max(choices, key=score_place)


def measure_clearance(place: Point, points: list[Point]) -> float:
    """How far the nearest point is, in sizes of a label."""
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
    """The point at t, from 0 to 1."""
    factors = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
    x = sum(factor * point[0] for factor, point in zip(factors, curve))
    y = sum(factor * point[1] for factor, point in zip(factors, curve))
    return x, y
