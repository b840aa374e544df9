"""Turns a draft into a request that suits an implementation's profile."""

from __future__ import annotations

from collections.abc import Iterable

from refnet.oracle.catalog import OPERATIONS
from refnet.oracle.drafts import make_link
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import (
    GENOME_OPERATIONS,
    NETWORK_OPERATIONS,
    Unsupported,
    find_layer_sizes,
    has_negative_fitness,
    list_genomes,
    list_needs,
)
from refnet.oracle.rules.evaluation import choose_plain_activation


def tailor_draft(draft: Json, profile: Profile, about: Iterable[str] = ()) -> Json:
    """Return the request for a draft, or raise Unsupported.

    The draft is not changed.
    """
    request = dict(draft)
    op = draft["op"]
    if "settings" in draft:
        request["settings"] = {
            name: profile.settings.get(name, asked)
            for name, asked in draft["settings"].items()
        }
    if op in NETWORK_OPERATIONS:
        request = convert_to_network(request, profile)
    elif "genome" in draft:
        request["genome"] = tailor_genome(draft["genome"], profile, "rows" in draft)
    for key in {"genomes", "representatives"} & set(draft):
        request[key] = [tailor_genome(each, profile, False) for each in draft[key]]

    if op in GENOME_OPERATIONS and profile.follows("bias", "input"):
        request["rows"] = [[*row, 1.0] for row in draft["rows"]]
    if tailor_further := OPERATIONS[op].tailor:
        tailor_further(request, profile)
    if op in ("add_link", "add_node", "innovation", "mutate"):
        genomes = list_genomes(request)
        ids = [node["id"] for genome in genomes for node in genome["nodes"]]
        numbers = [each["innovation"] for genome in genomes for each in genome["links"]]
        request["next_node"] = 1 + max(ids)
        request["next_link"] = 1 + max(numbers, default=0)
    require_supported(request, profile, about)
    return request


def require_supported(request: Json, profile: Profile, about: Iterable[str]) -> None:
    op = request["op"]
    recurrent = op == "decode" and request["genome"]["recurrent"]
    if recurrent and "trace" not in profile.operations:
        raise Unsupported(
            "the case needs recurrent networks, which are declared by the operation "
            "trace"
        )
    if lacking := sorted({*list_needs(request), *about} - profile.features):
        raise Unsupported(f"the case needs the feature {lacking[0]}")
    if profile.follows("fitness", "non_negative") and has_negative_fitness(request):
        raise Unsupported("the case needs negative fitness")


def tailor_node(node: Json, profile: Profile, plain: str) -> Json:
    node = dict(node)
    if node["activation"] not in profile.gains:
        node["activation"] = plain
    node["gain"] = profile.gains.get(node["activation"]) or node["gain"]
    if "response" not in profile.features:
        node["response"] = 1.0
    if node["aggregation"] not in profile.aggregations:
        node["aggregation"] = "sum"
    return node


def tailor_genome(genome: Json, profile: Profile, evaluated: bool) -> Json:
    """Adjust a genome. `evaluated` says whether the request computes its outputs."""
    plain = choose_plain_activation("forward", profile)
    nodes = [tailor_node(node, profile, plain) for node in genome["nodes"]]
    inputs = genome["inputs"]
    links = list(genome["links"])
    if profile.follows("bias", "input"):  # The last input is the bias input.
        inputs = inputs + 1 if evaluated else max(inputs, 2)
        biased = [node for node in nodes if node["bias"] and evaluated]
        first = 1 + max([each["innovation"] for each in links], default=0)
        for number, node in enumerate(biased, first):
            links.append(make_link(number, -inputs, node["id"], node["bias"]))
        nodes = [node | {"bias": 0.0} for node in nodes]
    if ("any_order" if evaluated else "unsorted_genes") not in profile.features:
        links.sort(key=lambda each: each["innovation"])
    return genome | {"inputs": inputs, "nodes": nodes, "links": links}


def convert_to_network(draft: Json, profile: Profile) -> Json:
    """Replace a draft's genome by a network: hidden units by id, then the outputs."""
    genome = draft["genome"]
    outputs = list(range(genome["outputs"]))
    if genome["softmax"] and len(outputs) < 2:
        raise Unsupported("softmax needs two outputs")
    nodes = sorted(genome["nodes"], key=lambda n: (n["id"] in outputs, n["id"]))
    network = {
        "inputs": genome["inputs"],
        "outputs": outputs,
        "recurrent": genome["recurrent"],
        "softmax": genome["softmax"],
        "units": [convert_to_unit(node, draft, profile) for node in nodes],
    }
    layers = None if genome["recurrent"] else find_layer_sizes(network)
    request = {"op": draft["op"], "network": network, "layers": layers}
    request.update(draft)
    del request["genome"]
    # Each row must have exactly one class.
    if genome["softmax"] and "targets" in draft:
        classes = [row.index(max(row)) for row in draft["targets"]]
        request["targets"] = [[float(id == k) for id in outputs] for k in classes]
    return request


def convert_to_unit(node: Json, draft: Json, profile: Profile) -> Json:
    genome = draft["genome"]
    is_output = node["id"] < genome["outputs"]
    unit = tailor_node(node, profile, choose_plain_activation(draft["op"], profile))
    if is_output and genome["softmax"]:
        unit |= {"activation": "identity", "gain": 1.0}
    elif is_output and draft.get("loss") == "cross_entropy":
        unit = tailor_node(node | {"activation": "logistic"}, profile, "logistic")
    incoming = [each for each in genome["links"] if each["target"] == node["id"]]
    incoming.sort(key=lambda each: (each["source"] >= 0, abs(each["source"])))
    links = [{"source": each["source"], "weight": each["weight"]} for each in incoming]
    return unit | {"links": links}
