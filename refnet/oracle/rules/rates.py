"""How often each mutation happens: in the operation `mutate`, and in a run."""

from __future__ import annotations

from functools import partial

from refnet.files.fields import Fields
from refnet.oracle.drafts import (
    DRAWS,
    ONE_SPECIES,
    make_genome,
    make_run,
    shuffle_fitnesses,
)
from refnet.oracle.findings import MANY_SAMPLES, Evidence
from refnet.oracle.lineage import Breeding, Child
from refnet.oracle.mutants import (
    EVERY_PLACE,
    Change,
    draw_mutation,
    list_mutation_cases,
    make_mutation,
    read_changes,
    require_kept,
)
from refnet.oracle.profile import Json, Profile
from refnet.oracle.section import Cases, Convention, Operation
from refnet.oracle.tallies import MINIMAL_RATE, MISREAD
from refnet.rng import Rng

RULES = """
M12 ours: An offspring has its weights mutated with the chance `weight_rate`, gains a
    node with the chance `add_node_rate`, and gains a link with the chance
    `add_link_rate`. The paper gives these rates (section 4.1), but does not say how
    they combine. Here each rate is a share of all offspring, and the mutations may
    happen in any order. Conventions: `link_search`, `mutations`.
R10* paper 4.1: The children of a generation, except the copied champions, are mutated
    at the rates of M12.
"""
CONVENTIONS = {
    "link_search": Convention("thorough one_try"),
    "mutations": Convention("independent exclusive", explains="M12 R10"),
}
# The lowest allowed `add_node_rate` if none is declared. The paper's rate is 0.03.
MINIMAL_NODE_RATE = 0.002
# This share of the searches for a new link must succeed, if the genome has room for
# one.
MIN_FOUND = 0.1
MIN_NEGATIVE = 0.2  # at least this share of new links must have a negative weight
MUTATED = {  # the children that each rate counts
    "weight_rate": "children with mutated weights",
    "add_node_rate": "children with a new node",
    "add_link_rate": "children with a new link",
}


def list_rate_cases(op: str, profile: Profile) -> Cases:
    draft = partial(make_mutation, op, profile, make_genome([(-1, 0, 0.5)], inputs=3))
    high = {"weight_rate": 0.5, "add_node_rate": 0.4, "add_link_rate": 0.6}
    return list_mutation_cases(op, profile) | {
        "rates": draft(DRAWS),
        "high-rates": draft(EVERY_PLACE, **high),
    }


def list_runs(rng: Rng, profile: Profile) -> Cases:
    fitnesses = shuffle_fitnesses(rng, 500, 2)
    return {"mutation-rates": make_run(fitnesses, 4, threshold=ONE_SPECIES)}


def compute_chances(settings: Json, profile: Profile) -> dict[str, float]:
    """For each declared rate, return the share of offspring that get its mutation."""
    chances: dict[str, float] = {}
    left = 1.0
    for name in ("add_node_rate", "add_link_rate", "weight_rate"):
        if name in settings:
            chances[name] = left * settings[name]
            if profile.follows("mutations", "exclusive"):
                left -= chances[name]
    return chances


def has_new_weights(change: Change) -> bool:
    links = change.child.links
    return any(
        links.get(e, old).weight != old.weight for e, old in change.parent.links.items()
    )


def judge_rates(request: Json, reply: Fields, profile: Profile) -> Evidence:
    """Judge M12.

    The parent of each sample is known, so the rates are tested exactly.
    """
    results = read_changes(request, reply, profile)
    for change in results:
        require_kept(change, weights=False)
    evidence = Evidence("M1")
    if len(results) < MANY_SAMPLES:
        return evidence
    chances = compute_chances(request["settings"], profile)

    linked = [len(c.new_links) > 2 * len(c.new_nodes) for c in results]
    mutated = {"add_node_rate": [bool(change.new_nodes) for change in results]}
    fewer = sum(linked) < chances["add_link_rate"] * len(linked)
    # Fewer new links are allowed if the search may give up, or may enable a link
    # instead.
    disabled = not all(link.enabled for link in results[0].parent.links.values())
    if not (fewer and (disabled or profile.follows("link_search", "one_try"))):
        mutated["add_link_rate"] = linked
    if profile.follows("weights_changed", "all"):
        mutated["weight_rate"] = list(map(has_new_weights, results))
    for name, outcomes in mutated.items():
        evidence.judge_rate("M12", MUTATED[name], outcomes, chances[name], setting=name)
    return evidence


def judge_breeding(breeding: Breeding) -> None:
    """Judge R10.

    A child's parent is not known for certain. So the children that certainly have a
    mutation are tested against an upper bound, and the children that possibly have it
    are tested against a lower bound.
    """
    chances = compute_chances(breeding.settings, breeding.profile)
    judge_new_weights(breeding, chances.get("weight_rate"))
    judge_new_nodes(breeding, chances.get("add_node_rate"))
    judge_new_links(breeding, chances.get("add_link_rate"))


def judge_new_weights(breeding: Breeding, rate: float | None) -> None:
    *_, profile, tallies = breeding
    children = [child for child in breeding.children if child.has_evidence]
    what = f"weights: {MUTATED['weight_rate']}"
    bred = [not child.traced for child in children if not child.maybe_elite]
    if rate is not None and profile.follows("weights_changed", "all"):
        tallies.require_at_least("R10", what, bred, rate - MISREAD)
        if profile.follows("inheritance", "either"):
            every = [not child.traced for child in children]
            tallies.require_at_most("R10", what, every, rate + MISREAD)
    else:
        changed = [bool(child.mutated) for child in children if not child.maybe_elite]
        least = MINIMAL_RATE if rate is None else MINIMAL_RATE * rate
        tallies.require_at_least("R10", what, changed, least)
    champions = sum(child.is_champion for child in children)
    tallies.measure("weight_rate", sum(bred), len(children) - champions)


def judge_new_nodes(breeding: Breeding, rate: float | None) -> None:
    old, _, children, *_, tallies = breeding
    shapes = {frozenset(genome.nodes) for genome in old.genomes}

    def may_have_split(child: Child) -> bool:
        """Whether a child may have a new node, perhaps with a remembered id."""
        nodes = frozenset(child.genes.nodes)
        return nodes not in shapes or any(nodes - {id} in shapes for id in nodes)

    what = f"nodes: {MUTATED['add_node_rate']}"
    possibly = [may_have_split(child) for child in children if not child.maybe_elite]
    surely = [bool(child.new_nodes) for child in children]
    if rate is None:
        tallies.require_at_least("R10", what, possibly, MINIMAL_NODE_RATE)
    else:
        tallies.require_at_least("R10", what, possibly, rate * (1 - MISREAD))
        tallies.require_at_most("R10", what, surely, rate)
    champions = sum(child.is_champion for child in children)
    tallies.measure("add_node_rate", sum(surely), len(children) - champions)
    # A new node may get an id that other genomes already use, so measure the rate again
    # by comparing each child with its parents.
    bred = [child for child in breeding.traced if not child.is_champion]
    parents = [
        [old.genomes[i] for i in c.lone_parents or c.possible_parents] for c in bred
    ]
    grown = [
        all(c.genes.nodes.keys() - p.nodes for p in own)
        for c, own in zip(bred, parents)
    ]
    tallies.measure("add_node_rate", sum(grown), len(grown), "beside the parents")


def judge_new_links(breeding: Breeding, rate: float | None) -> None:
    old, _, children, _, inputs, outputs, _, profile, tallies = breeding
    # A set of links is represented by the sum of their hashes, so that removing one
    # link is a subtraction.
    shapes = {sum(map(hash, genome.links)) for genome in old.genomes}
    possibly = []
    unlike = 0
    into_hidden = []
    unsplit = [child for child in children if not child.new_nodes]
    for child in unsplit:
        links = child.genes.links
        hidden = {target for _, target in links} - outputs
        shape = sum(map(hash, links))
        from_inputs = [target for source, target in links if source in inputs]
        has_room = len(from_inputs) < len(inputs) * len(hidden | outputs)
        if not child.maybe_elite and (has_room or shape not in shapes):
            unlike += shape not in shapes
            parents = (shape - hash(ends) for ends in links)
            possibly.append(shape not in shapes or not shapes.isdisjoint(parents))
        fed = [target for target in from_inputs if target in hidden]
        if fed and len(inputs) > 1:  # A split gives a node only one link from an input.
            into_hidden.append(len(fed) > len(set(fed)))

    what = f"links: {MUTATED['add_link_rate']}"
    if rate is not None and profile.follows("mutations", "independent"):
        surely = [bool(child.new_links) for child in unsplit]
        tallies.require_at_most("R10", what, surely, rate)
    if rate is not None and profile.follows("link_search", "thorough"):
        tallies.require_at_least("R10", what, possibly, MIN_FOUND * rate)
    tallies.measure("add_link_rate", unlike, len(possibly))
    what = "add_link: children with a second link from an input into a hidden node"
    least = MINIMAL_RATE if rate is None else min(rate, MINIMAL_RATE)
    tallies.require_at_least("W1", what, into_hidden, MIN_FOUND * least)
    # Only traced children count, because a later weight mutation could change the sign.
    traced = [child for child in unsplit if child.traced]
    weights = {c.genes.links[ends].weight for c in traced for ends in c.new_links}
    what = "new links: new links whose weight is negative"
    tallies.require_at_least(
        "W2", what, [weight < 0 for weight in weights], MIN_NEGATIVE
    )


OPERATIONS = {"mutate": Operation(list_rate_cases, draw_mutation, judge_rates, "M12")}
