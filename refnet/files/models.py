"""Convert table models to and from JSON. docs/tables.md describes the fields."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from refnet.errors import RefnetError
from refnet.files.fields import Fields
from refnet.files.networks import network_from_json, network_to_json
from refnet.tables.cells import LARGEST, MISSING
from refnet.tables.columns import Categories, Column, Numbers
from refnet.tables.layout import Layout
from refnet.tables.marks import MARKS
from refnet.tables.model import Model
from refnet.tables.rows import SEPARATORS
from refnet.tables.sheet import Dialect

VERSION = 3
# The names that the fields of a column had in format version 1.
VERSION_1_NAMES = {
    "mean": "center",
    "standard_deviation": "spread",
    "marks_missing": "gaps",
}


def model_to_json(model: Model) -> dict[str, Any]:
    layout = model.layout
    return {
        "names": layout.names,
        "named": layout.named,
        "separator": layout.dialect.separator,
        "separator_given": layout.dialect.separator_given,
        "decimal": layout.dialect.decimal,
        "missing": list(layout.dialect.missing),
        "columns": [column_to_json(column) for column in layout.columns],
        "target": column_to_json(layout.target),
        "network": network_to_json(model.network),
    }


def column_to_json(column: Column) -> dict[str, Any]:
    kind = "numbers" if isinstance(column, Numbers) else "categories"
    return {"type": kind, **asdict(column)}


def model_from_json(fields: Fields) -> Model:
    layout = layout_from_json(fields)
    network = network_from_json(fields.object("network"))
    inputs = len(layout.list_input_names())
    outputs = len(layout.list_output_names())
    if network.recurrent or (network.inputs, len(network.outputs)) != (inputs, outputs):
        raise RefnetError(
            f"the network must be feed-forward, with {inputs} inputs for the columns "
            f"and {outputs} outputs for the target"
        )
    return Model(network, layout)


def layout_from_json(fields: Fields) -> Layout:
    version = fields.whole("version")
    names = read_distinct_texts(fields, "names")
    columns = [column_from_json(entry, version) for entry in fields.objects("columns")]
    target = column_from_json(fields.object("target"), version)
    used = [column.name for column in [*columns, target]]
    if len(set(used) & set(names)) < len(used):
        raise RefnetError(
            "the columns and the target must have different names, which must all be "
            "listed in the field names"
        )
    if isinstance(target, Numbers) and target.marks_missing:
        fields.object("target").refuse(
            get_field_name("marks_missing", version), "false"
        )
    if isinstance(target, Categories) and len(target.categories) < 2:
        fields.object("target").refuse("categories", "a list of two or more classes")
    dialect = Dialect(
        read_optional_choice(fields, "separator", SEPARATORS),
        read_optional_choice(fields, "decimal", MARKS),
        fields.flag("separator_given", False),
        tuple(fields.texts("missing")) if version >= 3 else MISSING,
    )
    return Layout(names, fields.flag("named"), columns, target, dialect)


def column_from_json(entry: Fields, version: int) -> Column:
    if entry.choice("type", ["numbers", "categories"]) == "categories":
        return Categories(entry.text("name"), read_distinct_texts(entry, "categories"))
    column = Numbers(
        entry.text("name"),
        entry.number(get_field_name("mean", version)),
        entry.number(get_field_name("standard_deviation", version)),
        entry.flag(get_field_name("marks_missing", version)),
        entry.number("tail"),
        entry.text("unit") if version >= 3 else "",
    )
    limit = 2 * LARGEST  # No two numbers in a table can be further apart than this.
    if not abs(column.mean) <= limit:
        entry.refuse(get_field_name("mean", version), f"within plus or minus {limit:g}")
    if not 0 < column.standard_deviation <= limit:
        name = get_field_name("standard_deviation", version)
        entry.refuse(name, f"above 0, and at most {limit:g}")
    if not 0 <= column.tail <= LARGEST:
        entry.refuse("tail", f"from 0 to {LARGEST:g}")
    return column


def get_field_name(name: str, version: int) -> str:
    return VERSION_1_NAMES[name] if version == 1 else name


def read_optional_choice(
    fields: Fields, key: str, choices: Collection[str]
) -> str | None:
    return None if fields.data.get(key) is None else fields.choice(key, choices)


def read_distinct_texts(fields: Fields, key: str) -> list[str]:
    texts = fields.texts(key)
    if len(set(texts)) < len(texts):
        fields.refuse(key, "a list without duplicates")
    return texts
