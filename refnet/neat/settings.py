"""NEAT's settings, with the values of section 4.1. docs/settings.md describes each."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields

from refnet.errors import RefnetError, require_choice, require_number
from refnet.functions import AGGREGATIONS
from refnet.functions.own import require_activation

LARGEST = 1_000_000  # This is above any useful value, and far from an overflow.
RANGES = {
    "size": (2, LARGEST),
    "start_range": (0, LARGEST),
    "weight_range": (0, LARGEST),
    "step": (0, LARGEST),
    "c1": (0, LARGEST),
    "c2": (0, LARGEST),
    "c3": (0, LARGEST),
    "stagnation": (1, math.inf),
}


@dataclass(frozen=True)
class NeatSettings:
    """A rate or a share is from 0 to 1. A star marks a value that the paper omits."""

    size: int = 150  # genomes in a generation
    minimize: bool = False  # whether a lower fitness is better

    # Networks
    activations: tuple[str, ...] = ("logistic",)  # of hidden nodes
    aggregations: tuple[str, ...] = ("sum",)  # of hidden nodes
    output_activation: str = "logistic"
    logistic_gain: float = 4.9  # Other activations run at gain 1.
    softmax: bool = False
    max_hidden: int = 10_000
    max_links: int = 1_000_000  # including disabled links

    # The first generation
    start_hidden: int = 0  # hidden nodes, in one layer
    start_random: bool = False  # If True, up to that many, linked at random.
    start_density: float = 1.0  # the probability that each link is present
    start_range: float = 1.0  # * Weights are uniform within plus or minus this.

    # Mutation
    weight_rate: float = 0.8  # the share of offspring whose weights are mutated
    replace_rate: float = 0.1  # the share of those weights that are replaced
    weight_range: float = 2.0  # * A new weight is within plus or minus this.
    step: float = 1.0  # * A weight that is not replaced changes by at most this.
    add_node_rate: float = 0.03
    add_link_rate: float = 0.05
    enable_rate: float = 0.01  # *
    delete_link_rate: float = 0.0
    delete_node_rate: float = 0.0
    activation_rate: float = 0.0
    aggregation_rate: float = 0.0

    # Species
    c1: float = 1.0  # the coefficient of excess genes in the distance
    c2: float = 1.0  # the coefficient of disjoint genes
    c3: float = 0.4  # the coefficient of the mean difference in weight
    small_genome: int = 20  # With fewer link genes than this, the distance's N is 1.
    threshold: float = 3.0  # Genomes at a smaller distance are compatible.
    # A species stops breeding after this many generations without improving.
    stagnation: int = 15

    # Breeding
    parent_share: float = 0.2  # * This share of each species, its best, breeds.
    champion_size: int = 6  # The champion of a species this large is copied unchanged.
    crossover_rate: float = 0.75
    interspecies_rate: float = 0.001
    stay_disabled_rate: float = 0.75  # for a gene that is disabled in either parent

    def __post_init__(self) -> None:
        for field in fields(self):
            value = read_setting(field.name, str(field.type), getattr(self, field.name))
            object.__setattr__(self, field.name, value)  # The class is frozen.
        for name in self.activations:
            require_activation("name in activations:", name)
        for name in self.aggregations:
            require_choice("name in aggregations:", name, AGGREGATIONS)
        require_activation("output_activation", self.output_activation)
        require_number("start_hidden", self.start_hidden, 0, self.max_hidden, True)
        if self.start_random and not self.start_hidden:
            raise RefnetError("start_random needs a start_hidden of at least 1")

    def get_gain(self, activation: str) -> float:
        return self.logistic_gain if activation == "logistic" else 1.0


def read_setting(name: str, kind: str, value: object) -> object:
    """Check a setting's type and range, and return it as a plain Python value."""
    if kind == "bool":
        if value not in (True, False):
            raise RefnetError(f"{name} must be True or False, not {value!r}")
        return bool(value)
    if kind in ("int", "float"):
        is_fraction = name.endswith(("_rate", "_share", "_density"))
        low, high = RANGES.get(name, (0, 1 if is_fraction else math.inf))
        number = require_number(name, value, low, high, whole=kind == "int")
        return int(number) if kind == "int" else float(number)
    if kind == "tuple[str, ...]":
        if not isinstance(value, (list, tuple)) or not value:
            raise RefnetError(f"{name} must be a list of names, not {value!r}")
        return tuple(value)
    return value
