"""Reads the file of known deviations: the failures that a user accepts for now."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from refnet.disk import PathLike, read_text
from refnet.errors import RefnetError, require_choice
from refnet.files.fields import Fields, parse_json
from refnet.oracle.catalog import OPERATIONS, RULES

MAX_BYTES = 1_000_000


class KnownDeviation(NamedTuple):
    rule: str
    reason: str
    operation: str | None  # None matches any operation
    detail: str | None

    def covers(self, operation: str, rule: str, detail: str) -> bool:
        narrowed = self.operation in (None, operation) and self.detail in (None, detail)
        return self.rule == rule and narrowed


def read_known(path: PathLike | None) -> list[KnownDeviation]:
    if path is None:
        return []
    text = read_text(path, MAX_BYTES)
    with locate_errors(str(path)):
        entries = parse_json(text)
        if not isinstance(entries, list):
            raise RefnetError(
                'must be an array such as [{"rule": "E5", "reason": "..."}]'
            )
        return list(map(read_deviation, Fields({"entry": entries}).objects("entry")))


@contextmanager
def locate_errors(place: str) -> Iterator[None]:
    """Put a file's name, or another place, before the message of any input error."""
    try:
        yield
    except RefnetError as error:
        raise RefnetError(f"{place}: {error}") from None
    except OverflowError:
        raise RefnetError(f"{place}: a number is too large to compute with") from None


def read_deviation(entry: Fields) -> KnownDeviation:
    for key in entry.data:
        require_choice(f"key in {entry.where}:", key, KnownDeviation._fields)
    if not entry.text("reason").strip():
        entry.refuse("reason", "a few words on why the deviation is accepted")
    return KnownDeviation(
        entry.choice("rule", RULES),
        entry.text("reason"),
        entry.choice("operation", OPERATIONS) if "operation" in entry.data else None,
        entry.text("detail") if "detail" in entry.data else None,
    )
