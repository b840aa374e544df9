"""Find out whether a table is sorted by time, and read the time of each row."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import accumulate

from refnet.tables.cells import CLOCK, are_most_true, parse_any_number, parse_hours
from refnet.tables.splits import ordered_split
from refnet.tables.table import Table

TIME_NAME = re.compile(r"year|date|(date)?[ _]?time[ _]?(stamp)?", re.IGNORECASE)
# The first format that fits every date in a column is used. So a date such as 13/1/2024
# shows that 2/1/2024 is in January.
FORMATS = [
    *["%Y %m %d", "%m %d %Y", "%d %m %Y", "%m %d %y", "%d %m %y", "%Y %m"],
    *["%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y", "%b %y"],
]
# More than this share of the latest rows must be at one end of the table. A table with
# a few wrong dates still counts as sorted.
MIN_SORTED_SHARE = 0.9


def find_times(table: Table, target: int) -> tuple[str | None, list[float]]:
    """Return the name and the times of the first time column that is sorted."""
    for index, name in enumerate(table.names):
        times = fill_gaps(read_times(table, index)) if index != target else []
        if ends_with_latest(times) or ends_with_latest(times[::-1]):
            return name, times
    return None, []


def read_times(table: Table, index: int) -> Sequence[float | None]:
    """Read a column of dates, times of day, or numbers with a name such as "year"."""
    first = next(filter(None, table.amounts[index]), "")
    is_number = parse_any_number(first) is not None
    if CLOCK.fullmatch(first) or (
        is_number and TIME_NAME.fullmatch(table.names[index])
    ):
        return table.read_numbers(index)
    return [] if is_number else read_dates(table.columns[index])


def read_dates(cells: Sequence[str]) -> list[float | None]:
    """Convert each date to hours since the year 1. Return [] if most are not dates."""
    parts = {cell: split_date(cell) for cell in set(cells) if cell}
    dates = {d for d, _ in parts.values() if re.fullmatch(r"(\w+ ){1,2}\d+", d)}
    for format in (
        FORMATS if are_most_true([d in dates for d, _ in parts.values()]) else []
    ):
        with suppress(ValueError):
            days = {date: datetime.strptime(date, format).toordinal() for date in dates}
            times = {c: 24 * days[d] + at for c, (d, at) in parts.items() if d in days}
            return [times.get(cell) for cell in cells]
    return []


def split_date(cell: str) -> tuple[str, float]:
    """Split "March 5, 2024 2:30 pm" into the date "Mar 5 2024" and the hours, 14.5."""
    clock = CLOCK.search(cell)
    words = re.findall(r"\d+|[A-Za-z]{3,}", cell[: clock.start()] if clock else cell)
    date = " ".join(word[:3] if word.isalpha() else word for word in words)
    return date, (parse_hours(clock[0]) or 0.0) if clock else 0.0


def fill_gaps(times: Sequence[float | None]) -> list[float]:
    """Give each row without a time the time of the row above it."""
    first = next((time for time in times if time is not None), 0.0)
    filled = accumulate(
        times, lambda above, t: above if t is None else t, initial=first
    )
    return list(filled)[1:]


def ends_with_latest(times: Sequence[float]) -> bool:
    """Whether the latest quarter of the rows is at the end of the table."""
    earlier, latest = ordered_split(range(len(times)), times, 3 * len(times) // 4)
    return sum(row >= len(earlier) for row in latest) > MIN_SORTED_SHARE * len(latest)
