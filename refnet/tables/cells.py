"""Read the text of one cell as a missing value, a number, a date or a word."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress

MISSING = ("", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n")
# These further texts are missing values only in a column of numbers. In a column of
# words they may be real values.
MISSING_NUMBER = {*MISSING, "-", "--", "–", "—", ".", "none"}
LARGEST = 1e100  # Squares of such numbers, and sums of squares, stay finite.
LARGEST_EXACT = 1e15  # A larger whole number may lose digits as a float.

# The pattern of a number, for each decimal mark. The other mark, a space or an
# apostrophe may separate the thousands.
NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d?\d?(?:[{other} ']\d\d\d)+)(?:[{mark}]\d*)?"
        rf"|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in [(".", ","), (",", ".")]
}
PLAIN = re.compile(r"[-+.\deE]*", re.ASCII)
TYPESET = str.maketrans("−－．，’\u00a0\u202f\u2009", "--.,'   ")
CLOCK = re.compile(
    r"([01]?\d|2[0-4]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?([ap])\.?m\.?)?",
    re.IGNORECASE,
)
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d\d(?:\d\d)?"
    rf"|\d\d?\.?[- ]{MONTH}[- ]\d+|{MONTH} \d\d?,? \d+)(?:[T ,]+\d\d?:.*)?",
    re.IGNORECASE,
)
SPACES = " \u00a0\u202f\u2009"
CURRENCY = r"[A-Z]{0,2}[$¢-¥₠-₿]|USD|EUR|GBP|CHF"
# A sign, a currency, the digits and a unit, as in -$5.50, 1,2 kg and 45%.
AMOUNT = re.compile(
    rf"([-+−]?)({CURRENCY})?[{SPACES}]?([-+−]?(?:[\d.,][\d.,'’{SPACES}]{{0,30}})?\d)"
    rf"[{SPACES}]?({CURRENCY}|(?:[%‰°]|[^\W\d_])[^\d,;|\t]{{0,9}})?"
)
PREVIEW_WIDTH = 40  # A message shows at most this many characters of a cell.


class Numeral(str):
    """The text of a Python number. Its decimal mark is always a point."""


def parse_number(cell: str, mark: str = ".") -> float | None:
    """Return the number in a cell, or None. `mark` is the decimal mark.

    `float` alone is not enough, because it also accepts "inf" and "1_0".
    """
    if isinstance(cell, Numeral):
        mark = "."
    if not cell.isascii():
        cell = cell.translate(TYPESET)
    if not NUMBER[mark].fullmatch(cell):
        return None
    thousands = "," if mark == "." else "."
    digits = cell.replace(thousands, "").replace(" ", "").replace("'", "")
    value = float(digits.replace(",", "."))
    return value if abs(value) <= LARGEST else None


def parse_hours(cell: str) -> float | None:
    """Convert a time of day, such as 2:30 pm, to hours since midnight, or to None."""
    time = CLOCK.fullmatch(cell)
    if time is None:
        return None
    hour, minute, second, half = time.groups("0")
    whole_hours = int(hour)
    if half != "0":
        whole_hours = whole_hours % 12 + (12 if half in "pP" else 0)
    return whole_hours + int(minute) / 60 + float(second) / 3600


def parse_numbers(cells: Sequence[str], mark: str) -> list[float | None]:
    """Return each cell's number or time of day, or None if the cell has neither."""
    if mark == "." and PLAIN.fullmatch("".join(cells)):
        # Most columns hold plain numbers, and `float` reads those much faster.
        with suppress(ValueError):
            return [x if abs(x) <= LARGEST else None for x in map(float, cells)]
    return [
        parse_hours(cell) if ":" in cell else parse_number(cell, mark) for cell in cells
    ]


def split_unit(cell: str) -> tuple[str, str]:
    """Split a cell into its number and its unit or currency, which may be ""."""
    amount = AMOUNT.fullmatch(cell)
    sign, currency, digits, unit = amount.groups("") if amount else ["", "", cell, ""]
    return sign + digits, currency + unit


def strip_unit(cells: Sequence[str]) -> tuple[Sequence[str], str]:
    """Return a column's cells without their unit, and the unit.

    Unless every value has the same unit, the cells are unchanged and the unit is "".
    """
    units = (split_unit(c)[1] for c in cells if c.lower() not in MISSING_NUMBER)
    unit = next(units, "")
    if unit and all(other == unit for other in units):
        return [split_unit(cell)[0] for cell in cells], unit
    return cells, ""


def parse_any_number(cell: str) -> float | None:
    """Return the number in a cell, with either decimal mark, or None.

    The point is tried first, so 1,234 may be misread. That is good enough for a guess.
    """
    value = parse_number(cell)
    return parse_number(cell, ",") if value is None else value


def is_figure(cell: str) -> bool:
    """Whether a cell is an amount, a time or a date. Column names rarely are."""
    is_number = parse_any_number(split_unit(cell)[0]) is not None
    return is_number or bool(CLOCK.fullmatch(cell) or DATE.fullmatch(cell))


def normalise_cell(cell: str) -> str:
    """Return the same text for all spellings of a value, such as Red, red and "red.".

    The numbers 1 and 1.0 also give the same text.
    """
    value = parse_any_number(cell)
    if value is not None and abs(value) < LARGEST_EXACT:
        return repr(value + 0.0)  # Adding 0.0 turns -0.0 into 0.0.
    words = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return words.rstrip(".") or words


def normalise_name(name: str) -> str:
    """Normalise a column's name. In a header from NumPy, it may start with "# "."""
    return normalise_cell(name.removeprefix("# "))


def are_most_true(flags: Sequence[object]) -> bool:
    """Whether more than half of the flags are true."""
    return 2 * sum(map(bool, flags)) > len(flags)


def quote_cells(cells: Sequence[str], count: int = 4) -> str:
    """Quote the first few cells for a message, with control characters escaped."""
    shown = [repr(cell[:PREVIEW_WIDTH]) for cell in cells[:count]]
    return ", ".join(shown) + (", ..." if len(cells) > count else "")


class Lookup:
    """Finds the position of a text in a list, even if the text is spelled differently.

    An exact match comes first. Another spelling must match only one text in the list.
    """

    def __init__(
        self, texts: Sequence[str], key: Callable[[str], str] = normalise_cell
    ) -> None:
        self.key = key
        self.exact = {text: position for position, text in enumerate(texts)}
        self.loose: dict[str, int | None] = {}
        for position, shared in enumerate(map(key, texts)):
            self.loose[shared] = None if shared in self.loose else position

    def find(self, text: str) -> int | None:
        return (
            self.exact[text] if text in self.exact else self.loose.get(self.key(text))
        )
