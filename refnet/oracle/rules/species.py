"""Placing genomes in species: the operation `speciate`, and the species of a run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

from refnet.files.fields import Fields
from refnet.neat.settings import NeatSettings
from refnet.oracle.drafts import (
    COPIES,
    OWN_SPECIES,
    deal_run,
    fan,
    settings,
    shuffle_fitnesses,
    whole,
)
from refnet.oracle.findings import Evidence, Finding
from refnet.oracle.lineage import Breeding, ScoredGeneration
from refnet.oracle.profile import TOLERANCES, Json, Profile
from refnet.oracle.requests import Unsupported
from refnet.oracle.rules.distance import (
    DISTANCE,
    Weights,
    draw_distance,
    list_distance_traits,
    list_weights,
    measure_distance,
    tailor_distance,
)
from refnet.oracle.rules.genomes import Genes
from refnet.oracle.section import OPTION, Candidate, Case, Convention, Operation
from refnet.rng import Rng

RULES = """
S1 paper 3.3: A genome joins a species only if its distance from the representative is
    below `threshold`, and otherwise founds one. Genomes are placed one by one, in
    order. An old species may end up empty.
S2 paper 3.3: Of several species that are near enough, a genome joins the first. Old
    species come in order, and then new ones as founded. Convention: `placement`.
S3 ours: A founder represents its species for the genomes after it. No other member
    does. Convention: `representative`.
R12* paper 3.3: In every generation, species are made by S1 around members of the
    generation before. So some genome of this generation or the last is within
    `threshold` of all the members of a species, and none is founded without need.
    Conventions: `threshold`, `representative`.
"""
CONVENTIONS = {
    "placement": Convention("first nearest", explains="S2"),
    "representative": Convention("given closest kept"),
    "threshold": Convention("fixed moving"),
}
EQUALLY_NEAR = 1e-3  # Distances that differ by less could swap places in 32 bits.
NEEDED = {"c1", "c2", "c3", "threshold"}  # settings
MARGIN = TOLERANCES[32]  # So near the threshold, a distance may fall on either side.
# Distances are most of the work of an audit, and a wrong threshold soon shows.
ALL_OF_THE_FIRST = 20  # generations are judged,
THEN_ONE_IN = 10  # and these after them
MOST_COMPARED = 50  # species of a first generation, each with each


def list_species_cases(op: str, profile: Profile) -> Iterator[Case]:
    values = settings(*DISTANCE, c3=1.0, threshold=1.0) | profile.settings
    # The weight difference at the threshold.
    unit = values["threshold"] / (values["c3"] or 1.0)

    def case(
        name: str, representatives: Sequence[float], genomes: Sequence[float]
    ) -> Case:
        old = [fan([1], x * unit) for x in representatives]
        new = [fan([1], x * unit) for x in genomes]
        own = {name: values[name] for name in (*DISTANCE, "threshold")}
        return Case(name, {"representatives": old, "genomes": new, "settings": own})

    yield case("near", [0], [0.875])
    yield case("far", [0], [1.125])
    yield case("no-species-yet", [], [0, 2])
    yield case("species-left-empty", [0, 4], [4.25])
    yield case("first-is-not-nearest", [0, 1.25], [0.75])
    yield case("first-is-nearest", [0, 1.25], [0.5])
    yield case("founder-represents", [0], [3, 3.5])
    yield case("member-does-not-represent", [0], [0.75, 1.5])
    yield case("many-species", range(0, 60, 2), [57.75, 0.25, 30.25, 70, 70.5])


def draw_species(op: str, profile: Profile, rng: Rng) -> Json:
    made = draw_distance(op, profile, rng, count=whole(rng, 4, 7))
    old = whole(rng, 0, 2)
    return {
        "representatives": made["genomes"][:old],
        "genomes": made["genomes"][old:],
        "settings": {**made["settings"], "threshold": whole(rng, 8, 64) / 16},
    }


def list_runs(rng: Rng, profile: Profile) -> Iterator[Case]:
    yield Case(
        "many-species", deal_run(shuffle_fitnesses(rng, 30, 3), threshold=OWN_SPECIES)
    )
    for name, threshold in [("narrow", 0.125), ("wide", 0.25)]:
        values = {"threshold": threshold, "c1": 1 / 16, "c2": 1 / 16}
        yield Case(
            f"{name}-species", deal_run(shuffle_fitnesses(rng, 60, 5, 1.0), 3, **values)
        )
    # A few close relatives soon grow far from their founder, but not from each other.
    values = COPIES | {
        "add_node_rate": 0.75,
        "threshold": 8.5,
        "c3": 0.0,
        "small_genome": 1000,
    }
    yield Case("drift", deal_run(shuffle_fitnesses(rng, 4, 20, 1.0), 3, **values))


def place_genomes(request: Json, profile: Profile) -> list[tuple[int, list[float]]]:
    """For each genome, its species, and its distance from each representative."""
    heads = list_weights(request["representatives"])
    values = request["settings"]
    placed = []
    for weights in list_weights(request["genomes"]):
        distances = [measure_distance(weights, head, values, profile) for head in heads]
        near = [
            index for index, each in enumerate(distances) if each < values["threshold"]
        ]
        if profile.follows("placement", "nearest") and len(near) > 1:
            near.sort(key=distances.__getitem__)
            if distances[near[1]] - distances[near[0]] < EQUALLY_NEAR:
                raise Unsupported("two species are equally near")
        placed.append((near[0] if near else len(heads), distances))
        if not near:
            heads.append(weights)
    return placed


def compute_species(request: Json, profile: Profile) -> Json:
    chosen = [index for index, _ in place_genomes(request, profile)]
    old = list(range(len(request["representatives"])))
    if profile.follows("representative", "closest") and chosen[: len(old)] != old:
        raise Unsupported("two representatives are too near to each other")
    return {"species": chosen}


def judge_placement(request: Json, reply: Fields, profile: Profile) -> Evidence:
    # New species may have any numbers: renumber them in the order of their founding.
    order = {index: index for index in range(len(request["representatives"]))}
    actual = [order.setdefault(n, len(order)) for n in reply.wholes("species")]
    expected = compute_species(request, profile)["species"]
    if actual != expected:
        finding = Finding(None, "wrong species", expected, actual, error=1.0)
        for index, (right, distances) in enumerate(place_genomes(request, profile)):
            if actual[index : index + 1] != [right]:
                listed = ", ".join(f"{each:.6g}" for each in distances) or "none"
                finding.note = (
                    f"genome {index}, whose distances from the representatives "
                )
                finding.note += (
                    f"are {listed}, at threshold {request['settings']['threshold']:g}"
                )
                break
        raise finding
    return Evidence()


def list_species_traits(request: Json, profile: Profile) -> list[Candidate]:
    placed = place_genomes(request, profile)
    threshold = request["settings"]["threshold"]
    choices = [sum(each < threshold for each in distances) for _, distances in placed]
    closest = profile.follows("representative", "closest")
    copies = len(request["representatives"]) if closest else 0
    return [
        (OPTION, "S2", "", max(choices) > 1),
        (OPTION, "S3", "", len(placed) - copies > 1),  # One may hang on another.
        (OPTION, "S1", "", True),
        *list_distance_traits(request, profile),
    ]


class Ruler:
    """Distances in a run, whose representatives are not known."""

    def __init__(self, settings: Json, profile: Profile, by_ends: bool) -> None:
        self.settings = settings
        self.profile = profile
        self.by_ends = by_ends

    def weights(self, genomes: Iterable[Genes]) -> list[Weights]:
        if self.by_ends:
            return [{e: link.weight for e, link in g.links.items()} for g in genomes]
        return [
            {link.number: link.weight for link in g.links.values()} for g in genomes
        ]

    def distance(self, a: Weights, b: Weights) -> float:
        return measure_distance(a, b, self.settings, self.profile)

    def may_be_near(self, a: Weights, b: Weights) -> bool:
        return bool(self.distance(a, b) <= self.settings["threshold"] * (1 + MARGIN))

    def may_be_far(self, a: Weights, b: Weights) -> bool:
        if self.profile.follows("distance_genes", "all"):  # Nodes add to it unseen.
            return True
        return bool(self.distance(a, b) >= self.settings["threshold"] * (1 - MARGIN))

    def could_represent(self, candidate: Weights, members: list[Weights]) -> bool:
        """A member that is too far is moved to the front, to be tried first again."""
        for index, member in enumerate(members):
            if not self.may_be_near(candidate, member):
                members.insert(0, members.pop(index))
                return False
        return True


def judge_breeding(breeding: Breeding) -> None:
    old, new, *_, settings, profile, tallies = breeding
    judge_species(old, new, settings, profile, tallies)


def judge_species(
    old: ScoredGeneration | None,
    new: ScoredGeneration,
    settings: Json,
    profile: Profile,
    evidence: Evidence,
) -> None:
    due = new.number <= ALL_OF_THE_FIRST or new.number % THEN_ONE_IN == 0
    is_found = any(finding.rule == "R12" for finding in evidence.findings)
    if is_found or not due or not settings.keys() >= NEEDED:
        return
    moving = profile.follows("threshold", "moving")
    if old and (moving or profile.follows("representative", "kept")):
        return
    settings = {"small_genome": NeatSettings.small_genome} | settings
    if profile.follows("excess", "disjoint"):
        settings["c1"] = settings["c2"]
    # A link may come twice in a run, with two numbers. Either way to match will do.
    rulers = []
    if all(link.number is not None for g in new.genomes for link in g.links.values()):
        rulers.append(Ruler(settings, profile, by_ends=False))
    if settings["c1"] == settings["c2"]:
        rulers.append(Ruler(settings, profile, by_ends=True))
    if rulers:
        evidence.held.add("R12")
        problem = find_problem(old, new, rulers[0])
        if problem and all(find_problem(old, new, ruler) for ruler in rulers[1:]):
            threshold = f"the threshold is {settings['threshold']:g}"
            message = f"in generation {new.number}, {problem}; {threshold}"
            evidence.add(Finding("R12", message))


def find_problem(
    old: ScoredGeneration | None, new: ScoredGeneration, ruler: Ruler
) -> str | None:
    """What is wrong with the species, and the distance that shows it."""
    before = ruler.weights(old.genomes if old else [])
    genomes = ruler.weights(new.genomes)
    groups = [[genomes[index] for index in members] for members in new.species]
    for group in groups:
        members = list(group)
        if not any(ruler.could_represent(each, members) for each in group + before):
            reach = min(
                max(ruler.distance(a, b) for b in group) for a in group + before
            )
            return f"no genome is within {reach:.6g} of all {len(group)} of a species"
    for a, b in combinations([] if old else groups[:MOST_COMPARED], 2):
        if not have_distant_founders(a, b, ruler):
            return (
                f"two species' founders are only {ruler.distance(a[0], b[0]):.6g} apart"
            )
    if old and len(new.species) > len(old.species):
        everyone = before + genomes
        if not any(ruler.may_be_far(a, b) for a, b in product(genomes, everyone)):
            widest = max(ruler.distance(a, b) for a, b in product(genomes, everyone))
            cause = "as if a representative were never renewed"
            return (
                f"a species was founded with all genomes within {widest:.6g}, {cause}"
            )
    return None


def have_distant_founders(
    first: Sequence[Weights], second: Sequence[Weights], ruler: Ruler
) -> bool:
    def founders(group: Sequence[Weights]) -> Iterable[Weights]:
        members = list(group)
        return (each for each in group if ruler.could_represent(each, members))

    if ruler.may_be_far(first[0], second[0]):  # They are the founders as a rule.
        return True
    pairs = product(founders(first), founders(second))
    return any(ruler.may_be_far(a, b) for a, b in pairs)


OPERATIONS = {
    "speciate": Operation(
        list_species_cases,
        draw_species,
        judge_placement,
        "S1",
        "distances",
        compute_species,
        tailor_distance,
        list_species_traits,
    )
}
