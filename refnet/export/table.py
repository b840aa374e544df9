"""Write the code that a table model needs around its network: encoding and `predict`.

The exported code takes plain numbers, and does not parse numbers from text.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from refnet.export.language import (
    Language,
    fill_template,
    write_list,
    write_number,
    write_string,
)
from refnet.tables.cells import LARGEST, parse_any_number
from refnet.tables.columns import Categories, Column
from refnet.tables.layout import Layout


def write_table_model(
    layout: Layout, inputs: Sequence[int], language: Language
) -> list[str]:
    """Write the code that encodes the inputs at the given positions, and `predict`."""

    def write_strings(texts: Iterable[str]) -> str:
        return write_list([write_string(text, language) for text in texts], language)

    every = [
        (c.name, call)
        for c in layout.columns
        for call in write_input_calls(c, language)
    ]
    chosen = [every[position] for position in inputs]
    columns = list(dict.fromkeys(name for name, _ in chosen))
    cells = {name: f"row[{place}]" for place, name in enumerate(columns)}
    values = [call.replace("CELL", cells[name], 1) for name, call in chosen]
    codes = [parse_any_number(cell) for cell in layout.dialect.missing]
    numbers = [write_number(code, language) for code in codes if code is not None]
    target = layout.target
    encoding = fill_template(
        language.TABLE,
        count=len(columns),
        columns=write_strings(columns),
        legend="\n".join(
            f"//   {cells[n]}: {write_string(n, language)}" for n in columns
        ),
        names=write_strings(layout.names),
        input_names=write_strings(name for name in layout.names if name != target.name),
        missing=write_strings(layout.dialect.missing),
        codes=write_list(numbers, language),
        or_code="".join(f" || cell.number == {code}" for code in numbers),
        largest=f"{LARGEST:g}",
        inputs=write_list(values, language, depth=1),
    )
    if isinstance(target, Categories):
        labels = target.categories
        answer = fill_template(
            language.CLASSIFIER, labels=write_strings(labels), count=len(labels)
        )
    else:
        answer = fill_template(
            language.REGRESSOR,
            mean=write_number(target.mean, language),
            standard_deviation=write_number(target.standard_deviation, language),
        )
    return [encoding, answer]


def write_input_calls(column: Column, language: Language) -> list[str]:
    """Write one call for each input of a column. CELL is a placeholder for the cell."""
    if isinstance(column, Categories):
        # Letter case matters only if two categories differ in nothing else.
        alike = Counter(category.lower() for category in column.categories)
        return [
            f"{'equals' if alike[c.lower()] > 1 else 'matches'}"
            f"(CELL, {write_string(c, language)})"
            for c in column.categories
        ]
    scale = [column.mean, column.standard_deviation, column.tail]
    scaled = f"scaled(CELL, {', '.join(write_number(x, language) for x in scale)})"
    return [scaled, "is_missing(CELL)"] if column.marks_missing else [scaled]
