"""The cases that predict, loss, gradient and train share.

A draft has a genome, which tailoring turns into a network.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from refnet.oracle.drafts import PLAIN, Wire, genome, node, sixteenths, table, whole
from refnet.oracle.profile import Json, Profile
from refnet.oracle.section import Case
from refnet.rng import Rng

FIELDS: dict[str, Json] = {  # beyond the network and its rows, at their simplest
    "predict": {},
    "loss": {"loss": "squared"},
    "gradient": {"loss": "squared", "passes": 1},
    "train": {
        "loss": "squared",
        "optimizer": "descent",
        "rate": 0.5,
        "epochs": 1,
        "batch": 1,
        "momentum": 0.0,
        "decay": 0.0,
    },
}


def dense(
    sizes: Sequence[int], rng: Rng, hidden: str = PLAIN, output: str = PLAIN
) -> Json:
    """A layered network in which no weight is small enough to hide a fault."""

    def weight() -> float:
        return rng.choice([-1, 1]) * whole(rng, 4, 16) / 16

    wires: list[Wire] = []
    nodes: list[Json] = []
    below = range(-1, -sizes[0] - 1, -1)
    for depth, size in enumerate(sizes[1:], 2):
        is_last = depth == len(sizes)
        first = 0 if is_last else sizes[-1] + len(nodes)
        kind = output if is_last else hidden
        layer = range(first, first + size)
        nodes += [node(id, weight(), kind) for id in layer]
        wires += [(source, id, weight()) for id in layer for source in below]
        below = layer
    return genome(wires, *nodes, outputs=sizes[-1])


def make_unsaturated(
    rng: Rng, profile: Profile, sizes: list[int], output: str = PLAIN
) -> Json:
    """Scaled down by a power of 2, so that no sum saturates a unit or loses a bit."""
    made = dense(sizes, rng, output=output)
    gain = profile.gains.get(profile.plain("logistic")) or 1.0
    for genes, key, width in [
        ("links", "weight", max(sizes[:-1])),
        ("nodes", "bias", 4),
    ]:
        for gene in made[genes]:
            gene[key] /= 2 ** max(0, round(math.log2(gain * math.sqrt(width) / 4)))
    return made


def make_draft(
    op: str, made: Json, rows: list[list[float]], rng: Rng, **more: Any
) -> Json:
    targets = [[whole(rng, 0, 1) * 1.0 for _ in range(made["outputs"])] for _ in rows]
    given = {} if op == "predict" else {"targets": targets}
    return {"genome": made, "rows": rows} | given | FIELDS[op] | more


def make_case(
    op: str, name: str, made: Json, count: int = 1, *about: str, **more: Any
) -> Case:
    """A case with `count` rows, for a network of one or two inputs."""
    rows = [row[: made["inputs"]] for row in [[0.75, -0.5], [-1.0, 0.25], [0.5, 1.25]]]
    return Case(name, make_draft(op, made, rows[:count], Rng(count)) | more, about)


def list_layered_cases(op: str, profile: Profile) -> Iterator[Case]:
    case = partial(make_case, op)
    layered = partial(make_unsaturated, Rng(1), profile)
    one = layered([1, 1])
    wide = layered([1, 3])
    softmax = wide | {"softmax": True}
    linear = "activation:identity"
    yield case("one-unit", one)
    yield case("two-inputs", layered([2, 1]))
    yield case("linear-unit", layered([1, 1], "identity"), 1, linear)
    yield case("three-outputs", wide)
    yield case("three-linear", layered([1, 3], "identity"), 1, linear)
    yield case("two-rows", one, 2)
    yield case("hidden-unit", layered([1, 1, 1]))
    # Each z is near 0, so that the errors are still large when they meet.
    fork = [(-1, 1, 1.0), (1, 2, 1.0), (1, 3, 0.5), (2, 0, 1.0), (3, 0, 0.5)]
    centered = map(node, range(4), [-0.75, -0.75, -0.5, -0.25])
    yield case("unit-feeds-two", genome(fork, *centered))
    half = [(-1, 0, 0.5)]
    yield case("gain", genome(half, node(0, 0.25, gain=2.0)))
    yield case("response", genome(half, node(0, 0.25, response=0.5)), 1, "response")
    yield case("link-past-a-layer", genome([(-1, 1, 0.5), (1, 0, -0.75), (-1, 0, 1.0)]))
    for name in profile.gains:  # Some libraries have one activation for all layers.
        about = f"activation:{name}"
        chain = [(-1, 1, 0.75), (1, 0, 0.5)]
        hidden = node(1, 0.125, name)
        if op != "loss":
            yield case(name, genome(chain, hidden), 2, about)
            yield case(
                f"{name}-alone", genome(chain, hidden, node(0, 0.125, name)), 2, about
            )
    yield case("softmax", softmax)
    yield case("far-below", genome([(-1, 0, 1.0)]), rows=[[-1000.0]])
    if op == "predict":
        yield case("softmax-far-above", softmax, rows=[[4000.0]])
    else:
        yield case("cross-entropy", one, loss="cross_entropy")
        yield case("cross-entropy-of-three", wide, loss="cross_entropy")
        yield case("softmax-cross-entropy", softmax, loss="cross_entropy")
    yield from list_large_cases(op, profile)


def list_large_cases(op: str, profile: Profile) -> Iterator[Case]:
    rng = Rng(2)

    def case(
        name: str, sizes: list[int], count: int = 1, output: str = PLAIN, **more: Any
    ) -> Case:
        made = make_unsaturated(rng, profile, sizes, output)
        rows = table(rng, count, sizes[0], 1.0)
        return Case(name, make_draft(op, made, rows, rng, **more))

    yield case("many-inputs", [40, 1])
    yield case("many-outputs", [1, 12])
    yield case("wide-layer", [2, 20, 2])
    yield case("many-layers", [2, 3, 3, 3, 3, 2])
    yield case("deep-chain", [1] * 8)
    if op == "predict":
        return
    gentle: Json = {"rate": 1 / 64} if op == "train" else {}  # No unit may saturate.
    far = [[24.0, -40.0]]
    yield case("far-targets", [1, 2, 2], output="identity", targets=far, **gentle)
    yield case("soft-targets", [1, 2], targets=[[0.25, 0.625]])
    yield case("many-rows", [1, 1], 40, **gentle)
    if op == "train":
        yield case("large-batches", [1, 1], 75, batch=35)
        yield case("many-epochs", [1, 1], 2, epochs=30, **gentle)
        yield case("layered-momentum", [2, 2, 2], 3, epochs=2, momentum=0.5)


def draw_layered_case(op: str, profile: Profile, rng: Rng) -> Json:
    def using(feature: str, chance: float = 0.3) -> bool:
        return feature in profile.features and rng.chance(chance)

    sizes = [whole(rng, 1, 3) for _ in range(whole(rng, 2, 4))]
    usual = [profile.plain("logistic"), profile.plain("identity")]
    made = dense(sizes, rng, rng.choice([*profile.gains, *usual]), rng.choice(usual))
    made["softmax"] = sizes[-1] > 1 and using("softmax")
    if using("graph"):
        made["links"] = [each for each in made["links"] if rng.chance(0.8)]
        for unit in made["nodes"]:
            unit.update(gain=rng.choice([0.5, 1.0, 2.0]), response=sixteenths(rng, 1.5))
    more: Json = {}
    if op != "predict" and using("cross_entropy"):
        more["loss"] = "cross_entropy"
    if op == "train":
        more["rate"] = rng.choice([0.0625, 0.25])
        more["epochs"] = whole(rng, 1, 3)
        more["batch"] = 2 if using("batch") else 1
        more["decay"] = 0.125 if using("decay") else 0.0
        if using("adam"):
            more.update(optimizer="adam", rate=0.0625)
        elif using("momentum", 0.5):
            more["momentum"] = rng.choice([0.5, 0.875])
    return make_draft(op, made, table(rng, whole(rng, 1, 4), sizes[0]), rng, **more)
