"""The results of a study are tables of text, for the terminal, JSON or a report."""

from __future__ import annotations

from typing import NamedTuple


class Summary(NamedTuple):
    """One table, whose cells are already formatted."""

    title: str
    header: list[str]
    rows: list[list[str]]
