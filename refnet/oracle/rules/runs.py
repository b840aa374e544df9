"""Judges a whole run, from a reply to `run` or from a log, one generation at a time."""

from __future__ import annotations

import math
from collections.abc import Hashable
from functools import partial
from types import ModuleType

from refnet.files.fields import LARGEST_WHOLE, Fields
from refnet.oracle.drafts import draw_whole, make_run, shuffle_fitnesses
from refnet.oracle.findings import Evidence, Finding, require_count
from refnet.oracle.lineage import Breeding, Child, ScoredGeneration, trace_children
from refnet.oracle.profile import Json, Profile
from refnet.oracle.rules import (
    crossover,
    innovation,
    mating,
    rates,
    record,
    scoring,
    selection,
    sharing,
    species,
    structure,
)
from refnet.oracle.rules.genomes import Ends, Genes, parse_genes, require_valid
from refnet.oracle.rules.innovation import judge_variety, require_one_meaning
from refnet.oracle.rules.selection import OffspringJudge
from refnet.oracle.rules.species import judge_species
from refnet.oracle.section import Cases, Operation
from refnet.oracle.tallies import Tallies
from refnet.rng import Rng

RULES = """
R1* ours: A run continues for as many generations as are requested, with the same number
    of genomes in every generation.
R2* paper 3.3: Each genome is in exactly one species, and no species is empty.
R7 ours: On one machine, the same seed gives the same run, bit for bit.
R8 ours: Saving a run does not change the run.
R9 ours: A run that is saved and resumed continues as if it had never stopped. This
    includes the record of the best so far.
"""
BREEDING: list[ModuleType] = [mating, crossover, rates, structure, innovation]
PAUSE_RULES = {"none": "R7", "save": "R8", "resume": "R9"}
RUN: Json = {"minimize": False, "recurrent": True}  # the defaults for a log
# If a score is larger than this, offspring are not judged, because sums could overflow.
HUGE = 1e150


def list_run_cases(op: str, profile: Profile) -> Cases:
    rng = Rng(1)
    draw = partial(shuffle_fitnesses, rng)
    cases = {
        "rising-fitness": make_run(draw(20, 4, 0.5)),
        "falling-fitness": make_run(draw(20, 4, -0.5)),
        "negative-fitness": make_run(draw(20, 4, -8.0)),
        "growth": make_run(draw(20, 12, 0.25), add_node_rate=0.5, add_link_rate=1.0),
        # This is long enough for all species to stagnate, and for disabled links to be
        # enabled again.
        "stagnation": make_run(
            draw(30, 30, -0.125), add_link_rate=1.0, parent_share=1.0
        ),
        "all-negative": make_run([[x - 16 for x in row] for row in draw(20, 2)]),
    }
    for section in [sharing, record, species, *BREEDING, selection]:
        if hasattr(section, "list_runs"):
            cases |= section.list_runs(rng, profile)
    return cases


def list_replay_cases(op: str, profile: Profile) -> Cases:
    draft = make_run(shuffle_fitnesses(Rng(1), 20, 5, trend=-0.25))
    return {
        "same-seed": draft | {"pause": "none", "after": 2},
        "save": draft | {"pause": "save", "after": 2},
        "resume": draft | {"pause": "resume", "after": 2},
    }


def draw_run(op: str, profile: Profile, rng: Rng) -> Json:
    threshold = rng.choice([1.0, 3.0])
    fitnesses = shuffle_fitnesses(
        rng, draw_whole(rng, 10, 30), 5, rng.choice([-0.5, 0.0, 0.5])
    )
    draft = make_run(fitnesses, threshold=threshold)
    if op == "replay":
        saving = "saving" in profile.features
        draft["pause"] = rng.choice(["save", "resume"]) if saving else "none"
        draft["after"] = draw_whole(rng, 1, 3)
    return draft | {"outputs": draw_whole(rng, 1, 2)}


class RunJudge:
    """Judges each generation of a run, and keeps only the previous one in memory.

    `run` is either a request or a log's declaration.
    """

    kind = "generation"

    def __init__(self, run: Json, profile: Profile) -> None:
        self.profile = profile
        self.settings = run.get("settings", {}) | profile.settings
        flags = Fields(RUN | run)
        self.sign = -1 if flags.flag("minimize") else 1
        self.is_reply = "op" in run
        self.shape = {
            "inputs": LARGEST_WHOLE,
            "outputs": 0,
            "recurrent": flags.flag("recurrent"),
        }
        # Whether links have innovation numbers. In a log, the first link decides.
        self.numbered: bool | None = None
        if self.is_reply:
            self.shape = run
            self.numbered = profile.follows("genes", "innovation")
        is_due = self.is_reply and profile.follows("best", "recorded")
        self.evidence = Tallies()
        self.offspring: OffspringJudge | None
        self.offspring = OffspringJudge(self.settings, profile, self.evidence)
        self.last: ScoredGeneration | None = None
        self.inputs: set[int] = set()
        self.outputs: set[int] = set()
        # The link of each innovation number.
        self.meanings: dict[int, Ends] = {}
        self.record = record.RecordJudge(self.sign, is_due, self.evidence)

    def list_rates(self) -> dict[str, float]:
        return self.evidence.list_rates()

    def read(self, entry: Fields, number: int) -> None:
        self.evidence.generation = number
        written = entry.objects("genomes")
        if not written:
            entry.refuse("genomes", "one or more genomes")
        genomes = list(map(self.parse, written))
        old = self.last if self.last and self.last.number == number - 1 else None
        children = trace_children(old, genomes) if old else []
        # This comes first, because shared genes can make a generation break G1 to G3.
        sharing.judge_sharing(children, self.profile, self.evidence)
        fitnesses = require_count(entry.numbers("fitnesses"), len(genomes), "fitnesses")
        try:
            for genes, genome in zip(genomes, written):
                require_valid(genes, genome.data, self.shape, self.profile)
            groups, ids = read_species(entry, len(genomes))
        except Finding as finding:
            finding.message = f"in generation {number}, {finding.message}"
            self.evidence.add(finding)
            self.offspring = None  # The species can no longer be followed.
            return
        self.evidence.held |= {"G2", "R2"}
        if "nodes" in written[0].data:
            self.evidence.held.add("G1")
        is_recurrent = self.shape.get("recurrent")
        if not is_recurrent and self.profile.follows("cycles", "refused"):
            self.evidence.held.add("G3")
        scores = [self.sign * fitness for fitness in fitnesses]
        new = ScoredGeneration(number, genomes, scores, groups, ids)
        self.judge_generation(old, new, children)
        self.record.judge(new, entry, self.parse)
        if "outputs" in entry.data:
            scoring.judge_networks(new, entry, self.profile, self.evidence)

    def parse(self, genome: Fields) -> Genes:
        if self.is_reply:
            genome.array("nodes")  # Only a log may leave the nodes out.
        if self.numbered is None and genome.array("links").data:
            has_number = "innovation" in genome.array("links").object(0).data
            self.numbered = has_number and self.profile.follows("genes", "innovation")
        return parse_genes(genome, bool(self.numbered), self.profile)

    def judge_generation(
        self, old: ScoredGeneration | None, new: ScoredGeneration, children: list[Child]
    ) -> None:
        context = self.settings, self.profile, self.evidence
        if not all(abs(score) < HUGE for score in new.scores):
            self.offspring = None
        if new.number == 1:
            sources = {source for source, _ in new.all_ends}
            targets = {target for _, target in new.all_ends}
            self.inputs = sources - targets
            self.outputs = targets - sources
            judge_variety(new.genomes, self.evidence)
            judge_species(None, new, *context)
        elif old:
            self.evidence.held.add("R1")
            if len(new.genomes) != len(old.genomes):
                message = f"generation {new.number} has the wrong number of genomes"
                self.evidence.add(
                    Finding("R1", message, len(old.genomes), len(new.genomes))
                )
            judge_species(old, new, *context)
            is_ranked = not any(map(math.isnan, old.scores))
            traced = [child for child in children if child.traced and is_ranked]
            breeding = Breeding(
                old, new, children, traced, self.inputs, self.outputs, *context
            )
            for section in BREEDING:
                section.judge_breeding(breeding)
            if self.offspring:
                self.offspring.judge(old, new, children)
        self.judge_numbers(new)
        if self.offspring:
            self.offspring.update_standings(new)
        self.last = new

    def judge_numbers(self, new: ScoredGeneration) -> None:
        # With ids for each genome, the same link has different ends in different
        # genomes.
        if self.numbered and self.profile.follows("node_ids", "shared"):
            if new.all_ends:
                self.evidence.held.add("I2")
            with self.evidence.catch_finding():
                require_one_meaning(new.genomes, self.meanings)


def read_species(
    entry: Fields, size: int
) -> tuple[list[list[int]], list[Hashable] | None]:
    """Read the members of each species, and the species' ids if the entry gives ids."""
    labels = entry.array("species")
    if not labels.data or isinstance(labels.data[0], list):
        groups = [labels.wholes(index, -LARGEST_WHOLE) for index in labels.data]
        placed = sorted(index for members in groups for index in members)
        if not all(groups) or placed != list(range(size)):
            raise Finding(
                "R2",
                "a species is empty, or a genome is not in exactly one species",
                actual=groups,
            )
        return groups, None
    require_count(list(labels.data), size, "species")
    members: dict[Hashable, list[int]] = {}
    for index, label in labels.data.items():
        if not isinstance(label, (int, float, str)):
            labels.refuse(index, "the id of a species")
        members.setdefault(label, []).append(index)
    return list(members.values()), list(members)


def read_generations(reply: Fields, key: str, count: int, rule: str) -> list[Fields]:
    entries = reply.objects(key)
    if len(entries) != count:
        raise Finding(rule, "the number of generations is wrong", count, len(entries))
    return entries


def judge_run(request: Json, reply: Fields, profile: Profile) -> Evidence:
    judge = RunJudge(request, profile)
    given_fitnesses = request["fitnesses"]
    entries = read_generations(reply, "generations", len(given_fitnesses), "R1")
    for number, (entry, fitnesses) in enumerate(zip(entries, given_fitnesses), 1):
        if (size := len(entry.array("genomes").data)) != request["size"]:
            message = f"generation {number} has the wrong number of genomes"
            judge.evidence.add(Finding("R1", message, request["size"], size))
            break
        given = {"fitnesses": fitnesses, "row": request.get("row")}
        judge.read(Fields(entry.data | given, entry.where), number)
    return judge.evidence


def judge_replay(request: Json, reply: Fields, profile: Profile) -> Evidence:
    rule = PAUSE_RULES[request["pause"]]
    first = read_generations(reply, "first", len(request["fitnesses"]), "R1")
    second = read_generations(reply, "second", len(first), rule)
    parse = RunJudge(request, profile).parse
    for number, pair in enumerate(zip(first, second), 1):
        # If the runs differ before the pause, the pause is not the cause.
        broken = rule if number > request["after"] else "R7"
        genomes = [map(parse, entry.objects("genomes")) for entry in pair]
        for index, (ours, theirs) in enumerate(zip(*genomes)):
            if ours != theirs:
                message = f"the runs differ in genome {index} of generation {number}"
                raise Finding(broken, message, ours.describe(), theirs.describe())
        if profile.follows("best", "recorded"):
            a, b = ((parse(e.object("best")), e.number("best_fitness")) for e in pair)
            if a != b:
                message = (
                    "the runs differ in their best genome or fitness after "
                    f"generation {number}"
                )
                raise Finding(broken, message, a[1], b[1])
    return Evidence("R7", rule)


OPERATIONS = {
    "run": Operation(list_run_cases, draw_run, judge_run, "R1", cost=10),
    "replay": Operation(list_replay_cases, draw_run, judge_replay, "R1", cost=20),
}
