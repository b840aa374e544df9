"""Show the results of pruning: a chart of the stages, and a table model's formulas."""

from __future__ import annotations

from collections.abc import Sequence

from refnet.pictures.charts import lines
from refnet.pictures.markup import spell_controls
from refnet.pictures.text import (
    format_signed,
    list_operands,
    wrap_pieces,
    write_z_formula,
)
from refnet.pictures.wiring import Wiring
from refnet.pruning.stages import Stage
from refnet.tables.columns import Numbers
from refnet.tables.model import Model

CATEGORY_LEGEND = (
    "[column=value] is 1 if the column has that value, otherwise 0. ? means missing."
)
NUMBER_LEGEND = (
    "soft(x, t) is x if |x| <= t, otherwise ±(t + ln(1 + |x| - t)), or 0 if missing."
)


def size_chart(stages: Sequence[Stage], label: str = "score") -> str:
    """Draw the score of each stage of pruning against its number of links.

    Args:
        stages: The stages that `prune` returned.
        label: The name of the score on the vertical axis, such as `"fitness"`.

    Returns:
        The chart as SVG text.
    """
    points = [(stage.links, stage.score) for stage in stages]
    return lines("Score against size", "links", label, {"each stage": points})


def unused_columns(model: Model) -> list[str]:
    """List the input columns that a table model's network does not read.

    Args:
        model: A table model, usually from `tables.evolve`.

    Returns:
        The names of the input columns from which no link starts. Columns that were left
        out before training, such as ids, are not listed.
    """
    return list(model.narrow_layout().optional)


def write_formulas(model: Model) -> str:
    """Write a table model as formulas that lead from a row's cells to the prediction.

    Args:
        model: A table model, usually from `tables.evolve`.

    Returns:
        Text with a formula for each numeric input in use and for each unit. The last
        lines say how the outputs give the prediction, and explain the notation.
    """
    used = model.find_used_inputs()
    numbers = [c for c in model.layout.columns if isinstance(c, Numbers)]
    text = [write_scaling(column) for column in numbers if column.name in used]
    has_one_hot_input = len(used) > len(text)
    legend = [CATEGORY_LEGEND] if has_one_hot_input else []
    legend += [NUMBER_LEGEND] if text else []
    wiring = Wiring(model.network)
    written = list_operands(wiring)
    written.update(
        zip(wiring.inputs, (f"[{spell_controls(n)}]" for n in model.input_names))
    )
    for unit in model.network.units:
        start = f"{written[unit.id]} = {unit.activation}("
        text.append(wrap_pieces(start, write_z_formula(wiring, unit, written)) + ")")
    return "\n".join([*text, spell_controls(write_answer(model)), *legend])


def write_scaling(column: Numbers) -> str:
    scaled = (
        f"({column.name} {format_signed(-column.mean)}) / {column.standard_deviation:g}"
    )
    return spell_controls(f"[{column.name}] = soft({scaled}, {column.tail:g})")


def write_answer(model: Model) -> str:
    target = model.layout.target
    if isinstance(target, Numbers):
        return f"{target.name} = {target.mean:g} + {target.standard_deviation:g}*y0"
    if not model.network.softmax:
        return f"y0 is the probability of {model.output_names[0]}."
    classes = [f"y{id} for {label!r}" for id, label in enumerate(target.categories)]
    return f"The largest output decides {target.name}: {', '.join(classes)}."
