"""Historical markings (innovation numbers and node ids), and the first generation."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Sequence

from refnet.files.fields import Fields
from refnet.network import input_ids
from refnet.oracle.drafts import (
    draw_genome,
    draw_relative,
    draw_whole,
    make_fan,
    make_genome,
    make_node,
)
from refnet.oracle.findings import Evidence, Finding, RateFinding
from refnet.oracle.lineage import Breeding
from refnet.oracle.mutants import find_change
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import Unsupported
from refnet.oracle.rules.genomes import (
    Ends,
    Genes,
    format_ends,
    read_genomes,
    read_request_genes,
)
from refnet.oracle.rules.structure import find_split
from refnet.oracle.section import Cases, Convention, Operation
from refnet.rng import Rng

RULES = """
I1* paper 3.2: In one generation, the same mutation gets the same ids and innovation
    numbers in every genome. New links with the same ends get the same innovation
    number, and splits of the same link get the same node id. An implementation may
    remember mutations for longer than one generation, but a genome that splits the same
    link a second time needs a new node (G2). The paper speaks only of innovation
    numbers. The rule for node ids follows from that, because links refer to nodes by
    id. Convention: `node_ids`.
I2* paper 3.2; ids ours: Throughout a run, each innovation number and each new node's id
    stands for only one thing. A new node gets an id that no genome has, and different
    splits get different ids.
I3 ours: The genomes of the first generation use the same node ids and innovation
    numbers. This includes hidden nodes. An implementation may choose which links the
    genomes start with.
W3* ours: The weights of the first generation lack variety. Either all the genomes have
    the same weights, or each genome has the same weight on all of its links.
"""
CONVENTIONS = {"node_ids": Convention("shared per_genome")}
# With this many first genomes, an outcome with a chance of one half almost certainly
# occurs in one of them.
MANY_GENOMES = 40

# A child, its new nodes and its new links.
Growth = tuple[Genes, Collection[int], Collection[Ends]]


def list_innovation_cases(op: str, profile: Profile) -> Cases:
    def make_draft(mutation: str, genomes: list[Json]) -> Json:
        return {"mutation": mutation, "genomes": genomes}

    older = make_genome({2: (-2, 1, 0.5), 3: (1, 0, 0.5)}, inputs=6)
    crowded = make_genome([], *map(make_node, range(1, 15)), inputs=2)
    return {
        "same-split": make_draft("add_node", [make_fan([1]), make_fan([1], -1.0)]),
        "different-splits": make_draft("add_node", [make_fan([1]), make_fan([2])]),
        "ids-of-another-genome": make_draft("add_node", [make_fan([1]), older]),
        # There are more genomes than free pairs, so some must add the same link.
        "same-link": make_draft("add_link", [make_fan([1], inputs=4)] * 12),
        "both-directions": make_draft(
            "add_link", [make_genome([], make_node(1), make_node(2))] * 30
        ),
        # The links 1 -> 12 and 11 -> 2 look the same if their ids are joined as text.
        "ids-of-two-digits": make_draft("add_link", [crowded] * 300),
    }


def draw_innovation(op: str, profile: Profile, rng: Rng) -> Json:
    ancestor = draw_genome(rng, profile, most=2)
    genomes = [draw_relative(rng, ancestor) for _ in range(draw_whole(rng, 3, 8))]
    return {"mutation": rng.choice(["add_node", "add_link"]), "genomes": genomes}


def list_start_cases(op: str, profile: Profile) -> Cases:
    return {
        "minimal": {"inputs": 2, "outputs": 2, "hidden": 0, "size": 2},
        "hidden-node": {"inputs": 2, "outputs": 1, "hidden": 1, "size": 2},
        "variety": {"inputs": 12, "outputs": 3, "hidden": 0, "size": 40},
    }


def draw_start(op: str, profile: Profile, rng: Rng) -> Json:
    shape = {"inputs": draw_whole(rng, 2, 4), "outputs": draw_whole(rng, 1, 3)}
    return shape | {"hidden": 0, "size": draw_whole(rng, 2, 20)}


def require_one_value(
    pairs: Iterable[tuple[Hashable, Hashable]], rule: str, message: str
) -> None:
    """Require that each key has only one value.

    The message is formatted with the key.
    """
    seen: dict[Hashable, Hashable] = {}
    for key, value in pairs:
        if seen.setdefault(key, value) != value:
            raise Finding(rule, message.format(key), seen[key], value)


def require_one_meaning(genomes: Iterable[Genes], meanings: dict[int, Ends]) -> None:
    """Require that each innovation number stands for one link.

    `meanings` has the link of each number that was seen earlier, and gains the new
    ones.
    """
    # Most genomes have the same links, so each use of a number is checked only once.
    uses = [(link.number, e) for genes in genomes for e, link in genes.links.items()]
    for number, ends in dict.fromkeys(uses):
        if number is not None and meanings.setdefault(number, ends) != ends:
            message = f"innovation number {number} is used for two different links"
            earlier = format_ends(meanings[number])
            raise Finding("I2", message, earlier, format_ends(ends))


def require_markings(growths: Sequence[Growth], where: str = "") -> int:
    """Require I1 and I2 of one generation's births, from a reply or from a log.

    Returns the number of splits that were compared.
    """
    splits = []
    numbers = []
    for genes, new_nodes, new_links in growths:
        numbers += [(format_ends(ends), genes.links[ends].number) for ends in new_links]
        if found := find_split(new_nodes, new_links):
            id, ends = found
            # A second split of the same link needs its own node, so it is skipped. A
            # link with the same ends but a different number may also get its own node.
            if ends in genes.links and count_detours(genes, ends) == 1:
                splits.append((id, format_ends(ends), genes.links[ends].number))
    by_link = [((ends, number), id) for id, ends, number in splits]
    require_one_value(
        by_link, "I1", where + "two splits of {0[0]} gave different node ids"
    )
    by_id = [(id, ends) for id, ends, _ in splits]
    require_one_value(
        by_id, "I2", where + "splits of two different links both gave node {}"
    )
    require_one_value(
        numbers, "I1", where + "two new links {} got different innovation numbers"
    )
    return len(splits)


def count_detours(genes: Genes, ends: Ends) -> int:
    """Count the nodes that connect a link's source to its target."""
    source, target = ends
    return sum({(source, id), (id, target)} <= genes.links.keys() for id in genes.nodes)


def judge_innovation(request: Json, reply: Fields, profile: Profile) -> Evidence:
    parents = [read_request_genes(genome, profile) for genome in request["genomes"]]
    children = read_genomes(reply, len(parents), request["genomes"][0], profile)
    if profile.follows("node_ids", "per_genome") and request["mutation"] == "add_node":
        raise Unsupported("node ids are declared to count within each genome")
    changes = [find_change(*pair, request, profile) for pair in zip(parents, children)]
    for change in changes:
        for id in change.new_nodes:
            in_use = any(id in parent.nodes for parent in parents)
            change.require(
                not in_use, "I2", f"new node {id} has an id that is already in use"
            )
    require_markings([(c.child, c.new_nodes, c.new_links) for c in changes])
    require_one_meaning(parents + children, {})
    return Evidence("I1", "I2")


def judge_breeding(breeding: Breeding) -> None:
    if breeding.profile.follows("node_ids", "shared"):
        growths = [(c.genes, c.new_nodes, c.new_links) for c in breeding.children]
        with breeding.tallies.catch_finding():
            if require_markings(growths, f"in generation {breeding.new.number}, ") > 1:
                breeding.tallies.held.add("I1")


def judge_start(request: Json, reply: Fields, profile: Profile) -> Evidence:
    genomes = read_genomes(reply, request["size"], request, profile)
    ids = sorted(genomes[0].nodes)
    count = request["outputs"] + request["hidden"]
    if len(ids) != count:
        raise Finding(
            "I3",
            "a genome of the first generation has the wrong number of nodes",
            count,
            len(ids),
        )
    for genes in genomes:
        if sorted(genes.nodes) != ids:
            message = "two genomes of the first generation have different node ids"
            raise Finding("I3", message, ids, sorted(genes.nodes))
    numbers = [
        (format_ends(e), link.number) for g in genomes for e, link in g.links.items()
    ]
    require_one_value(numbers, "I3", "the link {} has two innovation numbers")
    require_one_meaning(genomes, {})

    evidence = Evidence("I2", "I3")
    judge_variety(genomes, evidence)
    linked = {id for genome in genomes for ends in genome.links for id in ends}
    left_out = [id for id in input_ids(request["inputs"]) + ids if id not in linked]
    if linked and left_out and len(genomes) >= MANY_GENOMES:
        message = (
            "no genome of the first generation has a link at "
            f"{', '.join(map(str, left_out))}"
        )
        evidence.add(RateFinding("W1", message, detail="start"))
    return evidence


def judge_variety(genomes: Sequence[Genes], evidence: Evidence) -> None:
    """Warn if the weights of the first generation do not look random."""
    weights = {link.weight for genome in genomes for link in genome.links.values()}
    if len(genomes) < 2 or not weights:
        return
    evidence.held |= {"W2", "W3"} if len(genomes) >= MANY_GENOMES else {"W3"}
    evidence.judge_signs("first weights", weights)
    if all(genome.links == genomes[0].links for genome in genomes):
        message = (
            f"all {len(genomes)} genomes of the first generation have the same weights"
        )
        evidence.add(RateFinding("W3", message, actual=genomes[0].describe()))
    own = [[link.weight for link in genome.links.values()] for genome in genomes]
    if all(len(weights) > 1 == len(set(weights)) for weights in own):
        message = (
            "each genome of the first generation has the same weight on all of its "
            "links"
        )
        evidence.add(RateFinding("W3", message, actual=genomes[0].describe()))


OPERATIONS = {
    "innovation": Operation(
        list_innovation_cases, draw_innovation, judge_innovation, "I1"
    ),
    "start": Operation(list_start_cases, draw_start, judge_start, "I3", cost=4),
}
