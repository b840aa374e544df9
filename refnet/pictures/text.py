"""A network as formulas, and its forward pass as a tutorial would work it out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from refnet.network import Network, Unit
from refnet.pictures.markup import spell_controls
from refnet.pictures.wiring import Captions, Drawable, Wiring

LINE_LETTERS = 88
MAX_LISTED = 2500  # inputs, units and links together: some 500 lines


def describe(
    network_or_genome: Drawable,
    input_names: Captions = None,
    output_names: Captions = None,
) -> str:
    """A summary, then each unit as a formula, then the disabled links."""
    wiring = Wiring(network_or_genome, input_names, output_names)
    vertices = wiring.vertices
    lines = [wiring.summary()]
    if len(vertices) + len(wiring.edges) > MAX_LISTED:
        return f"{lines[0]}\nIt is too large to list."
    for start, ids in [("Inputs: ", wiring.inputs), ("Outputs: ", wiring.outputs)]:
        if any(vertices[id].name for id in ids):
            lines.append(join_names(start, [vertices[id].full_name() for id in ids]))
    if wiring.recurrent:
        lines.append("A mark, as in y0', means the value one step before.")

    lines.append("")
    symbols = operands(wiring)
    for vertex in vertices.values():
        if vertex.unit is not None:
            pieces = z_formula(wiring, vertex.unit, symbols)
            pieces[-1] += ")  # a dead end" if vertex.role == "dead end" else ")"
            start = f"{vertex.symbol} = {vertex.unit.activation}("
            lines.append(wrapped(start, pieces))
    if wiring.softmax:
        outputs = [vertices[id].symbol for id in wiring.outputs]
        lines.append(join_names("outputs = softmax(", outputs) + ")")

    disabled = [
        f"{vertices[source].symbol} -> {vertices[target].symbol} ({weight:g})"
        for source, target, weight, enabled in wiring.edges
        if not enabled
    ]
    if disabled:
        lines += ["", join_names("Disabled: ", disabled)]
    return "\n".join(lines)


def trace(
    network: Network,
    inputs: Sequence[float],
    input_names: Captions = None,
    output_names: Captions = None,
) -> str:
    """Activate the network once, and show how each unit got its value."""
    wiring = Wiring(network, input_names, output_names)
    before = network.values
    outputs = network.activate(inputs)
    values = network.values  # Every z and value below is the forward pass's own.
    read = [*inputs, *before[network.inputs :]] if network.recurrent else values
    numbers = dict(zip(network.ids(), map(bracket_negative, read)))
    symbols = operands(wiring)

    lines = [join_names("Input: ", list_equations(wiring, wiring.inputs, inputs))]
    for unit, value in zip(network.units, values[network.inputs :]):
        result = f"  {wiring.vertices[unit.id].symbol} = "
        first = "z = ".rjust(len(result))
        further = "= ".rjust(len(result))
        lines += ["", wrapped(first, z_formula(wiring, unit, symbols))]
        if unit.links:
            lines.append(wrapped(further, z_formula(wiring, unit, numbers)))
        lines.append(f"{further}{unit.z:g}")
        lines.append(f"{result}{unit.activation}({unit.z:g}) = {value:g}")
    start = "Output, after softmax: " if network.softmax else "Output: "
    lines += ["", join_names(start, list_equations(wiring, wiring.outputs, outputs))]
    return "\n".join(lines)


def operands(wiring: Wiring) -> dict[int, str]:
    """Each symbol as a formula reads it. Recurrent units read previous values."""
    symbols = {id: vertex.symbol for id, vertex in wiring.vertices.items()}
    if wiring.recurrent:
        for id in wiring.units:
            symbols[id] += "'"
    return symbols


def list_equations(
    wiring: Wiring, ids: list[int], numbers: Sequence[float]
) -> list[str]:
    names = [wiring.vertices[id].full_name() for id in ids]
    return [f"{name} = {number:g}" for name, number in zip(names, numbers)]


def z_formula(wiring: Wiring, unit: Unit, written: Mapping[int, str]) -> list[str]:
    """gain * (bias + response * sum(weight * value)), less what changes nothing."""
    weights = wiring.incoming[unit.id]
    sources = sorted(weights, key=lambda id: (id >= 0, abs(id)))  # x1 first
    if unit.aggregation == "sum" and unit.response == 1:
        pieces = [f"{unit.bias:g}"]
        pieces += [f"{signed(weights[id])}*{written[id]}" for id in sources]
    else:
        terms = [f"{weights[id]:g}*{written[id]}" for id in sources]
        factor = "+" if unit.response == 1 else f"{signed(unit.response)} *"
        pieces = add_commas(terms) or [""]
        pieces[0] = f"{unit.bias:g} {factor} {unit.aggregation}({pieces[0]}"
        pieces[-1] += ")"
    if unit.gain != 1:
        pieces[0] = f"{unit.gain:g} * ({pieces[0]}"
        pieces[-1] += ")"
    return pieces


def signed(number: float) -> str:
    return f"{'-' if number < 0 else '+'} {abs(number):g}"


def bracket_negative(number: float) -> str:
    written = f"{number:g}"
    return f"({written})" if written.startswith("-") else written


def add_commas(items: list[str]) -> list[str]:
    return [f"{item}," for item in items[:-1]] + items[-1:]


def join_names(start: str, items: list[str]) -> str:
    return wrapped(start, add_commas([spell_controls(item) for item in items]))


def wrapped(start: str, pieces: list[str]) -> str:
    lines = pack_lines(pieces, LINE_LETTERS - len(start))
    return start + ("\n" + " " * len(start)).join(lines)


def pack_lines(pieces: Sequence[str], room: int) -> list[str]:
    """Lines of as many pieces as fit. Unlike textwrap, it breaks none at a space."""
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + len(piece) < room:
            lines[-1] += " " + piece
        else:
            lines.append(piece)
    return lines
