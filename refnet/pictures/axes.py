"""The two axes of a chart: ticks at round numbers, and numbers turned into pixels."""

from __future__ import annotations

import math
from collections.abc import Sequence
from decimal import Decimal

from refnet.pictures.markup import (
    FAINT,
    GREY,
    HEADING_HEIGHT,
    MARGIN,
    PALE,
    SMALL_FONT,
    Point,
    draw_centred_text,
    draw_line,
    draw_text,
    estimate_width,
    make_tag,
)

WIDTH = 560
HEIGHT = 320
TOP = HEADING_HEIGHT + 8
BOTTOM = HEIGHT - 48
LABEL_ROOM = 44  # for the label of the y axis, to the left of the ticks' numbers
TICK_PADDING = 7
MAX_X_STEPS = 8  # between ticks, from the lowest number to the highest
MAX_Y_STEPS = 7
ROUND_DIGITS = (1, 2, 5, 10)

# Outside this range, ticks are written with an exponent.
SMALLEST_PLAIN = Decimal("1e-4")
LARGEST_PLAIN = Decimal("1e9")


class Axis:
    """A range that holds some numbers, with ticks at round values.

    A tight axis ends at the lowest and the highest number. Any other axis ends at the
    next ticks beyond them. The arithmetic uses `Decimal`, so that 1e308 does not
    overflow and 5e-324 does not underflow.
    """

    def __init__(self, numbers: Sequence[float], steps: int, is_tight: bool) -> None:
        low = Decimal(repr(min(numbers, default=0)))
        high = Decimal(repr(max(numbers, default=1)))
        if low == high:
            padding = abs(low) / 10 or Decimal(1)
            high += padding
            low = low - padding if low else low
        least = (high - low) / steps
        # Whole numbers, such as generations, get no tick at 2.5.
        if all(number % 1 == 0 for number in numbers):
            least = max(least, Decimal(1))
        sizes = [Decimal(digit).scaleb(least.adjusted()) for digit in ROUND_DIGITS]
        step = next(size for size in sizes if size >= least)
        first = math.floor(low / step)
        last = math.ceil(high / step)
        self.low = low if is_tight else first * step
        self.high = high if is_tight else last * step
        plain = SMALLEST_PLAIN <= max(-low, high) < LARGEST_PLAIN
        self.ticks = {
            format_tick(index * step, plain): index * step
            for index in range(first, last + 1)
            if self.low <= index * step <= self.high
        }
        self.widest = max(estimate_width(label, SMALL_FONT) for label in self.ticks)

    def to_fraction(self, number: float | Decimal) -> float:
        """Return how far along the axis a number is, from 0 to 1."""
        return float((Decimal(str(number)) - self.low) / (self.high - self.low))


def format_tick(tick: Decimal, plain: bool) -> str:
    if plain:
        return f"{tick:,f}"
    return f"{tick.normalize():e}" if tick else "0"


class Plot:
    """A horizontal and a vertical axis that are long enough for some points."""

    def __init__(self, points: Sequence[Point]) -> None:
        self.horizontal = Axis([x for x, _ in points], MAX_X_STEPS, is_tight=True)
        self.vertical = Axis([y for _, y in points], MAX_Y_STEPS, is_tight=False)
        self.left = LABEL_ROOM + self.vertical.widest
        self.right = WIDTH - max(MARGIN, self.horizontal.widest / 2 + TICK_PADDING)

    def to_pixel_x(self, number: float | Decimal) -> float:
        return self.left + (self.right - self.left) * self.horizontal.to_fraction(
            number
        )

    def to_pixel_y(self, number: float | Decimal) -> float:
        return BOTTOM - (BOTTOM - TOP) * self.vertical.to_fraction(number)

    def to_pixels(self, points: Sequence[Point]) -> list[Point]:
        return [(self.to_pixel_x(x), self.to_pixel_y(y)) for x, y in points]

    def draw_x_axis(self, label: str) -> list[str]:
        length = self.right - self.left
        needed = len(self.horizontal.ticks) * (self.horizontal.widest + TICK_PADDING)
        every = math.ceil(needed / length)
        parts = [draw_line((self.left, BOTTOM), (self.right, BOTTOM), stroke=PALE)]
        for words, tick in list(self.horizontal.ticks.items())[::every]:
            x = self.to_pixel_x(tick)
            parts.append(draw_line((x, BOTTOM), (x, BOTTOM + 4), stroke=PALE))
            parts.append(
                draw_centred_text(words, x, BOTTOM + 14, SMALL_FONT, fill=GREY)
            )
        middle = self.left + length / 2
        return [*parts, draw_centred_text(label, middle, BOTTOM + 34, room=length)]

    def draw_y_axis(self, label: str) -> list[str]:
        parts = []
        for words, tick in self.vertical.ticks.items():
            x = self.left - TICK_PADDING
            y = self.to_pixel_y(tick)
            parts.append(draw_line((self.left, y), (self.right, y), stroke=FAINT))
            parts.append(
                draw_text(words, x, y, SMALL_FONT, text_anchor="end", fill=GREY)
            )
        middle = (TOP + BOTTOM) / 2
        upright = draw_centred_text(label, -middle, MARGIN + 4, room=BOTTOM - TOP)
        return [*parts, make_tag("g", upright, transform="rotate(-90)")]
