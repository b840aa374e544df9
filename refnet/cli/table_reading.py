"""Say how a table was read: its format, its columns, the task and the split."""

from __future__ import annotations

from typing import NamedTuple

from refnet.pictures.markup import format_count, spell_controls
from refnet.tables.cells import quote_cells
from refnet.tables.columns import Categories, Numbers
from refnet.tables.problem import Problem
from refnet.tables.table import Table

# After this many columns, the summary only counts the columns of numbers, so that it
# fits on a screen.
COLUMNS_SHOWN = 40
NAME_WIDTH = 30  # A longer column name is cut to this many characters.


class ColumnNote(NamedTuple):
    name: str
    use: str  # "numbers", "categories", "target" or "left out"
    detail: str


def print_reading(problem: Problem) -> None:
    notes = describe_columns(problem)
    listed = [
        note
        for i, note in enumerate(notes)
        if i < COLUMNS_SHOWN or note.use != "numbers"
    ]
    names = [spell_controls(note.name[:NAME_WIDTH]) for note in listed]
    width = max(map(len, names))
    print("\n".join(describe_reading(problem)))
    for name, note in zip(names, listed):
        print(f"  {name:{width}}  {note.use:10}  {note.detail}")
    if len(listed) < len(notes):
        print(f"  and {len(notes) - len(listed):,} more columns of numbers")
    print(describe_task(problem), describe_split(problem), sep="\n", flush=True)


def describe_format(table: Table) -> list[str]:
    rows = format_count(len(table.lines), "row")
    size = f"{rows} of {format_count(table.count_columns(), 'column')}"
    header = "a header" if table.named else "no header"
    how = f"with {header}, separated by {table.separator}s"
    if any(table.choose_mark(index) == "," for index in table.parsed):
        how += ", with decimal commas"
    notes = [f"Read {size}, {how}."]
    for line, cells in table.titles:
        notes.append(f"Skipped line {line} as a title: {quote_cells(cells)}")
    return notes


def describe_reading(problem: Problem) -> list[str]:
    notes = describe_format(problem.table)
    skipped = len(problem.values) - len(problem.train_rows) - len(problem.held_out_rows)
    if skipped:
        notes.append(f"Rows skipped because they have no target: {skipped:,}.")
    return notes


def describe_task(problem: Problem) -> str:
    task = "regression" if problem.task == "regression" else "classification"
    held_out = f"{len(problem.held_out_rows):,}" if problem.held_out_rows else "none"
    return (
        f"Task: {task} of {problem.layout.target.name!r}. Training on "
        f"{len(problem.train_rows):,} rows and holding out {held_out}, "
        f"with seed {problem.seed}."
    )


def describe_split(problem: Problem) -> str:
    """Say which split was used, and why."""
    name = problem.time_column
    order = "the table is not sorted by a date or time column"
    if name:
        order = f"the table is sorted by {name!r}"
    how = "the latest rows" if problem.split == "last" else "random rows"
    is_default = (problem.split == "last") == bool(name)
    note = f"Split: {how} are held out, because {order if is_default else 'you asked'}."
    rows = problem.train_rows + problem.held_out_rows
    copies = len(rows) - len(set(problem.splitter.find_groups(rows)))
    return (
        f"{note} Duplicate rows, kept with their originals: {copies:,}."
        if copies
        else note
    )


def describe_columns(problem: Problem) -> list[ColumnNote]:
    layout = problem.layout
    used = {column.name: column for column in [*layout.columns, layout.target]}
    notes = []
    for index, name in enumerate(layout.names):
        column = used.get(name)
        if column is None:
            note = ColumnNote(name, "left out", problem.left_out[name])
        elif isinstance(column, Numbers):
            note = ColumnNote(name, "numbers", describe_numbers(problem.table, index))
        else:
            detail = describe_categories(column, problem.table, index)
            note = ColumnNote(name, "categories", detail)
        notes.append(note._replace(use="target") if column is layout.target else note)
    return notes


def describe_numbers(table: Table, index: int) -> str:
    known = [value for value in table.read_numbers(index) if value is not None]
    detail = spell_controls(
        f"from {min(known):g} to {max(known):g} {table.units[index]}".strip()
    )
    missing = len(table.lines) - len(known)
    return f"{detail}; missing: {missing:,}" if missing else detail


def describe_categories(column: Categories, table: Table, index: int) -> str:
    labels = [category or "(missing)" for category in column.categories]
    detail = f"{len(labels):,}: {quote_cells(labels, 5)}"
    positions = column.read(table, index)
    if None in positions:
        detail += f"; rows in none of these categories: {positions.count(None):,}"
    merged = [
        cell
        for cell, position in dict(zip(table.columns[index], positions)).items()
        if position is not None and column.categories[int(position)] not in (cell, "")
    ]
    if merged:
        detail += f"; read as other spellings of these: {quote_cells(merged)}"
    return detail
