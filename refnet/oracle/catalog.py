"""The rules, conventions and operations of all the sections together."""

from __future__ import annotations

from types import ModuleType

from refnet.errors import RefnetError
from refnet.files.fields import Fields
from refnet.oracle import adapters
from refnet.oracle.findings import Evidence, Finding
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import (
    DECLINED,
    Unsupported,
    has_nan,
    has_unreachable_target,
    read_graph,
)
from refnet.oracle.rules import (
    continuous,
    crossover,
    distance,
    evaluation,
    genomes,
    gradients,
    innovation,
    losses,
    mating,
    offspring,
    rates,
    record,
    recurrence,
    runs,
    scoring,
    selection,
    sharing,
    species,
    splits,
    structure,
    through_time,
    updates,
    weights,
)
from refnet.oracle.section import Convention, Operation, Rule, Trait, read_rules

# Each section builds on the earlier sections, so a cause is found before its symptoms.
SECTIONS: list[ModuleType] = [adapters, genomes, evaluation, recurrence, continuous]
SECTIONS += [distance, species, offspring, crossover, weights, structure, rates]
SECTIONS += [innovation, runs, record, sharing, scoring, mating, selection]
SECTIONS += [losses, gradients, through_time, updates, splits]
MAX_QUOTED = 500  # characters of an adapter's message that a report quotes

RULES: dict[str, Rule] = {}
CONVENTIONS: dict[str, Convention] = {}
GUESSES: list[tuple[str, Json]] = []
OPERATIONS: dict[str, Operation] = {}
for section in SECTIONS:
    RULES |= read_rules(section.RULES, section.__name__.rpartition(".")[2])
    CONVENTIONS |= getattr(section, "CONVENTIONS", {})
    GUESSES += getattr(section, "GUESSES", [])
    OPERATIONS |= getattr(section, "OPERATIONS", {})


def is_warning(rule: str | None) -> bool:
    return str(rule).startswith("W")


def get_family(op: str) -> str:
    return OPERATIONS[op].family or op


def judge_reply(request: Json, reply: Json, profile: Profile) -> Evidence:
    """Judge one reply. Raises Unsupported if the adapter declined the case."""
    if "unsupported" in reply:
        raise Unsupported(f"{DECLINED}{reply['unsupported']!s:.{MAX_QUOTED}}")
    if "refused" in reply and has_unreachable_target(request):
        raise Unsupported(
            "the case has a target that the output cannot reach, so it may be refused"
        )
    try:
        if request["op"] == "forward" and (flaw := evaluation.find_flaw(request)):
            return evaluation.judge_malformed(flaw, reply)
        if "refused" in reply and has_nan(request):
            return Evidence("E11" if "rows" in request else "R4")
        for key, verb in [("refused", "refused a valid case"), ("error", "failed")]:
            if key in reply:
                words = f"{reply[key]!s:.{MAX_QUOTED}}"
                raise Finding(None, f"the implementation {verb}: {words}")
        return OPERATIONS[request["op"]].judge(request, Fields(reply), profile)
    except Finding as finding:
        return Evidence(found=finding)
    except RefnetError as error:
        return Evidence(found=Finding("P3", f"in the reply, {error}", actual=reply))


def list_traits(request: Json, profile: Profile) -> list[Trait]:
    """List the rules that a wrong answer may break, the most specific first.

    Among traits of the same rank, the trait of the later section comes first.
    """
    operation = OPERATIONS[request["op"]]
    candidates = operation.traits(request, profile) if operation.traits else []
    if "rows" in request:
        graph = read_graph(request)
        for section in reversed(SECTIONS):
            if hasattr(section, "list_traits"):
                candidates += section.list_traits(request, graph, profile)
    candidates.sort(key=lambda candidate: candidate[0])
    traits = [(rule, detail) for _, rule, detail, applies in candidates if applies]
    return traits or [(operation.rule, "")]


def list_tested_rules(request: Json, evidence: Evidence, profile: Profile) -> set[str]:
    """List the rules that a case has tested."""
    held = evidence.held | {"P1", "P2", "P3"}
    if not evidence.findings:
        held |= {rule for rule, _ in list_traits(request, profile)}
    return held - {"G3"} if profile.follows("cycles", "allowed") else held
