"""Guess what each column holds, from its name and its cells."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Sequence

from refnet.tables.cells import DATE, are_most_true, normalise_cell, split_unit
from refnet.tables.rows import SAMPLE_ROWS
from refnet.tables.table import Table

# Each task, and the kind of column that its target is.
TASKS = {"classes": "categories", "regression": "numbers"}
FEW_VALUES = 10  # A rating scale has about this many distinct values.
MIN_REPEATS = 5  # A word that occurs fewer times than this may be a typing error.
MAX_TYPO_SHARE = 0.05  # Typing errors affect at most this share of a column's cells.
# With more distinct values per cell than this, values repeat too rarely to learn from.
MAX_DISTINCT_SHARE = 0.6
# Ages or exam marks can fill a shorter range than this without any repeat.
MANY_DISTINCT = 100
# Row numbers fill at least this share of their range, even if some rows were removed.
DENSE = 0.8
YEARS = range(1700, 2101)

# The names that pandas and R give to the index column when they write a table.
INDEX_NAME = re.compile(r"Unnamed: 0(\.\d+)*|level_\d|\.\.\.1|row[._ ]?names")
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|key)|id[\W_].*|index|idx|row|#)|[Nn]o\.?|.*[a-z]I[dD]"
)
# A real input may have these names too, so they count only if the cells look like row
# numbers.
NUMBERING_NAME = re.compile(
    r".*[a-z](No|Nr|Num|Number)|(?i:(.*[\W_])?(no|nr|num|number)\.?"
    r"|rowid|obs|observation|case|sample|record|subject|patient|participant)"
)


def guess_input_kind(table: Table, index: int) -> str:
    """Return "numbers", "categories", or the reason why the column is not useful."""
    cells = [cell for cell in table.columns[index] if cell]
    if not cells:
        return "it is empty"
    if are_most_true([DATE.fullmatch(cell) for cell in cells[:SAMPLE_ROWS]]):
        return "it holds dates"
    if is_named_as_id(table, index, cells):
        return "it looks like an id"
    options = f"or pass --categories {index + 1} or --ignore {index + 1}"
    declared = table.declared.get(index)
    if declared != "categories" and holds_numbers(table, index, options):
        return "it numbers the rows" if holds_row_numbers(table, index) else "numbers"
    values = len(set(map(normalise_cell, set(cells))))
    never_repeats = values == len(cells) >= MIN_REPEATS
    if never_repeats or values > max(FEW_VALUES, MAX_DISTINCT_SHARE * len(cells)):
        return "it looks like an id or free text"
    return "categories"


def is_named_as_id(table: Table, index: int, cells: Sequence[str]) -> bool:
    """Whether a column is an index or an id, judged by its name and its cells.

    An index has only whole numbers. An id has mostly distinct values, and no fractions.
    """
    name = table.header[index]
    # Only the first column can be an unnamed index. In any other column, the name was
    # probably forgotten.
    unnamed = table.named and index == 0 and not name
    as_index = (unnamed or INDEX_NAME.fullmatch(name)) and not table.find_words(index)
    as_id = ID_NAME.fullmatch(name) and 2 * len(set(cells)) > len(cells)
    if not (as_index or as_id):
        return False
    return are_all_whole(drop_missing(table.read_numbers(index)))


def holds_row_numbers(table: Table, index: int) -> bool:
    """Whether a column only numbers the rows. Raise an error if that is unclear.

    In a table that is sorted by its target, row numbers would reveal the target. The
    column's name or position must confirm that it holds row numbers. Years are never
    row numbers, and neither is a table's only input, which is the x of a curve.
    """
    numbers = drop_missing(table.read_numbers(index))
    never_repeats = len(set(numbers)) >= max(FEW_VALUES, len(table.lines))
    if table.count_columns() == 2 or not never_repeats or not are_all_whole(numbers):
        return False
    low, high = int(min(numbers)), int(max(numbers))
    if low in YEARS and high in YEARS:
        return False
    dense = len(numbers) > DENSE * (high - low)
    counting = dense and (low in (0, 1) or len(numbers) > MANY_DISTINCT)
    is_unnamed_first = not table.named and index == 0
    confirmed = is_unnamed_first or NUMBERING_NAME.fullmatch(table.header[index])
    if counting and confirmed:
        return True
    if counting or (numbers == sorted(numbers) and (dense or confirmed)):
        table.refuse(
            index,
            0,
            "is the first cell of a column that may only number the rows; pass "
            f"--ignore {index + 1} if it does, or --numbers {index + 1} if it is a "
            "real input",
        )
    return False


def holds_numbers(table: Table, index: int, options: str) -> bool:
    """Whether a column holds numbers rather than words.

    A column of numbers with a few words among them raises an error. `options` ends the
    error message, and tells the user how to decide.
    """
    cells = table.columns[index]
    numbers = drop_missing(table.read_numbers(index))
    words = table.find_words(index)
    if not words:
        return bool(numbers)
    counts = Counter(cells[row] for row in words)
    distinct = len(set(numbers))
    few = distinct + len(counts) <= FEW_VALUES and are_all_whole(numbers)
    if few and min(counts.values()) >= max(MIN_REPEATS, MAX_TYPO_SHARE * len(cells)):
        return False  # The column is a scale such as 2, 4, "more".
    # Letters joined to a whole number, as in 2006WIN, make a code and not an amount.
    amounts = [word for word in counts if split_unit(word)[1] and not word.isalnum()]
    measured = len(amounts) > FEW_VALUES or any("." in a or "," in a for a in amounts)
    if measured and 2 * len(amounts) > len(counts):
        units = {row: split_unit(cell)[1] for row, cell in enumerate(cells) if cell}
        usage = Counter(units.values())
        row = min(units, key=lambda row: usage[units[row]])
        table.refuse(
            index,
            row,
            f"is not a number in the unit of the other cells; correct it, {options}",
        )
    if len(counts) > max(FEW_VALUES, MAX_TYPO_SHARE * len(cells)):
        # A column with this many different words holds codes, and some codes have only
        # digits.
        return False
    if len(numbers) >= len(words) or distinct > len(counts):
        table.refuse(
            index,
            words[0],
            f"is a word in a column of numbers; correct it, empty the cell, {options}",
        )
    return False


def choose_target_kind(
    table: Table, index: int, task: str | None, given: str | None
) -> str:
    """Return "numbers" or "categories" for the target.

    The task decides first, then the user's option for the column, then the kind that
    the file declares. Otherwise the kind is guessed.
    """
    stated = TASKS.get(task or "") or given or table.declared.get(index)
    kind = stated or ("categories" if holds_classes(table, index) else "numbers")
    if kind == "numbers" and not given:
        require_no_missing_code(table, index)
    return kind


def holds_classes(table: Table, index: int) -> bool:
    """Whether a column has words, at most two values, or few repeated whole numbers."""
    if not holds_numbers(table, index, "or pass --task classes"):
        return True
    numbers = drop_missing(table.read_numbers(index))
    distinct = len(set(numbers))
    few = distinct <= min(FEW_VALUES, len(numbers) / 2) and are_all_whole(numbers)
    return few or distinct <= 2


def require_no_missing_code(table: Table, index: int) -> None:
    """Raise an error if the target seems to have a code for missing values, like -999.

    Such a code is the smallest or largest value, occurs more than once, and is far from
    all other values. The gap must be wider than the range of the nearest few values.
    Unless the code is the only negative value, the gap must also be wider than the
    range of the nearest half of the rows. Zero is usually real, so it never counts as a
    code.
    """
    numbers = sorted(drop_missing(table.read_numbers(index)))
    if len(set(numbers)) <= 2:
        return
    for ordered in (numbers, numbers[::-1]):
        code = ordered[0]
        others = ordered[ordered.count(code) :]
        nearest = list(dict.fromkeys(others))[:FEW_VALUES]
        if not code < 0 <= others[0]:
            nearest.append(others[len(others) // 2])
        span = max(abs(value - others[0]) for value in nearest)
        if code and ordered[1] == code and abs(others[0] - code) > span:
            row = table.read_numbers(index).index(code)
            cell = shlex.quote(table.columns[index][row])
            table.refuse(
                index,
                row,
                "occurs more than once and is far from the target's other values; "
                f"pass --missing={cell} if it means a missing value, or --numbers "
                f"{index + 1} if it is a real value",
            )


def drop_missing(values: Sequence[float | None]) -> list[float]:
    return [value for value in values if value is not None]


def are_all_whole(numbers: Sequence[float]) -> bool:
    return all(map(float.is_integer, numbers))
