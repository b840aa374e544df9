"""Whether a table is in the order of time, and when each of its rows happened."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from refnet.tables.cells import CLOCK, hours, is_missing
from refnet.tables.splits import ordered_split
from refnet.tables.table import Table

TIME_NAME = re.compile(r"year|date|(date)?[ _]?time[ _]?(stamp)?", re.IGNORECASE)
DATE_PART = re.compile(r"\d+|[a-z]{2,}", re.IGNORECASE)
# The first that fits every date of a column is used, so 13/1 settles what 2/1 means.
FORMATS = ["%Y %m %d", "%m %d %Y", "%d %m %Y", "%m %d %y", "%d %m %y", "%Y %m"]
FORMATS += ["%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y", "%b %y"]
IN_PLACE = 0.9  # of the latest rows. A few wrong dates do not undo a table's order.


def find_times(table: Table, target: int) -> tuple[str | None, list[float]]:
    """The name and the times of the first column that the rows are in the order of."""
    for index, name in enumerate(table.names):
        times = fill_gaps(read_times(table, index)) if index != target else []
        if times and (ends_with_latest(times) or ends_with_latest(times[::-1])):
            return name, times
    return None, []


def read_times(table: Table, index: int) -> Sequence[float | None]:
    """A column's dates, times of day, or numbers under a name such as "year"."""
    cells = table.columns[index]
    first = next((cell for cell in cells if not is_missing(cell)), "")
    if table.words(index):
        return read_dates(cells)
    is_time = CLOCK.fullmatch(first) or TIME_NAME.fullmatch(table.names[index])
    return table.numbers(index) if is_time else []


def read_dates(cells: Sequence[str]) -> list[float | None]:
    """Each cell as hours since the year 1, or an empty list if they are not dates."""
    parts = {cell: split_date(cell) for cell in set(cells) if not is_missing(cell)}
    dates = {date for date, _ in parts.values()}
    for format in FORMATS:
        with suppress(ValueError):
            days = {date: datetime.strptime(date, format).toordinal() for date in dates}
            times = {cell: 24 * days[date] + at for cell, (date, at) in parts.items()}
            return [times.get(cell) for cell in cells]
    return []


def split_date(cell: str) -> tuple[str, float]:
    """For "March 5, 2024 2:30 pm", the date as "Mar 5 2024" and the hours, 14.5."""
    clock = CLOCK.search(cell)
    date = cell[: clock.start()] if clock else cell
    words = [word[:3] if word.isalpha() else word for word in DATE_PART.findall(date)]
    return " ".join(words), (hours(clock[0]) or 0.0) if clock else 0.0


def fill_gaps(times: Sequence[float | None]) -> list[float]:
    """A row without a time takes that of the row above it."""
    filled = [time for time in times if time is not None][:1]
    for time in times if filled else []:
        filled.append(filled[-1] if time is None else time)
    return filled[1:]


def ends_with_latest(times: Sequence[float]) -> bool:
    """Whether the latest quarter of the rows stands at the end of the table."""
    earlier, latest = ordered_split(range(len(times)), times, 3 * len(times) // 4)
    return sum(row >= len(earlier) for row in latest) > IN_PLACE * len(latest)
