"""Where a table comes from: a file, or Python's rows, dicts and data frames."""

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
    except RefnetError:  # Only now, as some programs give plain text such a name.
        if suffix in WORKBOOKS and os.path.isfile(path):
            raise RefnetError(f"{path}: is a workbook; save its sheet as CSV") from None
        raise


def read_values(source: Any) -> tuple[list[Row], bool]:
    """The rows as text, and whether the first holds the labels of the columns."""
    if not isinstance(source, Iterable):
        raise RefnetError(f"a table must be a file or rows, not {source!r:.40}")
    is_frame = hasattr(source, "columns") or has_labels(source)  # or a dict of lists
    rows = [] if is_frame else list(source)
    labelled = is_frame or any(map(has_labels, rows))
    if is_frame:
        rows = rows_of_frame(source)
    elif labelled:
        rows = rows_of_dicts(rows)
    lines = enumerate(rows, 0 if labelled else 1)
    return [
        Row(n, list(map(cell_of, listed(row, "row")))) for n, row in lines
    ], labelled


def rows_of_frame(frame: Any) -> list[Any]:
    labels = labels_of(frame)
    columns = [listed(frame[label], "column") for label in labels]
    if len(set(map(len, columns))) > 1:
        raise RefnetError("the table's columns must be of one length")
    return [labels, *zip(*columns)]


def rows_of_dicts(rows: list[Any]) -> list[Any]:
    if not all(map(has_labels, rows)):
        raise RefnetError("the table's rows must all have labels, or none of them")
    labels = list(dict.fromkeys(label for row in rows for label in labels_of(row)))
    return [labels, *([row.get(label) for label in labels] for row in rows)]


def has_labels(values: object) -> bool:
    """Whether it is read by its labels, as a dict or a pandas Series is."""
    return hasattr(values, "keys")


def labels_of(values: Any) -> list[Any]:
    labels = list(values.keys() if has_labels(values) else values.columns)
    if len(set(labels)) < len(labels):
        raise RefnetError("two of the table's columns have one label; rename one")
    return labels


def listed(values: object, part: str) -> list[Any]:
    if isinstance(values, (str, bytes)) or not isinstance(values, Iterable):
        raise RefnetError(
            f"each {part} of a table must be a list of values, not {values!r:.40}"
        )
    # A frame's to_dict() gives each column as a dict.
    return list(values.values() if isinstance(values, Mapping) else values)


def cell_of(value: object) -> str:
    if isinstance(value, Number):
        return Numeral(value)
    is_none = value is None or type(value).__name__ == "NaTType"  # pandas' missing time
    return "?" if is_none else str(value).strip()
