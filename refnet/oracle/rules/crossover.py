"""Crossover: each child must be legal, and the chances as declared."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from refnet.files.fields import Fields
from refnet.oracle.drafts import (
    DRAWS,
    FEW,
    ONE_SPECIES,
    deal_run,
    fan,
    genome,
    large_genome,
    random_genome,
    relative,
    settings,
    shuffle_fitnesses,
    whole,
)
from refnet.oracle.findings import MANY, Evidence, Finding, RateFinding, find_wrong_rate
from refnet.oracle.lineage import Breeding
from refnet.oracle.profile import Json, Profile
from refnet.oracle.rules.genomes import Ends, Genes, arrow, read_genomes, read_given
from refnet.oracle.section import Case, Convention, Operation
from refnet.rng import Rng

RULES = """
X1* paper 3.2: A child has the fitter parent's genes, and none that only the other has.
    That holds for nodes, and for matching, disjoint and excess link genes.
X2 paper 3.2: A matching gene takes its weight from either parent, with equal chance. A
    node that both have takes its bias from either, which is our choice. Any other gene
    is copied. Innovation numbers never change. Convention: `inheritance`.
X3* paper 4.1, as we read it: A matching gene that is disabled in one parent is disabled
    in the child at `stay_disabled_rate`. Otherwise it is **enabled**, whichever parent
    gave the weight. If it is disabled in both, or is unmatched and disabled, the same
    draw is made, or it may always stay disabled. The original C++ reads the paper
    otherwise: it copies the flag from either parent and then disables at 75%, which
    makes 87.5%. Convention: `disabling`.
X4 ours: A gene that is disabled in no parent is enabled in the child.
X5 paper 3.2: When fitnesses tie, the child has every matching gene, and no gene that
    neither parent has. It may have any of the others, subject to G1 to G3. refnet takes
    the first parent as the fitter.
"""
CONVENTIONS = {
    "inheritance": Convention("either blend single_point", explains="X1 X2"),
    "disabling": Convention("drawn inherited_first", explains="X3"),
}
ONE_PARENT = "one of two parents"
TOGGLED = 0.03  # of genes may have been enabled or disabled after crossover


class Birth(NamedTuple):
    """As a reply gives it, or as a log implies it."""

    fitter: Genes
    other: Genes
    child: Genes


def make_mating(
    a: Json, b: Json, fitnesses: Sequence[float] = (2.0, 1.0), samples: int = FEW
) -> Json:
    values = settings("stay_disabled_rate")
    return {
        "genomes": [a, b],
        "fitnesses": list(fitnesses),
        "samples": samples,
        "settings": values,
    }


def list_crossover_cases(op: str, profile: Profile) -> Iterator[Case]:
    a = fan([1, 2, 4])
    b = fan([1, 3, 5, 6], -1.0)
    yield Case("first-is-fitter", make_mating(a, b))
    yield Case("second-is-fitter", make_mating(a, b, (1.0, 2.0)))
    yield Case("negative-fitness", make_mating(a, b, (-1.0, -2.0)))
    yield Case("tie", make_mating(a, b, (1.0, 1.0)))
    yield Case("fitter-is-empty", make_mating(fan([]), b))
    frame = {0: (-1, 1, 1.0), 1: (-1, 2, 1.0), 2: (1, 0, 1.0), 3: (2, 0, 1.0)}
    up = genome(frame | {4: (1, 2, 1.0)})
    down = genome(frame | {5: (2, 1, 1.0)})
    yield Case("tie-could-close-a-cycle", make_mating(up, down, (1.0, 1.0), 5 * FEW))
    yield Case("unsorted", make_mating(fan([4, 1, 2]), fan([2, 5, 1], -1.0)))
    yield Case("nearly-a-tie", make_mating(a, b, (1.0, 1.0 + 1 / 1024)))
    yield Case("fitness-of-two-digits", make_mating(a, b, (9.0, 10.0)))
    genes = range(1, 21)
    on = fan(genes, inputs=20)
    off = fan(genes, -1.0, False, inputs=20)
    yield Case("disabled-in-fitter", make_mating(off, on, samples=DRAWS // 20))
    yield Case("disabled-in-other", make_mating(on, off, samples=DRAWS // 20))
    yield Case("disabled-in-both", make_mating(off, off, samples=DRAWS // 100))
    yield Case(
        "disabled-unmatched", make_mating(off, fan([], inputs=20), samples=DRAWS // 100)
    )
    rng = Rng(1)
    large = large_genome(rng)
    yield Case(
        "hundred-genes", make_mating(large, relative(rng, large), samples=4 * FEW)
    )


def draw_crossover(op: str, profile: Profile, rng: Rng) -> Json:
    ancestor = random_genome(rng, profile)
    fitnesses = [float(whole(rng, 1, 4)) for _ in range(2)]
    return make_mating(
        relative(rng, ancestor), relative(rng, ancestor), fitnesses, FEW // 2
    )


def list_runs(rng: Rng, profile: Profile) -> Iterator[Case]:
    fitnesses = shuffle_fitnesses(rng, 100, 5, trend=1.0)
    yield Case(
        "inheritance", deal_run(fitnesses, 5, threshold=ONE_SPECIES, weight_rate=0.375)
    )


def judge_crossover(request: Json, reply: Fields, profile: Profile) -> Evidence:
    fitter, other = (read_given(genome, profile) for genome in request["genomes"])
    first, second = request["fitnesses"]
    if second > first:
        fitter, other = other, fitter
    children = read_genomes(reply, request["samples"], request["genomes"][0], profile)
    births = [Birth(fitter, other, child) for child in children]
    for birth in births:
        if first == second:
            require_from_both(birth, "X5")
        elif profile.follows("inheritance", "single_point"):
            require_from_both(birth, "X1")
        else:
            require_no_foreign_gene(birth)
            require_every_gene(birth)
        require_inherited(birth.child, [fitter, other], profile)
    if first == second:
        return Evidence("G1", "G2", "G3", "X4", "X5")

    evidence = Evidence("G1", "G2", "G3", "X1", "X2", "X4")
    if len(children) >= MANY:
        evidence.held.add("X3")
    rate = request["settings"]["stay_disabled_rate"]
    for finding in [
        *judge_sources(births, profile),
        *judge_flags(births, rate, profile),
    ]:
        evidence.add(finding)
    return evidence


def judge_breeding(breeding: Breeding) -> None:
    """For the children whose two parents are known."""
    old, *_, settings, profile, tallies = breeding
    unequal = []
    disabled = []
    for child in breeding.traced:
        if len(child.sure_parents) != 2 or not child.lone_species:
            continue
        weaker, fitter = sorted(child.sure_parents, key=lambda i: old.scores[i])
        parents = old.genomes[fitter], old.genomes[weaker]
        # Any other link may be the work of a mutation.
        links = {e: child.genes.links[e] for e in child.inherited}
        if (
            parents[1].links.keys() - parents[0].links
            and old.scores[weaker] < old.scores[fitter]
        ):
            unequal.append(Birth(*parents, Genes({}, links)))
        if child.genes.links.keys() == parents[0].links.keys():
            flags = list_flags(Birth(*parents, child.genes))
            disabled += [is_off for kind, _, is_off in flags if kind == ONE_PARENT]
    if not profile.follows("inheritance", "single_point"):
        what = "children with a gene that only the less fit parent had"
        tallies.try_each("X1", what, unequal, require_no_foreign_gene)

    setting = "stay_disabled_rate"
    tallies.measure(setting, sum(disabled), len(disabled))
    if setting in settings:
        rate = disabled_rate(settings[setting], profile)
        what = f"genes that stayed disabled, as in {ONE_PARENT}"
        tallies.at_most("X3", what, disabled, rate + TOGGLED)
        # Adding a link may enable one instead, but picks among several.
        enabled_later = TOGGLED + settings.get("add_link_rate", 0.0) / 2
        tallies.at_least("X3", what, disabled, rate - enabled_later)


def require_no_foreign_gene(birth: Birth) -> None:
    fitter, _, child = birth
    if child.links.keys() - fitter.links or child.nodes.keys() - fitter.nodes:
        message = "a child has a gene that the fitter parent lacks"
        raise Finding("X1", message, fitter.text(), child.text())


def require_every_gene(birth: Birth) -> None:
    fitter, _, child = birth
    if fitter.links.keys() - child.links or fitter.nodes.keys() - child.nodes:
        message = "a child lacks a gene of the fitter parent"
        raise Finding("X1", message, fitter.text(), child.text())


def require_from_both(birth: Birth, rule: str) -> None:
    a, b, child = birth
    matching = a.links.keys() & b.links
    links_fit = matching <= child.links.keys() <= a.links.keys() | b.links
    if not (links_fit and child.nodes.keys() <= a.nodes.keys() | b.nodes):
        message = "a child lacks a matching gene, or has a new one"
        raise Finding(rule, message, actual=child.text())


def require_inherited(child: Genes, parents: Sequence[Genes], profile: Profile) -> None:
    blend = profile.follows("inheritance", "blend")

    def inherited(value: float, choices: list[float]) -> bool:
        return min(choices) <= value <= max(choices) if blend else value in choices

    for id, node in child.nodes.items():
        biases = [parent.nodes[id].bias for parent in parents if id in parent.nodes]
        if not inherited(node.bias, biases):
            message = f"the bias of node {id} is no parent's"
            raise Finding("X2", message, biases, node.bias)
    for ends, link in child.links.items():
        links = [parent.links[ends] for parent in parents if ends in parent.links]
        weights = [each.weight for each in links]
        if not inherited(link.weight, weights):
            message = f"the weight of {arrow(ends)} is no parent's"
            raise Finding("X2", message, weights, link.weight)
        if link.number != links[0].number:
            message = f"{arrow(ends)} has a new innovation number"
            raise Finding("X2", message, links[0].number, link.number)
        if not link.enabled and all(each.enabled for each in links):
            message = f"{arrow(ends)} is disabled in a child"
            raise Finding("X4", message, actual=child.text())


def judge_sources(births: list[Birth], profile: Profile) -> Iterator[Finding | None]:
    """Which parent gave the weight of each matching gene, where the two differ."""
    fitter, other, _ = births[0]
    genes = sorted(fitter.links.items(), key=lambda gene: gene[1].number or 0)
    columns = {
        ends: [birth.child.links[ends].weight == link.weight for birth in births]
        for ends, link in genes
        if other.links.get(ends, link).weight != link.weight
    }
    if profile.follows("inheritance", "either"):
        yield from judge_draws("X2", "came from the fitter parent", columns, 0.5)
    elif profile.follows("inheritance", "single_point"):
        cuts = [len(list(groupby(row))) - 1 for row in zip(*columns.values())]
        if max(cuts, default=0) > 1 or (
            len(cuts) >= MANY and len(columns) > 1 and not any(cuts)
        ):
            yield RateFinding(
                "X2", "the children do not change parents at a single point"
            )
    elif columns and len(births) >= MANY:
        pairs = [(birth, ends) for birth in births for ends in columns]
        if all(
            b.child.links[e].weight in (fitter.links[e].weight, other.links[e].weight)
            for b, e in pairs
        ):
            yield RateFinding("X2", "no weight is a blend of the parents' two")


def judge_draws(
    rule: str,
    what: str,
    columns: dict[tuple[int, int], list[bool]],
    *rates: float,
    setting: str = "",
) -> Iterator[Finding | None]:
    """Each gene has its own draw in each child: test them all, each, and two."""
    lists = list(columns.values())
    every = [outcome for column in lists for outcome in column]
    yield find_wrong_rate(rule, f"genes that {what}", every, *rates, setting=setting)
    for ends, column in columns.items():
        yield find_wrong_rate(rule, f"times that {arrow(ends)} {what}", column, *rates)
    if len(lists) > 1:
        differ = [a != b for a, b in zip(lists[0], lists[1])]
        chances = [2 * rate * (1 - rate) for rate in rates]
        pair = f"children in which just one of two genes {what}"
        yield find_wrong_rate(rule, pair, differ, *chances)


def disabled_rate(stay_disabled_rate: float, profile: Profile) -> float:
    """How often a gene that one parent has disabled is disabled in the child."""
    if profile.follows("disabling", "inherited_first"):
        return 0.5 + 0.5 * stay_disabled_rate
    return stay_disabled_rate


def list_flags(birth: Birth) -> Iterator[tuple[str, Ends, bool]]:
    """Each gene that a parent has disabled: where, and whether the child has too."""
    for ends, link in birth.fitter.links.items():
        match = birth.other.links.get(ends)
        is_off = ends in birth.child.links and not birth.child.links[ends].enabled
        if match and match.number == link.number and match.enabled != link.enabled:
            yield ONE_PARENT, ends, is_off
        elif not link.enabled and ends in birth.child.links:
            yield "both parents" if match else "the only parent", ends, is_off


def judge_flags(
    births: list[Birth], rate: float, profile: Profile
) -> Iterator[Finding | None]:
    kinds: dict[str, dict[Ends, list[bool]]] = {}
    for birth in births:
        for kind, ends, is_off in list_flags(birth):
            kinds.setdefault(kind, {}).setdefault(ends, []).append(is_off)
    for kind, columns in kinds.items():
        what = f"stayed disabled, as in {kind}"
        if kind == ONE_PARENT:
            due = disabled_rate(rate, profile)
            yield from judge_draws(
                "X3", what, columns, due, setting="stay_disabled_rate"
            )
        else:  # No parent has the gene enabled, so it may also simply stay disabled.
            yield from judge_draws("X3", what, columns, rate, 1.0)


OPERATIONS = {
    "crossover": Operation(list_crossover_cases, draw_crossover, judge_crossover, "X1")
}
