"""What all pictures share: escaping of the user's text, SVG elements, and the frame.

A picture uses no id, class or style sheet, so several pictures on one page cannot
affect each other. A picture has its own white background, so it looks the same on a
dark page. Lengths are in pixels, and y grows downwards.
"""

from __future__ import annotations

import html
import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from unicodedata import east_asian_width

Point = tuple[float, float]
# One entry of a legend: the SVG of a mark from (0, 0) to (24, 0), and its meaning.
Key = tuple[str, str]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE = "#0072b2"
ORANGE = "#d55e00"
GREEN = "#009e73"
COLOURS = [BLUE, ORANGE, GREEN, "#cc79a7", "#e69f00", "#56b4e9"]
INK = "#1f2328"
GREY = "#59636e"
PALE = "#9aa3ad"
FAINT = "#e3e7eb"

MARGIN = 20
FONT = 12
SMALL_FONT = 11
HEADING_FONT = 15
HEADING_HEIGHT = 44
KEY_INDENT = 30  # from the start of a key's mark to the start of its meaning
KEY_SPACING = 14
KEY_HEIGHT = 22
NOTE_HEIGHT = 17

# Helvetica's proportions as multiples of the font size. The widths are rounded up.
LETTER_WIDTH = 0.56
CAPITAL_WIDTH = 0.71
WIDEST_LETTERS = "mwMW@%…"
BASELINE = 0.35  # how far the baseline is below the middle of a digit

# Characters that XML forbids, that control a terminal, or that break a line or reverse
# its direction.
UNSAFE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def spell_controls(words: object) -> str:
    """Write control characters as Python escapes, so the text stays on one line."""
    return UNSAFE.sub(lambda match: ascii(match[0])[1:-1], str(words))


def escape(words: object) -> str:
    """Make text safe to put into SVG or HTML."""
    return html.escape(spell_controls(words))


def format_count(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 link" or "2,000 links"."""
    plural = "" if count == 1 else "s"
    return f"{count:,} {noun}{plural}"


def format_number(number: float) -> str:
    """Write a number in at most four digits, with a typographic minus sign."""
    rounded = round(number, 3)
    digits = f"{rounded:.4g}" if rounded else f"{number:.1g}"
    return digits.replace("-", "−")


def estimate_width(words: str, size: float = FONT) -> float:
    """Overestimate the width of a text. Only the reader's browser knows the font."""
    return size * sum(map(estimate_letter_width, spell_controls(words)))


def estimate_letter_width(letter: str) -> float:
    if letter in WIDEST_LETTERS or east_asian_width(letter) in "WF":
        return 1.0
    return CAPITAL_WIDTH if letter.isupper() else LETTER_WIDTH


def shorten_text(words: str, room: float, size: float = FONT) -> str:
    """Make a text fit into `room` pixels by cutting out its middle.

    The end is kept because names such as colour=red and colour=blue differ there.
    """
    if estimate_width(words, size) <= room:
        return words
    keep = max(min(len(words) // 2, int(room / size)), 1)
    while True:
        cut = f"{words[:keep]}…{words[-keep:]}"
        if keep == 1 or estimate_width(cut, size) <= room:
            return cut
        keep -= 1


def make_tag(name: str, content: str = "", **attributes: object) -> str:
    """Write an XML element.

    `stroke_width=2` becomes stroke-width="2". An attribute that is None is left out.
    """
    start = name
    for key, value in attributes.items():
        if isinstance(value, float):
            value = f"{round(value, 2):g}"
        if value is not None:
            start += f' {key.replace("_", "-")}="{escape(value)}"'
    return f"<{start}>{content}</{name}>" if content else f"<{start}/>"


def make_tooltip(words: str) -> str:
    return make_tag("title", escape(words))


def draw_text(
    words: str,
    x: float,
    y: float,
    size: float = FONT,
    room: float = math.inf,
    **attributes: object,
) -> str:
    """Draw text whose vertical middle is at `y`.

    Text that is wider than `room` is shortened, and a tooltip shows all of it.
    """
    shown = shorten_text(words, room, size)
    content = escape(shown)
    if shown != words:
        content += make_tooltip(words)
    baseline = y + BASELINE * size
    return make_tag("text", content, x=x, y=baseline, font_size=size, **attributes)


def draw_centred_text(
    words: str,
    x: float,
    y: float,
    size: float = FONT,
    room: float = math.inf,
    fill: str | None = None,
) -> str:
    return draw_text(words, x, y, size, room, text_anchor="middle", fill=fill)


def draw_rectangle(
    x: float, y: float, width: float, height: float, **attributes: object
) -> str:
    return make_tag("rect", "", x=x, y=y, width=width, height=height, **attributes)


def draw_line(start: Point, end: Point, **stroke: object) -> str:
    return make_tag("path", "", d=f"M{format_points([start, end])}", **stroke)


def format_points(points: Iterable[Point]) -> str:
    return " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in points)


def translate(content: str, x: float, y: float) -> str:
    return make_tag("g", content, transform=f"translate({format_points([(x, y)])})")


def arrange_tiles(
    tiles: Sequence[str], columns: int, tile_width: float, tile_height: float
) -> tuple[list[str], float]:
    """Put tiles in rows under the heading. Returns them, and the y where they end."""
    parts = []
    for index, tile in enumerate(tiles):
        row, column = divmod(index, columns)
        x = MARGIN + column * tile_width
        parts.append(translate(tile, x, HEADING_HEIGHT + row * tile_height))
    return parts, HEADING_HEIGHT + tile_height * math.ceil(len(tiles) / columns)


def make_line_key(meaning: str, **stroke: object) -> Key:
    return draw_line((0, 0), (24, 0), **stroke), meaning


def make_patch_key(meaning: str, **paint: object) -> Key:
    return draw_rectangle(0, -6, 24, 12, rx=2, **paint), meaning


def make_picture(
    title: str,
    body: Sequence[str],
    width: float,
    height: float,
    keys: Sequence[Key] = (),
    notes: Sequence[str] = (),
    has_heading: bool = True,
) -> str:
    """Write a complete SVG: a body of `width` by `height`, the legend and the notes.

    A heading shows the title. The body must leave the top HEADING_HEIGHT free for it.
    """
    room = width - 2 * MARGIN
    heading = draw_text(
        title, MARGIN, MARGIN + 5, HEADING_FONT, room, font_weight="bold"
    )
    parts = [heading, *body] if has_heading else list(body)
    y = height
    for row in draw_legend_rows(keys, room):
        parts.append(translate(row, MARGIN, y + KEY_HEIGHT / 2))
        y += KEY_HEIGHT
    for note in notes:
        for line in textwrap.wrap(note, int(room / FONT / LETTER_WIDTH)):
            parts.append(draw_text(line, MARGIN, y + NOTE_HEIGHT / 2, fill=GREY))
            y += NOTE_HEIGHT
    return add_frame(title, parts, round(width), round(y + MARGIN / 2))


def draw_legend_rows(keys: Sequence[Key], room: float) -> list[str]:
    """Arrange the keys of a legend in rows that are at most `room` pixels wide."""
    rows: list[str] = []
    x = 0.0
    for mark, meaning in keys:
        needed = KEY_INDENT + estimate_width(meaning)
        if not rows or x + needed > room:
            rows.append("")
            x = 0.0
        label = draw_text(meaning, KEY_INDENT, 0, room=room - KEY_INDENT)
        rows[-1] += translate(mark + label, x, 0)
        x += needed + KEY_SPACING
    return rows


def add_frame(title: str, parts: list[str], width: int, height: int) -> str:
    card = draw_rectangle(
        0.5, 0.5, width - 1, height - 1, rx=8, fill="white", stroke=FAINT
    )
    return make_tag(
        "svg",
        "\n".join(["", make_tooltip(title), card, *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        style="max-width:100%;height:auto",
        role="img",
        font_family="Helvetica,Arial,sans-serif",
        fill=INK,
    )
