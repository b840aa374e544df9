"""Guesses at what each column holds, from its name and the look of its cells."""

from __future__ import annotations

import re
import shlex
from collections import Counter
from collections.abc import Sequence

from refnet.tables.cells import DATE, key, most, split_unit
from refnet.tables.rows import SAMPLE
from refnet.tables.table import Table

TASKS = {"classes": "categories", "regression": "numbers"}  # and their targets' kinds
FEW = 10  # distinct values: about as many as a rating scale has
RECURS = 5  # times: a word that is rarer than this may be a slip
SLIPS = 0.05  # of a column's cells: the most that slips of the hand account for
SELDOM_RECURS = 0.6  # distinct values per cell, above which there is nothing to learn
MANY_DISTINCT = 100  # Ages or marks can fill a shorter range without a repeat.
DENSE = 0.8  # of its range: what a numbering fills, though some rows were removed
YEARS = range(1700, 2101)

# What pandas and R call the index that they write.
INDEX_NAME = re.compile(r"Unnamed: 0(\.\d+)*|level_\d|\.\.\.1|row[._ ]?names")
ID_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|key)|id[\W_].*|index|idx|row|#)|[Nn]o\.?|.*[a-z]I[dD]"
)
# These may name a real input too, so they count only above a numbering.
NUMBERING_NAME = re.compile(
    r".*[a-z](No|Nr|Num|Number)|(?i:(.*[\W_])?(no|nr|num|number)\.?"
    r"|rowid|obs|observation|case|sample|record|subject|patient|participant)"
)


def input_kind(table: Table, index: int) -> str:
    """Gives "numbers", "categories", or else why the column is of no use."""
    cells = [cell for cell in table.columns[index] if cell]
    if not cells:
        return "it is empty"
    if most([DATE.fullmatch(cell) for cell in cells[:SAMPLE]]):
        return "it holds dates"
    if is_named_as_id(table, index, cells):
        return "it looks like an id"
    options = f"or say --categories {index + 1} or --ignore {index + 1}"
    declared = table.declared.get(index)
    if declared != "categories" and holds_numbers(table, index, options):
        return "it numbers the rows" if numbers_the_rows(table, index) else "numbers"
    values = len(set(map(key, set(cells))))
    never_recurs = values == len(cells) >= RECURS
    if never_recurs or values > max(FEW, SELDOM_RECURS * len(cells)):
        return "it looks like an id or free text"
    return "categories"


def is_named_as_id(table: Table, index: int, cells: Sequence[str]) -> bool:
    """Whole numbers under an index's name, or mostly distinct values under an id's."""
    name = table.header[index]
    # Further right, an empty name is more likely an oversight than an index.
    unnamed = table.named and index == 0 and not name
    as_index = (unnamed or INDEX_NAME.fullmatch(name)) and not table.words(index)
    as_id = ID_NAME.fullmatch(name) and 2 * len(set(cells)) > len(cells)
    return bool(as_index or as_id) and all_whole(known(table.numbers(index)))


def numbers_the_rows(table: Table, index: int) -> bool:
    """A numbering would give sorted rows away. Its name or place must confirm it.

    Years are no numbering, and neither is a table's only input: the x of a curve.
    """
    numbers = known(table.numbers(index))
    never_recur = len(set(numbers)) >= max(FEW, len(table.lines))
    if table.width() == 2 or not never_recur or not all_whole(numbers):
        return False
    low, high = int(min(numbers)), int(max(numbers))
    if low in YEARS and high in YEARS:
        return False
    dense = len(numbers) > DENSE * (high - low)
    counting = dense and (low in (0, 1) or len(numbers) > MANY_DISTINCT)
    placed_so = not table.named and index == 0
    confirmed = placed_so or NUMBERING_NAME.fullmatch(table.header[index])
    if counting and confirmed:
        return True
    if counting or (numbers == sorted(numbers) and (dense or confirmed)):
        table.refuse(
            index,
            0,
            "starts a column that may only number the rows; "
            f"say --ignore {index + 1} if it does, or else --numbers {index + 1}",
        )
    return False


def holds_numbers(table: Table, index: int, options: str) -> bool:
    """Numbers or words? A column that is mostly numbers, but not all, is refused."""
    cells = table.columns[index]
    numbers = known(table.numbers(index))
    words = table.words(index)
    if not words:
        return bool(numbers)
    counts = Counter(cells[row] for row in words)
    distinct = len(set(numbers))
    few = distinct + len(counts) <= FEW and all_whole(numbers)
    if few and min(counts.values()) >= max(RECURS, SLIPS * len(cells)):
        return False  # a scale such as 2, 4, "more"
    # Letters that touch a whole number, as in 2006WIN, make a code and not an amount.
    amounts = [word for word in counts if split_unit(word)[1] and not word.isalnum()]
    measured = len(amounts) > FEW or any("." in a or "," in a for a in amounts)
    if measured and 2 * len(amounts) > len(counts):
        units = {row: split_unit(cell)[1] for row, cell in enumerate(cells) if cell}
        usage = Counter(units.values())
        row = min(units, key=lambda row: usage[units[row]])
        cause = "is not a number in the unit of the other cells; correct it"
        table.refuse(index, row, f"{cause}, {options}")
    if len(counts) > max(FEW, SLIPS * len(cells)):
        return False  # So many different words are codes, some of them all digits.
    if len(numbers) >= len(words) or distinct > len(counts):
        cause = "stands among numbers; correct it or empty it"
        table.refuse(index, words[0], f"{cause}, {options}")
    return False


def target_kind(table: Table, index: int, task: str | None, given: str | None) -> str:
    """Gives "numbers" or "categories": as the task, an option or the file says."""
    stated = TASKS.get(task or "") or given or table.declared.get(index)
    kind = stated or ("categories" if holds_classes(table, index) else "numbers")
    if kind == "numbers" and not given:
        require_no_code(table, index)
    return kind


def holds_classes(table: Table, index: int) -> bool:
    """Words are classes, and so are two numbers, or a few whole ones that recur."""
    if not holds_numbers(table, index, "or say --task classes"):
        return True
    numbers = known(table.numbers(index))
    distinct = len(set(numbers))
    few = distinct <= min(FEW, len(numbers) / 2) and all_whole(numbers)
    return few or distinct <= 2


def require_no_code(table: Table, index: int) -> None:
    """Refuse a target whose least or greatest value recurs, far from all the others.

    It is far if the gap is wider than the span of the nearest few values and, unless it
    is the only negative value, of the nearest half of the rows. Zeros are usually real.
    """
    numbers = sorted(known(table.numbers(index)))
    for ordered in (numbers, numbers[::-1]) if len(set(numbers)) > 2 else ():
        code = ordered[0]
        others = ordered[ordered.count(code) :]
        nearest = list(dict.fromkeys(others))[:FEW]
        if not code < 0 <= others[0]:
            nearest.append(others[len(others) // 2])
        span = max(abs(value - others[0]) for value in nearest)
        if code and ordered[1] == code and abs(others[0] - code) > span:
            row = table.numbers(index).index(code)
            table.refuse(
                index,
                row,
                "recurs, far from the target's other values; if it stands for a "
                f"missing value, say --missing={shlex.quote(table.columns[index][row])}"
                f", or else --numbers {index + 1}",
            )


def known(values: Sequence[float | None]) -> list[float]:
    return [value for value in values if value is not None]


def all_whole(numbers: Sequence[float]) -> bool:
    return all(map(float.is_integer, numbers))
