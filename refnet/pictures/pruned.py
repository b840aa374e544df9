"""A pruned model: its score against its size, and its formulas by column name."""

from __future__ import annotations

from collections.abc import Sequence

from refnet.pictures.charts import lines
from refnet.pictures.markup import spell_controls
from refnet.pictures.text import operands, signed, wrapped, z_formula
from refnet.pictures.wiring import Wiring
from refnet.pruning.stages import Stage
from refnet.tables.columns import Numbers
from refnet.tables.model import Model

LEGEND = [
    "[column=value] is 1 if the column has that value, and else 0. A missing one is ?.",
    "soft(x, t) is x up to ±t, then ±(t + ln(1 + |x| - t)). It is 0 if x is missing.",
]


def size_chart(stages: Sequence[Stage], label: str = "score") -> str:
    """An SVG chart of the stages that `prune` gave. `label` names their score."""
    points = [(stage.links, stage.score) for stage in stages]
    return lines("Score against size", "links", label, {"each stage": points})


def used_inputs(model: Model) -> set[str]:
    network = model.network
    sources = {link.source for unit in network.units for link in unit.links}
    return {name for i, name in enumerate(model.input_names) if i in sources}


def unused_columns(model: Model) -> list[str]:
    used = used_inputs(model)
    return [c.name for c in model.layout.columns if used.isdisjoint(c.input_names())]


def write_formulas(model: Model) -> str:
    """The way from a row's cells to the prediction, one formula to a line."""
    used = used_inputs(model)
    numbers = [c for c in model.layout.columns if isinstance(c, Numbers)]
    text = [write_scaling(column) for column in numbers if column.name in used]
    legend = [LEGEND[0]] * (len(used) > len(text)) + [LEGEND[1]] * bool(text)
    wiring = Wiring(model.network)
    written = operands(wiring)
    written.update(
        zip(wiring.inputs, (f"[{spell_controls(n)}]" for n in model.input_names))
    )
    for unit in model.network.units:
        start = f"{written[unit.id]} = {unit.activation}("
        text.append(wrapped(start, z_formula(wiring, unit, written)) + ")")
    return "\n".join([*text, spell_controls(write_answer(model)), *legend])


def write_scaling(column: Numbers) -> str:
    scaled = f"({column.name} {signed(-column.mean)}) / {column.standard_deviation:g}"
    return spell_controls(f"[{column.name}] = soft({scaled}, {column.tail:g})")


def write_answer(model: Model) -> str:
    target = model.layout.target
    if isinstance(target, Numbers):
        return f"{target.name} = {target.mean:g} + {target.standard_deviation:g}*y0"
    if not model.network.softmax:
        return f"y0 is the probability of {model.output_names[0]}."
    classes = [f"y{id} for {label!r}" for id, label in enumerate(target.categories)]
    return f"The largest decides {target.name}: {', '.join(classes)}."
