"""What a run starts from: only the numbers of inputs and outputs, or an ancestor."""

from __future__ import annotations

from itertools import count

from refnet.errors import RefnetError, require_number
from refnet.neat.genome import Genome, link_gene, make_gene_from_unit, validate
from refnet.neat.innovation import Innovations
from refnet.network import Network, input_ids
from refnet.rng import Rng
from refnet.search.breeding import mutate
from refnet.search.settings import Settings

MAX_GENES = 4_000_000  # A run must fit in memory, and in a file.
EXTRA_GENOMES = 10  # A run also holds some genomes outside its generation: finalists.


def make_origin(
    ancestor: Genome | Network | None,
    inputs: int | None,
    outputs: int | None,
    recurrent: bool,
    settings: Settings,
) -> Genome:
    """The genome that the first generation is made from."""
    if ancestor is None:
        origin = make_blank_genome(inputs, outputs, recurrent, settings)
    else:
        origin = read_ancestor(ancestor, inputs, outputs, recurrent, settings)
    require_room(count_first_genes(origin, settings), settings)
    return origin


def make_blank_genome(
    inputs: int | None, outputs: int | None, recurrent: bool, settings: Settings
) -> Genome:
    """Make a genome with no genes. It only says what form the first genomes have."""
    fewest = 2 if settings.softmax else 1
    return {
        "inputs": int(require_number("inputs", inputs, 1, whole=True)),
        "outputs": int(require_number("outputs", outputs, fewest, whole=True)),
        "recurrent": bool(recurrent),
        "softmax": settings.softmax,
        "nodes": {},
        "links": {},
    }


def read_ancestor(
    ancestor: Genome | Network,
    inputs: int | None,
    outputs: int | None,
    recurrent: bool,
    settings: Settings,
) -> Genome:
    """Turn the ancestor into a genome, and add any inputs and outputs that it lacks."""
    if not isinstance(ancestor, (Network, dict)):
        wanted = "a genome or a network, such as result.network"
        raise RefnetError(f"ancestor must be {wanted}, not {ancestor!r:.40}")
    genome = encode_network(ancestor) if isinstance(ancestor, Network) else ancestor
    validate(genome)
    validate_to_breed(genome)
    # An argument or a setting that is left at its default is taken from the ancestor.
    activation = settings.output_activation
    asked = None if activation == Settings.output_activation else activation
    for name, given, own in [
        ("recurrent", recurrent or None, genome["recurrent"]),
        ("softmax", settings.softmax or None, genome["softmax"]),
        ("output_activation", asked, genome["nodes"][0]["activation"]),
    ]:
        if given is not None and given != own:
            raise RefnetError(f"the ancestor has {name}={own!r}, not {given!r}")
    inputs = require_size("inputs", inputs, genome["inputs"])
    outputs = require_size("outputs", outputs, genome["outputs"])
    require_room(inputs * outputs - genome["inputs"] * genome["outputs"], settings)
    return widen_genome(genome, inputs, outputs)


def require_size(name: str, given: int | None, own: int) -> int:
    """A task may have more inputs or outputs than its ancestor, but not fewer."""
    size = own if given is None else int(require_number(name, given, 1, whole=True))
    if size < own:
        raise RefnetError(f"the ancestor has {own} {name}, and the task only {size}")
    return size


def widen_genome(genome: Genome, inputs: int, outputs: int) -> Genome:
    """Copy a genome, with more inputs and outputs. The new links have weight 0."""
    added = outputs - genome["outputs"]

    def renumber(id: int) -> int:
        return id + added if id >= genome["outputs"] else id

    nodes = {renumber(id): node.copy() for id, node in genome["nodes"].items()}
    for id in range(genome["outputs"], outputs):
        nodes[id] = {**nodes[0], "bias": 0.0}
    links = {}
    for number, link in genome["links"].items():
        ends = renumber(link["source"]), renumber(link["target"])
        links[number] = link_gene(*ends, link["weight"], link["enabled"])
    numbers = count(max(links, default=-1) + 1)
    for target in range(outputs):
        for source in input_ids(inputs):
            if target >= genome["outputs"] or source < -genome["inputs"]:
                links[next(numbers)] = link_gene(source, target, 0.0)
    sized: Genome = {**genome, "inputs": inputs, "outputs": outputs}
    return {**sized, "nodes": nodes, "links": links}


def validate_to_breed(genome: Genome) -> None:
    """A disabled link may be enabled again, so it must not close a cycle either."""
    links = genome["links"].copy()
    for number, link in links.items():
        if not link["enabled"]:
            links[number] = {**link, "enabled": True}
    validate({**genome, "links": links})


def encode_network(network: Network) -> Genome:
    """A gene for each unit and link. The outputs get the ids 0, 1, ..."""
    ids = input_ids(network.inputs)
    hidden_ids = count(len(network.outputs))
    output_ids = {position: id for id, position in enumerate(network.outputs)}
    for position in range(network.inputs, network.inputs + len(network.units)):
        ids.append(output_ids[position] if position in output_ids else next(hidden_ids))
    nodes = {}
    links = []
    for id, unit in zip(ids[network.inputs :], network.units):
        nodes[id] = make_gene_from_unit(unit)
        links += [link_gene(ids[link.source], id, link.weight) for link in unit.links]
    return {
        "inputs": network.inputs,
        "outputs": len(network.outputs),
        "recurrent": network.recurrent,
        "softmax": network.softmax,
        "nodes": nodes,
        "links": dict(enumerate(links)),
    }


def breed_descendants(
    ancestor: Genome, settings: Settings, rng: Rng, innovations: Innovations
) -> list[Genome]:
    """A first generation: the ancestor itself, and its mutated children."""
    others = range(settings.size - 1)
    return [ancestor] + [mutate(ancestor, settings, rng, innovations) for _ in others]


def count_first_genes(like: Genome, settings: Settings) -> int:
    """About how many genes each genome of the first generation has."""
    if like["nodes"]:
        return len(like["nodes"]) + len(like["links"])
    hidden = settings.start_hidden
    nodes = hidden + like["outputs"]
    links = like["inputs"] * (hidden or like["outputs"]) + hidden * like["outputs"]
    if settings.start_random:
        links = nodes * (like["inputs"] + hidden) // 2
    return nodes + links


def require_room(genes: int, settings: Settings) -> None:
    """Refuse a generation that would fill the memory, or could not be saved."""
    total = (settings.size + EXTRA_GENOMES) * genes
    if total > MAX_GENES:
        fault = f"would hold {total:,} genes, and the limit is {MAX_GENES:,}"
        raise RefnetError(f"a run of this size, inputs and outputs {fault}")
