"""Whether the network that is scored is the one that its genome describes."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from refnet.files.fields import LARGEST_WHOLE, Fields
from refnet.functions import ACTIVATIONS
from refnet.functions.basic import add_up
from refnet.network import input_ids
from refnet.oracle.findings import Evidence, Finding, require_count
from refnet.oracle.lineage import ScoredGeneration
from refnet.oracle.numbers import error_of
from refnet.oracle.profile import Profile
from refnet.oracle.rules.genomes import Genes, arrow

RULES = """
R17* ours: A genome is scored on its own network, as the genome is now. This is judged
    where a run gives its networks' `outputs`.
"""
OUTPUT_ERROR = 1e-3  # A deep network magnifies the rounding of 32 bits,
MAGNIFIED = 20  # and a declared tolerance so many times.


def judge_networks(
    new: ScoredGeneration, entry: Fields, profile: Profile, evidence: Evidence
) -> None:
    """Each network's `outputs` for the `row` must be those of its genome."""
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
        with suppress(KeyError, RecursionError):  # Other rules judge the unusual.
            expected = evaluate(genes)
            actual = rows.numbers(index)
            evidence.held.add("R17")
            if error_of(actual, expected) > tolerance:
                message = f"the outputs of genome {index} of generation {new.number}"
                finding = Finding("R17", f"{message}: {genes.text()}", expected, actual)
                evidence.add(finding)
                for ends in genes.links:
                    rest = {e: link for e, link in genes.links.items() if e != ends}
                    with suppress(KeyError):
                        if (
                            error_of(actual, evaluate(Genes(genes.nodes, rest)))
                            <= tolerance
                        ):
                            finding.note = (
                                f"they are right without the link {arrow(ends)}"
                            )
                return


def evaluate_genes(
    inputs: dict[int, float], outputs: Iterable[int], profile: Profile, genes: Genes
) -> list[float]:
    """Raises KeyError for a cycle, or for a unit with no enabled link."""
    values = dict(inputs)
    incoming: dict[int, dict[int, float]] = {}
    for (source, target), link in genes.links.items():
        if link.enabled:
            incoming.setdefault(target, {})[source] = link.weight

    def value_of(id: int) -> float:
        if id not in values:
            weights = incoming.pop(id)  # A cycle would come back for them.
            total = add_up([w * value_of(source) for source, w in weights.items()])
            bias, name = genes.nodes[id]
            name = name or profile.plain("identity")
            gain = profile.gains[name] or 1.0
            values[id] = ACTIVATIONS[name](gain * (bias + total))
        return values[id]

    return [value_of(id) for id in outputs]
