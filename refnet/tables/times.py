"""Whether a table is in the order of time, and when each of its rows happened."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import accumulate

from refnet.tables.cells import CLOCK, any_number, hours, most
from refnet.tables.splits import ordered_split
from refnet.tables.table import Table

TIME_NAME = re.compile(r"year|date|(date)?[ _]?time[ _]?(stamp)?", re.IGNORECASE)
# The first that fits every date of a column is used, so 13/1 settles what 2/1 means.
FORMATS = [
    *["%Y %m %d", "%m %d %Y", "%d %m %Y", "%m %d %y", "%d %m %y", "%Y %m"],
    *["%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y", "%b %y"],
]
IN_PLACE = 0.9  # of the latest rows. A few wrong dates do not undo a table's order.


def find_times(table: Table, target: int) -> tuple[str | None, list[float]]:
    """The name and the times of the first column that the rows are in the order of."""
    for index, name in enumerate(table.names):
        times = fill_gaps(read_times(table, index)) if index != target else []
        if ends_with_latest(times) or ends_with_latest(times[::-1]):
            return name, times
    return None, []


def read_times(table: Table, index: int) -> Sequence[float | None]:
    """A column's dates, times of day, or numbers under a name such as "year"."""
    first = next(filter(None, table.amounts[index]), "")
    is_number = any_number(first) is not None
    if CLOCK.fullmatch(first) or (
        is_number and TIME_NAME.fullmatch(table.names[index])
    ):
        return table.numbers(index)
    return [] if is_number else read_dates(table.columns[index])


def read_dates(cells: Sequence[str]) -> list[float | None]:
    """Each cell as hours since the year 1, or an empty list if most are not dates."""
    parts = {cell: split_date(cell) for cell in set(cells) if cell}
    dates = {d for d, _ in parts.values() if re.fullmatch(r"(\w+ ){1,2}\d+", d)}
    for format in FORMATS if most([d in dates for d, _ in parts.values()]) else []:
        with suppress(ValueError):
            days = {date: datetime.strptime(date, format).toordinal() for date in dates}
            times = {c: 24 * days[d] + at for c, (d, at) in parts.items() if d in days}
            return [times.get(cell) for cell in cells]
    return []


def split_date(cell: str) -> tuple[str, float]:
    """For "March 5, 2024 2:30 pm", the date as "Mar 5 2024" and the hours, 14.5."""
    clock = CLOCK.search(cell)
    words = re.findall(r"\d+|[A-Za-z]{3,}", cell[: clock.start()] if clock else cell)
    date = " ".join(word[:3] if word.isalpha() else word for word in words)
    return date, (hours(clock[0]) or 0.0) if clock else 0.0


def fill_gaps(times: Sequence[float | None]) -> list[float]:
    """A row without a time takes that of the row above it."""
    first = next((time for time in times if time is not None), 0.0)
    filled = accumulate(
        times, lambda above, t: above if t is None else t, initial=first
    )
    return list(filled)[1:]


def ends_with_latest(times: Sequence[float]) -> bool:
    """Whether the latest quarter of the rows stands at the end of the table."""
    earlier, latest = ordered_split(range(len(times)), times, 3 * len(times) // 4)
    return sum(row >= len(earlier) for row in latest) > IN_PLACE * len(latest)
