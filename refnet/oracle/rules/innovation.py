"""Historical markings, and the first generation."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence

from refnet.files.fields import Fields
from refnet.network import input_ids
from refnet.oracle.drafts import fan, genome, node, random_genome, relative, whole
from refnet.oracle.findings import Evidence, Finding, RateFinding, find_lopsided
from refnet.oracle.lineage import Breeding
from refnet.oracle.mutants import change_of
from refnet.oracle.profile import Json, Profile
from refnet.oracle.requests import Unsupported
from refnet.oracle.rules.genomes import Ends, Genes, arrow, read_genomes, read_given
from refnet.oracle.rules.structure import find_split
from refnet.oracle.section import Case, Convention, Operation
from refnet.rng import Rng

RULES = """
I1* paper 3.2: In one generation, the same mutation gets the same ids and innovation
    numbers in every genome. New links with the same ends get one innovation number, and
    splits of the same link one node id. An implementation may remember longer than a
    generation, but a genome that splits the same link a second time needs a new node
    (G2). The paper speaks of innovation numbers; node ids follow, since the links name
    them. Convention: `node_ids`.
I2* paper 3.2; ids ours: An innovation number, or a new node's id, stands for one thing
    only, throughout a run. A new node's id is one that no genome has, and different
    splits get different ids.
I3 ours: The genomes of a first generation share their node ids and innovation numbers.
    Hidden nodes are included. Which links they start with is free.
W3* ours: The first weights lack variety. All the genomes are the same, or each has one
    weight on all of its links.
"""
CONVENTIONS = {"node_ids": Convention("shared per_genome")}
CROWD = 40  # first genomes: enough that a chance of a half cannot miss them all
TWO_MEANINGS = "innovation number {} is on two different links"

Growth = tuple[
    Genes, Collection[int], Collection[Ends]
]  # a child, its new nodes and links


def list_innovation_cases(op: str, profile: Profile) -> Iterator[Case]:
    def case(name: str, mutation: str, genomes: list[Json]) -> Case:
        return Case(name, {"mutation": mutation, "genomes": genomes})

    yield case("same-split", "add_node", [fan([1]), fan([1], -1.0)])
    yield case("different-splits", "add_node", [fan([1]), fan([2])])
    older = genome({2: (-2, 1, 0.5), 3: (1, 0, 0.5)}, inputs=6)
    yield case("ids-of-another-genome", "add_node", [fan([1]), older])
    # More genomes than free pairs, so that some must make the same link.
    yield case("same-link", "add_link", [fan([1], inputs=4)] * 12)
    unlinked = genome([], node(1), node(2))
    yield case("both-directions", "add_link", [unlinked] * 30)
    # The links 1 -> 12 and 11 -> 2 read alike if their ids are run together.
    crowded = genome([], *map(node, range(1, 15)), inputs=2)
    yield case("ids-of-two-digits", "add_link", [crowded] * 300)


def draw_innovation(op: str, profile: Profile, rng: Rng) -> Json:
    ancestor = random_genome(rng, profile, most=2)
    genomes = [relative(rng, ancestor) for _ in range(whole(rng, 3, 8))]
    return {"mutation": rng.choice(["add_node", "add_link"]), "genomes": genomes}


def list_start_cases(op: str, profile: Profile) -> Iterator[Case]:
    yield Case("minimal", {"inputs": 2, "outputs": 2, "hidden": 0, "size": 2})
    yield Case("hidden-node", {"inputs": 2, "outputs": 1, "hidden": 1, "size": 2})
    yield Case("variety", {"inputs": 12, "outputs": 3, "hidden": 0, "size": 40})


def draw_start(op: str, profile: Profile, rng: Rng) -> Json:
    shape = {"inputs": whole(rng, 2, 4), "outputs": whole(rng, 1, 3)}
    return shape | {"hidden": 0, "size": whole(rng, 2, 20)}


def require_one_each(
    pairs: Iterable[tuple[Hashable, Hashable]], rule: str, message: str
) -> None:
    """No key may come with two values. The message has a place for the key."""
    seen: dict[Hashable, Hashable] = {}
    for key, value in pairs:
        if seen.setdefault(key, value) != value:
            raise Finding(rule, message.format(key), seen[key], value)


def list_numbers(genomes: Iterable[Genes]) -> list[tuple[int, str]]:
    links = [link for genome in genomes for link in genome.links.items()]
    return [(link.number, arrow(e)) for e, link in links if link.number is not None]


def require_one_meaning(genomes: Iterable[Genes]) -> None:
    require_one_each(list_numbers(genomes), "I2", TWO_MEANINGS)


def require_markings(growths: Sequence[Growth], where: str = "") -> int:
    """The births of one generation, from a reply or a log. Gives the splits seen."""
    splits = []
    numbers = []
    for genes, new_nodes, new_links in growths:
        numbers += [(arrow(ends), genes.links[ends].number) for ends in new_links]
        if found := find_split(new_nodes, new_links):
            id, ends = found
            # A second split of a link needs a node of its own, and so may a link that
            # has the same ends and another number.
            if ends in genes.links and count_detours(genes, ends) == 1:
                splits.append((id, arrow(ends), genes.links[ends].number))
    by_link = [((ends, number), id) for id, ends, number in splits]
    require_one_each(
        by_link, "I1", where + "two splits of {0[0]} gave different node ids"
    )
    by_id = [(id, ends) for id, ends, _ in splits]
    require_one_each(by_id, "I2", where + "node {} is new in two different links")
    require_one_each(numbers, "I1", where + "two new links {} got different numbers")
    return len(splits)


def count_detours(genes: Genes, ends: Ends) -> int:
    """How many nodes lie along a link."""
    source, target = ends
    return sum({(source, id), (id, target)} <= genes.links.keys() for id in genes.nodes)


def judge_innovation(request: Json, reply: Fields, profile: Profile) -> Evidence:
    parents = [read_given(genome, profile) for genome in request["genomes"]]
    children = read_genomes(reply, len(parents), request["genomes"][0], profile)
    if profile.follows("node_ids", "per_genome") and request["mutation"] == "add_node":
        raise Unsupported("node ids are declared to count within each genome")
    changes = [change_of(*pair, request, profile) for pair in zip(parents, children)]
    for change in changes:
        for id in change.new_nodes:
            in_use = any(id in parent.nodes for parent in parents)
            change.require(not in_use, "I2", f"new node {id} has an id that is in use")
    require_markings([(c.child, c.new_nodes, c.new_links) for c in changes])
    require_one_meaning(parents + children)
    return Evidence("I1", "I2")


def judge_breeding(breeding: Breeding) -> None:
    if breeding.profile.follows("node_ids", "shared"):
        growths = [(c.genes, c.new_nodes, c.new_links) for c in breeding.children]
        try:
            if require_markings(growths, f"in generation {breeding.new.number}, ") > 1:
                breeding.tallies.held.add("I1")
        except Finding as finding:
            breeding.tallies.add(finding)


def judge_start(request: Json, reply: Fields, profile: Profile) -> Evidence:
    genomes = read_genomes(reply, request["size"], request, profile)
    ids = sorted(genomes[0].nodes)
    count = request["outputs"] + request["hidden"]
    if len(ids) != count:
        raise Finding("I3", "the number of nodes in a first genome", count, len(ids))
    for genes in genomes:
        if sorted(genes.nodes) != ids:
            message = "two first genomes differ in their ids"
            raise Finding("I3", message, ids, sorted(genes.nodes))
    by_ends = [(ends, number) for number, ends in list_numbers(genomes)]
    require_one_each(by_ends, "I3", "link {} has two innovation numbers")
    require_one_meaning(genomes)

    evidence = Evidence("I2", "I3")
    judge_variety(genomes, evidence)
    linked = {id for genome in genomes for ends in genome.links for id in ends}
    left_out = [id for id in input_ids(request["inputs"]) + ids if id not in linked]
    if linked and left_out and len(genomes) >= CROWD:
        message = f"no first genome has a link at {', '.join(map(str, left_out))}"
        evidence.add(RateFinding("W1", message, detail="start"))
    return evidence


def judge_variety(genomes: Sequence[Genes], evidence: Evidence) -> None:
    """Warn of a first generation whose weights do not look drawn."""
    weights = {link.weight for genome in genomes for link in genome.links.values()}
    if len(genomes) < 2 or not weights:
        return
    evidence.held |= {"W2", "W3"} if len(genomes) >= CROWD else {"W3"}
    evidence.add(find_lopsided("first weights", list(weights)))
    if all(genome.links == genomes[0].links for genome in genomes):
        message = f"all {len(genomes)} first genomes have the same weights"
        evidence.add(RateFinding("W3", message, actual=genomes[0].text()))
    own = [[link.weight for link in genome.links.values()] for genome in genomes]
    if all(len(weights) > 1 == len(set(weights)) for weights in own):
        message = "each first genome has one weight on all of its links"
        evidence.add(RateFinding("W3", message, actual=genomes[0].text()))


OPERATIONS = {
    "innovation": Operation(
        list_innovation_cases, draw_innovation, judge_innovation, "I1"
    ),
    "start": Operation(list_start_cases, draw_start, judge_start, "I3", cost=4),
}
