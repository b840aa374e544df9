"""Saving and loading, in the versioned JSON of docs/files.md. It never runs code."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, Callable, NamedTuple, cast

from refnet.disk import PathLike, read_text, write_text
from refnet.errors import RefnetError
from refnet.files import networks, populations, searches
from refnet.files.fields import Fields, parse
from refnet.files.neat_python import network_from_export
from refnet.neat.genome import Genome, validate
from refnet.network import Network
from refnet.search.population import Population
from refnet.search.tuning import Tuning

MAX_BYTES = 500_000_000  # Parsing takes several times as much memory.


class Kind(NamedTuple):
    name: str
    type: type
    version: int  # the one that is written. `from_json` reads the earlier ones too.
    to_json: Callable[[Any], dict[str, Any]]
    from_json: Callable[[Fields], Any]


def kinds() -> Iterator[Kind]:
    """What can be saved. The later kinds are imported only when they are reached."""
    yield Kind(
        "network", Network, 1, networks.network_to_json, networks.network_from_json
    )
    yield Kind("genome", dict, 1, networks.genome_to_json, networks.genome_from_json)
    yield Kind(
        "population",
        Population,
        populations.VERSION,
        populations.population_to_json,
        populations.population_from_json,
    )
    yield Kind("tuning", Tuning, 1, searches.tuning_to_json, searches.tuning_from_json)

    from refnet.files.models import VERSION, model_from_json, model_to_json
    from refnet.tables.model import Model

    yield Kind("model", Model, VERSION, model_to_json, model_from_json)

    from refnet.files.continuous import continuous_from_json, continuous_to_json
    from refnet.files.novelty import novelty_from_json, novelty_to_json
    from refnet.variants.continuous import Continuous
    from refnet.variants.novelty import NoveltySearch

    yield Kind("continuous", Continuous, 1, continuous_to_json, continuous_from_json)
    yield Kind("novelty", NoveltySearch, 1, novelty_to_json, novelty_from_json)


def save(thing: object, path: PathLike) -> None:
    """Save a network, a genome, a run or a table model, atomically."""
    text = json.dumps(to_document(thing), allow_nan=False) + "\n"
    if len(text) > MAX_BYTES:  # Never write a file that `load` would refuse.
        limit = f"{MAX_BYTES / 1e6:g} MB"
        raise RefnetError(f"{path}: would be larger than the limit of {limit}")
    write_text(path, text)


def load(path: PathLike) -> Any:
    """Load what `save` wrote, or a network that neat-python exported."""
    text = read_text(path, MAX_BYTES)
    try:
        return from_document(parse(text))
    except RefnetError as error:
        raise RefnetError(f"{path}: {error}") from None


def to_document(thing: object) -> dict[str, Any]:
    if isinstance(thing, dict):
        validate(cast(Genome, thing))  # Anyone may have edited these dicts.
    for kind in kinds():
        if isinstance(thing, kind.type):
            head = {"format": "refnet", "version": kind.version, "kind": kind.name}
            return head | kind.to_json(thing)
    raise RefnetError(f"cannot save a {type(thing).__name__}, only {kind_names()}")


def from_document(data: Any) -> Any:
    if isinstance(data, dict) and "network_type" in data:
        return network_from_export(Fields(data))
    if not isinstance(data, dict) or data.get("format") != "refnet":
        raise RefnetError("neither a refnet file nor a network exported by neat-python")
    fields = Fields(data)
    version = fields.whole("version", 1)
    for kind in kinds():
        if kind.name == fields.text("kind"):
            if version > kind.version:
                newer = f"format version {version} is newer than this refnet reads"
                raise RefnetError(f"{newer}; upgrade it")
            return kind.from_json(fields)
    fields.refuse("kind", kind_names())


def kind_names() -> str:
    return "one of " + ", ".join(kind.name for kind in kinds())
