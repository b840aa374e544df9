"""Find where a table's data starts: below any titles, and below any header.

A figure is a cell that holds an amount, a time or a date.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from typing import Callable, Optional

from refnet.tables.cells import (
    MISSING_NUMBER,
    are_most_true,
    is_figure,
    normalise_cell,
    parse_any_number,
    split_unit,
)
from refnet.tables.rows import SAMPLE_ROWS, Row

Cells = Sequence[str]
# Decides whether a row is a header, given the rows below it. None means undecided.
HeaderTest = Callable[[Cells, Sequence[Cells]], Optional[bool]]
MANY_ROWS = 20  # With fewer rows, a word is often unique in its column by chance.
SHORTEST_NUMBERING = 3  # Two numbers are often consecutive by chance.


def find_start(
    rows: Sequence[Row], comments: int, header_test: HeaderTest
) -> tuple[int, bool | None]:
    """Return the number of title rows, and whether the next row is a header.

    `comments` is the number of lines at the top of the file that began with #.
    """
    width = find_commonest_length(len(row.cells) for row in rows[: 2 * SAMPLE_ROWS])
    usual = find_commonest_length(
        count_used_cells(row.cells) for row in rows[: 2 * SAMPLE_ROWS]
    )

    def judge_row(index: int) -> bool | None:
        cells = rows[index].cells
        below = [row.cells for row in rows[index + 1 : index + SAMPLE_ROWS]]
        if below[:1] != [cells] and not any(map(is_figure, cells)):
            # Ignore repeats of this row, which would make a header look like data.
            below = [other for other in below if other != cells]
        return header_test(cells, [other for other in below if len(other) >= usual])

    def is_full(index: int) -> bool:
        line, cells = rows[index]
        return (
            line > comments
            and usual <= count_used_cells(cells) <= width
            and are_most_true(cells[:usual])
        )

    def is_title(index: int) -> bool:
        line, cells = rows[index]
        if line <= comments:
            # A comment that is as wide as the data is a header written by NumPy.
            return not usual <= count_used_cells(cells) <= width
        return (
            count_used_cells(cells) < max(2, usual - 1)
            and judge_row(index) is not False
        )

    # If the first full row is a header, all the rows above it are titles. Otherwise a
    # shorter row may be the header or data, so only a very short row is a title.
    start = next(filter(is_full, range(min(SAMPLE_ROWS, len(rows)))), 0)
    if start and not judge_row(start):
        start = next(filterfalse(is_title, range(start)), start)
    return start, judge_row(start)


def count_used_cells(cells: Cells) -> int:
    """Count a row's cells, without the empty cells at its end."""
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1]), 0)


def find_commonest_length(lengths: Iterable[int]) -> int:
    """Return the commonest length. Later rows win a tie, because titles come first."""
    return Counter(reversed(list(lengths))).most_common(1)[0][0]


def lacks_first_name(names: Cells, rows: Sequence[Row]) -> bool:
    """Whether the first column holds row names and has no name itself, as R writes."""
    labels = {cells[0] for _, cells in rows if len(cells) == len(names) + 1}
    fractions = [
        x for x in labels if parse_any_number(x) is not None and not x.isdigit()
    ]
    is_used = any(cells[-1] for _, cells in rows)
    return len(names) > 1 and len(labels) == len(rows) and is_used and not fractions


def guess_header(
    first: Cells, below: Sequence[Cells], name: str | int | None = None
) -> bool | None:
    """Guess whether `first` is a header, in a table about which nothing is known.

    A header has words above figures, or words that are not repeated below them. Each
    column gives one piece of evidence. If the evidence conflicts, the answer is None,
    unless the row contains `name`, which is the user's name for the target.
    """
    is_place = name in [str(index + 1) for index in range(len(first))]
    if_unclear = True if name in first and not is_place else None
    evidence = count_evidence(first, below)
    new_words = evidence["word above figures"] + evidence["lone word"]
    new_words += evidence["new word"]
    if evidence["word above figures"]:
        is_clear = not evidence["figure"] and new_words > evidence["recurring word"]
        return True if is_clear else if_unclear
    if evidence["recurring word"]:
        is_clear = evidence["figure"] > 0 or new_words <= evidence["recurring word"]
        return False if is_clear else if_unclear
    if evidence["figure"]:
        return if_unclear if evidence["lone word"] or is_numbering(first) else False
    return if_unclear if any(map(is_figure, first)) else True


def is_second_header(first: Cells, below: Sequence[Cells]) -> bool:
    """Whether most of a row's cells, and at least two, differ from the cells below."""
    evidence = count_evidence(first, below)
    unusual_cells = evidence["word above figures"] + evidence["lone word"]
    return unusual_cells > max(1, len(first) / 2)


def count_evidence(first: Cells, below: Sequence[Cells]) -> Counter[str | None]:
    return Counter(map(classify_cell, first, zip(*below)))


def classify_cell(cell: str, column: Cells) -> str | None:
    """Describe how a cell compares with the cells below it. None means no evidence.

    A "recurring word" also occurs below. A "lone word" does not, although every word
    below is repeated. A "new word" does not either, although most words below are
    repeated.
    """
    if cell.lower() in MISSING_NUMBER:
        return None
    filled = [other for other in column if other.lower() not in MISSING_NUMBER]
    unit = split_unit(cell)[1]  # "90 days" is a name, unless other cells are in days.
    if is_figure(cell) and (not unit or any(unit in other for other in filled)):
        return "figure"
    if are_most_true([is_figure(other) for other in filled]):
        return "word above figures"
    counts = Counter(map(normalise_cell, filled))
    if normalise_cell(cell) in counts:
        return "recurring word"
    if len(filled) >= MANY_ROWS and min(counts.values()) > 1:
        return "lone word"
    is_repeated = [counts[normalise_cell(other)] > 1 for other in filled]
    return "new word" if are_most_true(is_repeated) else None


def is_numbering(cells: Cells) -> bool:
    """Whether a row counts up, as the names 0, 1, 2 or 2021, 2022, 2023 do."""
    values = [value for value in map(parse_any_number, cells) if value is not None]
    steps = {after - before for before, after in zip(values, values[1:])}
    return len(values) >= SHORTEST_NUMBERING and steps == {1}


def make_names_unique(header: Cells) -> list[str]:
    """Name each unnamed column by its number, and add the number to a repeated name."""
    names: dict[str, None] = {}
    for place, cell in enumerate(header, 1):
        name = str(cell) or f"column {place}"
        while name in names:
            name += f" (column {place})"
        names[name] = None
    return list(names)
