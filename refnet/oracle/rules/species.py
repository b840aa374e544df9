"""Placing genomes in species: the operation `speciate`, and the species of a run."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations, product

from refnet.files.fields import Fields
from refnet.neat.settings import NeatSettings
from refnet.oracle.drafts import (
    COPIES,
    OWN_SPECIES,
    draw_whole,
    make_fan,
    make_run,
    make_settings,
    shuffle_fitnesses,
)
from refnet.oracle.findings import Evidence, Finding
from refnet.oracle.lineage import ScoredGeneration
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
from refnet.oracle.section import OPTION, Candidate, Cases, Convention, Operation
from refnet.rng import Rng

RULES = """
S1 paper 3.3: A genome joins a species only if its distance from the species'
    representative is below `threshold`, and otherwise it founds a new species. Genomes
    are placed one by one, in order. An old species may end up empty.
S2 paper 3.3: If several species are near enough, a genome joins the first of them. The
    old species come first, in their order, and then the new species in the order in
    which they were founded. Convention: `placement`.
S3 ours: The genome that founds a species is its representative for the genomes that are
    placed later. No other member represents the species. Convention: `representative`.
R12* paper 3.3: In every generation, species are formed by S1, with members of the
    previous generation as representatives. So for each species, some genome of this
    generation or the previous one is within `threshold` of all the members, and no
    species is founded without need. Conventions: `threshold`, `representative`.
"""
CONVENTIONS = {
    "placement": Convention("first nearest", explains="S2"),
    "representative": Convention("given closest kept"),
    "threshold": Convention("fixed moving"),
}
# In 32 bits, two distances that differ by less than this could be ordered either way.
EQUALLY_NEAR = 1e-3
NEEDED = {"c1", "c2", "c3", "threshold"}  # the settings that R12 needs
# A distance this near to the threshold may be rounded to either side.
MARGIN = TOLERANCES[32]
# Distances are most of the work of an audit, and a wrong threshold shows early. So R12
# is judged in the first generations, and later only at intervals.
FIRST_GENERATIONS = 20
INTERVAL = 10
MOST_COMPARED = 50  # At most this many species of generation 1 are compared in pairs.


def list_species_cases(op: str, profile: Profile) -> Cases:
    values = make_settings(*DISTANCE, c3=1.0, threshold=1.0) | profile.settings
    # Two genomes whose weights differ by this much are exactly at the threshold.
    unit = values["threshold"] / (values["c3"] or 1.0)

    def make_draft(representatives: Sequence[float], genomes: Sequence[float]) -> Json:
        return {
            "representatives": [make_fan([1], x * unit) for x in representatives],
            "genomes": [make_fan([1], x * unit) for x in genomes],
            "settings": {name: values[name] for name in (*DISTANCE, "threshold")},
        }

    return {
        "near": make_draft([0], [0.875]),
        "far": make_draft([0], [1.125]),
        "no-species-yet": make_draft([], [0, 2]),
        "species-left-empty": make_draft([0, 4], [4.25]),
        "first-is-not-nearest": make_draft([0, 1.25], [0.75]),
        "first-is-nearest": make_draft([0, 1.25], [0.5]),
        "founder-represents": make_draft([0], [3, 3.5]),
        "member-does-not-represent": make_draft([0], [0.75, 1.5]),
        "many-species": make_draft(range(0, 60, 2), [57.75, 0.25, 30.25, 70, 70.5]),
    }


def draw_species(op: str, profile: Profile, rng: Rng) -> Json:
    draft = draw_distance(op, profile, rng, count=draw_whole(rng, 4, 7))
    old = draw_whole(rng, 0, 2)
    return {
        "representatives": draft["genomes"][:old],
        "genomes": draft["genomes"][old:],
        "settings": {**draft["settings"], "threshold": draw_whole(rng, 8, 64) / 16},
    }


def list_runs(rng: Rng, profile: Profile) -> Cases:
    draw = partial(shuffle_fitnesses, rng)
    by_weight: Json = {"c1": 1 / 16, "c2": 1 / 16}
    # A few close relatives soon move far from their founder, but not from each other.
    drifting: Json = COPIES | {"add_node_rate": 0.75, "c3": 0.0, "small_genome": 1000}
    return {
        "many-species": make_run(draw(30, 3), threshold=OWN_SPECIES),
        "narrow-species": make_run(draw(60, 5, 1.0), threshold=0.125, **by_weight),
        "wide-species": make_run(draw(60, 5, 1.0), threshold=0.25, **by_weight),
        "drift": make_run(draw(4, 20, 1.0), threshold=8.5, **drifting),
    }


def place_genomes(request: Json, profile: Profile) -> list[tuple[int, list[float]]]:
    """Return each genome's species, and its distance from each representative."""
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
    # New species may have any numbers, so renumber them in the order of their founding.
    order = {index: index for index in range(len(request["representatives"]))}
    actual = [order.setdefault(n, len(order)) for n in reply.wholes("species")]
    expected = compute_species(request, profile)["species"]
    if actual != expected:
        finding = Finding(
            None, "a genome is in the wrong species", expected, actual, error=1.0
        )
        for index, (right, distances) in enumerate(place_genomes(request, profile)):
            if actual[index : index + 1] != [right]:
                listed = ", ".join(f"{each:.6g}" for each in distances) or "none"
                finding.note = (
                    f"the distances of genome {index} from the representatives are "
                    f"{listed}, and the threshold is "
                    f"{request['settings']['threshold']:g}"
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
        # One genome's species may depend on another's.
        (OPTION, "S3", "", len(placed) - copies > 1),
        (OPTION, "S1", "", True),
        *list_distance_traits(request, profile),
    ]


class Ruler:
    """Measures distances in a run, in which the representatives are not known."""

    def __init__(self, settings: Json, profile: Profile, by_ends: bool) -> None:
        self.settings = settings
        self.profile = profile
        self.by_ends = by_ends

    def list_weights(self, genomes: Iterable[Genes]) -> list[Weights]:
        if self.by_ends:
            return [{e: link.weight for e, link in g.links.items()} for g in genomes]
        return [
            {link.number: link.weight for link in g.links.values()} for g in genomes
        ]

    def measure(self, a: Weights, b: Weights) -> float:
        return measure_distance(a, b, self.settings, self.profile)

    def may_be_near(self, a: Weights, b: Weights) -> bool:
        return bool(self.measure(a, b) <= self.settings["threshold"] * (1 + MARGIN))

    def may_be_far(self, a: Weights, b: Weights) -> bool:
        # Nodes may add any amount.
        if self.profile.follows("distance_genes", "all"):
            return True
        return bool(self.measure(a, b) >= self.settings["threshold"] * (1 - MARGIN))

    def could_represent(self, candidate: Weights, members: list[Weights]) -> bool:
        """Whether a candidate is near enough to all the members of a species.

        A member that is too far is moved to the front of the list, because it will
        probably be too far from the next candidate as well.
        """
        for index, member in enumerate(members):
            if not self.may_be_near(candidate, member):
                members.insert(0, members.pop(index))
                return False
        return True


def judge_species(
    old: ScoredGeneration | None,
    new: ScoredGeneration,
    settings: Json,
    profile: Profile,
    evidence: Evidence,
) -> None:
    """Judge R12 for one generation. `old` is None for the first generation."""
    due = new.number <= FIRST_GENERATIONS or new.number % INTERVAL == 0
    is_found = any(finding.rule == "R12" for finding in evidence.findings)
    if is_found or not due or not settings.keys() >= NEEDED:
        return
    moving = profile.follows("threshold", "moving")
    if old and (moving or profile.follows("representative", "kept")):
        return
    settings = {"small_genome": NeatSettings.small_genome} | settings
    if profile.follows("excess", "disjoint"):
        settings["c1"] = settings["c2"]
    # The same link may appear twice in a run, with two innovation numbers. So genes may
    # be matched either by their numbers or by their ends.
    rulers = []
    if all(link.number is not None for g in new.genomes for link in g.links.values()):
        rulers.append(Ruler(settings, profile, by_ends=False))
    if settings["c1"] == settings["c2"]:
        rulers.append(Ruler(settings, profile, by_ends=True))
    if rulers:
        evidence.held.add("R12")
        problem = find_problem(old, new, rulers[0])
        if problem and all(find_problem(old, new, ruler) for ruler in rulers[1:]):
            message = (
                f"in generation {new.number}, {problem}; the threshold is "
                f"{settings['threshold']:g}"
            )
            evidence.add(Finding("R12", message))


def find_problem(
    old: ScoredGeneration | None, new: ScoredGeneration, ruler: Ruler
) -> str | None:
    """Describe what is wrong with the species, with the distance that shows it."""
    before = ruler.list_weights(old.genomes if old else [])
    genomes = ruler.list_weights(new.genomes)
    groups = [[genomes[index] for index in members] for members in new.species]
    for group in groups:
        members = list(group)
        if not any(ruler.could_represent(each, members) for each in group + before):
            reach = min(max(ruler.measure(a, b) for b in group) for a in group + before)
            return (
                f"a species of {len(group)} members has no possible representative: "
                f"every genome is at least {reach:.6g} from one of the members"
            )
    for a, b in combinations([] if old else groups[:MOST_COMPARED], 2):
        if not have_distant_founders(a, b, ruler):
            return (
                "the founders of two species are only "
                f"{ruler.measure(a[0], b[0]):.6g} apart"
            )
    if old and len(new.species) > len(old.species):
        everyone = before + genomes
        if not any(ruler.may_be_far(a, b) for a, b in product(genomes, everyone)):
            widest = max(ruler.measure(a, b) for a, b in product(genomes, everyone))
            return (
                f"a species was founded although all genomes are within {widest:.6g} "
                "of each other, which suggests that a representative is never "
                "replaced"
            )
    return None


def have_distant_founders(
    first: Sequence[Weights], second: Sequence[Weights], ruler: Ruler
) -> bool:
    def list_founders(group: Sequence[Weights]) -> Iterable[Weights]:
        members = list(group)
        return (each for each in group if ruler.could_represent(each, members))

    # The first members are usually the founders.
    if ruler.may_be_far(first[0], second[0]):
        return True
    pairs = product(list_founders(first), list_founders(second))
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
