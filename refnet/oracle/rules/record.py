"""The implementation's own record of its best genome so far."""

from __future__ import annotations

import math
from typing import Callable

from refnet.files.fields import Fields
from refnet.oracle.drafts import COPIES, ONE_SPECIES, make_run, shuffle_fitnesses
from refnet.oracle.findings import Evidence, Finding
from refnet.oracle.lineage import ScoredGeneration
from refnet.oracle.profile import Profile
from refnet.oracle.rules.genomes import Genes
from refnet.oracle.section import Cases, Convention
from refnet.rng import Rng

RULES = """
R3* ours: The record of the best so far holds the best fitness that has been given, and
    that genome as it was at that time. The best fitness is the highest, or the lowest
    when minimizing. Later generations do not alter the recorded genome or its fitness.
    Of equally fit genomes, any one may be kept. Convention: `best`.
R4* ours: A NaN fitness is either refused, or never counts as the best.
"""
CONVENTIONS = {"best": Convention("recorded none")}


def list_runs(rng: Rng, profile: Profile) -> Cases:
    copies = make_run(shuffle_fitnesses(rng, 40, 3), 3, threshold=ONE_SPECIES, **COPIES)
    with_nan = make_run(shuffle_fitnesses(rng, 10, 2))
    with_nan["fitnesses"][0][0] = "NaN"
    return {"minimize": copies | {"minimize": True}, "nan-fitness": with_nan}


class RecordJudge:
    def __init__(self, sign: int, is_due: bool, evidence: Evidence) -> None:
        self.sign = sign  # -1 when minimizing, and otherwise 1
        self.is_due = is_due  # whether every generation must have a record
        self.evidence = evidence
        self.top = -math.inf  # the best score so far
        # Hashes of the genomes that had that score.
        self.winners: set[int] = set()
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
                self.winners.add(hash(genome.freeze()))
        if not self.is_due and "best_fitness" not in entry.data:
            return
        self.evidence.held.add(self.rule)
        when = f"after generation {new.number}"
        due, given = self.sign * self.top, entry.number("best_fitness")
        if given != due:
            self.evidence.add(
                Finding(self.rule, f"the best fitness {when} is wrong", due, given)
            )
        elif best and hash(best.freeze()) not in self.winners:
            message = (
                f"the best genome {when} is not a genome that had the best fitness"
            )
            self.evidence.add(Finding(self.rule, message, actual=best.describe()))
