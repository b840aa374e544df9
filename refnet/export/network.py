"""The forward pass of one network, written out unit by unit.

It adds and multiplies in the order of `Network.activate`, so that it rounds alike.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence

from refnet.errors import RefnetError
from refnet.export.formulas import FORMULAS
from refnet.export.language import Language, fill, listing, number, string
from refnet.functions import AGGREGATIONS
from refnet.network import Network, Unit
from refnet.pictures.text import LINE_LETTERS, pack_lines
from refnet.pictures.wiring import Vertex, Wiring

RUNNING_TOTAL = "total = total "


def network_sections(
    network: Network, wiring: Wiring, inputs: Sequence[int], language: Language
) -> list[str]:
    """The functions that its units need, and an `activate` that takes these inputs."""
    ids = network.ids()
    if len(wiring.vertices) < len(ids) or min(wiring.units) < 0:
        raise RefnetError("each unit must have an id of its own, of at least 0")
    vertices = [wiring.vertices[id] for id in ids]
    units = live_units(network, wiring)
    # Recurrent units step together: each reads the others' old values from the state.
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
                line = declare(language, operands[position], f"{array}[{slot}]")
            lines.append(line + remark(language, vertices[position]))
    lines.append(fill(language.VARIABLE, name="total", value="0.0"))
    for position, unit in units.items():
        lines += ["", *unit_lines(unit, vertices[position].symbol, operands, language)]
    lines.append("")
    for array, positions in {"state": state, "outputs": network.outputs}.items():
        for slot, position in enumerate(positions):
            line = f"{array}[{slot}] = {vertices[position].symbol}{language.END}"
            lines.append(line + remark(language, vertices[position]))
    if network.softmax:
        lines.append(f"softmax(outputs){language.END}")

    body = "\n".join(language.INDENT + line if line else "" for line in lines)
    frame = language.RECURRENT if network.recurrent else language.FEED_FORWARD
    activate = fill(frame, body=body, inputs=len(inputs), units=len(units))
    return [*functions(units.values(), network.softmax, language), activate]


def live_units(network: Network, wiring: Wiring) -> dict[int, Unit]:
    """By position. No output needs a dead end, and C would warn of it."""
    units = enumerate(network.units, network.inputs)
    return {at: u for at, u in units if wiring.vertices[u.id].role != "dead end"}


def used_inputs(network: Network, wiring: Wiring) -> list[int]:
    """The positions of the inputs that an output depends on."""
    units = live_units(network, wiring).values()
    read = {link.source for unit in units for link in unit.links}
    return [position for position in range(network.inputs) if position in read]


def functions(units: Collection[Unit], softmax: bool, language: Language) -> list[str]:
    formulas = FORMULAS[language.NAME]
    sections = []
    for name in sorted({unit.activation for unit in units}):
        if name not in formulas:
            raise RefnetError(
                f"cannot export the activation {name!r}: only the built-in ones "
                "have formulas that refnet can write out"
            )
        sections.append(fill(language.ACTIVATION, name=name, formula=formulas[name]))
    for name in sorted({unit.aggregation for unit in units if unit.links} - {"sum"}):
        body = language.AGGREGATIONS[name].strip("\n")
        sections.append(fill(language.AGGREGATION, name=name, body=body))
    return [*sections, language.SOFTMAX] if softmax else sections


def unit_lines(
    unit: Unit, symbol: str, operands: Sequence[str], language: Language
) -> list[str]:
    terms = [
        f"{number(link.weight, language)} * {operands[link.source]}"
        for link in unit.links
    ]
    if not terms:
        nothing = AGGREGATIONS[unit.aggregation]([])
        lines = [f"total = {number(nothing, language)}{language.END}"]
    elif unit.aggregation == "sum":
        lines = summing(terms, language)
    else:
        name = f"{symbol}_terms"
        items = listing(terms, language, depth=1)
        function = f"{unit.aggregation}_of"
        call = fill(language.AGGREGATE, function=function, name=name, count=len(terms))
        lines = [fill(language.TERMS, name=name, value=items)]
        lines.append(f"total = {call}{language.END}")

    z = "total" if unit.response == 1 else f"{number(unit.response, language)} * total"
    z = f"{number(unit.bias, language)} {signed(z)}"
    if unit.gain != 1:
        z = f"{number(unit.gain, language)} * ({z})"
    return [*lines, declare(language, symbol, f"{unit.activation}_of({z})")]


def summing(terms: list[str], language: Language) -> list[str]:
    """A statement to a line, since one long expression would overflow a compiler."""
    room = LINE_LETTERS - len(language.INDENT + RUNNING_TOTAL + language.END)
    first, *further = pack_lines([terms[0], *map(signed, terms[1:])], room)
    statements = [f"total = {first}", *(RUNNING_TOTAL + row for row in further)]
    return [statement + language.END for statement in statements]


def signed(term: str) -> str:
    return f"- {term[1:]}" if term.startswith("-") else f"+ {term}"


def declare(language: Language, name: str, value: str) -> str:
    return fill(language.CONSTANT, name=name, value=value)


def remark(language: Language, vertex: Vertex) -> str:
    """The user's name for an input or an output, as a comment to end its line."""
    if not vertex.name:
        return ""
    return f"  {language.COMMENT} {string(vertex.name, language)}"
