"""The file of known deviations: failures that a user has seen, and accepts for now."""

from __future__ import annotations

from typing import NamedTuple

from refnet.disk import PathLike, read_text
from refnet.errors import RefnetError, require_choice
from refnet.files.fields import Fields, parse
from refnet.oracle.catalog import OPERATIONS, RULES

MAX_BYTES = 1_000_000


class Excuse(NamedTuple):
    rule: str
    reason: str
    operation: str | None  # None: any
    detail: str | None

    def covers(self, operation: str, rule: str, detail: str) -> bool:
        narrowed = self.operation in (None, operation) and self.detail in (None, detail)
        return self.rule == rule and narrowed


def read_known(path: PathLike | None) -> list[Excuse]:
    if path is None:
        return []
    text = read_text(path, MAX_BYTES)
    try:
        entries = parse(text)
        if not isinstance(entries, list):
            example = '[{"rule": "E5", "reason": "..."}]'
            raise RefnetError(f"must be an array such as {example}")
        return list(map(read_excuse, Fields({"entry": entries}).objects("entry")))
    except RefnetError as error:
        raise RefnetError(f"{path}: {error}") from None


def read_excuse(entry: Fields) -> Excuse:
    for key in entry.data:
        require_choice(f"key in {entry.where}:", key, Excuse._fields)
    if not entry.text("reason").strip():
        entry.refuse("reason", "a few words on why the deviation is accepted")
    return Excuse(
        entry.choice("rule", RULES),
        entry.text("reason"),
        entry.choice("operation", OPERATIONS) if "operation" in entry.data else None,
        entry.text("detail") if "detail" in entry.data else None,
    )
