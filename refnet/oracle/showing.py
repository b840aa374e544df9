"""Formats the parts of a report as text and as JSON."""

from __future__ import annotations

import json
from typing import Any

from refnet.files.fields import number_to_json

MAX_SHOWN = 1500  # characters of one value in a text report
MAX_DEPTH = 12  # levels of an adapter's JSON that a report shows
DEFAULTS = [
    ("gain", 1),
    ("response", 1),
    ("aggregation", "sum"),
    ("enabled", True),
    ("recurrent", False),
    ("softmax", False),
]


def make_strict(value: Any, depth: int = MAX_DEPTH) -> Any:
    """Convert a value to strict JSON, in which NaN and the infinities are strings."""
    if isinstance(value, (dict, list)) and not depth:
        return "..."
    if isinstance(value, dict):
        return {key: make_strict(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list):
        return [make_strict(item, depth - 1) for item in value]
    return number_to_json(value) if isinstance(value, float) else value


def drop_defaults(value: Any) -> Any:
    """Return a request without the optional fields that have their default values."""
    if isinstance(value, dict):
        return {
            key: drop_defaults(v)
            for key, v in value.items()
            if (key, v) not in DEFAULTS
        }
    return [drop_defaults(item) for item in value] if isinstance(value, list) else value


def format_row(key: str, value: object) -> str:
    """Format one labelled row of a failure's description."""
    text = value if isinstance(value, str) else json.dumps(make_strict(value))
    if len(text) > MAX_SHOWN:
        text = f"{text[:MAX_SHOWN]}... (--json shows the whole value)"
    label = f"  {key:9}"
    return label + text.replace("\n", "\n" + " " * len(label))


def escape_text(text: str) -> str:
    """Escape the characters that would disturb a terminal or an XML reader."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
