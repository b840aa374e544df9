"""An animation of the cart and its two poles. It is plain SVG, with no script."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import islice

from refnet.pictures.markup import (
    BLUE,
    FAINT,
    GREY,
    HEADING_HEIGHT,
    INK,
    MARGIN,
    ORANGE,
    PALE,
    SMALL_FONT,
    draw_centred_text,
    draw_line,
    draw_rectangle,
    make_line_key,
    make_picture,
    make_tag,
    translate,
)
from refnet.tasks.poles import DT, LONG_HALF, MAX_X, SHORT_HALF, START, State

STEP_SECONDS = 2 * DT
MAX_STEPS = 1000  # 20 seconds. By then a good controller has come to rest.
PAUSE_STEPS = 25  # A pause at the end keeps the restart from looking like a move.

METRE = 200  # in pixels. This is large enough to see the short pole lean.
CART_WIDTH = 72
CART_HEIGHT = 24
WHEEL = 6
HINGE_X = 16  # The hinges are drawn apart, so that one pole cannot hide the other.
HALF_TRACK = MAX_X * METRE + CART_WIDTH / 2
WIDTH = 2 * (HALF_TRACK + MARGIN)
HINGE_Y = HEADING_HEIGHT + 2 * LONG_HALF * METRE
TRACK_Y = HINGE_Y + CART_HEIGHT + WHEEL
CLOCK_Y = TRACK_Y + 34


def cart(states: Iterable[State]) -> str:
    """Animate an episode of pole balancing, to scale and in real time.

    The animation shows at most the first 20 seconds, and then repeats.

    Args:
        states: The state of the cart and its poles at each step, as
            `refnet.tasks.poles.episode` gives them.

    Returns:
        The text of an animated SVG picture.
    """
    shown = list(islice(states, MAX_STEPS)) or [START]
    frames = shown + [shown[-1]] * PAUSE_STEPS
    places = [METRE * state[0] for state in frames]
    long_angles = [math.degrees(state[2]) for state in frames]
    short_angles = [math.degrees(state[4]) for state in frames]

    vehicle = draw_body()
    vehicle += translate(draw_pole(LONG_HALF, long_angles, BLUE), -HINGE_X, 0)
    vehicle += translate(draw_pole(SHORT_HALF, short_angles, ORANGE), HINGE_X, 0)
    title = "The cart and its poles"
    parts = [
        translate(draw_track(), WIDTH / 2, TRACK_Y),
        translate(animate(vehicle, "translate", places), WIDTH / 2, HINGE_Y),
        translate(draw_clock(len(shown)), MARGIN, CLOCK_Y),
    ]
    keys = [
        make_line_key("long pole", stroke=BLUE, stroke_width=4),
        make_line_key("short pole", stroke=ORANGE, stroke_width=4),
    ]
    seconds = len(shown) * STEP_SECONDS
    note = f"The first {seconds:g} seconds play in real time. The bar shows the time."
    return make_picture(title, parts, WIDTH, CLOCK_Y + 12, keys, [note])


def animate(content: str, kind: str, values: list[float]) -> str:
    """Move or rotate content by one value for each step. A printout shows the first."""
    written = [f"{round(value, 2):g}" for value in values]
    motion = make_tag(
        "animateTransform",
        attributeName="transform",
        type=kind,
        values=";".join(written),
        dur=f"{(len(values) - 1) * STEP_SECONDS:g}s",
        repeatCount="indefinite",
    )
    return make_tag("g", motion + content, transform=f"{kind}({written[0]})")


def draw_body() -> str:
    """Draw the cart, with the middle of its top edge at (0, 0)."""
    box = draw_rectangle(-CART_WIDTH / 2, 0, CART_WIDTH, CART_HEIGHT, rx=4, fill=GREY)
    axles = (-CART_WIDTH / 3, CART_WIDTH / 3)
    wheels = [
        make_tag("circle", cx=x, cy=CART_HEIGHT, r=WHEEL, fill=INK) for x in axles
    ]
    return box + "".join(wheels)


def draw_pole(half_length: float, angles: list[float], colour: str) -> str:
    top = (0, -2 * half_length * METRE)
    rod = draw_line((0, 0), top, stroke=colour, stroke_width=4, stroke_linecap="round")
    return animate(rod, "rotate", angles)


def draw_track() -> str:
    """Draw the rail centred at (0, 0), with two end stops and a mark at each metre."""
    parts = [draw_line((-HALF_TRACK, 0), (HALF_TRACK, 0), stroke=PALE, stroke_width=2)]
    for x in (-HALF_TRACK, HALF_TRACK):
        parts.append(draw_line((x, 0), (x, -CART_HEIGHT), stroke=PALE, stroke_width=2))
    for metres in range(-int(MAX_X), int(MAX_X) + 1):
        x = metres * METRE
        parts.append(draw_line((x, 0), (x, 5), stroke=PALE))
        parts.append(draw_centred_text(f"{metres} m", x, 15, SMALL_FONT, fill=GREY))
    return "".join(parts)


def draw_clock(steps: int) -> str:
    """Draw a bar with a dot that moves along it as time passes."""
    length = 2 * HALF_TRACK
    bar = draw_line((0, 0), (length, 0), stroke=FAINT, stroke_width=4)
    places = [length * step / steps for step in range(steps)] + [length] * PAUSE_STEPS
    return bar + animate(make_tag("circle", r=4, fill=GREY), "translate", places)
