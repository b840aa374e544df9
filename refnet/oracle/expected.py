"""The deterministic answers: refnet's own code, arranged to follow the conventions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Callable

from refnet.backprop.batches import mean_gradient
from refnet.backprop.gradient import Sample
from refnet.backprop.losses import loss_named
from refnet.backprop.optimizers import Adam, Momentum
from refnet.files.fields import Fields
from refnet.files.networks import genome_from_json, network_from_json
from refnet.neat.genome import Genome, express
from refnet.neat.settings import NeatSettings
from refnet.neat.species import distance
from refnet.network import Network
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import Unsupported, reachable
from refnet.parameters import parameters, set_parameters
from refnet.tables.splits import ends_split
from refnet.variants.continuous import Continuous

# Adam scales any gradient up to a full step, and the rounding of a fainter one with it.
FAINT = 1e-4
EQUALLY_NEAR = 1e-3  # Distances that differ by less could swap places in 32 bits.

# From a network, a batch, the request and the profile to a gradient.
GradientOf = Callable[[Network, Sequence[Sample], Json, Profile], list[float]]


def network_of(request: Json) -> Network:
    if "network" in request:
        return network_from_json(Fields(request["network"]))
    return express(genome_from_json(Fields(request["genome"])))


def genomes_of(request: Json, key: str = "genomes") -> list[Genome]:
    return [genome_from_json(entry) for entry in Fields(request).objects(key)]


def rows_of(request: Json) -> list[list[float]]:
    return [[float(number) for number in row] for row in request["rows"]]


def samples_of(request: Json) -> list[Sample]:
    return list(zip(request["rows"], request["targets"]))


def outputs(request: Json, profile: Profile) -> Json:
    network = network_of(request)
    rows = rows_of(request)
    return {"outputs": [network.activate(row) for row in rows]}


def trace(request: Json, profile: Profile) -> Json:
    genome = request["genome"]
    rows = rows_of(request)
    if profile.follows("recurrence", "sequential"):
        ids = [node["id"] for node in genome["nodes"]]
        order = sorted(ids, key=lambda id: (id < genome["outputs"], id))
        return {"outputs": trace_in_place(genome, order, rows)}
    if profile.follows("recurrence", "ordered"):
        return {"outputs": trace_in_place(genome, forward_order(genome), rows)}
    if profile.follows("recurrence", "delayed"):
        rows = [[0.0] * genome["inputs"], *rows[:-1]]
    return outputs(request | {"rows": rows}, profile)


def forward_order(genome: Json) -> list[int]:
    """The nodes after their sources, where all would agree which links lead back."""
    enabled = [link for link in genome["links"] if link["enabled"]]
    links = [(link["source"], link["target"]) for link in enabled]
    hidden = {node["id"] for node in genome["nodes"]} - set(range(genome["outputs"]))
    onward = [(a, b) for a, b in links if a != b and (a < 0 or a in hidden)]
    unclear = Unsupported("it is a matter of taste which links lead back")
    for source, target in set(links) - set(onward):
        if source not in reachable([target], onward):
            raise unclear
    sorter = TopologicalSorter[int]({node["id"]: [] for node in genome["nodes"]})
    for source, target in onward:
        sorter.add(target, source)
    try:
        return [id for id in sorter.static_order() if id >= 0]
    except CycleError:
        raise unclear from None


def trace_in_place(
    genome: Json, order: list[int], rows: list[list[float]]
) -> list[list[float]]:
    """A step is a feed-forward network, with the old values as further inputs."""
    nodes = {node["id"]: node for node in genome["nodes"]}
    inputs = genome["inputs"]
    old_value = {id: -inputs - 1 - place for place, id in enumerate(order)}
    units = []
    for id in order:
        links = [
            link | {"source": old_value.get(link["source"], link["source"])}
            for link in genome["links"]
            if link["enabled"] and link["target"] == id
        ]
        units.append(nodes[id] | {"links": links})
        del old_value[id]
    document = {"inputs": inputs + len(order), "outputs": order, "units": units}
    step = network_from_json(Fields(document))
    values = [0.0] * len(order)
    results = []
    for row in rows:
        values = step.activate(row + values)
        results.append([values[order.index(id)] for id in range(genome["outputs"])])
    return results


def time_constants_of(request: Json) -> dict[int, float]:
    return {node["id"]: node["time_constant"] for node in request["genome"]["nodes"]}


def continuous_of(request: Json, profile: Profile) -> Continuous:
    """An exponential step is Euler's, with a slightly longer time constant."""
    taus = time_constants_of(request)
    dt = request["dt"]
    if profile.follows("integration", "exponential"):
        taus = {id: dt / (1 - math.exp(-dt / tau)) for id, tau in taus.items()}
    return Continuous(network_of(request), taus)


def advanced(continuous: Continuous, request: Json) -> Json:
    dt = request["dt"]
    seconds = request["steps"] * dt
    return {
        "outputs": [continuous.advance(row, seconds, dt) for row in request["rows"]]
    }


def advance(request: Json, profile: Profile) -> Json:
    return advanced(continuous_of(request, profile), request)


def distance_between(a: Genome, b: Genome, request: Json, profile: Profile) -> float:
    """refnet takes the mean weight difference. Other conventions are a factor on c3."""
    values = request["settings"]
    matching = len(a["links"].keys() & b["links"].keys())
    longest = max(len(a["links"]), len(b["links"]), 1)
    n = 1 if longest < values["small_genome"] else longest
    factors = {"mean": 1, "sum": matching, "over_n": matching / n}
    c3 = values["c3"] * factors[profile.conventions["weight_difference"]]
    return distance(a, b, NeatSettings(**values | {"c3": c3}))


def genetic_distance(request: Json, profile: Profile) -> Json:
    a, b = genomes_of(request)
    return {"distance": distance_between(a, b, request, profile)}


def placements(request: Json, profile: Profile) -> list[tuple[int, int]]:
    """For each genome, its species and how many were near enough."""
    heads = genomes_of(request, "representatives")
    threshold = request["settings"]["threshold"]
    placed = []
    for genome in genomes_of(request):
        distances = [distance_between(genome, h, request, profile) for h in heads]
        near = [index for index, each in enumerate(distances) if each < threshold]
        if profile.follows("placement", "nearest") and len(near) > 1:
            near.sort(key=lambda index: distances[index])
            if distances[near[1]] - distances[near[0]] < EQUALLY_NEAR:
                raise Unsupported("two species are equally near")
        placed.append((near[0] if near else len(heads), len(near)))
        if not near:
            heads.append(genome)
    return placed


def species(request: Json, profile: Profile) -> Json:
    chosen = [index for index, _ in placements(request, profile)]
    old = list(range(len(request["representatives"])))
    if profile.follows("representative", "closest") and chosen[: len(old)] != old:
        raise Unsupported("two representatives are too near to each other")
    return {"species": chosen}


def loss_factor(request: Json, network: Network, rows: int, profile: Profile) -> float:
    """What the conventions multiply refnet's loss by, for a batch of `rows`."""
    squared = request["loss"] == "squared"
    factor = float(rows) if profile.follows("over_rows", "sum") else 1.0
    if squared and profile.follows("squared_error", "whole"):
        factor *= 2
    averaged = {
        "sum": False,
        "mean": squared or not network.softmax,
        "mean_if_squared": squared,
    }
    if averaged[profile.conventions["over_outputs"]]:
        factor /= len(network.outputs)
    return factor


def loss(request: Json, profile: Profile) -> Json:
    network = network_of(request)
    samples = samples_of(request)
    value, _ = mean_gradient(network, samples, loss_named(request["loss"], network))
    return {"loss": value * loss_factor(request, network, len(samples), profile)}


def true_gradient(
    network: Network, batch: Sequence[Sample], request: Json, profile: Profile
) -> list[float]:
    _, gradient = mean_gradient(network, batch, loss_named(request["loss"], network))
    factor = loss_factor(request, network, len(batch), profile)
    return [factor * g for g in gradient]


def gradient(
    request: Json, profile: Profile, gradient_of: GradientOf = true_gradient
) -> Json:
    samples = samples_of(request)
    return {"gradient": gradient_of(network_of(request), samples, request, profile)}


def bias_flags(network: Network) -> list[bool]:
    """For each parameter, whether it is a bias."""
    return [i == 0 for unit in network.units for i in range(1 + len(unit.links))]


class Stepper:
    """One of refnet's optimizers, with the conventions on decay and Adam's epsilon."""

    def __init__(self, network: Network, request: Json, profile: Profile) -> None:
        flags = bias_flags(network)
        self.optimizer: Adam | Momentum
        if request["optimizer"] == "adam":
            self.optimizer = Adam(len(flags), request["rate"])
        else:
            self.optimizer = Momentum(len(flags), request["rate"], request["momentum"])
        decay = request["decay"]
        bias_decay = decay if profile.follows("decayed", "all") else 0.0
        self.decays = [bias_decay if is_bias else decay for is_bias in flags]
        self.raw_epsilon = profile.follows("adam_epsilon", "raw")
        self.faint = False  # whether Adam has met a gradient that is too faint

    def step(self, weights: list[float], gradient: list[float]) -> list[float]:
        gradient = [g + d * w for g, d, w in zip(gradient, self.decays, weights)]
        if isinstance(self.optimizer, Adam):
            self.faint |= any(0 < abs(g) < FAINT for g in gradient)
            if self.raw_epsilon:
                correction = 1 - Adam.BETA2 ** (self.optimizer.t + 1)
                self.optimizer.EPSILON = Adam.EPSILON / math.sqrt(correction)
        return self.optimizer.step(weights, gradient)


def stages(
    request: Json, profile: Profile, gradient_of: GradientOf = true_gradient
) -> Iterator[Network]:
    """The request's network as given, and again after each step of any training."""
    network = network_of(request)
    yield network
    if request["op"] != "train":
        return
    samples = samples_of(request)
    stepper = Stepper(network, request, profile)
    for _ in range(request["epochs"]):
        for start in range(0, len(samples), request["batch"]):
            batch = samples[start : start + request["batch"]]
            uphill = gradient_of(network, batch, request, profile)
            set_parameters(network, stepper.step(parameters(network), uphill))
            if stepper.faint:
                raise Unsupported("a gradient is too faint for Adam")
            yield network


def trained(
    request: Json, profile: Profile, gradient_of: GradientOf = true_gradient
) -> Json:
    *_, network = stages(request, profile, gradient_of)
    return {"parameters": parameters(network)}


def ends(request: Json, profile: Profile) -> Json:
    train, test = ends_split(range(request["count"]), request["size"])
    return {"train": train, "test": test}


ANSWERS: dict[str, Callable[[Json, Profile], Json]] = {
    "forward": outputs,
    "trace": trace,
    "advance": advance,
    "distance": genetic_distance,
    "speciate": species,
    "predict": outputs,
    "loss": loss,
    "gradient": gradient,
    "train": trained,
    "ends_split": ends,
}
