"""Checks that the network that is scored is the network that its genome describes."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from refnet.files.fields import LARGEST_WHOLE, Fields
from refnet.functions import ACTIVATIONS
from refnet.functions.basic import add_up
from refnet.network import input_ids
from refnet.oracle.findings import Evidence, Finding, require_count
from refnet.oracle.lineage import ScoredGeneration
from refnet.oracle.numbers import measure_error
from refnet.oracle.profile import Profile
from refnet.oracle.rules.genomes import Genes, format_ends

RULES = """
R17* ours: Each genome is scored on the network that its current genes describe. This is
    judged only if a run gives the `outputs` of its networks.
"""
# A deep network magnifies errors, so the tolerance is wider than that of `forward`.
OUTPUT_ERROR = 1e-3  # for the rounding of 32-bit floats
MAGNIFIED = 20  # A declared `tolerance` is multiplied by this.


def judge_networks(
    new: ScoredGeneration, entry: Fields, profile: Profile, evidence: Evidence
) -> None:
    """Require that each network's `outputs` for the `row` are those of its genome."""
    row = entry.numbers("row")
    rows = entry.array("outputs")
    answers = require_count(list(rows.data.values()), len(new.genomes), "outputs")
    width = max(len(each) if isinstance(each, list) else 0 for each in answers)
    usual = {"input_ids": input_ids(len(row)), "output_ids": list(range(width))}
    ids = Fields(usual | entry.data)
    inputs, outputs = (ids.wholes(key, -LARGEST_WHOLE) for key in usual)
    evaluate = partial(evaluate_genes, dict(zip(inputs, row)), outputs, profile)
    tolerance = OUTPUT_ERROR + MAGNIFIED * profile.activation_error
    for index, genes in enumerate(new.genomes):
        if answers[index] is None:  # A genome with a cycle may have no outputs.
            continue
        expected = evaluate(genes)
        if expected is None:
            continue
        actual = rows.numbers(index)
        evidence.held.add("R17")
        if measure_error(actual, expected) > tolerance:
            message = (
                f"the outputs of genome {index} of generation {new.number} do not "
                f"match its genes: {genes.describe()}"
            )
            finding = Finding("R17", message, expected, actual)
            for ends in genes.links:
                rest = {e: link for e, link in genes.links.items() if e != ends}
                without = evaluate(Genes(genes.nodes, rest))
                if without is not None and measure_error(actual, without) <= tolerance:
                    finding.note = (
                        f"the outputs would be right if the link {format_ends(ends)} "
                        "did not exist"
                    )
            evidence.add(finding)
            return


def evaluate_genes(
    inputs: dict[int, float], outputs: Iterable[int], profile: Profile, genes: Genes
) -> list[float] | None:
    """Compute a genome's outputs.

    Returns None if they depend on a cycle or on a unit with no enabled link, because
    other rules judge those.
    """
    values = dict(inputs)
    incoming: dict[int, dict[int, float]] = {}
    for (source, target), link in genes.links.items():
        if link.enabled:
            incoming.setdefault(target, {})[source] = link.weight

    def compute_value(id: int) -> float:
        if id not in values:
            weights = incoming.pop(id)  # After a cycle, this raises KeyError.
            total = add_up([w * compute_value(source) for source, w in weights.items()])
            bias, name = genes.nodes[id]
            name = name or profile.choose_activation("identity")
            gain = profile.gains[name] or 1.0
            values[id] = ACTIVATIONS[name](gain * (bias + total))
        return values[id]

    try:
        return [compute_value(id) for id in outputs]
    except (KeyError, RecursionError):
        return None
