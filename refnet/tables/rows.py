"""Split delimited text into rows of cells, and guess its separator and its quotes."""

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
from refnet.tables.cells import are_most_true, is_figure

# An earlier separator wins a tie, because it is less likely to occur inside a cell.
SEPARATORS = {
    "tab": "\t",
    "semicolon": ";",
    "bar": "|",
    "comma": ",",
    "space": " ",
    # Two or more spaces, for aligned columns whose cells contain single spaces.
    "double-space": "  ",
}
SAMPLE_ROWS = 200  # Guesses look at this many rows, however long the table is.
# To compare separators, the cells of this many rows are read as numbers.
TRIED_ROWS = 20
ALIGNED = re.compile(r"\d  +\S")  # A digit, several spaces, and more text.
# A column name such as "# of rooms" is not a comment.
COMMENT = re.compile(r"^#+($| (?!of ))")

# These limits are far above the size that training in plain Python can handle.
MAX_LINES = 2_000_000
MAX_LINE = 1_000_000  # The most characters in one line.
MAX_COLUMNS = 20_000
MAX_CELLS = 10_000_000


class Row(NamedTuple):
    line: int  # The number of the row's line in the file, which starts at 1.
    cells: list[str]


def split_lines(text: str, source: str) -> list[str]:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n", MAX_LINES)
    if (len(lines) > MAX_LINES and lines[-1]) or max(map(len, lines)) > MAX_LINE:
        raise RefnetError(
            f"{source}: the file is over the limit of {MAX_LINES:,} lines, or of "
            f"{MAX_LINE:,} characters in a line"
        )
    if "\0" in text:
        line = next(n for n, content in enumerate(lines, 1) if "\0" in content)
        raise RefnetError(f"{source}, line {line}: found a NUL byte; {ENCODING_ADVICE}")
    return lines


def strip_comments(lines: list[str]) -> int:
    """Blank out the # lines at the top of the file, in place, and return their count.

    The last of those lines keeps the text after the #, because it may be the header.
    """
    comments = [COMMENT.sub("", line) for line in takewhile(COMMENT.match, lines)]
    lines[: len(comments)] = [""] * (len(comments) - 1) + comments[-1:]
    return len(comments)


def collect_rows(rows: Iterable[Row], source: str) -> list[Row]:
    """Collect the rows in a list, and raise an error if the table is too large."""
    kept = []
    width = 0  # Short rows are padded to this width later, so they count in full.
    for row in rows:
        kept.append(row)
        width = max(width, len(row.cells))
        if width > MAX_COLUMNS or width * len(kept) > MAX_CELLS:
            raise RefnetError(
                f"{source}, line {row.line}: the table is over the limit of "
                f"{MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells"
            )
    return kept


def parse_rows(
    lines: Sequence[str], source: str, separator: str, strict: bool = True
) -> Iterator[Row]:
    """Yield the rows that are not empty, split and unquoted by `csv.reader`."""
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
        # Without `strict`, an unclosed quote would join all the rows below it into one
        # cell.
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            cells = list(map(str.strip, cells))
            if any(cells):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        cause = (
            f"a cell that opens with {quote} must end with {quote}, with no space "
            "after it"
        )
        if "limit" in str(error):
            cause = "a cell is too long"
        raise RefnetError(f"{source}, line {line}: {cause}") from None


def is_single_quoted(text: str, delimiter: str) -> bool:
    """Whether no cell opens with ", and each cell that opens with ' closes with '."""
    if "'" not in text:
        return False
    between = re.escape(delimiter)
    start = rf"(?:^|(?<={between}))" + ("" if delimiter == " " else " *")
    closed = rf"{start}'(?:[^'\n]|'')*'(?= *(?:{between}|$))"
    rest = re.sub(closed, "", text, flags=re.MULTILINE)
    return not re.search(rf"""{start}['"]""", rest, re.MULTILINE)


def is_one_column(lines: Sequence[str]) -> bool:
    """Whether each line below the first is one number, such as 10,5."""
    below = list(islice(filter(None, map(str.strip, lines)), 1, SAMPLE_ROWS))
    return bool(below) and all(is_figure(line) and " " not in line for line in below)


def guess_separator(lines: Sequence[str], preferred: str | None) -> str:
    """Choose among the separators that split most of the rows.

    The `preferred` separator wins if it is among them. Otherwise the separator that
    gives the most numbers wins.
    """
    filled = list(islice(filter(str.strip, lines), SAMPLE_ROWS))
    cuts = {}
    for separator in SEPARATORS:
        rows: list[Row] = []
        # The error is reported later, when the whole file is parsed.
        with suppress(RefnetError):
            rows.extend(parse_rows(filled, "", separator, strict=False))
        later = rows[len(rows) // 2 :]  # Use the second half, to skip any titles.
        body = [row.cells for row in later[-TRIED_ROWS:]]
        if are_most_true([len(cells) > 1 for cells in body]):
            cuts[separator] = body

    if preferred and preferred in cuts:
        return preferred
    if "space" in cuts:
        # In "1,5  2,5" the commas are decimal marks.
        with_comma = [cell for cells in cuts["space"] for cell in cells if "," in cell]
        if all(is_figure(cell) and not cell.endswith(",") for cell in with_comma):
            cuts.pop("comma", None)
        # If several spaces follow the numbers, the tabs only align the columns.
        by_tab = cuts.get("tab", [])
        if are_most_true([any(map(ALIGNED.search, cells)) for cells in by_tab]):
            del cuts["tab"]

    def rate_separator(separator: str) -> tuple[int, int]:
        """Count the numbers, and the rows of the commonest width to break a tie."""
        figures = sum(is_figure(cell) for cells in cuts[separator] for cell in cells)
        widths = Counter(map(len, cuts[separator]))
        return figures, max(widths.values())

    # Any sentence contains spaces, so choose spaces only if nothing else splits rows.
    others = [separator for separator in cuts if "space" not in separator]
    return max(others or cuts, key=rate_separator, default="comma")
