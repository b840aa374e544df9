"""Reads what an implementation declares, in a handshake or in a log."""

from __future__ import annotations

from collections.abc import Collection

from refnet.errors import require_choice, require_number
from refnet.files.fields import Fields
from refnet.functions import ACTIVATIONS, AGGREGATIONS
from refnet.neat.settings import NeatSettings
from refnet.oracle.catalog import CONVENTIONS, OPERATIONS
from refnet.oracle.profile import (
    MAX_ACTIVATION_ERROR,
    PROTOCOL,
    SETTINGS,
    TOLERANCES,
    Json,
    Profile,
)

GAIN_RANGE = (0.01, 100)  # Outside this range, every unit is flat or saturated.
# The largest number for a convention. It fits a 32-bit float.
MAX_LIMIT = 10**30

FEATURES = ["response", "output_links", "any_order", "unsorted_genes", "non_finite"]
FEATURES += ["validation", "time_constants", "initial_hidden", "minimize", "saving"]
FEATURES += ["graph", "softmax", "cross_entropy", "batch", "momentum", "adam", "decay"]
FEATURES += ["through_time"]

OPTIONAL: Json = {  # the optional keys of a handshake, with their defaults
    "name": "adapter",
    "precision": 64,
    "tolerance": 0.0,
    "features": [],
    "activations": {"logistic": 1},
    "aggregations": [],
    "conventions": {},
    "settings": {},
}


def read_profile(reply: Json) -> Profile:
    """Validate a handshake, and return the profile that it declares.

    Unknown names are refused. If a misspelt convention were ignored, a correct
    implementation would fail.
    """
    for key in reply:
        require_choice("key", key, ["id", "protocol", "operations", *OPTIONAL])
    hello = Fields(OPTIONAL | reply)
    if hello.whole("protocol") != PROTOCOL:
        hello.refuse("protocol", str(PROTOCOL))
    if hello.whole("precision") not in TOLERANCES:
        hello.refuse("precision", "32 or 64")
    require_number("tolerance", hello.data["tolerance"], 0, MAX_ACTIVATION_ERROR)
    gains = read_gains(hello)
    aggregations = sorted({"sum", *read_names(hello, "aggregations", AGGREGATIONS)})
    features = set(read_names(hello, "features", FEATURES))
    features.update(f"activation:{name}" for name in gains)
    features.update(f"aggregation:{name}" for name in aggregations)
    settings = hello.object("settings").data
    for name in settings:
        require_choice("setting", name, SETTINGS)
    NeatSettings(**settings)  # This raises an error if a value is out of range.
    return Profile(
        hello.text("name"),
        read_names(hello, "operations", OPERATIONS),
        TOLERANCES[hello.whole("precision")],
        hello.number("tolerance"),
        features,
        gains,
        aggregations,
        read_conventions(hello.object("conventions")),
        settings,
    )


def read_names(hello: Fields, key: str, choices: Collection[str]) -> list[str]:
    items = hello.array(key)
    return [items.choice(index, choices) for index in items.data]


def read_gains(hello: Fields) -> dict[str, float | None]:
    declared = hello.object("activations").data
    if not declared:
        wanted = 'one or more names with their gains, such as {"logistic": 4.9}'
        hello.refuse("activations", wanted)
    for name, gain in declared.items():
        require_choice("activation", name, ACTIVATIONS)
        if gain != "any":
            require_number(
                f'the gain of {name}, if it is not "any",', gain, *GAIN_RANGE
            )
    return {
        name: None if gain == "any" else float(gain)
        for name, gain in sorted(declared.items())
    }


def read_conventions(declared: Fields) -> Json:
    for name in declared.data:
        require_choice("convention", name, CONVENTIONS)
    conventions: Json = {}
    for name, (values, _) in CONVENTIONS.items():
        if isinstance(values, str):
            conventions[name] = declared.choice(name, values.split(), values.split()[0])
        elif name in declared.data:
            path = declared.path(name)
            conventions[name] = require_number(path, declared.data[name], 0, MAX_LIMIT)
        else:
            conventions[name] = values
    return conventions
