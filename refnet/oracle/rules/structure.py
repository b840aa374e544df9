"""Structural mutations: each result must be legal, and each legal result possible."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from typing import Callable, NamedTuple

from refnet.files.fields import Fields
from refnet.network import input_ids
from refnet.oracle.drafts import make_genome
from refnet.oracle.findings import MANY_SAMPLES, Evidence, Finding, RateFinding
from refnet.oracle.lineage import Breeding
from refnet.oracle.mutants import (
    CHAIN,
    EVERY_PLACE,
    Change,
    draw_mutation,
    list_mutation_cases,
    make_mutation,
    read_changes,
    require_kept,
)
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import find_reachable
from refnet.oracle.rules.genomes import (
    Ends,
    Genes,
    find_bias_input,
    format_ends,
    list_spans,
)
from refnet.oracle.section import Cases, Convention, Operation
from refnet.oracle.tallies import MISREAD

RULES = """
M1 ours: A mutation changes only what its rule describes. If the genome has nothing that
    the mutation applies to, the genome stays unchanged.
M4 paper 3.1: Adding a link creates one enabled link, between a source and a target that
    have no link gene yet. The link may have any finite weight. The search for such a
    pair may give up, and it may enable a disabled link instead. An implementation may
    choose which pairs it considers, as long as G1 to G3 hold. refnet includes disabled
    links when it looks for cycles, because crossover can enable them.
M5* paper 3.1: Adding a node splits a link: it disables one link `a -> b`, and adds a
    node `n` with the enabled links `a -> n` and `n -> b`. The new node may have any
    bias; refnet uses 0. If the genome has an enabled link, a split must happen, except
    that links from a bias input need not be split. Convention: `split`.
M6* paper 3.1: After a split, the link into the new node has weight 1, and the link out
    of it has the old link's weight.
M7 ours: Only an enabled link is split. Splitting a disabled link would bring its
    connection back.
M8 ours: Enabling a link turns on exactly one disabled link. Convention: `enabling`.
M9 ours: Deleting a link removes one link gene. A hidden node at either end may be
    removed too, if that node has no other link. Convention: `deletion`.
M10 ours: Deleting a node removes one hidden node and all of its links, but no other
    links. Convention: `deletion`.
M11 ours: Mutating an activation gives one node one of the allowed activations. This may
    be the activation that the node already had. refnet changes only hidden nodes.
M13 ours: A mutation chooses its link or node at random. The chances need not be equal,
    but the mutation must not always make the same change, or never make a change.
W1* ours: A legal outcome never happens. The oracle looks for a source and a target that
    are never linked, a link that is never split, enabled or deleted, an input that has
    no link in any genome of the first generation, and a species in which only a few of
    the eligible parents breed. It does not expect links out of an output in a
    feed-forward genome, or splits of a bias link.
"""
CONVENTIONS = {
    "split": Convention("plain bias_link", explains="M5"),
    "deletion": Convention("single prunes", explains="M9 M10"),
    "enabling": Convention("random first", explains="M13"),
}
# The number of changes that are needed for each place. With this many, a place that has
# half of an equal chance is missed once in 10^9 checks.
CHANGES_PER_PLACE = 42
# The largest share of split links that later mutations may enable again.
REENABLED = 0.5


class Split(NamedTuple):
    """A node that splits a link, either from a reply or inferred from a log."""

    child: Genes
    id: int
    ends: Ends
    old_weights: list[float]  # the weights that the link may have had


def list_link_cases(op: str, profile: Profile) -> Cases:
    draft = partial(make_mutation, op, profile)
    side_by_side = [(-1, 2, 0.5), (2, 0, 1.0), (-2, 3, 0.5), (3, 1, 1.0)]
    long_chain = [(-1, 6, 0.5)] + [(id + 1, id, 1.0) for id in range(6)]
    cases = list_mutation_cases(op, profile) | {
        "every-pair": draft(make_genome(side_by_side, outputs=2), EVERY_PLACE),
        "long-chain": draft(make_genome(long_chain), MANY_SAMPLES - 1),
    }
    if "trace" in profile.operations:
        cases["every-loop"] = draft(make_genome(CHAIN, recurrent=True), EVERY_PLACE)
    return cases


def judge_structure(request: Json, reply: Fields, profile: Profile) -> Evidence:
    op = request["op"]
    require_legal, rules = STRUCTURAL[op]
    results = read_changes(request, reply, profile)
    for change in results:
        require_kept(change, weights=True)
        require_legal(change, profile)
    evidence = Evidence("G1", "G2", "G3", "M1", *rules)
    first_only = op == "enable_link" and profile.follows("enabling", "first")
    no_choice = op == "mutate_activation" and len(request["activations"]) < 2
    if len(results) < MANY_SAMPLES or no_choice:
        return evidence

    evidence.held |= {"M13", "W1"}
    chosen = [describe_place(change) for change in results]
    if first_only and len(set(chosen)) == 1:
        return evidence
    if len(set(chosen)) == 1:
        message = f"all {len(results)} samples made the same choice"
        raise RateFinding("M13", message, actual=results[0].child.describe())
    places = list_places(request, results[0].parent, profile)
    chosen_places = [place for place in chosen if place]
    never = [place for place in places if place not in chosen_places]
    if never and len(chosen_places) >= CHANGES_PER_PLACE * len(places):
        message = (
            f"in {len(chosen_places):,} changes, {op} never chose {', '.join(never)}"
        )
        evidence.add(RateFinding("W1", message, detail=op))
    if op == "add_link":
        evidence.held.add("W2")
        weights = {c.child.links[e].weight for c in results for e in c.new_links}
        evidence.judge_signs("new links", weights)
        if len(weights) == 1:
            message = f"every new link has the weight {weights.pop():g}"
            evidence.add(RateFinding("W2", message, detail="new links"))
    return evidence


def describe_place(change: Change) -> str:
    """Name the link or node that a mutation changed. It is empty if nothing changed."""
    if change.request["op"] in ("delete_node", "mutate_activation"):
        return " ".join(f"node {id}" for id in change.lost_nodes + change.reactivated)
    return " ".join(
        map(format_ends, change.switched or change.lost_links or change.new_links)
    )


def list_places(request: Json, parent: Genes, profile: Profile) -> list[str]:
    """List the links or nodes that every implementation should sometimes choose."""
    links = parent.links.items()
    hidden = [id for id in parent.nodes if id >= request["genome"]["outputs"]]
    if request["op"] == "add_link":
        return [
            format_ends(ends)
            for ends in list_free_pairs(request["genome"], parent, hidden)
        ]
    if request["op"] == "add_node":
        return [format_ends(ends) for ends in list_splittable(request, parent, profile)]
    if request["op"] == "enable_link":
        return [format_ends(ends) for ends, link in links if not link.enabled]
    # Pruning hides which place was chosen.
    if profile.follows("deletion", "prunes"):
        return []
    if request["op"] == "delete_link":
        return [format_ends(ends) for ends, link in links if link.enabled]
    return [f"node {id}" for id in hidden]


def list_free_pairs(genome: Json, parent: Genes, hidden: Sequence[int]) -> list[Ends]:
    pairs = []
    for target in parent.nodes:
        sources = input_ids(genome["inputs"]) + list(hidden)
        if not genome["recurrent"]:
            downstream = find_reachable([target], parent.links)
            sources = [source for source in sources if source not in downstream]
        elif target in hidden:
            sources += range(genome["outputs"])
        pairs += [(source, target) for source in sources]
    return [ends for ends in pairs if ends not in parent.links]


def list_splittable(request: Json, parent: Genes, profile: Profile) -> list[Ends]:
    """List the enabled links, except those that come from a bias input."""
    spared = find_bias_input(request, profile)
    return [e for e, link in parent.links.items() if link.enabled and e[0] != spared]


def require_new_link(change: Change, profile: Profile) -> None:
    # The mutation may give up, or enable the chosen pair's link if there already is
    # one.
    legal = change.count_kinds() in ({}, {"new_links": 1}, {"switched": 1})
    links = [change.child.links[ends] for ends in change.new_links + change.switched]
    enabled = all(link.enabled for link in links)
    change.require(
        legal and enabled,
        "M4",
        "the mutation did something other than add one enabled link",
    )


def require_new_node(change: Change, profile: Profile) -> None:
    if not change.count_kinds():
        choices = list_splittable(change.request, change.parent, profile)
        message = "nothing changed, though there is an enabled link"
        return change.require(not choices, "M5", message)
    links = change.child.links
    one_node = len(change.new_nodes) == 1
    change.require(one_node, "M5", "there is not exactly one new node")
    enabled = all(links[ends].enabled for ends in change.new_links)
    change.require(enabled, "M5", "a new link is disabled")

    [id] = change.new_nodes
    new = set(change.new_links)
    spanned = [(a, b) for a, b in change.parent.links if new == {(a, id), (id, b)}]
    message = f"the new links do not connect the ends of an old link through node {id}"
    change.require(spanned, "M5", message)
    [ends] = spanned
    old = change.parent.links[ends]
    message = (
        f"the disabled link {format_ends(ends)} was split, which brings its "
        "connection back"
    )
    change.require(old.enabled, "M7", message)
    split = Split(change.child, id, ends, [old.weight])
    require_disabled(split)
    legal = change.count_kinds() == {"new_nodes": 1, "new_links": 2, "switched": 1}
    change.require(legal, "M5", "the mutation changed more than the split link")
    require_split_weights(split)
    for extra in links.keys() - change.parent.links.keys() - new:
        change.require(not links[extra].weight, "M6", "the bias link's weight is not 0")


def require_disabled(split: Split) -> None:
    along = split.child.links.get(split.ends)
    if along is None or along.enabled:
        message = (
            f"the split link {format_ends(split.ends)} must remain in the genome, and "
            "be disabled"
        )
        raise Finding("M5", message, actual=split.child.describe())


def require_split_weights(split: Split) -> None:
    child, id, (source, target), old_weights = split
    weights = [child.links[source, id].weight, child.links[id, target].weight]
    if weights[0] != 1 or weights[1] not in old_weights:
        message = (
            f"after the split of {format_ends(split.ends)}, the weights into and out "
            "of the new node are wrong"
        )
        raise Finding("M6", message, [1.0, old_weights[0]], weights)


def judge_breeding(breeding: Breeding) -> None:
    """Judge the splits in a run's traced children, whose weights are unchanged."""
    old, *_, settings, profile, tallies = breeding
    if "weight_rate" not in settings or not profile.follows("weights_changed", "all"):
        return
    splits = []
    for child in breeding.traced:
        found = find_split(child.new_nodes, child.new_links)
        if found and found[1] in old.all_ends:
            id, ends = found
            weights = [g.links[ends].weight for g in old.genomes if ends in g.links]
            splits.append(Split(child.genes, id, ends, weights))
    what = "splits that lack weight 1 into the new node or the old weight out of it"
    tallies.judge_births("M6", what, splits, require_split_weights, MISREAD)
    what = "splits whose link is not disabled"
    tallies.judge_births("M5", what, splits, require_disabled, REENABLED)


def find_split(
    new_nodes: Collection[int], new_links: Collection[Ends]
) -> tuple[int, Ends] | None:
    """Find a child's new node and the link that it splits, if that is unambiguous."""
    spanned = [(id, ends) for id in new_nodes for ends in list_spans(id, new_links)]
    return spanned[0] if len(new_nodes) == len(spanned) == 1 else None


def require_enabling(change: Change, profile: Profile) -> None:
    disabled = [ends for ends, link in change.parent.links.items() if not link.enabled]
    legal = change.count_kinds() == ({"switched": 1} if disabled else {})
    message = "the mutation did something other than enable one disabled link"
    change.require(legal and set(change.switched) <= set(disabled), "M8", message)


def list_touching_links(nodes: Sequence[int], genes: Genes) -> list[Ends]:
    return [ends for ends in genes.links if set(ends) & set(nodes)]


def is_pruning(change: Change, nodes: Sequence[int], links: Sequence[Ends]) -> bool:
    """Whether a child lost only these genes and the genes they left unconnected."""
    gone = set(links) | set(list_touching_links(nodes, change.parent))
    left = [
        e for e, link in change.parent.links.items() if link.enabled and e not in gone
    ]
    fed = find_reachable([source for source, _ in left if source < 0], left)
    outputs = range(change.request["genome"]["outputs"])
    feeding = find_reachable(outputs, [(target, source) for source, target in left])
    pruned = set(change.lost_nodes) - set(nodes)
    gone |= set(list_touching_links(change.lost_nodes, change.parent))
    only_losses = change.count_kinds().keys() <= {"lost_nodes", "lost_links"}
    return only_losses and not pruned & fed & feeding and gone == set(change.lost_links)


def require_lost_link(change: Change, profile: Profile) -> None:
    counts = change.count_kinds()
    if change.lost_links and set(change.lost_nodes) <= set(change.lost_links[0]):
        # A node may be removed with its last link.
        counts.pop("lost_nodes", None)
    legal = counts == ({"lost_links": 1} if change.parent.links else {})
    if profile.follows("deletion", "prunes"):
        legal |= any(is_pruning(change, [], [ends]) for ends in change.lost_links)
    change.require(legal, "M9", "the mutation did something other than remove one link")


def require_lost_node(change: Change, profile: Profile) -> None:
    has_hidden = len(change.parent.nodes) > change.request["genome"]["outputs"]
    counts = change.count_kinds()
    counts.pop("lost_links", None)
    legal = counts == ({"lost_nodes": 1} if has_hidden else {})
    legal &= change.lost_links == list_touching_links(change.lost_nodes, change.parent)
    if profile.follows("deletion", "prunes"):
        legal |= any(is_pruning(change, [id], []) for id in change.lost_nodes)
    message = (
        "the mutation did something other than remove one hidden node and its links"
    )
    change.require(legal, "M10", message)


def require_new_activation(change: Change, profile: Profile) -> None:
    names = {change.child.nodes[id].activation for id in change.reactivated}
    legal = change.count_kinds() in ({}, {"reactivated": 1})
    allowed = names <= set(change.request["activations"])
    message = (
        "the mutation did something other than give one node an allowed activation"
    )
    change.require(legal and allowed, "M11", message)


STRUCTURAL: dict[str, tuple[Callable[[Change, Profile], None], list[str]]] = {
    "add_link": (require_new_link, ["M4"]),
    "add_node": (require_new_node, ["M5", "M6", "M7"]),
    "enable_link": (require_enabling, ["M8"]),
    "delete_link": (require_lost_link, ["M9"]),
    "delete_node": (require_lost_node, ["M10"]),
    "mutate_activation": (require_new_activation, ["M11"]),
}
OPERATIONS = {
    op: Operation(
        list_link_cases if op == "add_link" else list_mutation_cases,
        draw_mutation,
        judge_structure,
        rules[0],
    )
    for op, (_, rules) in STRUCTURAL.items()
}
