"""What a table model adds to its network: the inputs from a row, and `predict`.

The exported code takes plain numbers, and parses no text.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from refnet.export.language import Language, fill, listing, number, string
from refnet.tables.cells import LARGEST, any_number
from refnet.tables.columns import Categories, Column
from refnet.tables.layout import Layout


def table_sections(
    layout: Layout, inputs: Sequence[int], language: Language
) -> list[str]:
    """The code for the inputs at these positions, and for the answer."""

    def strings(texts: Iterable[str]) -> str:
        return listing([string(text, language) for text in texts], language)

    every = [(c.name, call) for c in layout.columns for call in calls(c, language)]
    chosen = [every[position] for position in inputs]
    columns = list(dict.fromkeys(name for name, _ in chosen))
    cells = {name: f"row[{place}]" for place, name in enumerate(columns)}
    values = [call.replace("CELL", cells[name], 1) for name, call in chosen]
    codes = [any_number(cell) for cell in layout.dialect.missing]
    numbers = [number(code, language) for code in codes if code is not None]
    target = layout.target
    encoding = fill(
        language.TABLE,
        count=len(columns),
        columns=strings(columns),
        legend="\n".join(f"//   {cells[n]}: {string(n, language)}" for n in columns),
        names=strings(layout.names),
        input_names=strings(name for name in layout.names if name != target.name),
        missing=strings(layout.dialect.missing),
        codes=listing(numbers, language),
        or_code="".join(f" || cell.number == {code}" for code in numbers),
        largest=f"{LARGEST:g}",
        inputs=listing(values, language, depth=1),
    )
    if isinstance(target, Categories):
        labels = target.categories
        answer = fill(language.CLASSIFIER, labels=strings(labels), count=len(labels))
    else:
        answer = fill(
            language.REGRESSOR,
            mean=number(target.mean, language),
            standard_deviation=number(target.standard_deviation, language),
        )
    return [encoding, answer]


def calls(column: Column, language: Language) -> list[str]:
    """For each of a column's inputs, the call that gives it from the column's CELL."""
    if isinstance(column, Categories):
        # Letter case counts only where it tells two categories apart.
        alike = Counter(category.lower() for category in column.categories)
        return [
            f"{'equals' if alike[c.lower()] > 1 else 'matches'}"
            f"(CELL, {string(c, language)})"
            for c in column.categories
        ]
    scale = [column.mean, column.standard_deviation, column.tail]
    scaled = f"scaled(CELL, {', '.join(number(x, language) for x in scale)})"
    return [scaled, "is_missing(CELL)"] if column.marks_missing else [scaled]
