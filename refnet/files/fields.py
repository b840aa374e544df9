"""Read typed values from parsed JSON. An error names the field that is wrong."""

from __future__ import annotations

import json
import math
from collections.abc import Collection, Iterable
from typing import Any, NoReturn

from refnet.errors import RefnetError, require_choice

NON_FINITE = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}
# A JSON reader that uses doubles keeps whole numbers exact up to this size.
LARGEST_WHOLE = 2**53
REQUIRED: Any = object()


def number_to_json(number: float) -> float | str:
    """Convert a number. JSON has no NaN or infinity, so those become strings."""
    return float(number) if math.isfinite(number) else json.dumps(float(number))


def numbers_to_json(numbers: Iterable[float]) -> list[float | str]:
    return list(map(number_to_json, numbers))


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise RefnetError(f"not JSON, or cut short: {error}") from None
    except (RecursionError, ValueError):
        raise RefnetError(
            "the JSON is nested too deeply, or has a number that is too long"
        ) from None


class Fields:
    """A JSON object or array, with a method to read each type of value.

    Each method takes a key or an index, and raises `RefnetError` if the value there has
    the wrong type. `where` is the path of this object in the document, for messages.

    For speed, a method that reads a list first checks all the items at once. Only if
    that check fails does it read the items one by one, to convert an item or to name
    the wrong item.
    """

    __slots__ = ("data", "where")

    def __init__(self, data: Any, where: str = "") -> None:
        if not isinstance(data, (dict, list)):
            name = where or "the document"
            raise RefnetError(f"{name} must be an object, not {data!r:.40}")
        self.data: dict[Any, Any] = (
            dict(enumerate(data)) if isinstance(data, list) else data
        )
        self.where = where

    def path(self, key: str | int) -> str:
        if isinstance(key, int):
            return f"{self.where}[{key}]"
        return f"{self.where}.{key}".lstrip(".")

    def refuse(self, key: str | int, wanted: str) -> NoReturn:
        """Raise an error that says that a field is missing, or what it must be."""
        path = self.path(key)
        if key not in self.data:
            raise RefnetError(f"{path} is missing")
        raise RefnetError(f"{path} must be {wanted}, not {self.data[key]!r:.40}")

    def has(self, key: str) -> bool:
        """Whether a field is not null. The field must be present."""
        if key not in self.data:
            raise RefnetError(f"{self.path(key)} is missing")
        return self.data[key] is not None

    def number(self, key: str | int, default: float = REQUIRED) -> float:
        value = self.data.get(key, default)
        if type(value) is float or (type(value) is int and abs(value) < 1e308):
            return float(value)
        if type(value) is str and value in NON_FINITE:
            return NON_FINITE[value]
        self.refuse(key, "a number")

    def whole(self, key: str | int, low: int = 0, high: float = LARGEST_WHOLE) -> int:
        value = self.data.get(key)
        if type(value) is float and value.is_integer():
            value = int(value)  # Some languages can only write 1.0.
        if type(value) is int and low <= value <= high:
            return value
        self.refuse(key, f"a whole number from {low:,} to {high:,}")

    def flag(self, key: str | int, default: bool = REQUIRED) -> bool:
        value = self.data.get(key, default)
        return value if isinstance(value, bool) else self.refuse(key, "true or false")

    def text(self, key: str | int, default: str = REQUIRED) -> str:
        value = self.data.get(key, default)
        return value if isinstance(value, str) else self.refuse(key, "a string")

    def choice(
        self, key: str | int, choices: Collection[str], default: str = REQUIRED
    ) -> str:
        value = self.text(key, default)
        if value not in choices:
            require_choice(self.path(key), value, choices)
        return value

    def object(self, key: str | int) -> Fields:
        if not isinstance(self.data.get(key), dict):
            self.refuse(key, "an object")
        return Fields(self.data[key], self.path(key))

    def array(self, key: str | int) -> Fields:
        if not isinstance(self.data.get(key), list):
            self.refuse(key, "an array")
        return Fields(self.data[key], self.path(key))

    def all_are(self, key: str | int, kind: type) -> bool:
        items = self.data.get(key)
        return isinstance(items, list) and set(map(type, items)) == {kind}

    def objects(self, key: str | int) -> list[Fields]:
        items = self.array(key)
        return [items.object(i) for i in items.data]

    def numbers(self, key: str | int) -> list[float]:
        if self.all_are(key, float):
            return list(self.data[key])
        items = self.array(key)
        return [items.number(i) for i in items.data]

    def wholes(
        self, key: str | int, low: int = 0, high: float = LARGEST_WHOLE
    ) -> list[int]:
        wholes = self.data.get(key, [])
        if self.all_are(key, int) and low <= min(wholes) and max(wholes) <= high:
            return list(wholes)
        items = self.array(key)
        return [items.whole(i, low, high) for i in items.data]

    def flags(self, key: str | int) -> list[bool]:
        if self.all_are(key, bool):
            return list(self.data[key])
        items = self.array(key)
        return [items.flag(i) for i in items.data]

    def texts(self, key: str | int) -> list[str]:
        if self.all_are(key, str):
            return list(self.data[key])
        items = self.array(key)
        return [items.text(i) for i in items.data]
