"""A network as formulas, and its forward pass as a calculation by hand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from refnet.network import Network, Unit
from refnet.pictures.markup import spell_controls
from refnet.pictures.wiring import Captions, Drawable, Wiring

LINE_LETTERS = 88
MAX_LISTED = 2500  # inputs, units and links together, which fill about 500 lines


def describe(
    network_or_genome: Drawable,
    input_names: Captions = None,
    output_names: Captions = None,
) -> str:
    """Write a network or a genome as formulas.

    If there are more than 2,500 inputs, units and links together, only the size is
    given.

    Args:
        network_or_genome: The `Network` or the genome to describe.
        input_names, output_names: A name for each input and for each output. By
            default only the symbols, such as `x1` and `y0`, are shown.

    Returns:
        Text with a line that gives the size, a formula for each unit, and a list of the
        disabled links of a genome.
    """
    wiring = Wiring(network_or_genome, input_names, output_names)
    vertices = wiring.vertices
    lines = [wiring.summary()]
    if len(vertices) + len(wiring.edges) > MAX_LISTED:
        return f"{lines[0]}\nThe network is too large to list."
    for start, ids in [("Inputs: ", wiring.inputs), ("Outputs: ", wiring.outputs)]:
        if any(vertices[id].name for id in ids):
            lines.append(join_names(start, [vertices[id].full_name() for id in ids]))
    if wiring.recurrent:
        lines.append("A prime, as in y0', means the value from the previous step.")

    lines.append("")
    symbols = list_operands(wiring)
    for vertex in vertices.values():
        if vertex.unit is not None:
            pieces = write_z_formula(wiring, vertex.unit, symbols)
            pieces[-1] += ")  # a dead end" if vertex.role == "dead end" else ")"
            start = f"{vertex.symbol} = {vertex.unit.activation}("
            lines.append(wrap_pieces(start, pieces))
    if wiring.softmax:
        outputs = [vertices[id].symbol for id in wiring.outputs]
        lines.append(join_names("outputs = softmax(", outputs) + ")")

    disabled = [
        f"{vertices[source].symbol} -> {vertices[target].symbol} ({weight:g})"
        for source, target, weight, enabled in wiring.edges
        if not enabled
    ]
    if disabled:
        lines += ["", join_names("Disabled links: ", disabled)]
    return "\n".join(lines)


def trace(
    network: Network,
    inputs: Sequence[float],
    input_names: Captions = None,
    output_names: Captions = None,
) -> str:
    """Activate a network once, and show how each unit got its value.

    Args:
        network: The `Network` to activate. A recurrent network moves on by one step.
        inputs: A number for each input.
        input_names, output_names: A name for each input and for each output. By
            default only the symbols, such as `x1` and `y0`, are shown.

    Returns:
        Text with each unit's formula, the same formula with numbers in it, and the
        result to six significant digits.
    """
    wiring = Wiring(network, input_names, output_names)
    before = network.values
    outputs = network.activate(inputs)
    # Every z and value below is read from the real forward pass, not computed again.
    values = network.values
    read = [*inputs, *before[network.inputs :]] if network.recurrent else values
    numbers = dict(zip(network.ids(), map(bracket_negative, read)))
    symbols = list_operands(wiring)

    lines = [join_names("Input: ", list_equations(wiring, wiring.inputs, inputs))]
    for unit, value in zip(network.units, values[network.inputs :]):
        result = f"  {wiring.vertices[unit.id].symbol} = "
        first = "z = ".rjust(len(result))
        further = "= ".rjust(len(result))
        lines += ["", wrap_pieces(first, write_z_formula(wiring, unit, symbols))]
        if unit.links:
            lines.append(wrap_pieces(further, write_z_formula(wiring, unit, numbers)))
        lines.append(f"{further}{unit.z:g}")
        lines.append(f"{result}{unit.activation}({unit.z:g}) = {value:g}")
    start = "Output, after softmax: " if network.softmax else "Output: "
    lines += ["", join_names(start, list_equations(wiring, wiring.outputs, outputs))]
    return "\n".join(lines)


def list_operands(wiring: Wiring) -> dict[int, str]:
    """Map each id to its symbol in formulas. A prime (') marks a previous value."""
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


def write_z_formula(
    wiring: Wiring, unit: Unit, written: Mapping[int, str]
) -> list[str]:
    """Write gain * (bias + response * sum(weight * value)) for a unit.

    A gain or a response of 1 is left out. `written` has the text for each source. A
    line may be broken between any two of the returned pieces.
    """
    weights = wiring.incoming[unit.id]
    sources = sorted(weights, key=lambda id: (id >= 0, abs(id)))  # inputs first
    if unit.aggregation == "sum" and unit.response == 1:
        pieces = [f"{unit.bias:g}"]
        pieces += [f"{format_signed(weights[id])}*{written[id]}" for id in sources]
    else:
        terms = [f"{weights[id]:g}*{written[id]}" for id in sources]
        factor = "+" if unit.response == 1 else f"{format_signed(unit.response)} *"
        pieces = add_commas(terms) or [""]
        pieces[0] = f"{unit.bias:g} {factor} {unit.aggregation}({pieces[0]}"
        pieces[-1] += ")"
    if unit.gain != 1:
        pieces[0] = f"{unit.gain:g} * ({pieces[0]}"
        pieces[-1] += ")"
    return pieces


def format_signed(number: float) -> str:
    """Write a number as a term of a sum, as in "+ 2" or "- 2"."""
    return f"{'-' if number < 0 else '+'} {abs(number):g}"


def bracket_negative(number: float) -> str:
    written = f"{number:g}"
    return f"({written})" if written.startswith("-") else written


def add_commas(items: list[str]) -> list[str]:
    return [f"{item}," for item in items[:-1]] + items[-1:]


def join_names(start: str, items: list[str]) -> str:
    """Write items after `start`, separated by commas, on as many lines as needed."""
    return wrap_pieces(start, add_commas([spell_controls(item) for item in items]))


def wrap_pieces(start: str, pieces: list[str]) -> str:
    """Write pieces after `start`, and indent further lines by the width of `start`."""
    lines = pack_lines(pieces, LINE_LETTERS - len(start))
    return start + ("\n" + " " * len(start)).join(lines)


def pack_lines(pieces: Sequence[str], room: int) -> list[str]:
    """Fill lines with pieces. Unlike `textwrap`, this never breaks inside a piece."""
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + len(piece) < room:
            lines[-1] += " " + piece
        else:
            lines.append(piece)
    return lines
