"""Genes that a child shares with its parent, where it should have copies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from refnet.oracle.drafts import ONE_SPECIES, deal_run, shuffle_fitnesses
from refnet.oracle.lineage import Child
from refnet.oracle.profile import Profile
from refnet.oracle.rules.genomes import Ends
from refnet.oracle.section import Case
from refnet.oracle.tallies import Tallies
from refnet.rng import Rng

RULES = """
R16* ours: A child has genes of its own: mutating it changes no parent and no sibling.
"""


def list_runs(rng: Rng, profile: Profile) -> Iterator[Case]:
    for name, rate in [("copies", 0.0), ("matings", 1.0)]:
        values = {"threshold": ONE_SPECIES, "crossover_rate": rate, "weight_rate": 1.0}
        yield Case(
            f"mutated-{name}", deal_run(shuffle_fitnesses(rng, 60, 2), 4, **values)
        )


def judge_sharing(children: list[Child], profile: Profile, tallies: Tallies) -> None:
    """What one child's mutation made then shows in its siblings too."""
    if profile.follows("inheritance", "either"):  # Two blends could well be alike.
        counts = Counter(allele for child in children for allele in child.mutated)
        twins = [is_twin(child, counts) for child in children if child.telling]
        what = "children whose newly mutated weights a sibling has too"
        tallies.at_most("R16", what, twins, 0.0)
    grown = [child for child in children if child.new_nodes]
    orphans = [bool(child.new_nodes.difference(*child.new_links)) for child in grown]
    tallies.at_most("R16", "children with a new node but no link to it", orphans, 0.0)


def is_twin(child: Child, counts: Counter[tuple[Ends, float]]) -> bool:
    """One shared weight may be chance, or a new link's. Most of them cannot."""
    shared = sum(counts[allele] > 1 for allele in child.mutated)
    return shared > 1 and 2 * shared > len(child.mutated) + len(child.inherited)
