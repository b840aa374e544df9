"""The implementation's own record of its best genome so far."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Callable

from refnet.files.fields import Fields
from refnet.oracle.drafts import COPIES, ONE_SPECIES, deal_run, shuffle_fitnesses
from refnet.oracle.findings import Evidence, Finding
from refnet.oracle.lineage import ScoredGeneration
from refnet.oracle.profile import Profile
from refnet.oracle.rules.genomes import Genes
from refnet.oracle.section import Case, Convention
from refnet.rng import Rng

RULES = """
R3* ours: The best so far is the best fitness yet given, with the genome as it was then.
    That is the highest, or the lowest when minimizing. Later generations alter neither.
    Of equals, any may be kept. Convention: `best`.
R4* ours: A NaN fitness is refused, or never wins.
"""
CONVENTIONS = {"best": Convention("recorded none")}


def list_runs(rng: Rng, profile: Profile) -> Iterator[Case]:
    copies = deal_run(shuffle_fitnesses(rng, 40, 3), 3, threshold=ONE_SPECIES, **COPIES)
    yield Case("minimize", copies | {"minimize": True})
    spoilt = deal_run(shuffle_fitnesses(rng, 10, 2))
    spoilt["fitnesses"][0][0] = "NaN"
    yield Case("nan-fitness", spoilt)


class RecordJudge:
    def __init__(self, sign: int, is_due: bool, evidence: Evidence) -> None:
        self.sign = sign  # turns a fitness into a score
        self.is_due = is_due  # whether every generation must have a record
        self.evidence = evidence
        self.top = -math.inf  # the best score so far,
        self.winners: set[int] = set()  # and the hashes of the genomes that had it
        self.rule = "R3"

    def judge(
        self, new: ScoredGeneration, entry: Fields, parse: Callable[[Fields], Genes]
    ) -> None:
        has_best = self.is_due or "best" in entry.data
        best = parse(entry.object("best")) if has_best else None
        if any(map(math.isnan, new.scores)):
            self.rule = "R4"
        for score, genome in zip(new.scores, new.genomes):
            if score > self.top:
                self.top = score
                self.winners = set()
            if score == self.top and best:
                self.winners.add(hash(genome.frozen()))
        if not self.is_due and "best_fitness" not in entry.data:
            return
        self.evidence.held.add(self.rule)
        when = f"after generation {new.number}"
        due, given = self.sign * self.top, entry.number("best_fitness")
        if given != due:
            self.evidence.add(
                Finding(self.rule, f"the best fitness {when}", due, given)
            )
        elif best and hash(best.frozen()) not in self.winners:
            message = f"the best genome {when} is not one that scored best"
            self.evidence.add(Finding(self.rule, message, actual=best.text()))
