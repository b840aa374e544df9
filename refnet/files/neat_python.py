"""Read the networks that neat-python writes with `neat.export.export_network_json`.

An export is translated to refnet's JSON format, and is then read like any other file.
"""

from __future__ import annotations

import math
from typing import Any

from refnet.errors import RefnetError
from refnet.files.continuous import continuous_from_json
from refnet.files.fields import LARGEST_WHOLE, Fields
from refnet.files.networks import network_from_json
from refnet.functions import ACTIVATIONS, AGGREGATIONS
from refnet.network import Network, input_ids
from refnet.variants.continuous import Continuous

# Maps neat-python's name for an activation to refnet's name, and to the gain that is
# built into neat-python's formula.
TRANSLATIONS = {name: (name, 1.0) for name in ACTIVATIONS} | {
    "sigmoid": ("logistic", 5.0),
    "tanh": ("tanh", 2.5),
    "sin": ("sin", 5.0),
    "gauss": ("gauss", math.sqrt(5.0)),
    "softplus": ("softplus_fifth", 5.0),
}
# The releases with the bugs that `Lagging` describes. The bugs are fixed at the head of
# neat-python's repository, which has the version number 2.1 but is not a release.
LAGGING_RELEASES = ("1.", "2.0.")


def network_from_export(export: Fields) -> Network | Continuous:
    if not export.text("format_version").startswith("1."):
        export.refuse("format_version", "1.x, the format that refnet reads")
    kind = export.choice("network_type", ["feedforward", "recurrent", "ctrnn"])
    topology = export.object("topology")
    inputs = topology.wholes("input_keys", -LARGEST_WHOLE)
    if inputs != input_ids(len(inputs)):
        topology.refuse("input_keys", "-1, -2 and so on")
    outputs = topology.wholes("output_keys")

    nodes = [node for node in export.objects("nodes") if node.text("type") != "input"]
    units = [unit_from_export(node) for node in nodes]
    sources = add_links(export, units, len(inputs))
    recurrent = kind != "feedforward"
    needed = outputs + sources if recurrent else outputs
    left_out = set(needed) - set(inputs) - {unit["id"] for unit in units}
    zeros = [make_zero_unit(id) for id in sorted(left_out)]
    document = {
        "inputs": len(inputs),
        "outputs": outputs,
        "recurrent": recurrent,
        "units": zeros + units,
    }
    if kind != "ctrnn":
        return network_from_json(Fields(document))

    for unit, node in zip(units, nodes):
        unit["time_constant"] = node.number("time_constant")
    # A zero unit stays 0 with any time constant. The longest time constant is used,
    # because a shorter one could lower the limit on the step size.
    longest = max((unit["time_constant"] for unit in units), default=1.0)
    for unit in zeros:
        unit["time_constant"] = longest
    release = export.object("metadata").text("neat_python_version")
    document["lagging"] = release.startswith(LAGGING_RELEASES)
    return continuous_from_json(Fields(document))


def unit_from_export(node: Fields) -> dict[str, Any]:
    id = node.whole("id")
    for kind in ("activation", "aggregation"):
        if node.object(kind).flag("custom", False):
            name = node.object(kind).text("name")
            raise RefnetError(
                f"unit {id} has the custom {kind} {name!r}, and the file does not "
                "contain its code"
            )
    name = node.object("activation").choice("name", TRANSLATIONS)
    activation, gain = TRANSLATIONS[name]
    return {
        "id": id,
        "bias": node.number("bias"),
        "activation": activation,
        "gain": gain,
        "response": node.number("response"),
        "aggregation": node.object("aggregation").choice("name", AGGREGATIONS),
        "links": [],
    }


def add_links(export: Fields, units: list[dict[str, Any]], inputs: int) -> list[int]:
    """Add the enabled links to their units, and return the sources of those links."""
    links = {unit["id"]: unit["links"] for unit in units}
    sources = []
    for link in export.objects("connections"):
        if not link.flag("enabled", True):
            continue
        source = link.whole("from", -inputs)
        target = link.whole("to")
        if target not in links:
            raise RefnetError(
                f"link {source} -> {target} leads to missing unit {target}"
            )
        links[target].append({"source": source, "weight": link.number("weight")})
        sources.append(source)
    return sources


def make_zero_unit(id: int) -> dict[str, Any]:
    """Make a unit that is always 0, for a unit that the export leaves out.

    neat-python leaves out a unit that it never computes, and reads the unit's value as
    0. The network evolved with that value, so refnet uses 0 too.
    """
    return {"id": id, "bias": 0.0, "activation": "identity", "links": []}
