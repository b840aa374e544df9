"""Detects genes that a child shares with its parent, where it should have copies."""

from __future__ import annotations

from collections import Counter

from refnet.oracle.drafts import ONE_SPECIES, make_run, shuffle_fitnesses
from refnet.oracle.lineage import Child
from refnet.oracle.profile import Profile
from refnet.oracle.rules.genomes import Ends
from refnet.oracle.section import Cases
from refnet.oracle.tallies import Tallies
from refnet.rng import Rng

RULES = """
R16* ours: A child has its own copies of its genes, so mutating the child changes no
    parent and no sibling.
"""


def list_runs(rng: Rng, profile: Profile) -> Cases:
    cases = {}
    for name, rate in [("copies", 0.0), ("matings", 1.0)]:
        values = {"threshold": ONE_SPECIES, "crossover_rate": rate, "weight_rate": 1.0}
        cases[f"mutated-{name}"] = make_run(shuffle_fitnesses(rng, 60, 2), 4, **values)
    return cases


def judge_sharing(children: list[Child], profile: Profile, tallies: Tallies) -> None:
    """Judge R16.

    If genes are shared, one child's mutation appears in its siblings too.
    """
    # Blending can give two children equal weights.
    if profile.follows("inheritance", "either"):
        counts = Counter(allele for child in children for allele in child.mutated)
        twins = [is_twin(child, counts) for child in children if child.has_evidence]
        what = "children that have the same newly mutated weights as a sibling"
        tallies.require_at_most("R16", what, twins, 0.0)
    grown = [child for child in children if child.new_nodes]
    orphans = [bool(child.new_nodes.difference(*child.new_links)) for child in grown]
    tallies.require_at_most(
        "R16", "children with a new node but no link to it", orphans, 0.0
    )


def is_twin(child: Child, counts: Counter[tuple[Ends, float]]) -> bool:
    """Whether a child shares most of its newly mutated weights with siblings.

    A single equal weight can be chance, or can belong to a new link.
    """
    shared = sum(counts[allele] > 1 for allele in child.mutated)
    return shared > 1 and 2 * shared > len(child.mutated) + len(child.inherited)
