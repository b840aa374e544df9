"""Delimited text as rows of cells: the separator and the quotes."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from typing import NamedTuple

from refnet.disk import ENCODING_ADVICE
from refnet.errors import RefnetError
from refnet.tables.cells import is_figure, most

# A tie goes to the earlier, which is the less likely to occur within a cell.
SEPARATORS = {
    "tab": "\t",
    "semicolon": ";",
    "bar": "|",
    "comma": ",",
    "space": " ",
    "double-space": "  ",  # or more: aligned columns whose cells have spaces in them
}
SAMPLE = 200  # rows: enough to guess from, however long the table
TRIED = 20  # of those, whose cells are tried as numbers under each separator
ALIGNED = re.compile(r"\d  +\S")  # a number, a run of spaces, and more
COMMENT = re.compile(r"^#+($| (?!of ))")  # but not a name such as "# of rooms"

# Limits far above what training in Python can get through.
MAX_LINES = 2_000_000
MAX_LINE = 1_000_000  # characters
MAX_COLUMNS = 20_000
MAX_CELLS = 10_000_000


class Row(NamedTuple):
    line: int  # in the file, from 1
    cells: list[str]


def lines_of(text: str, source: str) -> list[str]:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n", MAX_LINES)
    if (len(lines) > MAX_LINES and lines[-1]) or max(map(len, lines)) > MAX_LINE:
        raise RefnetError(
            f"{source}: past the limit of {MAX_LINES:,} lines, "
            f"or {MAX_LINE:,} characters in a line"
        )
    if "\0" in text:
        line = next(n for n, content in enumerate(lines, 1) if "\0" in content)
        raise RefnetError(f"{source}, line {line}: has a NUL byte; {ENCODING_ADVICE}")
    return lines


def strip_comments(lines: list[str]) -> int:
    """Empty the # lines at the top, and count them.

    The last keeps its text, which may be the header.
    """
    comments = [COMMENT.sub("", line) for line in takewhile(COMMENT.match, lines)]
    lines[: len(comments)] = [""] * (len(comments) - 1) + comments[-1:]
    return len(comments)


def within_limits(rows: Iterable[Row], source: str) -> list[Row]:
    kept = []
    width = 0  # Short rows are filled up to it.
    for row in rows:
        kept.append(row)
        width = max(width, len(row.cells))
        if width > MAX_COLUMNS or width * len(kept) > MAX_CELLS:
            raise RefnetError(
                f"{source}, line {row.line}: past the limit of {MAX_COLUMNS:,} columns "
                f"or {MAX_CELLS:,} cells"
            )
    return kept


def parse(
    lines: Sequence[str], source: str, separator: str, strict: bool = True
) -> Iterator[Row]:
    """The rows that have anything in them, as csv.reader cuts and unquotes them."""
    delimiter = SEPARATORS[separator]
    if separator == "space":
        lines = [line.replace("\t", " ").strip() for line in lines]
    elif separator == "double-space":
        lines = [re.sub(r"\s\s+", "\t", line.strip()) for line in lines]
        delimiter = "\t"
    quote = "'" if is_single_quoted("\n".join(lines), delimiter) else '"'
    reader = csv.reader(
        (line.rstrip(" ") + "\n" for line in lines),
        delimiter=delimiter,
        quotechar=quote,
        skipinitialspace=True,
        strict=strict,  # Or else a quote that is left open swallows the rows below it.
    )
    line = 1
    try:
        for cells in reader:
            cells = list(map(str.strip, cells))
            if any(cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"a cell that opens with {quote} must end with it, with no space after"
        if "limit" in str(error):
            cause = "a cell is too long"
        raise RefnetError(f"{source}, line {line}: {cause}") from None


def is_single_quoted(text: str, delimiter: str) -> bool:
    """Whether no cell opens with ", and every one that opens with ' closes with it."""
    if "'" not in text:
        return False
    between = re.escape(delimiter)
    start = rf"(?:^|(?<={between}))" + ("" if delimiter == " " else " *")
    closed = rf"{start}'(?:[^'\n]|'')*'(?= *(?:{between}|$))"
    rest = re.sub(closed, "", text, flags=re.MULTILINE)
    return not re.search(rf"""{start}['"]""", rest, re.MULTILINE)


def is_one_column(lines: Sequence[str]) -> bool:
    """Whether each line below the first is one number, such as 10,5."""
    below = list(islice(filter(None, map(str.strip, lines)), 1, SAMPLE))
    return bool(below) and all(is_figure(line) and " " not in line for line in below)


def guess_separator(lines: Sequence[str], preferred: str | None) -> str:
    """Of those that cut most rows, the preferred, or what gives the most numbers."""
    filled = list(islice(filter(str.strip, lines), SAMPLE))
    cuts = {}
    for separator in SEPARATORS:
        rows: list[Row] = []
        with suppress(RefnetError):  # The real reading will report it.
            rows.extend(parse(filled, "", separator, strict=False))
        later = rows[len(rows) // 2 :]  # below any titles
        body = [row.cells for row in later[-TRIED:]]
        if most([len(cells) > 1 for cells in body]):
            cuts[separator] = body

    if preferred and preferred in cuts:
        return preferred
    if "space" in cuts:
        # In "1,5  2,5" the commas are decimal marks.
        with_comma = [cell for cells in cuts["space"] for cell in cells if "," in cell]
        if all(is_figure(cell) and not cell.endswith(",") for cell in with_comma):
            cuts.pop("comma", None)
        # Tabs only help to align columns, where runs of spaces follow the numbers.
        by_tab = cuts.get("tab", [])
        if most([any(map(ALIGNED.search, cells)) for cells in by_tab]):
            del cuts["tab"]

    def merit(separator: str) -> tuple[int, int]:
        """How many numbers it gives, and then how many rows of one width."""
        figures = sum(is_figure(cell) for cells in cuts[separator] for cell in cells)
        widths = Counter(map(len, cuts[separator]))
        return figures, max(widths.values())

    # Any sentence has spaces, so they count only when nothing else does.
    others = [separator for separator in cuts if "space" not in separator]
    return max(others or cuts, key=merit, default="comma")
