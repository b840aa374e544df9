"""The default search's settings: NEAT's settings, some retuned, and a few additions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Union

from refnet.errors import require_choice
from refnet.neat.settings import NeatSettings
from refnet.search.names import require_setting


@dataclass(frozen=True)
class Settings(NeatSettings):
    """The settings of a run. docs/settings.md describes each setting.

    Give the settings that differ from the default as keywords, as in
    `Settings(size=300)`. `PRESETS["default"]` and `PRESETS["paper"]` are two ready
    `Settings`. A misspelt name or a value out of range is refused.
    """

    logistic_gain: float = 5.0
    start_range: float = 0.7
    weight_rate: float = 0.95
    replace_rate: float = 0.02
    weight_range: float = 3.0
    step: float = 0.3
    add_node_rate: float = 0.01
    add_link_rate: float = 0.55
    c3: float = 1.2
    small_genome: int = 1_000_000
    threshold: float = 5.0
    stagnation: int = 12
    parent_share: float = 0.1
    crossover_rate: float = 0.6

    # Additions. Each is off at 0.
    tuning: bool = True  # whether weights are fitted by the evolution strategy
    finalists: int = 5  # the best networks, which are scored again in case of noise
    add_side_node_rate: float = 0.3
    growth: int = 3  # A genome may have this many more hidden nodes than the best.
    round_size: int = 16  # networks that `evolve` scores at a time
    species_target: int = 5  # The threshold moves towards this many species.

    def __new__(cls, /, *values: Any, **changes: Any) -> Settings:
        """Give a more helpful message for a wrong name than Python would."""
        known = {field.name: None for field in fields(cls)}
        for name in changes:
            require_setting(name, known)
        return super().__new__(cls)

    def changed(self, /, **changes: Any) -> Settings:
        """Copy these settings, with some changes.

        Args:
            changes: The new values, as keywords.

        Returns:
            A new `Settings`.
        """
        return replace(self, **changes)

    def is_plain_neat(self) -> bool:
        """Whether every addition is off."""
        return not any(getattr(self, name) for name in ADDITIONS)


PAPER = asdict(NeatSettings())
ADDITIONS = [field.name for field in fields(Settings) if field.name not in PAPER]
PRESETS = {
    "default": Settings(),
    "paper": Settings().changed(**PAPER, **dict.fromkeys(ADDITIONS, 0)),
}

SettingsLike = Union[Settings, str, Mapping[str, Any]]


def as_settings(settings: SettingsLike) -> Settings:
    """Accept a preset's name, a dict of changes to the default, or a `Settings`."""
    if isinstance(settings, Settings):
        return settings
    if isinstance(settings, Mapping):
        return Settings().changed(**settings)
    require_choice("preset", settings, PRESETS)
    return PRESETS[settings]
