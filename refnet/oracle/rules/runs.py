"""A run as a whole, from a reply to `run` or from a log, a generation at a time."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from types import ModuleType

from refnet.files.fields import LARGEST_WHOLE, Fields
from refnet.oracle.drafts import deal_run, shuffle_fitnesses, whole
from refnet.oracle.findings import Evidence, Finding, require_count
from refnet.oracle.lineage import Breeding, Child, ScoredGeneration, children_of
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
from refnet.oracle.rules.genomes import Ends, Genes, arrow, parse_genes, require_sound
from refnet.oracle.rules.innovation import TWO_MEANINGS, judge_variety
from refnet.oracle.rules.selection import OffspringJudge
from refnet.oracle.rules.species import judge_species
from refnet.oracle.section import Case, Operation
from refnet.oracle.tallies import Tallies
from refnet.rng import Rng

RULES = """
R1* ours: A run goes on for as long as it is asked to, with the same number of genomes
    in every generation.
R2* paper 3.3: Each genome is in one species, and no species is empty.
R7 ours: On one machine, one seed gives one run, bit for bit.
R8 ours: Saving a run does not change it.
R9 ours: A run that is saved and resumed goes on as if it had never stopped. The best so
    far is included.
"""
BREEDING: list[ModuleType] = [species, mating, crossover, rates, structure, innovation]
PAUSE_RULES = {"none": "R7", "save": "R8", "resume": "R9"}
RUN: Json = {"minimize": False, "recurrent": True}  # unless the first line says
HUGE = 1e150  # Scores beyond this are not shared out, as their sums could overflow.


def list_run_cases(op: str, profile: Profile) -> Iterator[Case]:
    rng = Rng(1)
    for name, trend in [("rising", 0.5), ("falling", -0.5), ("negative", -8.0)]:
        yield Case(f"{name}-fitness", deal_run(shuffle_fitnesses(rng, 20, 4, trend)))
    rising = shuffle_fitnesses(rng, 20, 12, 0.25)
    yield Case("growth", deal_run(rising, add_node_rate=0.5, add_link_rate=1.0))
    # Long enough for every species to stagnate, and for disabled links to come back.
    falling = shuffle_fitnesses(rng, 30, 30, -0.125)
    yield Case("stagnation", deal_run(falling, add_link_rate=1.0, parent_share=1.0))
    below_zero = [[x - 16 for x in row] for row in shuffle_fitnesses(rng, 20, 2)]
    yield Case("all-negative", deal_run(below_zero))
    for section in [sharing, record, *BREEDING, selection]:
        if hasattr(section, "list_runs"):
            yield from section.list_runs(rng, profile)


def list_replay_cases(op: str, profile: Profile) -> Iterator[Case]:
    for name, pause in [("same-seed", "none"), ("save", "save"), ("resume", "resume")]:
        draft = deal_run(shuffle_fitnesses(Rng(1), 20, 5, trend=-0.25))
        yield Case(name, draft | {"pause": pause, "after": 2})


def draw_run(op: str, profile: Profile, rng: Rng) -> Json:
    threshold = rng.choice([1.0, 3.0])
    fitnesses = shuffle_fitnesses(
        rng, whole(rng, 10, 30), 5, rng.choice([-0.5, 0.0, 0.5])
    )
    draft = deal_run(fitnesses, threshold=threshold)
    if op == "replay":
        saving = "saving" in profile.features
        draft["pause"] = rng.choice(["save", "resume"]) if saving else "none"
        draft["after"] = whole(rng, 1, 3)
    return draft | {"outputs": whole(rng, 1, 2)}


class RunJudge:
    """Only the last generation is kept. `run` is a request, or a log's declaration."""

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
        self.numbered: bool | None = None  # as a log's first link is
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
        self.meanings: dict[int, Ends] = {}  # of innovation numbers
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
        children = children_of(old, genomes) if old else []
        # First, since shared genes may well make a generation unsound.
        sharing.judge_sharing(children, self.profile, self.evidence)
        fitnesses = require_count(entry.numbers("fitnesses"), len(genomes), "fitnesses")
        try:
            for genes, genome in zip(genomes, written):
                require_sound(genes, genome.data, self.shape, self.profile)
            groups, ids = read_species(entry, len(genomes))
        except Finding as finding:
            finding.message = f"in generation {number}, {finding.message}"
            self.evidence.add(finding)
            self.offspring = None  # The species' past is lost.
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
            genome.array("nodes")  # Only a log may leave them out.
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
                message = f"the size of generation {new.number}"
                self.evidence.add(
                    Finding("R1", message, len(old.genomes), len(new.genomes))
                )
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
            self.offspring.follow(new)
        self.last = new

    def judge_numbers(self, new: ScoredGeneration) -> None:
        if self.profile.follows("node_ids", "per_genome"):  # Ends differ by genome.
            return
        uses = {(link.number, e) for g in new.genomes for e, link in g.links.items()}
        for number, ends in uses:
            if number is not None:
                self.evidence.held.add("I2")
                if (meaning := self.meanings.setdefault(number, ends)) != ends:
                    message = TWO_MEANINGS.format(number)
                    self.evidence.add(
                        Finding("I2", message, arrow(meaning), arrow(ends))
                    )


def read_species(
    entry: Fields, size: int
) -> tuple[list[list[int]], list[Hashable] | None]:
    """Each species' members, and the species' lasting ids if there are any."""
    labels = entry.array("species")
    if not labels.data or isinstance(labels.data[0], list):
        groups = [labels.wholes(index, -LARGEST_WHOLE) for index in labels.data]
        placed = sorted(index for members in groups for index in members)
        if not all(groups) or placed != list(range(size)):
            raise Finding("R2", "the species are not a partition", actual=groups)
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
        raise Finding(rule, "the number of generations", count, len(entries))
    return entries


def judge_run(request: Json, reply: Fields, profile: Profile) -> Evidence:
    judge = RunJudge(request, profile)
    dealt = request["fitnesses"]
    entries = read_generations(reply, "generations", len(dealt), "R1")
    for number, (entry, fitnesses) in enumerate(zip(entries, dealt), 1):
        if (size := len(entry.array("genomes").data)) != request["size"]:
            message = f"the size of generation {number}"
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
        # Runs that part before the pause were never the same.
        broken = rule if number > request["after"] else "R7"
        genomes = [map(parse, entry.objects("genomes")) for entry in pair]
        for index, (ours, theirs) in enumerate(zip(*genomes)):
            if ours != theirs:
                message = f"the runs differ in genome {index} of generation {number}"
                raise Finding(broken, message, ours.text(), theirs.text())
        if profile.follows("best", "recorded"):
            a, b = ((parse(e.object("best")), e.number("best_fitness")) for e in pair)
            if a != b:
                message = f"the runs differ in their best after generation {number}"
                raise Finding(broken, message, a[1], b[1])
    return Evidence("R7", rule)


OPERATIONS = {
    "run": Operation(list_run_cases, draw_run, judge_run, "R1", cost=10),
    "replay": Operation(list_replay_cases, draw_run, judge_replay, "R1", cost=20),
}
