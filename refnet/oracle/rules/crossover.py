"""Crossover: each child must be legal, and each random choice must have its rate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from refnet.files.fields import Fields
from refnet.oracle.drafts import (
    DRAWS,
    FEW_SAMPLES,
    ONE_SPECIES,
    draw_genome,
    draw_large_genome,
    draw_relative,
    draw_whole,
    make_fan,
    make_genome,
    make_run,
    make_settings,
    shuffle_fitnesses,
)
from refnet.oracle.findings import MANY_SAMPLES, Evidence, Finding, RateFinding
from refnet.oracle.lineage import Breeding
from refnet.oracle.profile import Json, Profile
from refnet.oracle.rules.genomes import (
    Ends,
    Genes,
    format_ends,
    read_genomes,
    read_request_genes,
)
from refnet.oracle.section import Cases, Convention, Operation
from refnet.rng import Rng

RULES = """
X1* paper 3.2: A child has all the genes of the fitter parent, and no gene that only the
    other parent has. This holds for nodes, and for matching, disjoint and excess link
    genes.
X2 paper 3.2: A matching gene takes its weight from either parent, with equal chance. A
    node that both parents have takes its bias from either parent, which is our choice.
    Any other gene is copied. Innovation numbers never change. Convention:
    `inheritance`.
X3* paper 4.1, as we read it: If a matching gene is disabled in one parent, it is
    disabled in the child with the chance `stay_disabled_rate`. Otherwise the child's
    gene is **enabled**, whichever parent gave the weight. If a gene is disabled in both
    parents, or is unmatched and disabled, it may either stay disabled with the same
    chance or always stay disabled. The original C++ reads the paper differently: it
    copies the flag from either parent and then disables the gene with a chance of 75%,
    which makes 87.5% in total. Convention: `disabling`.
X4 ours: A gene that no parent has disabled is enabled in the child.
X5 paper 3.2: If the parents are equally fit, the child has every matching gene, and no
    gene that neither parent has. The child may have any of the other genes, as long as
    G1 to G3 hold. refnet treats the first parent as the fitter.
"""
CONVENTIONS = {
    "inheritance": Convention("either blend single_point", explains="X1 X2"),
    "disabling": Convention("drawn inherited_first", explains="X3"),
}
ONE_PARENT = "one parent"
TOGGLED = 0.03  # the share of genes that a mutation may enable or disable afterwards


class Birth(NamedTuple):
    """Two parents and their child, either from a reply or inferred from a log."""

    fitter: Genes
    other: Genes
    child: Genes


def make_mating(
    a: Json,
    b: Json,
    fitnesses: Sequence[float] = (2.0, 1.0),
    samples: int = FEW_SAMPLES,
) -> Json:
    values = make_settings("stay_disabled_rate")
    return {
        "genomes": [a, b],
        "fitnesses": list(fitnesses),
        "samples": samples,
        "settings": values,
    }


def list_crossover_cases(op: str, profile: Profile) -> Cases:
    a = make_fan([1, 2, 4])
    b = make_fan([1, 3, 5, 6], -1.0)
    frame = {0: (-1, 1, 1.0), 1: (-1, 2, 1.0), 2: (1, 0, 1.0), 3: (2, 0, 1.0)}
    up = make_genome(frame | {4: (1, 2, 1.0)})
    down = make_genome(frame | {5: (2, 1, 1.0)})
    on = make_fan(range(1, 21), inputs=20)
    off = make_fan(range(1, 21), -1.0, False, inputs=20)
    rng = Rng(1)
    large = draw_large_genome(rng)
    return {
        "first-is-fitter": make_mating(a, b),
        "second-is-fitter": make_mating(a, b, (1.0, 2.0)),
        "negative-fitness": make_mating(a, b, (-1.0, -2.0)),
        "tie": make_mating(a, b, (1.0, 1.0)),
        "fitter-is-empty": make_mating(make_fan([]), b),
        "tie-could-close-a-cycle": make_mating(up, down, (1.0, 1.0), 5 * FEW_SAMPLES),
        "unsorted": make_mating(make_fan([4, 1, 2]), make_fan([2, 5, 1], -1.0)),
        "nearly-a-tie": make_mating(a, b, (1.0, 1.0 + 1 / 1024)),
        "fitness-of-two-digits": make_mating(a, b, (9.0, 10.0)),
        "disabled-in-fitter": make_mating(off, on, samples=DRAWS // 20),
        "disabled-in-other": make_mating(on, off, samples=DRAWS // 20),
        "disabled-in-both": make_mating(off, off, samples=DRAWS // 100),
        "disabled-unmatched": make_mating(
            off, make_fan([], inputs=20), samples=DRAWS // 100
        ),
        "hundred-genes": make_mating(
            large, draw_relative(rng, large), samples=4 * FEW_SAMPLES
        ),
    }


def draw_crossover(op: str, profile: Profile, rng: Rng) -> Json:
    ancestor = draw_genome(rng, profile)
    fitnesses = [float(draw_whole(rng, 1, 4)) for _ in range(2)]
    return make_mating(
        draw_relative(rng, ancestor),
        draw_relative(rng, ancestor),
        fitnesses,
        FEW_SAMPLES // 2,
    )


def list_runs(rng: Rng, profile: Profile) -> Cases:
    fitnesses = shuffle_fitnesses(rng, 100, 5, trend=1.0)
    draft = make_run(fitnesses, 5, threshold=ONE_SPECIES, weight_rate=0.375)
    return {"inheritance": draft}


def judge_crossover(request: Json, reply: Fields, profile: Profile) -> Evidence:
    fitter, other = (
        read_request_genes(genome, profile) for genome in request["genomes"]
    )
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
    if len(children) >= MANY_SAMPLES:
        evidence.held.add("X3")
    judge_sources(births, profile, evidence)
    judge_flags(births, request["settings"]["stay_disabled_rate"], profile, evidence)
    return evidence


def judge_breeding(breeding: Breeding) -> None:
    """Judge the children of a run for which both parents can be identified."""
    old, *_, settings, profile, tallies = breeding
    unequal = []
    disabled = []
    for child in breeding.traced:
        if len(child.sure_parents) != 2 or not child.lone_species:
            continue
        weaker, fitter = sorted(child.sure_parents, key=lambda i: old.scores[i])
        parents = old.genomes[fitter], old.genomes[weaker]
        # Only inherited links count, because a mutation may have made any other link.
        links = {e: child.genes.links[e] for e in child.inherited}
        has_own_genes = parents[1].links.keys() - parents[0].links
        if has_own_genes and old.scores[weaker] < old.scores[fitter]:
            unequal.append(Birth(*parents, Genes({}, links)))
        if child.genes.links.keys() == parents[0].links.keys():
            flags = list_flags(Birth(*parents, child.genes))
            disabled += [is_off for kind, _, is_off in flags if kind == ONE_PARENT]
    if not profile.follows("inheritance", "single_point"):
        what = "children with a gene that only the less fit parent had"
        tallies.judge_births("X1", what, unequal, require_no_foreign_gene)

    setting = "stay_disabled_rate"
    tallies.measure(setting, sum(disabled), len(disabled))
    if setting in settings:
        rate = compute_disabled_rate(settings[setting], profile)
        what = f"disabled genes among those that were disabled in {ONE_PARENT}"
        tallies.require_at_most("X3", what, disabled, rate + TOGGLED)
        # The mutation that adds a link may enable a disabled link instead, but that is
        # only one of its choices.
        enabled_later = TOGGLED + settings.get("add_link_rate", 0.0) / 2
        tallies.require_at_least("X3", what, disabled, rate - enabled_later)


def require_no_foreign_gene(birth: Birth) -> None:
    fitter, _, child = birth
    if child.links.keys() - fitter.links or child.nodes.keys() - fitter.nodes:
        message = "a child has a gene that the fitter parent lacks"
        raise Finding("X1", message, fitter.describe(), child.describe())


def require_every_gene(birth: Birth) -> None:
    fitter, _, child = birth
    if fitter.links.keys() - child.links or fitter.nodes.keys() - child.nodes:
        message = "a child lacks a gene of the fitter parent"
        raise Finding("X1", message, fitter.describe(), child.describe())


def require_from_both(birth: Birth, rule: str) -> None:
    a, b, child = birth
    matching = a.links.keys() & b.links
    links_fit = matching <= child.links.keys() <= a.links.keys() | b.links
    if not (links_fit and child.nodes.keys() <= a.nodes.keys() | b.nodes):
        message = "a child lacks a matching gene, or has a gene that neither parent has"
        raise Finding(rule, message, actual=child.describe())


def require_inherited(child: Genes, parents: Sequence[Genes], profile: Profile) -> None:
    blend = profile.follows("inheritance", "blend")

    def is_inherited(value: float, choices: list[float]) -> bool:
        return min(choices) <= value <= max(choices) if blend else value in choices

    for id, node in child.nodes.items():
        biases = [parent.nodes[id].bias for parent in parents if id in parent.nodes]
        if not is_inherited(node.bias, biases):
            message = f"the bias of node {id} does not come from a parent"
            raise Finding("X2", message, biases, node.bias)
    for ends, link in child.links.items():
        links = [parent.links[ends] for parent in parents if ends in parent.links]
        weights = [each.weight for each in links]
        if not is_inherited(link.weight, weights):
            message = f"the weight of {format_ends(ends)} does not come from a parent"
            raise Finding("X2", message, weights, link.weight)
        if link.number != links[0].number:
            message = f"{format_ends(ends)} has a new innovation number"
            raise Finding("X2", message, links[0].number, link.number)
        if not link.enabled and all(each.enabled for each in links):
            message = (
                f"{format_ends(ends)} is disabled in a child, but in neither parent"
            )
            raise Finding("X4", message, actual=child.describe())


def judge_sources(births: list[Birth], profile: Profile, evidence: Evidence) -> None:
    """Judge which parent gave the weight of each matching gene whose weights differ."""
    fitter, other, _ = births[0]
    genes = sorted(fitter.links.items(), key=lambda gene: gene[1].number or 0)
    columns = {
        ends: [birth.child.links[ends].weight == link.weight for birth in births]
        for ends, link in genes
        if other.links.get(ends, link).weight != link.weight
    }
    if profile.follows("inheritance", "either"):
        judge_draws(evidence, "X2", "came from the fitter parent", columns, 0.5)
    elif profile.follows("inheritance", "single_point"):
        cuts = [len(list(groupby(row))) - 1 for row in zip(*columns.values())]
        never_cuts = len(cuts) >= MANY_SAMPLES and len(columns) > 1 and not any(cuts)
        if max(cuts, default=0) > 1 or never_cuts:
            message = "the children do not switch between parents at a single point"
            evidence.add(RateFinding("X2", message))
    elif columns and len(births) >= MANY_SAMPLES:
        pairs = [(birth, ends) for birth in births for ends in columns]
        if all(
            b.child.links[e].weight in (fitter.links[e].weight, other.links[e].weight)
            for b, e in pairs
        ):
            evidence.add(
                RateFinding("X2", "no weight is a blend of the parents' weights")
            )


def judge_draws(
    evidence: Evidence,
    rule: str,
    what: str,
    columns: dict[Ends, list[bool]],
    *rates: float,
    setting: str = "",
) -> None:
    """Judge a random choice that is made separately for each gene of each child.

    `columns` has each gene's outcome in each child. This tests the rate over all genes,
    the rate of each gene, and whether two genes are independent.
    """
    lists = list(columns.values())
    every = [outcome for column in lists for outcome in column]
    evidence.judge_rate(rule, f"genes that {what}", every, *rates, setting=setting)
    for ends, column in columns.items():
        evidence.judge_rate(
            rule, f"children in which {format_ends(ends)} {what}", column, *rates
        )
    if len(lists) > 1:
        differ = [a != b for a, b in zip(lists[0], lists[1])]
        chances = [2 * rate * (1 - rate) for rate in rates]
        pair = f"children in which exactly one of two genes {what}"
        evidence.judge_rate(rule, pair, differ, *chances)


def compute_disabled_rate(stay_disabled_rate: float, profile: Profile) -> float:
    """Return the chance that a gene disabled in one parent is disabled in the child."""
    if profile.follows("disabling", "inherited_first"):
        return 0.5 + 0.5 * stay_disabled_rate
    return stay_disabled_rate


def list_flags(birth: Birth) -> Iterator[tuple[str, Ends, bool]]:
    """Yield each gene that is disabled in a parent.

    Each item says which parents have the gene disabled, the gene's ends, and whether
    the child has it disabled too.
    """
    for ends, link in birth.fitter.links.items():
        match = birth.other.links.get(ends)
        is_off = ends in birth.child.links and not birth.child.links[ends].enabled
        if match and match.number == link.number and match.enabled != link.enabled:
            yield ONE_PARENT, ends, is_off
        elif not link.enabled and ends in birth.child.links:
            yield (
                "both parents" if match else "the only parent that has it",
                ends,
                is_off,
            )


def judge_flags(
    births: list[Birth], rate: float, profile: Profile, evidence: Evidence
) -> None:
    """Judge how often disabled genes stay disabled."""
    kinds: dict[str, dict[Ends, list[bool]]] = {}
    for birth in births:
        for kind, ends, is_off in list_flags(birth):
            kinds.setdefault(kind, {}).setdefault(ends, []).append(is_off)
    for kind, columns in kinds.items():
        what = f"stayed disabled after being disabled in {kind}"
        if kind == ONE_PARENT:
            due = compute_disabled_rate(rate, profile)
            judge_draws(
                evidence, "X3", what, columns, due, setting="stay_disabled_rate"
            )
        else:  # No parent has the gene enabled, so it may also always stay disabled.
            judge_draws(evidence, "X3", what, columns, rate, 1.0)


OPERATIONS = {
    "crossover": Operation(list_crossover_cases, draw_crossover, judge_crossover, "X1")
}
