"""Where the data starts: below any titles, and below the header if there is one.

reach   how many cells a row has, not counting empty ones at its end
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from typing import Callable, Optional

from refnet.tables.cells import (
    MISSING_NUMBER,
    any_number,
    is_figure,
    key,
    most,
    split_unit,
)
from refnet.tables.rows import SAMPLE, Row

Cells = Sequence[str]
# Whether a row is a header, given the rows below it. None stands for "cannot tell".
Judge = Callable[[Cells, Sequence[Cells]], Optional[bool]]
MANY_ROWS = 20  # In fewer, a word is often alone in its column by chance.
SHORTEST_NUMBERING = 3  # Two numbers in a row often follow each other by chance.


def find_start(
    rows: Sequence[Row], comments: int, judge: Judge
) -> tuple[int, bool | None]:
    """How many rows are titles, and the verdict on the next row.

    The first `comments` lines of the file began with #.
    """
    width = commonest(len(row.cells) for row in rows[: 2 * SAMPLE])
    usual = commonest(reach(row.cells) for row in rows[: 2 * SAMPLE])

    def verdict(index: int) -> bool | None:
        cells = rows[index].cells
        below = [row.cells for row in rows[index + 1 : index + SAMPLE]]
        if below[:1] != [cells] and not any(map(is_figure, cells)):
            # A header that comes again further down must not look like data.
            below = [other for other in below if other != cells]
        return judge(cells, [other for other in below if len(other) >= usual])

    def is_full(index: int) -> bool:
        line, cells = rows[index]
        return (
            line > comments and usual <= reach(cells) <= width and most(cells[:usual])
        )

    def is_title(index: int) -> bool:
        line, cells = rows[index]
        if line <= comments:
            return (
                not usual <= reach(cells) <= width
            )  # If it fits, it is NumPy's header.
        return reach(cells) < max(2, usual - 1) and verdict(index) is not False

    # Above a full row that is a header, everything is a title. Otherwise a row that is
    # not full may be the header or data, and only what is far too short is a title.
    start = next(filter(is_full, range(min(SAMPLE, len(rows)))), 0)
    if start and not verdict(start):
        start = next(filterfalse(is_title, range(start)), start)
    return start, verdict(start)


def reach(cells: Cells) -> int:
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1]), 0)


def commonest(lengths: Iterable[int]) -> int:
    """A tie goes to the later rows, as titles come first."""
    return Counter(reversed(list(lengths))).most_common(1)[0][0]


def lacks_first_name(names: Cells, rows: Sequence[Row]) -> bool:
    """R gives every row a name of its own, and gives that column none."""
    labels = {cells[0] for _, cells in rows if len(cells) == len(names) + 1}
    fractions = [x for x in labels if any_number(x) is not None and not x.isdigit()]
    is_used = any(cells[-1] for _, cells in rows)
    return len(names) > 1 and len(labels) == len(rows) and is_used and not fractions


def unlike_the_rest(
    first: Cells, below: Sequence[Cells], name: str | int | None = None
) -> bool | None:
    """A header has words above figures, or words that do not recur below them.

    This is the judge of a table that nothing is known about. Each column gives a sign.
    If the signs disagree, a row that has `name`, which the user gave, is the header.
    """
    is_place = name in [str(index + 1) for index in range(len(first))]
    in_doubt = True if name in first and not is_place else None
    signs = count_signs(first, below)
    new_words = signs["word above figures"] + signs["lone word"] + signs["new word"]
    if signs["word above figures"]:
        is_clear = not signs["figure"] and new_words > signs["recurring word"]
        return True if is_clear else in_doubt
    if signs["recurring word"]:
        is_clear = signs["figure"] > 0 or new_words <= signs["recurring word"]
        return False if is_clear else in_doubt
    if signs["figure"]:
        return in_doubt if signs["lone word"] or is_numbering(first) else False
    return in_doubt if any(map(is_figure, first)) else True


def is_second_header(first: Cells, below: Sequence[Cells]) -> bool:
    """Whether most of a row's cells, and at least two, are unlike their columns."""
    signs = count_signs(first, below)
    return signs["word above figures"] + signs["lone word"] > max(1, len(first) / 2)


def count_signs(first: Cells, below: Sequence[Cells]) -> Counter[str | None]:
    return Counter(map(sign, first, zip(*below)))


def sign(cell: str, column: Cells) -> str | None:
    """How a cell stands to the column below it."""
    if cell.lower() in MISSING_NUMBER:
        return None
    filled = [other for other in column if other.lower() not in MISSING_NUMBER]
    unit = split_unit(cell)[1]  # "90 days" is a name, unless other cells are in days.
    if is_figure(cell) and (not unit or any(unit in other for other in filled)):
        return "figure"
    if most([is_figure(other) for other in filled]):
        return "word above figures"
    counts = Counter(map(key, filled))
    if key(cell) in counts:
        return "recurring word"
    if len(filled) >= MANY_ROWS and min(counts.values()) > 1:
        return "lone word"
    return "new word" if most([counts[key(other)] > 1 for other in filled]) else None


def is_numbering(cells: Cells) -> bool:
    """Whether a row counts up, as the names 0, 1, 2 or 2021, 2022, 2023 do."""
    values = [value for value in map(any_number, cells) if value is not None]
    steps = {after - before for before, after in zip(values, values[1:])}
    return len(values) >= SHORTEST_NUMBERING and steps == {1}


def unique_names(header: Cells) -> list[str]:
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = str(cell) or f"column {place}"
        while name in names:
            name += f" (column {place})"
        names[name] = None
    return list(names)
