"""Write the forward pass of a network as source code, one unit after another.

The code adds and multiplies in the same order as `Network.activate`, so that it rounds
in the same way.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from refnet.errors import RefnetError
from refnet.export.formulas import FORMULAS
from refnet.export.language import (
    Language,
    fill_template,
    write_list,
    write_number,
    write_string,
)
from refnet.functions import AGGREGATIONS
from refnet.network import Network, Unit
from refnet.pictures.text import LINE_LETTERS, pack_lines
from refnet.pictures.wiring import Vertex, Wiring

RUNNING_TOTAL = "total = total "


def write_network(
    network: Network, wiring: Wiring, inputs: Sequence[int], language: Language
) -> list[str]:
    """Write the functions that the units need, and `activate` for the given inputs."""
    ids = network.ids()
    if len(wiring.vertices) < len(ids) or min(wiring.units) < 0:
        raise RefnetError("each unit must have a unique id that is not negative")
    vertices = [wiring.vertices[id] for id in ids]
    units = find_live_units(network, wiring)
    # The units of a recurrent network are updated together. Each unit reads the old
    # values of the other units from the state.
    state = list(units) if network.recurrent else []
    operands = [vertex.symbol for vertex in vertices]
    for position in state:
        operands[position] = f"old_{operands[position]}"

    lines = []
    read = {link.source for unit in units.values() for link in unit.links}
    for array, positions in {"inputs": inputs, "state": state}.items():
        for slot, position in enumerate(positions):
            line = f"{language.COMMENT} {array}[{slot}] is not used"
            if position in read:
                line = declare_constant(
                    language, operands[position], f"{array}[{slot}]"
                )
            lines.append(line + write_comment(language, vertices[position]))
    lines.append(fill_template(language.VARIABLE, name="total", value="0.0"))
    for position, unit in units.items():
        lines += ["", *write_unit(unit, vertices[position].symbol, operands, language)]
    lines.append("")
    for array, positions in {"state": state, "outputs": network.outputs}.items():
        for slot, position in enumerate(positions):
            line = f"{array}[{slot}] = {vertices[position].symbol}{language.END}"
            lines.append(line + write_comment(language, vertices[position]))
    if network.softmax:
        lines.append(f"softmax(outputs){language.END}")

    body = "\n".join(language.INDENT + line if line else "" for line in lines)
    frame = language.RECURRENT if network.recurrent else language.FEED_FORWARD
    activate = fill_template(frame, body=body, inputs=len(inputs), units=len(units))
    return [*write_functions(units.values(), network.softmax, language), activate]


def find_live_units(network: Network, wiring: Wiring) -> dict[int, Unit]:
    """Return the units that an output depends on, by position.

    The other units are left out, because a C compiler would warn of unused variables.
    """
    units = enumerate(network.units, network.inputs)
    return {at: u for at, u in units if wiring.vertices[u.id].role != "dead end"}


def find_used_inputs(network: Network, wiring: Wiring) -> list[int]:
    """List the positions of the inputs that an output depends on."""
    units = find_live_units(network, wiring).values()
    read = {link.source for unit in units for link in unit.links}
    return [position for position in range(network.inputs) if position in read]


def write_functions(
    units: Collection[Unit], softmax: bool, language: Language
) -> list[str]:
    """Write each activation and aggregation that the units use, and softmax."""
    formulas = FORMULAS[language.NAME]
    sections = []
    for name in sorted({unit.activation for unit in units}):
        if name not in formulas:
            raise RefnetError(
                f"cannot export the activation {name!r}, because refnet has source "
                "code only for its built-in activations"
            )
        sections.append(
            fill_template(language.ACTIVATION, name=name, formula=formulas[name])
        )
    for name in sorted({unit.aggregation for unit in units if unit.links} - {"sum"}):
        body = language.AGGREGATIONS[name].strip("\n")
        sections.append(fill_template(language.AGGREGATION, name=name, body=body))
    return [*sections, language.SOFTMAX] if softmax else sections


def write_unit(
    unit: Unit, symbol: str, operands: Sequence[str], language: Language
) -> list[str]:
    """Write the statements that compute one unit's value."""
    terms = [
        f"{write_number(link.weight, language)} * {operands[link.source]}"
        for link in unit.links
    ]
    if not terms:
        nothing = AGGREGATIONS[unit.aggregation]([])
        lines = [f"total = {write_number(nothing, language)}{language.END}"]
    elif unit.aggregation == "sum":
        lines = write_sum(terms, language)
    else:
        name = f"{symbol}_terms"
        items = write_list(terms, language, depth=1)
        function = f"{unit.aggregation}_of"
        call = fill_template(
            language.AGGREGATE, function=function, name=name, count=len(terms)
        )
        lines = [fill_template(language.TERMS, name=name, value=items)]
        lines.append(f"total = {call}{language.END}")

    z = (
        "total"
        if unit.response == 1
        else f"{write_number(unit.response, language)} * total"
    )
    z = f"{write_number(unit.bias, language)} {write_signed(z)}"
    if unit.gain != 1:
        z = f"{write_number(unit.gain, language)} * ({z})"
    return [*lines, declare_constant(language, symbol, f"{unit.activation}_of({z})")]


def write_sum(terms: list[str], language: Language) -> list[str]:
    """Write a sum as several short statements.

    One very long expression could exceed the limits of a compiler.
    """
    room = LINE_LETTERS - len(language.INDENT + RUNNING_TOTAL + language.END)
    first, *further = pack_lines([terms[0], *map(write_signed, terms[1:])], room)
    statements = [f"total = {first}", *(RUNNING_TOTAL + row for row in further)]
    return [statement + language.END for statement in statements]


def write_signed(term: str) -> str:
    return f"- {term[1:]}" if term.startswith("-") else f"+ {term}"


def declare_constant(language: Language, name: str, value: str) -> str:
    return fill_template(language.CONSTANT, name=name, value=value)


def write_comment(language: Language, vertex: Vertex) -> str:
    """Write the user's name for an input or output as an end-of-line comment."""
    if not vertex.name:
        return ""
    return f"  {language.COMMENT} {write_string(vertex.name, language)}"
