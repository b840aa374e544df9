"""A run as a whole, from a reply to `run` or from a log, a generation at a time."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from graphlib import CycleError, TopologicalSorter
from types import ModuleType

from refnet.files.fields import LARGEST_WHOLE, Fields
from refnet.functions import ACTIVATIONS
from refnet.functions.basic import add_up
from refnet.network import input_ids
from refnet.oracle.drafts import COPIES, ONE_SPECIES, deal_run, shuffle_fitnesses, whole
from refnet.oracle.findings import Evidence, Finding, require_count
from refnet.oracle.lineage import Breeding, Child, ScoredGeneration, children_of
from refnet.oracle.numbers import error_of
from refnet.oracle.profile import Json, Profile
from refnet.oracle.rules import (
    crossover,
    innovation,
    mating,
    rates,
    selection,
    species,
    structure,
)
from refnet.oracle.rules.genomes import Ends, Genes, arrow, parse_genes, require_sound
from refnet.oracle.rules.innovation import TWO_MEANINGS, judge_variety
from refnet.oracle.rules.selection import OffspringJudge
from refnet.oracle.rules.species import judge_species
from refnet.oracle.section import Case, Convention, Operation
from refnet.oracle.tallies import Tallies
from refnet.rng import Rng

RULES = """
R1* ours: A run goes on for as long as it is asked to, with the same number of genomes
    in every generation.
R2* paper 3.3: Each genome is in one species, and no species is empty.
R3* ours: The best so far is the best fitness yet given, with the genome as it was then.
    That is the highest, or the lowest when minimizing. Later generations alter neither.
    Of equals, any may be kept. Convention: `best`.
R4* ours: A NaN fitness is refused, or never wins.
R7 ours: On one machine, one seed gives one run, bit for bit.
R8 ours: Saving a run does not change it.
R9 ours: A run that is saved and resumed goes on as if it had never stopped. The best so
    far is included.
R16* ours: A child has genes of its own: mutating it changes no parent and no sibling.
R17* ours: A genome is scored on its own network, as the genome is now. This is judged
    where a run gives its networks' `outputs`.
"""
CONVENTIONS = {"best": Convention("recorded none")}
BREEDING: list[ModuleType] = [species, mating, crossover, rates, structure, innovation]
PAUSE_RULES = {"none": "R7", "save": "R8", "resume": "R9"}
RUN: Json = {"minimize": False, "recurrent": True}  # unless the first line says
HUGE = 1e150  # Scores beyond this are not shared out, as their sums could overflow.
OUTPUT_ERROR = 1e-3  # A deep network magnifies the rounding of 32 bits,
MAGNIFIED = 20  # and a declared tolerance so many times.


def list_run_cases(op: str, profile: Profile) -> Iterator[Case]:
    rng = Rng(1)
    fitnesses = partial(shuffle_fitnesses, rng)
    unmated = {"threshold": ONE_SPECIES, "crossover_rate": 0.0, "weight_rate": 1.0}
    yield Case("mutated-copies", deal_run(fitnesses(60, 2), 4, **unmated))
    yield Case(
        "mutated-matings",
        deal_run(fitnesses(60, 2), 4, **unmated | {"crossover_rate": 1.0}),
    )
    for name, trend in [("rising", 0.5), ("falling", -0.5), ("negative", -8.0)]:
        yield Case(f"{name}-fitness", deal_run(fitnesses(20, 4, trend)))
    copies = deal_run(fitnesses(40, 3), 3, threshold=ONE_SPECIES, **COPIES)
    yield Case("minimize", copies | {"minimize": True})
    yield Case(
        "growth",
        deal_run(fitnesses(20, 12, 0.25), add_node_rate=0.5, add_link_rate=1.0),
    )
    # Long enough for every species to stagnate, and for disabled links to come back.
    yield Case(
        "stagnation",
        deal_run(fitnesses(30, 30, -0.125), add_link_rate=1.0, parent_share=1.0),
    )
    spoilt = deal_run(fitnesses(10, 2))
    spoilt["fitnesses"][0][0] = "NaN"
    yield Case("nan-fitness", spoilt)
    yield Case(
        "all-negative", deal_run([[x - 16 for x in row] for row in fitnesses(20, 2)])
    )
    for section in [*BREEDING, selection]:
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
        self.evidence = Tallies()
        self.offspring: OffspringJudge | None
        self.offspring = OffspringJudge(self.settings, profile, self.evidence)
        self.last: ScoredGeneration | None = None
        self.inputs: set[int] = set()
        self.outputs: set[int] = set()
        self.meanings: dict[int, Ends] = {}  # of innovation numbers
        self.top = -math.inf  # the best score so far,
        self.winners: set[int] = set()  # and the hashes of the genomes that had it
        self.seen_nan = False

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
        judge_sharing(children, self.profile, self.evidence)
        fitnesses = require_count(entry.numbers("fitnesses"), len(genomes), "fitnesses")
        try:
            for genes, genome in zip(genomes, written):
                require_sound(genes, genome.data, self.shape, self.profile)
            new = ScoredGeneration(
                number,
                genomes,
                [self.sign * f for f in fitnesses],
                *read_species(entry, len(genomes)),
            )
        except Finding as finding:
            finding.message = f"in generation {number}, {finding.message}"
            self.evidence.add(finding)
            self.offspring = None  # The species' past is lost.
            return
        self.evidence.held |= {"G2", "R2", "G1" if "nodes" in written[0].data else "G2"}
        if not self.shape.get("recurrent") and self.profile.follows(
            "cycles", "refused"
        ):
            self.evidence.held.add("G3")
        self.judge_generation(old, new, children)
        self.judge_best(new, entry)
        if "outputs" in entry.data:
            judge_networks(new, entry, self.profile, self.evidence)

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

    def judge_best(self, new: ScoredGeneration, entry: Fields) -> None:
        is_due = self.is_reply and self.profile.follows("best", "recorded")
        best = (
            self.parse(entry.object("best")) if is_due or "best" in entry.data else None
        )
        self.seen_nan |= any(map(math.isnan, new.scores))
        for score, genome in zip(new.scores, new.genomes):
            if score > self.top:
                self.top = score
                self.winners = set()
            if score == self.top and best:
                self.winners.add(hash(genome.frozen()))
        if not is_due and (self.is_reply or "best_fitness" not in entry.data):
            return
        rule = "R4" if self.seen_nan else "R3"
        self.evidence.held.add(rule)
        when = f"after generation {new.number}"
        fitnesses = self.sign * self.top, entry.number("best_fitness")
        if fitnesses[0] != fitnesses[1]:
            self.evidence.add(Finding(rule, f"the best fitness {when}", *fitnesses))
        elif best and hash(best.frozen()) not in self.winners:
            message = f"the best genome {when} is not one that scored best"
            self.evidence.add(Finding(rule, message, actual=best.text()))


def read_species(
    entry: Fields, size: int
) -> tuple[list[list[int]], list[Hashable] | None]:
    """Each species' members, and the species' lasting ids if there are any."""
    labels = entry.array("species")
    if not labels.data or isinstance(labels.data[0], list):
        groups = [labels.wholes(index, -LARGEST_WHOLE) for index in labels.data]
        placed = sorted(index for members in groups for index in members)
        if not all(groups) or placed != list(range(size)):
            raise Finding(
                "R2", "the species are not a partition of the genomes", actual=groups
            )
        return groups, None
    require_count(list(labels.data), size, "species")
    members: dict[Hashable, list[int]] = {}
    for index, label in labels.data.items():
        if not isinstance(label, (int, float, str)):
            labels.refuse(index, "the id of a species")
        members.setdefault(label, []).append(index)
    return list(members.values()), list(members)


def judge_sharing(children: list[Child], profile: Profile, tallies: Tallies) -> None:
    """What one child's mutation made shows in its siblings too."""
    if profile.follows("inheritance", "either"):  # Two blends could well be alike.
        counts = Counter(allele for child in children for allele in child.mutated)
        twins = [is_twin(child, counts) for child in children if child.telling]
        tallies.at_most(
            "R16", "children whose newly mutated weights a sibling has too", twins, 0.0
        )
    orphans = [
        bool(c.new_nodes.difference(*c.new_links)) for c in children if c.new_nodes
    ]
    tallies.at_most(
        "R16", "children with a new node but none of its links", orphans, 0.0
    )


def is_twin(child: Child, counts: Counter[tuple[Ends, float]]) -> bool:
    """One shared weight may be chance, or a new link's. Most of them cannot."""
    shared = sum(counts[allele] > 1 for allele in child.mutated)
    return shared > 1 and 2 * shared > len(child.mutated) + len(child.inherited)


def judge_networks(
    new: ScoredGeneration, entry: Fields, profile: Profile, evidence: Evidence
) -> None:
    """Each network's `outputs` for the `row` must be those of its genome."""
    row = entry.numbers("row")
    rows = entry.array("outputs")
    require_count(list(rows.data), len(new.genomes), "outputs")
    ids = {"input_ids": input_ids(len(row)), "output_ids": range(len(rows.numbers(0)))}
    inputs, outputs = (
        entry.wholes(key, -LARGEST_WHOLE) if key in entry.data else usual
        for key, usual in ids.items()
    )
    for index, genes in enumerate(new.genomes):
        with suppress(CycleError, KeyError):  # Other rules judge what is unusual.
            expected = evaluate_genes(genes, dict(zip(inputs, row)), outputs, profile)
            actual = rows.numbers(index)
            evidence.held.add("R17")
            if (
                error_of(actual, expected)
                > OUTPUT_ERROR + MAGNIFIED * profile.activation_error
            ):
                where = f"genome {index} of generation {new.number}"
                message = f"the outputs of {where} for the row {row}"
                finding = Finding("R17", message, expected, actual)
                finding.note = f"the network from its genome: {genes.text()}"
                return evidence.add(finding)


def evaluate_genes(
    genes: Genes, values: dict[int, float], outputs: Iterable[int], profile: Profile
) -> list[float]:
    """Raises CycleError for a cycle, and KeyError for a unit with no enabled link."""
    incoming: dict[int, dict[int, float]] = {}
    for (source, target), link in genes.links.items():
        if link.enabled:
            incoming.setdefault(target, {})[source] = link.weight
    for id in TopologicalSorter(incoming).static_order():
        if id not in values:
            bias, name = genes.nodes[id]
            name = name or profile.plain("identity")
            total = bias + add_up(
                w * values[source] for source, w in incoming[id].items()
            )
            values[id] = ACTIVATIONS[name]((profile.gains[name] or 1.0) * total)
    return [values[id] for id in outputs]


def judge_run(request: Json, reply: Fields, profile: Profile) -> Evidence:
    judge = RunJudge(request, profile)
    entries = reply.objects("generations")
    dealt = request["fitnesses"]
    if len(entries) != len(dealt):
        raise Finding("R1", "the number of generations", len(dealt), len(entries))
    for number, (entry, fitnesses) in enumerate(zip(entries, dealt), 1):
        if (size := len(entry.array("genomes").data)) != request["size"]:
            judge.evidence.add(
                Finding("R1", f"the size of generation {number}", request["size"], size)
            )
            break
        given = {"fitnesses": fitnesses, "row": request.get("row")}
        judge.read(Fields(entry.data | given, entry.where), number)
    for finding in judge.evidence.findings:  # A library may ignore a setting.
        rates = {
            k: v
            for k, v in judge.list_rates().items()
            if k.startswith(finding.detail[:4] or " ")
        }
        finding.advice = {"settings": rates} if rates else None
    return judge.evidence


def judge_replay(request: Json, reply: Fields, profile: Profile) -> Evidence:
    rule = PAUSE_RULES[request["pause"]]
    first, second = reply.objects("first"), reply.objects("second")
    if len(first) != len(request["fitnesses"]):
        raise Finding(
            "R1", "the number of generations", len(request["fitnesses"]), len(first)
        )
    if len(second) != len(first):
        raise Finding(
            rule, "the number of generations in the second run", len(first), len(second)
        )
    parse = RunJudge(request, profile).parse
    for number, pair in enumerate(zip(first, second), 1):
        # Runs that part before the pause were never the same.
        broken = rule if number > request["after"] else "R7"
        for index, genomes in enumerate(
            zip(*(each.objects("genomes") for each in pair))
        ):
            ours, theirs = map(parse, genomes)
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
