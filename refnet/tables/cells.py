"""What one cell's text means: a missing value, a number, a date or a word."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress

MISSING = ("", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n")
# Among words, these further ones may be values.
MISSING_NUMBER = {*MISSING, "-", "--", "–", "—", ".", "none"}
LARGEST = 1e100  # so that squares, and sums of squares, stay finite
LONGEST_EXACT = 1e15  # A longer code would lose digits as a float.

# By decimal mark. The other mark, a space or an apostrophe may stand between thousands.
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
# A sign, a currency, the digits, and a unit: as in -$5.50, 1,2 kg and 45%.
AMOUNT = re.compile(
    rf"([-+−]?)({CURRENCY})?[{SPACES}]?([-+−]?(?:[\d.,][\d.,'’{SPACES}]{{0,30}})?\d)"
    rf"[{SPACES}]?({CURRENCY}|(?:[%‰°]|[^\W\d_])[^\d,;|\t]{{0,9}})?"
)
PREVIEW_WIDTH = 40  # characters of a cell that a message shows


class Numeral(str):
    """A number that came from Python, so that its decimal mark is surely a point."""


def number(cell: str, mark: str = ".") -> float | None:
    """The number in a cell, or None. float() alone would also take "inf" and "1_0"."""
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


def hours(cell: str) -> float | None:
    """A time of day, such as 14:30 or 2:30 pm, as the hours since midnight."""
    time = CLOCK.fullmatch(cell)
    if time is None:
        return None
    hour, minute, second, half = time.groups("0")
    whole_hours = int(hour)
    if half != "0":
        whole_hours = whole_hours % 12 + (12 if half in "pP" else 0)
    return whole_hours + int(minute) / 60 + float(second) / 3600


def numbers_in(cells: Sequence[str], mark: str) -> list[float | None]:
    """Each cell's number or time of day, or None."""
    if mark == "." and PLAIN.fullmatch("".join(cells)):
        with suppress(ValueError):  # Most columns are plain, and this is much quicker.
            return [x if abs(x) <= LARGEST else None for x in map(float, cells)]
    return [hours(cell) if ":" in cell else number(cell, mark) for cell in cells]


def split_unit(cell: str) -> tuple[str, str]:
    """A cell without its unit or currency, and that unit, or "" if it has none."""
    amount = AMOUNT.fullmatch(cell)
    sign, currency, digits, unit = amount.groups("") if amount else ["", "", cell, ""]
    return sign + digits, currency + unit


def strip_unit(cells: Sequence[str]) -> tuple[Sequence[str], str]:
    """The same for a column, if all of its values have one unit."""
    units = (split_unit(c)[1] for c in cells if c.lower() not in MISSING_NUMBER)
    unit = next(units, "")
    if unit and all(other == unit for other in units):
        return [split_unit(cell)[0] for cell in cells], unit
    return cells, ""


def any_number(cell: str) -> float | None:
    """The number in a cell with either decimal mark, for guesses that need no more."""
    value = number(cell)
    return number(cell, ",") if value is None else value


def is_figure(cell: str) -> bool:
    """An amount, a time or a date: something that columns are seldom called."""
    is_number = any_number(split_unit(cell)[0]) is not None
    return is_number or bool(CLOCK.fullmatch(cell) or DATE.fullmatch(cell))


def key(cell: str) -> str:
    """What the spellings of a value share: Red, red and "red.", or 1 and 1.0."""
    value = any_number(cell)
    if value is not None and abs(value) < LONGEST_EXACT:
        return repr(value + 0.0)  # The sum makes 0 of -0.
    words = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return words.rstrip(".") or words


def name_key(name: str) -> str:
    """The same for a column's name, which in NumPy's header may start with "# "."""
    return key(name.removeprefix("# "))


def most(flags: Sequence[object]) -> bool:
    """Whether more than half are true."""
    return 2 * sum(map(bool, flags)) > len(flags)


def preview(cells: Sequence[str], count: int = 4) -> str:
    """The first few cells, safe to print."""
    shown = [repr(cell[:PREVIEW_WIDTH]) for cell in cells[:count]]
    return ", ".join(shown) + (", ..." if len(cells) > count else "")


class Lookup:
    """Finds a text's position in a list: spelled as there, or else in another way."""

    def __init__(self, texts: Sequence[str], key: Callable[[str], str] = key) -> None:
        self.key = key
        self.exact = {text: position for position, text in enumerate(texts)}
        self.loose: dict[str, int | None] = {}
        for position, shared in enumerate(map(key, texts)):
            self.loose[shared] = None if shared in self.loose else position

    def find(self, text: str) -> int | None:
        return (
            self.exact[text] if text in self.exact else self.loose.get(self.key(text))
        )
