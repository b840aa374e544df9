"""The cases that the operations `predict`, `loss`, `gradient` and `train` share.

Each draft has a genome, which tailoring turns into a network.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from refnet.oracle.drafts import (
    PLAIN,
    Wire,
    draw_sixteenths,
    draw_table,
    draw_whole,
    make_genome,
    make_node,
)
from refnet.oracle.profile import Json, Profile
from refnet.oracle.section import Cases
from refnet.rng import Rng

# Each operation's other fields, with their simplest values.
FIELDS: dict[str, Json] = {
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


def draw_dense(
    sizes: Sequence[int], rng: Rng, hidden: str = PLAIN, output: str = PLAIN
) -> Json:
    """Draw a layered genome in which no weight is small enough to hide a fault."""

    def draw_weight() -> float:
        return rng.choice([-1, 1]) * draw_whole(rng, 4, 16) / 16

    wires: list[Wire] = []
    nodes: list[Json] = []
    below = range(-1, -sizes[0] - 1, -1)
    for depth, size in enumerate(sizes[1:], 2):
        is_last = depth == len(sizes)
        first = 0 if is_last else sizes[-1] + len(nodes)
        kind = output if is_last else hidden
        layer = range(first, first + size)
        nodes += [make_node(id, draw_weight(), kind) for id in layer]
        wires += [(source, id, draw_weight()) for id in layer for source in below]
        below = layer
    return make_genome(wires, *nodes, outputs=sizes[-1])


def draw_unsaturated(
    rng: Rng, profile: Profile, sizes: list[int], output: str = PLAIN
) -> Json:
    """Draw a layered genome whose weights are too small to saturate a unit.

    The weights are divided by a power of 2, so that they stay exact in 32 bits.
    """
    genome = draw_dense(sizes, rng, output=output)
    gain = profile.gains.get(profile.choose_activation("logistic")) or 1.0
    for genes, key, width in [
        ("links", "weight", max(sizes[:-1])),
        ("nodes", "bias", 4),
    ]:
        for gene in genome[genes]:
            gene[key] /= 2 ** max(0, round(math.log2(gain * math.sqrt(width) / 4)))
    return genome


def make_draft(
    op: str, genome: Json, rows: list[list[float]], rng: Rng, **more: Any
) -> Json:
    targets = [
        [draw_whole(rng, 0, 1) * 1.0 for _ in range(genome["outputs"])] for _ in rows
    ]
    given = {} if op == "predict" else {"targets": targets}
    return {"genome": genome, "rows": rows} | given | FIELDS[op] | more


def make_small_draft(op: str, genome: Json, count: int = 1, **more: Any) -> Json:
    """Make a draft with `count` rows, for a network of one or two inputs."""
    rows = [
        row[: genome["inputs"]] for row in [[0.75, -0.5], [-1.0, 0.25], [0.5, 1.25]]
    ]
    return make_draft(op, genome, rows[:count], Rng(count)) | more


def list_layered_cases(op: str, profile: Profile) -> Cases:
    draft = partial(make_small_draft, op)
    layered = partial(draw_unsaturated, Rng(1), profile)
    one = layered([1, 1])
    wide = layered([1, 3])
    softmax = wide | {"softmax": True}
    linear = ["activation:identity"]
    # The biases keep each z near 0, so that the errors are still large when they meet.
    fork = [(-1, 1, 1.0), (1, 2, 1.0), (1, 3, 0.5), (2, 0, 1.0), (3, 0, 0.5)]
    centered = map(make_node, range(4), [-0.75, -0.75, -0.5, -0.25])
    half = [(-1, 0, 0.5)]
    cases = {
        "one-unit": draft(one),
        "two-inputs": draft(layered([2, 1])),
        "linear-unit": draft(layered([1, 1], "identity"), about=linear),
        "three-outputs": draft(wide),
        "three-linear": draft(layered([1, 3], "identity"), about=linear),
        "two-rows": draft(one, 2),
        "hidden-unit": draft(layered([1, 1, 1])),
        "unit-feeds-two": draft(make_genome(fork, *centered)),
        "gain": draft(make_genome(half, make_node(0, 0.25, gain=2.0))),
        "response": draft(
            make_genome(half, make_node(0, 0.25, response=0.5)), about=["response"]
        ),
        "link-past-a-layer": draft(
            make_genome([(-1, 1, 0.5), (1, 0, -0.75), (-1, 0, 1.0)])
        ),
    }
    chain = [(-1, 1, 0.75), (1, 0, 0.5)]
    for name in profile.gains if op != "loss" else []:
        about = [f"activation:{name}"]
        hidden = make_node(1, 0.125, name)
        cases[name] = draft(make_genome(chain, hidden), 2, about=about)
        # Some libraries have one activation for all layers.
        alone = make_genome(chain, hidden, make_node(0, 0.125, name))
        cases[f"{name}-alone"] = draft(alone, 2, about=about)
    cases |= {
        "softmax": draft(softmax),
        "far-below": draft(make_genome([(-1, 0, 1.0)]), rows=[[-1000.0]]),
    }
    if op == "predict":
        cases["softmax-far-above"] = draft(softmax, rows=[[4000.0]])
    else:
        cases |= {
            "cross-entropy": draft(one, loss="cross_entropy"),
            "cross-entropy-of-three": draft(wide, loss="cross_entropy"),
            "softmax-cross-entropy": draft(softmax, loss="cross_entropy"),
        }
    return cases | list_large_cases(op, profile)


def list_large_cases(op: str, profile: Profile) -> Cases:
    rng = Rng(2)

    def draw_draft(
        sizes: list[int], count: int = 1, output: str = PLAIN, **more: Any
    ) -> Json:
        genome = draw_unsaturated(rng, profile, sizes, output)
        rows = draw_table(rng, count, sizes[0], 1.0)
        return make_draft(op, genome, rows, rng, **more)

    cases = {
        "many-inputs": draw_draft([40, 1]),
        "many-outputs": draw_draft([1, 12]),
        "wide-layer": draw_draft([2, 20, 2]),
        "many-layers": draw_draft([2, 3, 3, 3, 3, 2]),
        "deep-chain": draw_draft([1] * 8),
    }
    # A low rate keeps training from saturating a unit.
    gentle: Json = {"rate": 1 / 64} if op == "train" else {}
    if op != "predict":
        cases |= {
            "far-targets": draw_draft(
                [1, 2, 2], output="identity", targets=[[24.0, -40.0]], **gentle
            ),
            "soft-targets": draw_draft([1, 2], targets=[[0.25, 0.625]]),
            "many-rows": draw_draft([1, 1], 40, **gentle),
        }
    if op == "train":
        cases |= {
            "large-batches": draw_draft([1, 1], 75, batch=35),
            "many-epochs": draw_draft([1, 1], 2, epochs=30, **gentle),
            "layered-momentum": draw_draft([2, 2, 2], 3, epochs=2, momentum=0.5),
        }
    return cases


def draw_layered_case(op: str, profile: Profile, rng: Rng) -> Json:
    def is_using(feature: str, chance: float = 0.3) -> bool:
        return feature in profile.features and rng.chance(chance)

    sizes = [draw_whole(rng, 1, 3) for _ in range(draw_whole(rng, 2, 4))]
    usual = [
        profile.choose_activation("logistic"),
        profile.choose_activation("identity"),
    ]
    genome = draw_dense(
        sizes, rng, rng.choice([*profile.gains, *usual]), rng.choice(usual)
    )
    genome["softmax"] = sizes[-1] > 1 and is_using("softmax")
    if is_using("graph"):
        genome["links"] = [each for each in genome["links"] if rng.chance(0.8)]
        for unit in genome["nodes"]:
            unit.update(
                gain=rng.choice([0.5, 1.0, 2.0]), response=draw_sixteenths(rng, 1.5)
            )
    more: Json = {}
    if op != "predict" and is_using("cross_entropy"):
        more["loss"] = "cross_entropy"
    if op == "train":
        more["rate"] = rng.choice([0.0625, 0.25])
        more["epochs"] = draw_whole(rng, 1, 3)
        more["batch"] = 2 if is_using("batch") else 1
        more["decay"] = 0.125 if is_using("decay") else 0.0
        if is_using("adam"):
            more.update(optimizer="adam", rate=0.0625)
        elif is_using("momentum", 0.5):
            more["momentum"] = rng.choice([0.5, 0.875])
    return make_draft(
        op, genome, draw_table(rng, draw_whole(rng, 1, 4), sizes[0]), rng, **more
    )
