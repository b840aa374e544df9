"""A network or a genome as a graph, from which formulas and drawings are made.

vertex    an input or a unit
edge      a link
symbol    x1 for the input with id -1, y0 for the output 0, h3 for the hidden unit 3
dead end  a unit that no output depends on
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Optional, Union

from refnet.errors import RefnetError
from refnet.neat.genome import Genome, order_nodes, validate
from refnet.network import Network, Unit, input_ids
from refnet.pictures.markup import format_count

Drawable = Union[Network, Genome]
Captions = Optional[Sequence[str]]  # the user's names for the inputs or the outputs


class Vertex(NamedTuple):
    role: str  # "input", "hidden", "dead end" or "output"
    symbol: str
    name: str = ""  # the name that the user gave, if any
    unit: Unit | None = None

    def full_name(self) -> str:
        return f"{self.symbol} ({self.name})" if self.name else self.symbol


class Edge(NamedTuple):
    source: int  # The source and the target are ids.
    target: int
    weight: float
    enabled: bool = True


class Wiring:
    """The vertices and edges of a network or a genome.

    `vertices` is a dict by id. The inputs come first, and then the units in the order
    in which they are computed.
    """

    def __init__(
        self,
        network_or_genome: Drawable,
        input_names: Captions = None,
        output_names: Captions = None,
    ) -> None:
        if isinstance(network_or_genome, Network):
            self.read_network(network_or_genome)
        elif isinstance(network_or_genome, dict) and "nodes" in network_or_genome:
            self.read_genome(network_or_genome)
        else:
            kind = type(network_or_genome).__name__
            raise RefnetError(f"expected a network or a genome, not a {kind}")
        self.incoming = index_incoming_weights(
            self.units, (e for e in self.edges if e.enabled)
        )
        needed = order_nodes(self.outputs, self.incoming, recurrent=True)
        order = list(self.units)
        if self.kind == "genome":
            # Use the order of the decoded network, and put the dead ends last.
            order = needed + order_nodes(order, self.incoming, recurrent=True)

        names = assign_names(self.inputs, input_names, "input")
        names.update(assign_names(self.outputs, output_names, "output"))
        roles = dict.fromkeys(self.inputs, "input")
        roles.update(dict.fromkeys(order, "dead end"))
        roles.update(dict.fromkeys(needed, "hidden"))
        roles.update(dict.fromkeys(self.outputs, "output"))
        self.vertices: dict[int, Vertex] = {}
        for id, role in roles.items():
            letters = make_symbol(id, is_output=role == "output")
            name = names.get(id, "")
            self.vertices[id] = Vertex(role, letters, name, self.units.get(id))

    def read_network(self, network: Network) -> None:
        ids = network.ids()
        self.kind = "network"
        self.recurrent = network.recurrent
        self.softmax = network.softmax
        self.inputs = ids[: network.inputs]
        self.outputs = [ids[position] for position in network.outputs]
        self.units = {unit.id: unit for unit in network.units}
        self.edges = [
            Edge(ids[link.source], unit.id, link.weight)
            for unit in network.units
            for link in unit.links
        ]

    def read_genome(self, genome: Genome) -> None:
        validate(genome)
        nodes = genome["nodes"]
        self.kind = "genome"
        self.recurrent = genome["recurrent"]
        self.softmax = genome["softmax"]
        self.inputs = input_ids(genome["inputs"])
        self.outputs = list(range(genome["outputs"]))
        self.units = {id: Unit(id, links=[], **gene) for id, gene in nodes.items()}
        self.edges = [Edge(**gene) for gene in genome["links"].values()]

    def list_ids(self, role: str) -> list[int]:
        return [id for id, vertex in self.vertices.items() if vertex.role == role]

    def count_working_links(self) -> int:
        """Count the links that are enabled and do not lead into a dead end."""
        dead_ends = set(self.list_ids("dead end"))
        return sum(edge.enabled and edge.target not in dead_ends for edge in self.edges)

    def summary(self) -> str:
        """Give the size in one line. Dead ends and disabled links are counted apart."""
        kind = "Recurrent" if self.recurrent else "Feed-forward"
        counts = [
            format_count(len(self.inputs), "input"),
            format_count(len(self.list_ids("hidden")), "hidden unit"),
            format_count(
                len(self.outputs), "softmax output" if self.softmax else "output"
            ),
            format_count(self.count_working_links(), "link"),
        ]
        idle = {
            "disabled link": sum(not edge.enabled for edge in self.edges),
            "dead end": len(self.list_ids("dead end")),
        }
        also = [format_count(count, noun) for noun, count in idle.items() if count]
        line = f"{kind} {self.kind}: {', '.join(counts)}"
        if also:
            line += f"; also {' and '.join(also)}"
        return line + "."


def make_symbol(id: int, is_output: bool) -> str:
    if id < 0:
        return f"x{-id}"
    return f"y{id}" if is_output else f"h{id}"


def index_incoming_weights(
    units: Iterable[int], edges: Iterable[Edge]
) -> dict[int, dict[int, float]]:
    """Map the id of each unit to a dict of its incoming weights, by source id."""
    by_target: dict[int, dict[int, float]] = {id: {} for id in units}
    for edge in edges:
        weights = by_target[edge.target]
        weights[edge.source] = weights.get(edge.source, 0.0) + edge.weight
    return by_target


def assign_names(ids: list[int], names: Captions, noun: str) -> dict[int, str]:
    if names is None:
        return {}
    if len(names) != len(ids):
        given = format_count(len(names), "name")
        raise RefnetError(
            f"{noun}_names has {given} for {format_count(len(ids), noun)}"
        )
    return dict(zip(ids, map(str, names)))
