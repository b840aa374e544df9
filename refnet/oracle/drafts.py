"""Building blocks for cases.

The numbers are mostly sixteenths, which 32-bit floats hold exactly.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from refnet.oracle.profile import SETTINGS, Json, Profile
from refnet.rng import Rng

PLAIN = "plain"  # Tailoring replaces this by the simplest declared activation.
DRAWS = 10_000  # the number of samples for testing a rate
FEW_SAMPLES = 10  # the number of samples when each sample is judged alone
LARGE_GENOME = 100  # link genes
# Inputs on both sides of every kink.
SWEEP = [[-2.5], [-0.75], [-0.125], [0.25], [0.625], [3.0]]
ONE_SPECIES = 100.0  # a threshold that puts all genomes in one species
OWN_SPECIES = 1 / 1024  # a threshold that lets only copies share a species
UNCHANGED = {"weight_rate": 0.0, "add_node_rate": 0.0, "add_link_rate": 0.0}
COPIES = UNCHANGED | {"crossover_rate": 0.0}

# Source, target, weight, and optionally False for disabled.
Wire = tuple[Any, ...]


def make_node(id: int, bias: float = 0.0, activation: str = PLAIN, **more: Any) -> Json:
    usual = {"gain": 1.0, "response": 1.0, "aggregation": "sum"}
    return {"id": id, "bias": bias, "activation": activation} | usual | more


def make_link(
    innovation: int, source: int, target: int, weight: float, enabled: bool = True
) -> Json:
    return {
        "innovation": innovation,
        "source": source,
        "target": target,
        "weight": weight,
        "enabled": enabled,
    }


def make_genome(
    wires: Sequence[Wire] | Mapping[int, Wire],
    *nodes: Json,
    outputs: int = 1,
    **more: Any,
) -> Json:
    """Make a genome in JSON.

    The genome has as many inputs as its links use. A node that is not given gets the
    default values. If `wires` is a dict, its keys are the innovation numbers.
    """
    numbered = wires.items() if isinstance(wires, Mapping) else enumerate(wires)
    links = [make_link(number, *wire) for number, wire in numbered]
    ids = set(range(outputs)) | collect_ids(links)
    genes = {id: make_node(id) for id in ids if id >= 0}
    genes.update((each["id"], each) for each in nodes)
    genome = {
        "inputs": max(1, -min(ids)),
        "outputs": outputs,
        "recurrent": False,
        "softmax": False,
        "nodes": [genes[id] for id in sorted(genes)],
        "links": links,
    }
    return genome | more


def collect_ids(links: Iterable[Json]) -> set[int]:
    return {each[end] for each in links for end in ("source", "target")}


def make_fan(
    numbers: Iterable[int], weight: float = 0.5, enabled: bool = True, inputs: int = 6
) -> Json:
    """Make a genome in which gene n links input -n to the output."""
    return make_genome({n: (-n, 0, weight, enabled) for n in numbers}, inputs=inputs)


def make_settings(*names: str, **changes: float) -> Json:
    return {name: SETTINGS[name] for name in names} | changes


def draw_whole(rng: Rng, low: int, high: int) -> int:
    return rng.choice(range(low, high + 1))


def draw_sixteenths(rng: Rng, size: float = 2.0) -> float:
    return round(16 * rng.within(size)) / 16


def draw_table(
    rng: Rng, rows: int, columns: int, size: float = 2.0
) -> list[list[float]]:
    return [[draw_sixteenths(rng, size) for _ in range(columns)] for _ in range(rows)]


def draw_genome(
    rng: Rng, profile: Profile, recurrent: bool = False, most: int = 4
) -> Json:
    """Draw a genome with at most `most` hidden nodes, all with the plain activation.

    Neither the ids nor the order of the lists follows the order of evaluation.
    """
    inputs = draw_whole(rng, 1, 3)
    outputs = draw_whole(rng, 1, 3)
    hidden = rng.shuffled(range(outputs, outputs + 2 * most))[
        : draw_whole(rng, 0, most)
    ]
    order = [*hidden, *range(outputs)]
    senders = hidden
    if "output_links" in profile.features and rng.chance(0.3):
        order = senders = rng.shuffled(order)
    wires = []
    for place, target in enumerate(order):
        sources = list(range(-inputs, 0)) + (order if recurrent else senders[:place])
        chosen = [source for source in sources if rng.chance(0.5)]
        if not chosen and rng.chance(0.8):
            chosen = [rng.choice(sources)]
        for source in chosen:
            wires.append((source, target, draw_sixteenths(rng), rng.chance(0.9)))
    numbered = dict(zip(rng.shuffled(range(len(wires))), wires))
    nodes = [make_node(id, draw_sixteenths(rng, 1.0)) for id in order]
    return make_genome(
        numbered, *nodes, inputs=inputs, outputs=outputs, recurrent=recurrent
    )


def draw_large_genome(rng: Rng, recurrent: bool = False) -> Json:
    """Draw a large genome whose ids and innovation numbers have several digits.

    Its weights are too small to saturate a unit.
    """
    inputs = list(range(-12, 0))
    outputs = [0, 1, 2]
    hidden = rng.shuffled(range(3, 300))[:14]
    order = hidden + outputs
    pairs = [(rng.choice(inputs + hidden[:i]), id) for i, id in enumerate(order)]
    while len(pairs) < LARGE_GENOME:
        place = draw_whole(rng, 0, len(order) - 1)
        source = rng.choice(inputs + (order if recurrent else hidden[:place]))
        if (source, order[place]) not in pairs:
            pairs.append((source, order[place]))
    wires = [(a, b, draw_sixteenths(rng, 0.375) or 0.0625) for a, b in pairs]
    numbered = dict(zip(rng.shuffled(range(12 * LARGE_GENOME)), wires))
    return make_genome(numbered, inputs=12, outputs=3, recurrent=recurrent)


def draw_relative(rng: Rng, ancestor: Json) -> Json:
    """Draw a genome that has some of an ancestor's genes, with new values."""
    share = rng.choice([0.5, 0.8, 1.0])
    links = [
        each | {"weight": draw_sixteenths(rng), "enabled": rng.chance(0.8)}
        for each in ancestor["links"]
        if rng.chance(share)
    ]
    used = collect_ids(links) | set(range(ancestor["outputs"]))
    kept = [each for each in ancestor["nodes"] if each["id"] in used]
    nodes = [each | {"bias": draw_sixteenths(rng)} for each in kept]
    return ancestor | {"nodes": nodes, "links": links}


def make_run(fitnesses: list[list[float]], inputs: int = 3, **changes: float) -> Json:
    """Make the draft of a run.

    The request gives a fitness for each position in each generation, whichever genome
    is there. So an adapter needs no task to score genomes on.
    """
    busy = {"add_node_rate": 0.25, "add_link_rate": 0.5}
    return {
        "inputs": inputs,
        "outputs": 1,
        "size": len(fitnesses[0]),
        "minimize": False,
        "fitnesses": fitnesses,
        "row": [0.75, -0.5, 0.25, -1.0, 0.5, -0.25, 0.125][: inputs - 1] + [1.0],
        "settings": make_settings(*SETTINGS) | busy | changes,
    }


def shuffle_fitnesses(
    rng: Rng, size: int, generations: int, trend: float = 0.0
) -> list[list[float]]:
    """Draw distinct fitnesses whose level changes by `trend` in each generation."""
    return [
        [4.0 + trend * number + rank / 16 for rank in rng.shuffled(range(size))]
        for number in range(generations)
    ]
