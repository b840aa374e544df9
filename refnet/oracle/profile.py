"""What an implementation can do, and which conventions it follows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

Json = dict[str, Any]
PROTOCOL = 1
TOLERANCES = {32: 1e-4, 64: 1e-10}  # by the bits of a float
# A larger error means a different activation function.
MAX_ACTIVATION_ERROR = 0.02

# A request has these values, unless its case varies one or the adapter declares its
# own.
SETTINGS: Json = {
    "c1": 1.0,
    "c2": 1.0,
    "c3": 0.4,
    "small_genome": 20,
    "threshold": 3.0,
    "stay_disabled_rate": 0.75,
    "weight_rate": 0.8,
    "replace_rate": 0.1,
    "step": 0.25,
    "weight_range": 0.5,
    "add_node_rate": 0.03,
    "add_link_rate": 0.05,
    "crossover_rate": 0.75,
    "interspecies_rate": 0.001,
    "parent_share": 0.2,
    "champion_size": 6,
    "stagnation": 15,
}


@dataclass(frozen=True)
class Profile:
    name: str
    operations: list[str]
    rounding: float  # the error that the declared precision allows
    activation_error: float  # the declared `tolerance` of approximate activations
    features: set[str]  # includes "activation:NAME" and "aggregation:NAME"
    gains: dict[str, float | None]  # for each activation; None means any gain
    aggregations: list[str]
    conventions: Json
    settings: Json  # the settings that the implementation cannot change

    def choose_activation(self, preferred: str) -> str:
        """Choose a declared activation for a unit whose activation is not tested."""
        names = [preferred, "logistic", *self.gains]
        return next(name for name in names if name in self.gains)

    def follows(self, convention: str, choice: str) -> bool:
        return bool(self.conventions[convention] == choice)

    def with_declaration(self, more: Json) -> Profile:
        """Return a copy of the profile with some more keys of a handshake applied."""
        return replace(
            self,
            rounding=TOLERANCES.get(more.get("precision", 0), self.rounding),
            activation_error=more.get("tolerance", self.activation_error),
            gains=self.gains | more.get("activations", {}),
            conventions=self.conventions | more.get("conventions", {}),
            settings=self.settings | more.get("settings", {}),
        )
