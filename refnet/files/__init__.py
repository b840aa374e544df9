"""Save and load the versioned JSON files of docs/files.md. Loading never runs code."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any, Callable, NamedTuple, cast

from refnet.disk import PathLike, read_text, write_text
from refnet.errors import RefnetError
from refnet.files import networks, populations, searches
from refnet.files.fields import Fields, parse_json
from refnet.files.neat_python import network_from_export
from refnet.neat.genome import Genome, validate
from refnet.network import Network
from refnet.search.population import Population
from refnet.search.tuning import Tuning

MAX_BYTES = 500_000_000  # Parsing takes several times as much memory.


class Kind(NamedTuple):
    """One kind of saved file, and the functions that write and read it."""

    name: str
    type: type
    # The version that is written. `from_json` also reads earlier versions.
    version: int
    to_json: Callable[[Any], dict[str, Any]]
    from_json: Callable[[Fields], Any]


def list_kinds() -> Iterator[Kind]:
    """Yield each kind of file. The later kinds are imported only when needed."""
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
    """Save a network, a genome, a table model or a search as a JSON file.

    The save is atomic: if it fails or is interrupted, an earlier file at the path is
    unchanged. The current values of a recurrent network's units are not saved.
    `RefnetError` is raised if the file cannot be written, or would be larger than 500
    MB.

    Args:
        thing: A `Network`, a genome, a `Population`, a loaded checkpoint of `tune`, a
            table model, a continuous-time network or a novelty search.
        path: The file to write. Its folder must exist. An existing file is replaced.
    """
    text = json.dumps(to_document(thing), allow_nan=False) + "\n"
    if len(text) > MAX_BYTES:  # Never write a file that `load` would refuse.
        raise RefnetError(
            f"{path}: the file would be larger than the limit of {MAX_BYTES / 1e6:g} MB"
        )
    write_text(path, text)


def load(path: PathLike) -> Any:
    """Load a file that `save` wrote, or a network that neat-python exported.

    Files from earlier versions of refnet also load. Loading never runs code from the
    file. If the file is damaged, or has a newer or unknown format, `RefnetError` names
    the file and the cause.

    Args:
        path: The JSON file to read. It may have up to 500 MB.

    Returns:
        An object of the kind that was saved. A file from neat-python gives a `Network`,
        or a `Continuous` if it holds a continuous-time network.
    """
    text = read_text(path, MAX_BYTES)
    try:
        return from_document(parse_json(text))
    except RefnetError as error:
        raise RefnetError(f"{path}: {error}") from None


def to_document(thing: object) -> dict[str, Any]:
    """Convert anything that can be saved to the JSON object of its file."""
    if isinstance(thing, dict):
        # A genome is plain dicts, which the user may have edited.
        validate(cast(Genome, thing))
    for kind in list_kinds():
        if isinstance(thing, kind.type):
            head = {"format": "refnet", "version": kind.version, "kind": kind.name}
            return head | kind.to_json(thing)
    raise RefnetError(f"cannot save a {type(thing).__name__}, only {describe_kinds()}")


def from_document(data: Any) -> Any:
    """Build the object that a parsed JSON file describes."""
    if isinstance(data, dict) and "network_type" in data:
        return network_from_export(Fields(data))
    if not isinstance(data, dict) or data.get("format") != "refnet":
        raise RefnetError(
            "this is neither a refnet file nor a network exported by neat-python"
        )
    fields = Fields(data)
    version = fields.whole("version", 1)
    for kind in list_kinds():
        if kind.name == fields.text("kind"):
            if version > kind.version:
                raise RefnetError(
                    f"format version {version} is newer than this release of refnet "
                    "can read; upgrade refnet"
                )
            return kind.from_json(fields)
    fields.refuse("kind", describe_kinds())


def describe_kinds() -> str:
    return "one of " + ", ".join(kind.name for kind in list_kinds())
