"""Get a table's contents from a file, or from Python lists, dicts and data frames."""

from __future__ import annotations

import gzip
import os
from collections.abc import Iterable, Mapping
from numbers import Number
from pathlib import Path
from typing import Any, Union

from refnet.disk import PathLike, read_text
from refnet.errors import RefnetError
from refnet.tables.cells import Numeral
from refnet.tables.rows import Row

Source = Union[PathLike, Iterable[Any]]
MAX_BYTES = 100_000_000
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"}


def read_file(path: PathLike, encoding: str) -> str:
    suffix = Path(path).suffix.lower()
    try:
        return read_text(
            path, MAX_BYTES, encoding, gzip.open if suffix == ".gz" else open
        )
    # Check for a workbook only after reading failed, because some programs save plain
    # text under a name such as table.xls.
    except RefnetError:
        if suffix in WORKBOOKS and os.path.isfile(path):
            raise RefnetError(
                f"{path}: this is a spreadsheet workbook; save its sheet as CSV"
            ) from None
        raise


def read_values(source: Any) -> tuple[list[Row], bool]:
    """Convert Python values to rows of text. Also return whether row 1 is a header."""
    if not isinstance(source, Iterable):
        raise RefnetError(f"a table must be a file or rows, not {source!r:.40}")
    # A dict of columns is read in the same way as a data frame.
    is_frame = hasattr(source, "columns") or has_labels(source)
    rows = [] if is_frame else list(source)
    labelled = is_frame or any(map(has_labels, rows))
    if is_frame:
        rows = read_frame(source)
    elif labelled:
        rows = read_dicts(rows)
    lines = enumerate(rows, 0 if labelled else 1)
    return [
        Row(n, list(map(format_cell, list_values(row, "row")))) for n, row in lines
    ], labelled


def read_frame(frame: Any) -> list[Any]:
    labels = list_labels(frame)
    columns = [list_values(frame[label], "column") for label in labels]
    if len(set(map(len, columns))) > 1:
        raise RefnetError("the table's columns must all have the same length")
    return [labels, *zip(*columns)]


def read_dicts(rows: list[Any]) -> list[Any]:
    if not all(map(has_labels, rows)):
        raise RefnetError(
            "either all of the table's rows must have labels, or none of them"
        )
    labels = list(dict.fromkeys(label for row in rows for label in list_labels(row)))
    return [labels, *([row.get(label) for label in labels] for row in rows)]


def has_labels(values: object) -> bool:
    """Whether the values have labels, as in a dict or a pandas Series."""
    return hasattr(values, "keys")


def list_labels(values: Any) -> list[Any]:
    labels = list(values.keys() if has_labels(values) else values.columns)
    if len(set(labels)) < len(labels):
        raise RefnetError(
            "two of the table's columns have the same label; rename one of them"
        )
    return labels


def list_values(values: object, part: str) -> list[Any]:
    if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
        raise RefnetError(
            f"each {part} of a table must be a list of values, not {values!r:.40}"
        )
    # A frame's to_dict() gives each column as a dict.
    return list(values.values() if isinstance(values, Mapping) else values)


def format_cell(value: object) -> str:
    if isinstance(value, Number):
        return Numeral(value)
    # NaTType is the type of a missing time in pandas.
    is_none = value is None or type(value).__name__ == "NaTType"
    return "?" if is_none else str(value).strip()
